// The many ways in which people and spreadsheets save one table all give that table.
#include "catch.hpp"
#include "read.hpp"

namespace {
const samples expected{{{1.5, -2}, {0, 1}}, {{0.25, 40}, {1, 0}}};
}

TEST_CASE("every form of a file gives the same data") {
    const auto text =
        GENERATE(as<std::string>{}, "x,y,kind\n1.5,-2,oak\n0.25,40,elm\n", "x,y,kind\n1.5,-2,oak\n0.25,40,elm",
                 "x,y,kind\r\n1.5,-2,oak\r\n0.25,40,elm\r\n", "x,y,kind\r1.5,-2,oak\r0.25,40,elm\r",
                 "\xEF\xBB\xBFx,y,kind\n1.5,-2,oak\n0.25,40,elm\n", "x;y;kind\n1,5;-2;oak\n0,25;40;elm\n",
                 "x;y;kind\n1.5;-2;oak\n0.25;40;elm\n", "x\ty\tkind\n1.5\t-2\toak\n0.25\t40\telm\n",
                 "x\ty\tkind\n1,5\t-2\toak\n0,25\t40\telm\n",
                 "\"x\",\"y\",\"kind\"\n\"1.5\",\"-2\",\"oak\"\n\"0.25\",\" 40 \",\"elm\"\n",
                 "x,y,kind\n\"1,5\",-2,oak\n\"0,25\",40,elm\n", "x , y , kind \n 1.5 , -2 , oak \n0.25, 40, elm\n",
                 "x,y,kind\n+15e-1,-2.0,oak\n.25,4E+1,elm\n",
                 "\n\nx,y,kind\n\n1.5,-2,oak\n   \n,,\n0.25,40,elm\n\n,,\n", "x,y,kind,\n1.5,-2,oak,\n0.25,40,elm,\n",
                 "Trees\n\nx,y,kind\n1.5,-2,oak\n0.25,40,elm\n", "Trees,,\n,,\nx,y,kind\n1.5,-2,oak\n0.25,40,elm\n",
                 "The \"tall\" trees, 1936\nx,y,kind\n1.5,-2,oak\n0.25,40,elm\n",
                 "Trees, tall, old\nx;y;kind\n1,5;-2;oak\n0,25;40;elm\n", "sep=;\nx;y;kind\n1,5;-2;oak\n0,25;40;elm\n");
    const auto column = GENERATE(as<std::string>{}, "kind", "Kind", "3");
    CAPTURE(text, column);
    const auto data = read(text, {.classify = column});
    CHECK(data.features == strings{"x", "y"});
    CHECK(data.targets == strings{"elm", "oak"});
    CHECK(data.samples == expected);
}

TEST_CASE("a file with no header keeps its first row") {
    const auto text = GENERATE(as<std::string>{}, "1.5,-2,oak\n0.25,40,elm\n", "1,5;-2;oak\n0,25;40;elm\n",
                               "\xEF\xBB\xBF"
                               "1.5\t-2\toak\t\r\n0.25\t40\telm\t\r\n");
    CAPTURE(text);
    const auto data = read(text, {.classify = "3"});
    CHECK(data.features == strings{"column_1", "column_2"});
    CHECK(data.samples == expected);
}

TEST_CASE("semicolons win where commas would also give numbers") {
    CHECK(read("1,5;2,5\n3,5;4,5\n", {.predict = {"2"}}).samples == samples{{{1.5}, {2.5}}, {{3.5}, {4.5}}});
}

TEST_CASE("a column asked for by name marks the header") {
    CHECK(read("2019,2020,kind\n1.5,-2,oak\n0.25,40,elm\n", {.classify = "kind"}).samples == expected);
    CHECK(read("a,b,y\n1.5,-2,y\n0.25,40,n\n", {.classify = "y"}).samples == expected);
    CHECK(read("Trees, tall, old\nx,y,kind\n1.5,-2,oak\n0.25,40,elm\n", {.classify = "kind"}).samples == expected);
}

TEST_CASE("options settle what the file leaves open") {
    CHECK(read("1.5|-2|oak\n0.25|40|elm\n", {.classify = "3", .delimiter = '|'}).samples == expected);
    CHECK(read("7,8,9\n\n1.5,-2,oak\n0.25,40,elm\n", {.classify = "3", .skip = 1}).samples == expected);
    CHECK(read("7,8,9\n1.5,-2,oak\n0.25,40,elm\n", {.classify = "3", .has_header = true}).samples == expected);
    CHECK(read("0,1,2,3\n", {.predict = {"4"}, .has_header = false}).samples == samples{{{0, 1, 2}, {3}}});
    CHECK(read("1,234;5\n", {.predict = {"2"}, .decimal_mark = ','}).samples == samples{{{1.234}, {5}}});
    CHECK(read("1,NA\n2,Eu\n3,eu\n", {.classify = "2", .exact_classes = true}).targets == strings{"Eu", "NA", "eu"});
}

TEST_CASE("one clear number settles the decimal mark for the file") {
    CHECK(read("1,234;0,567\n", {.predict = {"2"}}).samples == samples{{{1.234}, {0.567}}});
    CHECK(read("1.234,5.678\n", {.predict = {"2"}}).samples == samples{{{1.234}, {5.678}}});
}

TEST_CASE("targets come in the order asked for, and an ignored column may hold anything") {
    const auto data = read("a,note,b,c\n1,12\" pipe,2,3\n4,,5,6\n", {.predict = {"c", "1"}, .ignore = {"note"}});
    CHECK(data.features == strings{"b"});
    CHECK(data.targets == strings{"c", "a"});
    CHECK(data.samples == samples{{{2}, {3, 1}}, {{5}, {6, 4}}});
}

TEST_CASE("classes sort by value only where all are numbers") {
    CHECK(read("0,10\n0,9\n0,-1\n", {.classify = "2"}).targets == strings{"-1", "9", "10"});
    CHECK(read("0,10\n0,9\n0,a\n0,B\n", {.classify = "2"}).targets == strings{"10", "9", "B", "a"});
}

TEST_CASE("a title, a guessed header and a lone class are noted") {
    CHECK(notes_on("x,kind\n1,oak\n", {.classify = "2"}) == strings{"line 1 was taken for the header"});
    CHECK(notes_on("x,kind\n1,oak\n2,elm\n", {.classify = "kind"}).empty());
    CHECK(notes_on("Trees\nx,kind\n1,oak\n", {.classify = "kind"}) ==
          strings{"the text above line 2 was taken for a title"});
    CHECK(notes_on(repeated("1,oak\n", 30) + "1,elm\n", {.classify = "2"}) ==
          strings{"line 31, column 2: no other row has the class \"elm\"; is it misspelt?"});
}
