// MLPerf Tiny's keyword model in float, quantised by a build step.
#include "catch.hpp"
#include "keywords_in_int8.hpp"

#include <ctnn/ctnn.hpp>

#include <array>
#include <fstream>

namespace {

/// Reads numbers that each end with one separator.
bool read_row(std::istream& file, auto& row) {
    for (float& number : row) {
        (file >> number).ignore();
    }
    return !file.fail();
}

} // namespace

TEST_CASE("the quantised keyword model gives ONNX Runtime's class on 95% of the rows") {
    std::ifstream inputs(KEYWORDS_FOLDER "/inputs.csv");
    std::ifstream outputs(KEYWORDS_FOLDER "/outputs.csv");
    std::array<float, 490> input{};
    std::array<float, 12> wanted{};
    int rows = 0, agreed = 0;
    for (; read_row(inputs, input) && read_row(outputs, wanted); ++rows) {
        agreed += ctnn::class_of(keywords_in_int8(input)) == ctnn::class_of(wanted) ? 1 : 0;
    }
    CHECK(rows >= 100);
    CHECK(agreed >= 0.95 * rows);
}
