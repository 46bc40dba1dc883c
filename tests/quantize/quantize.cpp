// An int8 network against the float network that it came from.
#include "measures.hpp"
#include "near_and_bounded.hpp"
#include "networks.hpp"

#include "catch.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

using namespace int8_networks;

namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

using line = network<input<1>, dense<1>>;
constexpr line doubling{{.weights = {{2}}, .biases = {1}}};
constexpr sample<1, 1> zero_to_255[] = {{{0}, {0}}, {{255}, {0}}};

using scaled = network<input<3>, input_scaling<>, dense<4, sigmoid>, dense<2>>;

} // namespace

TEMPLATE_TEST_CASE("int8 outputs are near the float ones, and within their bounds", "", layered, windowed, branched,
                   gated, scaled) {
    check_near_and_bounded<TestType>(GENERATE(1U, 2U, 3U));
}

TEST_CASE("features in very different units each keep their precision") {
    auto rows = random_inputs<scaled, 100>(1);
    for (auto& row : rows) {
        row.input = {row.input[0] * 1e-3F, row.input[1] + 300, row.input[2] * 1e4F};
    }
    using plain = network<input<3>, dense<1>>;
    constexpr plain by_weights{{.weights = {{1e3, -1, 1e-4F}}, .biases = {300}}};
    CHECK(worst_error(by_weights, quantize(by_weights, rows), rows) < 0.01);

    auto by_scaling = drawn<scaled>(1);
    by_scaling.set_layer<0>({.weights = {1e3, -1, 1e-4F}, .biases = {0, 300, 0}});
    CHECK(worst_error(by_scaling, quantize(by_scaling, rows), rows) < 0.03);
}

TEST_CASE("a table's bounds are the extremes of its entries") {
    math::random_numbers random(1);
    math::values<float, 256> entries;
    for (float& entry : entries.at) {
        entry = std::round(random.uniform(127.0F));
    }
    detail::int8::byte_table table;
    table.fill(entries, {});
    std::size_t wrong = 0;
    for (int first = 0; first < 256; ++first) {
        for (int last = first; last < 256; last += 3) {
            std::int8_t lower = 0;
            std::int8_t upper = 0;
            table.bounds(lower, upper, static_cast<std::int8_t>(first - 128), static_cast<std::int8_t>(last - 128));
            const auto [least, most] = std::minmax_element(entries.at + first, entries.at + last + 1);
            wrong += static_cast<float>(lower) == *least && static_cast<float>(upper) == *most ? 0U : 1U;
        }
    }
    CHECK(wrong == 0);
}

TEST_CASE("a neuron with tiny weights keeps its bias") {
    constexpr network<input<1>, dense<3>> net{{.weights = {{1}, {1e-20F}, {0}}, .biases = {0, 200, 100}}};
    const auto y = quantize(net, zero_to_255)({7});
    CHECK(y[0] == 7);
    CHECK(y[1] == Approx(200));
    CHECK(y[2] == Approx(100));
}

TEST_CASE("inputs beyond the calibrated range saturate, and a NaN stays one") {
    constexpr auto in_int8 = quantize(doubling, zero_to_255);
    STATIC_REQUIRE(in_int8({3e38F}) == in_int8({255}));
    STATIC_REQUIRE(in_int8({-infinity}) == in_int8({0}));
    for (const float x : {256.0F, 1e10F, 3e38F, infinity}) {
        CHECK(in_int8({x})[0] == Approx(511).margin(1)); // The scale is 2.
        CHECK(in_int8({-x}) == in_int8({0}));
    }
    CHECK(std::isnan(in_int8({not_a_number})[0]));
    STATIC_REQUIRE(math::is_nan(in_int8({not_a_number})[0]));
}

TEST_CASE("bytes in a given encoding need no floats") {
    constexpr int8_encoding pixel{.scale = 0.5, .zero = -128};
    constexpr sample<1, 1> rows[] = {{{0}, {0}}, {{127.5}, {0}}};
    constexpr auto in_int8 = quantize(doubling, rows, {.input = pixel});
    STATIC_REQUIRE(in_int8.input_encoding(0) == pixel);
    STATIC_REQUIRE(in_int8.output_encoding() == int8_encoding{.scale = 1, .zero = -129}); // From 1 to 256.
    STATIC_REQUIRE(in_int8.encode({10})[0] == 20 - 128);
    CHECK(in_int8.integers({20 - 128})[0] == 21 - 129);
}

TEST_CASE("calibration that fails at run time says so, and its network gives NaN and no bounds") {
    using rows = std::vector<sample<1, 1>>;
    for (const rows& bad : {rows{}, rows{{{1}, {0}}, {{not_a_number}, {0}}, {{2}, {0}}}, rows{{{1e30}, {0}}}}) {
        const auto in_int8 = quantize(doubling, bad);
        CHECK(in_int8.status() == (bad.empty() ? int8_status::no_rows : int8_status::bad_number));
        CHECK_FALSE(in_int8);
        CHECK(std::isnan(in_int8({1})[0]));
        math::intervals<float, 1> y;
        in_int8.bounds(y, {});
        CHECK_FALSE(y.at[0].is_bounded());
    }
    CHECK(quantize(doubling, zero_to_255, {.input = {.scale = -1}}).status() == int8_status::bad_input_encoding);
    CHECK_FALSE(quantize(doubling, zero_to_255, {.input = {.scale = 1, .zero = 128}}));
}
