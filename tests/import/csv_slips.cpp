// What spreadsheets and data frames leave in a table never passes for data, and data that resembles it still does.
#include "catch.hpp"
#include "files.hpp"
#include "read.hpp"

#include <functional>

namespace {

std::string saved(const char* name) { return read_file(std::filesystem::path(CTNN_SLIPS_DIR) / name, 1); }

std::string rows(int count, const std::function<std::string(int)>& row) {
    std::string text;
    for (int i = 0; i < count; ++i) {
        text += row(i) + '\n';
    }
    return text;
}

// A count, a feature that repeats, and two classes that alternate or else come in blocks.
std::string counted(const std::string& name, int count, int first, int step = 1, bool sorted = false) {
    return name + ",w,kind\n" + rows(count, [=](int i) {
               return fmt::format("{},{},{}", first + (i * step), i % 3,
                                  (sorted ? 2 * i / count : i % 2) == 0 ? "oak" : "elm");
           });
}

struct outcome {
    std::string text;
    csv::options given;
    std::string message;
};

void check_each(const std::vector<outcome>& cases) {
    for (const auto& [text, given, message] : cases) {
        CAPTURE(text.substr(0, 200));
        CHECK_THAT(refusal_of(text, given), ContainsSubstring(message));
    }
}

const csv::options by_kind{.classify = "kind"};

} // namespace

TEST_CASE("a row of totals is refused") {
    const csv::options price{.predict = {"price"}, .ignore = {"house"}};
    const std::string head = "house,area,price\n";
    const std::string houses = "A,85,250\nB,120,310\nC,140,420\n";
    check_each({
        {saved("total_id.csv"), price, R"(line 5, column 1 ("house"): "Total" looks like the caption of a row of)"},
        {saved("total_small.csv"), by_kind, R"(line 22, column 3 ("kind"): "Total" looks like the caption)"},
        {head + houses + "AVERAGE:,115,326.7\nMax,140,420\n", price, "line 5, column 1"},
        {head + houses + "Total,,980\n", price, "a row of totals"},
        {head + houses + ",345,980\n", price, "line 5: this row holds the totals of the rows above it"},
        {head + "A,1.1,2.3\nB,1.2,2.3\nC,1.3,2.4\nD,1.3,2.4\nYhteensä,4.9,9.45\n", price, "line 6: this row holds"},
        {head + "All,345,980\n" + houses, price, "line 2: this row holds the totals of the rows below it"},
        {head + "A,85,250\nB,120,310\nNorth Total,205,560\n" + houses, price, "line 4: this row holds the totals"},
        {head + repeated(houses, 4) + ",1380,3920\n" + houses, price, "line 14: this row holds the totals"},
    });
    CHECK(read(head + houses + "Total,345,980\n", {.predict = {"3"}, .ignore = {"1"}, .keep_totals = true})
              .samples.size() == 4);
}

TEST_CASE("a column of row numbers is refused") {
    const std::string cause = "looks like a row number or an ID; pass --ignore 1, or --keep 1";
    check_each({
        {saved("kaggle_id.csv"), {.classify = "species"}, cause},
        {counted("PassengerId", 5, 892), by_kind, cause},
        {counted("Case No.", 5, 90, -7), by_kind, cause},
        {counted("Unnamed: 0", 5, 0), by_kind, cause},
        {counted("tree", 30, 1), by_kind, cause},
        {counted("X", 12, 1, 1, true), by_kind, cause},
        {rows(12, [](int i) { return fmt::format("{},0.5,{}", i + 1, i % 2); }), {.classify = "3"}, cause},
    });
    CHECK(read(saved("kaggle_id.csv"), {.classify = "species", .ignore = {"Id"}}).features.size() == 4);
    CHECK(read(saved("kaggle_id.csv"), {.classify = "species", .keep = {"Id"}}).features.size() == 5);
}

TEST_CASE("a header of numbers does not become a sample") {
    const std::string cause = "may be names or data: pass --header or --no-header";
    check_each({
        {saved("pandas_3col.csv"), {.predict = {"3"}}, cause},
        {"0,1\n" + repeated("35,1\n47,0\n", 3), {.classify = "2"}, cause},
        {"1,2,3\n" + repeated("5.1,3.5,0\n", 5), {.predict = {"3"}}, cause},
        {"0,1,2,target\n5,3,1,oak\n", {.classify = "4"}, cause},
        {"400,410,420\n" + repeated("0.5,0.25,3\n", 5), {.predict = {"3"}}, cause},
        {"0.5,2.5,kind\n" + repeated("7,3,oak\n", 30), {.classify = "3"}, cause},
        {saved("pandas_default.csv"), {.predict = {"4"}}, "has no name; name it, or pass --ignore column_1"},
    });
    for (const csv::options& given :
         {csv::options{.predict = {"6"}, .ignore = {"1"}}, csv::options{.predict = {"4"}, .ignore = {"column_1"}}}) {
        const auto data = read(saved("pandas_default.csv"), given);
        CHECK(data.samples.size() == 150);
        CHECK(data.samples[0] == csv::sample{{5.1, 3.5, 1.4, 0.2}, {0}});
    }
    CHECK(read(saved("pandas_3col.csv"), {.predict = {"3"}, .has_header = true}).samples[0] ==
          csv::sample{{100.5, 200.25}, {900.5}});
}

