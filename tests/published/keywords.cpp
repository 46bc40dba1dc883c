// MLPerf Tiny's keyword model in float, quantised by a build step.
#include "keywords.hpp"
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

TEST_CASE("the quantised keyword model gives the float model's class on 95% of the rows") {
    std::ifstream inputs(KEYWORDS_FOLDER "/calibration.csv");
    std::array<float, 490> input{};
    int rows = 0, agreed = 0;
    for (; read_row(inputs, input); ++rows) {
        agreed += ctnn::class_of(keywords_in_int8(input)) == ctnn::class_of(keywords(input)) ? 1 : 0;
    }
    CHECK(rows == 128);
    CHECK(agreed >= 0.95 * rows);
}
