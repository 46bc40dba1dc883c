#include "catch.hpp"
#include "int8_layers.hpp"

#include <ctnn/io/header.hpp>

// These are kept as they were written, to show that stored headers still open.
#include "int8_format_1/branched.hpp"
#include "int8_format_1/extras.hpp"
#include "int8_format_1/gated.hpp"
#include "int8_format_1/layered.hpp"
#include "int8_format_1/windowed.hpp"

#include "iris_in_int8.hpp"
#include "iris_network.hpp"

#include <filesystem>

TEST_CASE("headers of int8 format 1 give the bytes that their networks gave") {
    CHECK(stored::hash_of_bytes(stored_layered) == 0x7E35EA01);
    CHECK(stored::hash_of_bytes(stored_windowed) == 0xFDDB8B1A);
    CHECK(stored::hash_of_bytes(stored_branched) == 0x52CD795D);
    CHECK(stored::hash_of_bytes(stored_gated) == 0x28F2113A);
    CHECK(stored::hash_of_bytes(stored_extras) == 0x24C9A93C);
    CHECK(stored_extras({1, 2, 0, -1, 0.5F})[1] == 0.364251137F);
}

TEST_CASE("ctnn_quantize() stores a network that is close to its original") {
    STATIC_REQUIRE(ctnn::class_of(iris_in_int8({5.1F, 3.5F, 1.4F, 0.2F})) == 0);
    CHECK(iris_in_int8({6.3F, 2.5F, 5.0F, 1.9F})[2] == Approx(iris_network({6.3F, 2.5F, 5.0F, 1.9F})[2]).margin(0.05));
}

TEST_CASE("a network that failed to quantise is not written") {
    const ctnn::int8_network<ctnn::mlp<1, 1>> failed;
    CHECK_THAT(write_header("failed.hpp", "failed", failed).error, ContainsSubstring("calibration met no sample"));
    CHECK_FALSE(std::filesystem::exists("failed.hpp"));
}