TEST_CASE("a stand-in or an error value does not become a class") {
    CHECK_THAT(refusal_of(saved("dash.csv"), {.classify = "y"}), ContainsSubstring("the class is missing"));
    for (const std::string cell : {"-", "—", "--", ".", "<NA>", "n.a.", "Null", "None", "NaT", "\\N", "#REF!", "#NAME?",
                                   "#DIV/0!", "#WERT!", "#¡VALOR!", "#N/A", "#NV", "#####", "Err:502"}) {
        CAPTURE(cell);
        CHECK_THAT(refusal_of("x,kind\n5,oak\n3," + cell + '\n'),
                   ContainsSubstring(R"(line 3, column 2 ("kind"): the class is missing)"));
    }
}

TEST_CASE("two spellings do not become two classes") {
    CHECK(read(saved("nbsp.csv"), {.classify = "species"}).targets == strings{"setosa", "versicolor", "virginica"});
    CHECK(read(saved("accentcase.csv"), {.classify = "y"}).targets.size() == 2);
    CHECK(read("x,kind\n5,Straße\n5,STRASSE\n5,Straße\n5,дуб\n5,ДУБ\n5,дуб\n", by_kind).targets ==
          strings{"Straße", "дуб"});
    CHECK(read("x,kind\n5,e\u0301rable\n5,érable\n", by_kind).targets == strings{"érable"});
    for (const auto& [usual, other] : std::vector<std::pair<std::string, std::string>>{{"oak", "<b>oak</b>"},
                                                                                       {"érable", "erable"},
                                                                                       {"y", "Y"},
                                                                                       {"red oak", "red\u00A0 oak"},
                                                                                       {"red oak", "Red-Oak"},
                                                                                       {"oak", "oak\u200B"},
                                                                                       {"oak", "ｏａｋ"},
                                                                                       {"0", "-0.0"},
                                                                                       {"oak", "oka"},
                                                                                       {"setosa", "setossa"}}) {
        CAPTURE(other);
        CHECK_THAT(refusal_of(fmt::format("x,kind\n{}5,{}\n", repeated("5," + usual + '\n', 10), other)),
                   ContainsSubstring("spell them alike"));
    }
}

TEST_CASE("bytes that are not UTF-8 are refused") {
    check_each({
        {saved("cp1252.csv"), {.classify = "species"}, "line 1: the text is not UTF-8; save the file as CSV in UTF-8"},
        {"x;kind\n1;oak\n2;ch\xEAne\n", by_kind, "line 3: the text is not UTF-8"},
        {"x,kind\n1,\xED\xA0\x80\n", by_kind, "line 2: the text is not UTF-8"},
    });
}

TEST_CASE("a delimiter within quotes is text") {
    CHECK(read(saved("commasinclass.csv"), {.classify = "k"}).targets == strings{"1;2;3", "4;5;6"});
    CHECK(read("x;kind\n1;\"1,2,3,4\"\n", by_kind).targets == strings{"1,2,3,4"});
    CHECK(read("kind, x\n\"1\t2\t3\t4\", 1\n", by_kind).targets == strings{"1\t2\t3\t4"});
    CHECK(read("x;kind\n1,5;12\" pipe\n", by_kind).targets == strings{"12\" pipe"});
}

TEST_CASE("data that only resembles a slip is read") {
    const csv::options third{.predict = {"3"}};
    const auto classes = [](const strings& names) {
        return "x,kind\n" + rows(static_cast<int>(names.size()),
                                 [&](int i) { return "5," + names.at(static_cast<std::size_t>(i)); });
    };
    check_each({
        {"0,0,0\n0,1,1\n1,0,1\n1,1,2\n", third, "accepted"},
        {"a,b,c\n1,2,3\n2,4,6\n3,6,9\n", third, "accepted"},
        {"1,2,3\n4,5,6\n7,8,9\n", third, "accepted"},
        {"0,1,2,oak\n5,1,2,oak\n", {.classify = "4"}, "accepted"},
        {rows(40, [](int i) { return fmt::format("{},{}", i, (2 * i) + 1); }), {.predict = {"2"}}, "accepted"},
        {"x,kind\n" + rows(20, [](int i) { return fmt::format("{},oak", 1 << i); }), by_kind, "accepted"},
        {counted("year", 40, 1980, 1, true), by_kind, "accepted"},
        {counted("day", 40, 1), by_kind, "accepted"},
        {counted("dose", 40, 0, 5, true), by_kind, "accepted"},
        {counted("acid", 20, 1), by_kind, "accepted"},
        {counted("heat index", 5, 70, 3), by_kind, "accepted"},
        {classes({"poor", "good", "average"}), by_kind, "accepted"},
        {classes({"total", "partial", "partial", "partial", "total"}), by_kind, "accepted"},
        {classes({"+", "-"}), by_kind, "accepted"},
        {classes({"None", "Mild", "Severe"}), by_kind, "accepted"},
        {classes({"A", "A-", "A+", "Na", "#1", "C#", "cat", "car"}), by_kind, "accepted"},
        {"x,kind\n" + rows(52, [](int i) { return fmt::format("5,{:c}", (i < 26 ? 'a' : 'A') + (i % 26)); }), by_kind,
         "accepted"},
    });
}
