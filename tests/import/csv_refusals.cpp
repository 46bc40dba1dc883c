// What cannot be read faithfully is refused, with its place and its cause.
#include "catch.hpp"
#include "read.hpp"

TEST_CASE("a cell that is not a finite number is refused") {
    const auto cell = GENERATE(as<std::string>{}, "abc", "inf", "-Infinity", "1x", "0x10", "1 2", "+-1", "1e");
    CHECK(refusal_of("x,y,kind\n1,2,oak\n3," + cell + ",elm\n") ==
          "line 3, column 2 (\"y\"): \"" + cell + "\" is not a number");
}

TEST_CASE("a number that the type cannot hold is refused") {
    CHECK(refusal_of("x,kind\n1e39,oak\n") ==
          R"(line 2, column 1 ("x"): "1e39" is out of range for float; pass --double)");
    CHECK_THAT(refusal_of("x,kind\n1e-60,oak\n"), ContainsSubstring("out of range for float"));
    CHECK(refusal_of("x,kind\n1e999,oak\n") == R"(line 2, column 1 ("x"): "1e999" is out of range)");
}

TEST_CASE("a ragged row is refused") {
    CHECK(refusal_of("x,y,kind\n1,2,oak\n3,elm\n") == "line 3, column 3: this row has 2 cells, but the header has 3");
    CHECK(refusal_of("x,y,kind\n1,2,oak\n3,4,elm,5\n") ==
          "line 3, column 4: this row has 4 cells, but the header has 3");
    CHECK(refusal_of("x,y,kind\n1,2,oak\nTotal\n") == "line 3, column 2: this row has 1 cell, but the header has 3");
}

TEST_CASE("lines are counted as an editor counts them") {
    const auto text = GENERATE(as<std::string>{}, "Trees\n\nx,kind\n1,oak\n\nbad,elm\n",
                               "Trees\r\n\r\nx,kind\r\n1,oak\r\n\r\nbad,elm\r\n", "x,kind\n1,\"o\n\na\nk\"\nbad,elm\n");
    CHECK_THAT(refusal_of(text), ContainsSubstring("line 6, column 1"));
}

TEST_CASE("a damaged first row is not dropped as a title or a header") {
    const auto row = GENERATE(as<std::string>{}, "1,2", "1", "oak", "1,,oak", ",,oak", "1,abc,oak", "abc,def,oak",
                              "NA,NA,ash", "inf,inf,ash", "1x,2x,ash", "1 2 oak", "1;2;oak", "1,2,3,oak");
    const std::string rows = row + "\n3,4,oak\n5,6,elm\n7,8,elm\n";
    CAPTURE(row);
    CHECK_THAT(refusal_of(rows, {.classify = "3"}), ContainsSubstring("line 1, column "));
    CHECK_THAT(refusal_of("x,y,kind\n" + rows), ContainsSubstring("line 2, column "));
    CHECK_THAT(refusal_of("x,y,kind\n" + rows, {.classify = "3"}), ContainsSubstring("line 2, column "));
}

TEST_CASE("data above a row of names is not dropped as a title") {
    CHECK_THAT(refusal_of("1,2,oak\nx,y,kind\n3,4,elm\n", {.classify = "3"}), ContainsSubstring("line 2, column 1"));
    CHECK_THAT(refusal_of("1,oak\n2,oak\n", {.classify = "oak"}), ContainsSubstring("no header was found"));
}

TEST_CASE("an open quote does not swallow rows") {
    const auto text = GENERATE(as<std::string>{}, "x,kind\n1,\"oak\n2,elm\n", "x,kind\n1,\"oak\n2,\"elm\"\n3,ash\n");
    CHECK(refusal_of(text) == "line 2, column 2: a quote opens here and is not closed properly");
}

