// Columns of words and of truths, and cells that are missing.
#include "catch.hpp"
#include "read.hpp"

namespace {

const csv::options to_kind{.classify = "kind"};

constexpr std::string_view trees = "soil,height,coppiced,kind\n"
                                   "clay,12,TRUE,oak\n"
                                   "Sand,7,false,pine\n"
                                   "CLAY,9,False,oak\n"
                                   "clay,4,true,pine\n";

constexpr std::string_view with_gaps = "soil,height,kind\n"
                                       "clay,12,oak\n"
                                       "sand,NA,pine\n"
                                       ",9,oak\n"
                                       "clay,None,pine\n"
                                       "clay,4,\n"
                                       "sand,30,pine\n"
                                       "clay,5,oak\n";

} // namespace

TEST_CASE("each word becomes an input, and a truth becomes 0 or 1") {
    const csv::data_set data = read(trees, to_kind);
    CHECK(data.features == strings{"soil=clay", "soil=Sand", "height", "coppiced"});
    CHECK(data.samples ==
          samples{{{1, 0, 12, 1}, {1, 0}}, {{0, 1, 7, 0}, {0, 1}}, {{1, 0, 9, 0}, {1, 0}}, {{1, 0, 4, 1}, {0, 1}}});
    CHECK(read(trees, {.predict = {"coppiced"}}).samples[1] == csv::sample{{0, 1, 7, 0, 1}, {0}});
}

TEST_CASE("a table of words alone keeps its first row, and finds its separator") {
    const std::string rows = "wet;low, dry;yes\ndry;high;no\nwet;high;no\ndry;high;yes\n";
    CHECK(read(rows, {.classify = "3"}).samples.size() == 4);
    CHECK(read("air;ground;play\n" + rows, {.classify = "3"}).samples == read(rows, {.classify = "3"}).samples);
}

TEST_CASE("codes become words when the user says so") {
    const std::string cars = "doors,kind\n10,van\n2,car\n5more,van\n2.0,car\n5more,van\n2,car\n";
    CHECK_THAT(refusal_of(cars),
               ContainsSubstring("\"5more\" is not a number") && ContainsSubstring("--categorical 1"));
    CHECK(read(cars, {.classify = "kind", .categorical = {"doors"}}).features ==
          strings{"doors=2", "doors=10", "doors=5more"});
    CHECK(read("deck,kind\n" + repeated("1st,a\n20-29,b\n", 2), to_kind).features.size() == 2);
}

TEST_CASE("what only looks like a few words is refused") {
    CHECK_THAT(refusal_of("name,x,kind\nAda,1,oak\nBo,2,elm\nCy,2,oak\n"), ContainsSubstring("pass --ignore 1"));
    for (const std::string cells : {"12%,oak\n15%,elm\n", "$5,oak\n$7,elm\n", "3 kg,oak\n4 kg,elm\n",
                                    "2024-01-31,oak\n2024-02-07,elm\n", "\"1,234.5\",oak\n\"2,000.5\",elm\n"}) {
        CHECK_THAT(refusal_of("x,kind\n" + repeated(cells, 3)), ContainsSubstring("save plain numbers"));
    }
    CHECK_THAT(refusal_of("x,kind\n" + repeated("clay,oak\n", 5) + "7,elm\n"),
               ContainsSubstring("line 7, column 1 (\"x\"): \"7\" is a number among words"));
    CHECK_THAT(refusal_of("x,kind\n" + repeated("clay,oak\n", 10) + "caly,oak\n"),
               ContainsSubstring("spell them alike"));
    CHECK_THAT(refusal_of("x,kind\n" + repeated("Aa,oak\naa,elm\n", 3)), ContainsSubstring("spell them alike"));
    CHECK(read("x,kind\n" + repeated("Aa,oak\naa,elm\n", 3), {.classify = "kind", .exact_classes = true}).features ==
          strings{"x=Aa", "x=aa"});
}

TEST_CASE("missing cells are counted in one message") {
    CHECK(
        refusal_of(with_gaps) ==
        R"(line 3, column 2 ("height"): the value is missing ("NA"). 4 of 7 rows lack values: 1 in "soil", 2 in "height", )"
        R"(1 in "kind"; pass --missing drop to leave those rows out, or --missing fill to give each input its )"
        "column's median or commonest word");
    CHECK_THAT(refusal_of("x,y,kind\n1,,oak\n2,,elm\n"), ContainsSubstring("the whole column is missing"));
    CHECK_THAT(refusal_of("x,y,kind\n1,,oak\n,3,elm\n", {.classify = "kind", .missing = csv::missing_cells::drop}),
               ContainsSubstring("every row lacks a value"));
}

TEST_CASE("rows that lack a value are dropped, or filled if they have a target") {
    CHECK(read(with_gaps, {.classify = "kind", .missing = csv::missing_cells::drop}).samples ==
          samples{{{1, 0, 12}, {1, 0}}, {{0, 1, 30}, {0, 1}}, {{1, 0, 5}, {1, 0}}});
    const csv::options fill{.classify = "kind", .missing = csv::missing_cells::fill};
    const samples filled = read(with_gaps, fill).samples;
    REQUIRE(filled.size() == 6);
    CHECK(filled[1].input == std::vector<double>{0, 1, 9}); // Of 5, 9, 12 and 30.
    CHECK(filled[2].input == std::vector<double>{1, 0, 9});
    CHECK_THAT(notes_on(with_gaps, fill).at(0), ContainsSubstring("1 of 7 rows were left out"));
}

TEST_CASE("a row of totals is not dropped or filled in silence") {
    CHECK_THAT(refusal_of("x,y,kind\n3,10,oak\n,20,elm\n5,45,oak\n9,11,elm\n17,86,oak\n",
                          {.classify = "kind", .missing = csv::missing_cells::fill}),
               ContainsSubstring("totals"));
}
