#include "catch.hpp"
#include "every_layer.hpp"

// The headers so far are a user's, so this one must bring all else that it needs.
#include "further.hpp"

#include "further_layers.hpp"

#include <ctnn/io/header.hpp>

#include "format_1.hpp" // Kept as it was written, to show that stored headers still open.
#include "in_double.hpp"
#include "in_float.hpp"
#include "trained_by_the_build.hpp"
#include "xor_recipe.hpp"

#include <cmath>
#include <filesystem>
#include <fstream>
#include <iterator>

namespace fs = std::filesystem;

TEST_CASE("a written header has the same type and the same bits") {
    CHECK((in_float == stored::awkward<float>()));
    CHECK((in_double == stored::awkward<double>()));
    CHECK((further == stored::further_layers::random(1)));
}

TEST_CASE("a written header takes no more words from its user than it needs, and suits any target") {
    const std::string type = ctnn::io::spelling<stored::every_layer<float>>::text();
    CHECK(ctnn::io::needs_only_the_core(type));
    CHECK_THAT(type, ContainsSubstring("slice<0, 1, ctnn::to_end, 1>"));
    CHECK_THAT(ctnn::io::spelling<stored::further_layers>::text(), !ContainsSubstring("::for_"));
}

TEST_CASE("a header of format 1 opens whole") {
    STATIC_REQUIRE(std::is_same_v<decltype(format_1), const stored::every_layer<float>>);
    CHECK(format_1.layer<0>().weights[0] == 3.4028235e+38F);
    CHECK(format_1.layer<1>().weights[1][0] == 0.48785964F); // The file's first line of that table, second column.
    CHECK(format_1.layer<1>().weights[0][1] == 0.9349076F);
}

TEST_CASE("ctnn_train() reaches the bits that the compiler does") {
    STATIC_REQUIRE(trained_by_the_build == ctnn::trained<xor_start, xor_table, xor_recipe>);
}

TEST_CASE("a failed write leaves the old file, and nothing else") {
    const fs::path folder = "failed_writes";
    fs::remove_all(folder);
    fs::create_directories(folder / "folder.hpp");
    const fs::path path = folder / "net.hpp";
    std::ofstream(path) << "old";

    const ctnn::mlp<1, 1> good{{.weights = {{1}}, .biases = {2}}};
    CHECK_THAT(write_header(path, "net", ctnn::mlp<1, 1>{{.weights = {{NAN}}, .biases = {2}}}).error,
               ContainsSubstring("layer 1 has a parameter that is not finite"));
    CHECK_THAT(write_header(path, "a; int b", good).error, ContainsSubstring("cannot be the name"));
    CHECK_THAT(write_header(path, "class", good).error, ContainsSubstring("cannot be the name"));
    CHECK_THAT(write_header(folder / "missing" / "net.hpp", "net", good).error, ContainsSubstring("cannot write"));
    CHECK_THAT(write_header(folder / "folder.hpp", "net", good).error, ContainsSubstring("cannot write"));

    std::ifstream kept(path);
    CHECK(std::string(std::istreambuf_iterator<char>(kept), {}) == "old");
    CHECK(std::distance(fs::directory_iterator(folder), {}) == 2);
    CHECK(write_header(path, "net", good));
}