TEST_CASE("columns must be known, distinct and enough") {
    const std::string text = "x,y,kind\n1,2,oak\n";
    CHECK(refusal_of(text, {.classify = "sort"}) ==
          R"(line 1, columns 1 to 3: there is no column "sort" among "x", "y", "kind")");
    CHECK_THAT(refusal_of(text, {.classify = "0"}), ContainsSubstring("there is no column \"0\""));
    CHECK_THAT(refusal_of(text, {.classify = "4"}), ContainsSubstring("there is no column \"4\""));
    CHECK(refusal_of(text, {.classify = "kind", .ignore = {"3"}}) == R"(column 3 ("kind") is given twice)");
    CHECK(refusal_of(text, {.classify = "kind", .ignore = {"x", "y"}}) == "no column is left as an input");
    CHECK_THAT(refusal_of(text, {.predict = {"kind"}}), ContainsSubstring("use --classify"));
    CHECK_THAT(refusal_of(text, {}), ContainsSubstring("either --classify COLUMN or --predict"));
    CHECK_THAT(refusal_of("x,kind,kind\n1,2,oak\n"), ContainsSubstring("also names column 2"));
}

TEST_CASE("an ambiguous file is refused with the fix") {
    CHECK_THAT(refusal_of("x;kind\n1.234;oak\n"),
               ContainsSubstring("may be a fraction or thousands; pass --decimal point"));
    CHECK_THAT(refusal_of("x,kind\n\"1,234\",oak\n"), ContainsSubstring("pass --decimal comma"));
    CHECK_THAT(refusal_of("x;kind\n1.234;oak\n2,5;elm\n"),
               ContainsSubstring(R"(line 2, column 1 ("x"): "1.234" is not a number where)"));
    CHECK_THAT(refusal_of("0,1,2,3\n5,6,7,8\n", {.predict = {"4"}}), ContainsSubstring("pass --header or --no-header"));
    CHECK_THAT(refusal_of(",x,kind\n0,5,oak\n"), ContainsSubstring("has no name; name it, or pass --ignore 1"));
    CHECK_THAT(refusal_of("x,kind\n1,Oak\n2,oak.\n"), ContainsSubstring(R"("oak." looks like "Oak" on line 2)"));
    CHECK_THAT(refusal_of("x,kind\n1,1\n2,1.0\n"), ContainsSubstring(R"("1.0" looks like "1" on line 2)"));
}

TEST_CASE("a file with no table is refused") {
    CHECK(refusal_of("") == "the file has no rows");
    CHECK(refusal_of("x,kind\n") == "line 1: the header has no rows below it");
    CHECK_THAT(refusal_of("x kind\n1 oak\n"), ContainsSubstring("the rows have one cell each"));
    CHECK_THAT(refusal_of(std::string("\xFF\xFEx\0,\0", 6)), ContainsSubstring("save the file as CSV in UTF-8"));
}

TEST_CASE("sizes past the limits are refused") {
    const auto rows_of_classes = [](int count) {
        std::string rows;
        for (int label = 0; label < count; ++label) {
            rows += "0," + std::to_string(label) + '\n';
        }
        return rows;
    };
    CHECK(refusal_of(repeated("1,", 10'000) + "1\n") == "line 1, column 10001: the limit is 10000 columns");
    CHECK_THAT(refusal_of(repeated(std::string(999, ',') + '\n', 5'001), {.classify = "1", .delimiter = ','}),
               ContainsSubstring("line 5001, column 1: the limit is 5000000 cells"));
    CHECK_THAT(refusal_of(rows_of_classes(1'001), {.classify = "2"}), ContainsSubstring("the limit is 1000 classes"));
    CHECK_THAT(refusal_of(repeated(rows_of_classes(1'000), 5), {.classify = "2"}),
               ContainsSubstring("5005000 numbers"));
}

TEST_CASE("a message stays one short line whatever the cell holds") {
    const auto message = refusal_of("x,kind\n1,oak\n\"\x1b[2J\n" + std::string(5000, 'a') + "\",elm\n");
    CHECK(message.size() < 120);
    CHECK(message.find_first_of("\x1b\n") == std::string::npos);
}
