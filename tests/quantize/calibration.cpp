// Calibration on awkward data: outputs and features in different units, constants, outliers and rare rows.
#include "measures.hpp"

#include "catch.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

using namespace int8_networks;

namespace {

template <std::size_t Inputs, std::size_t Targets = 1>
std::vector<sample<Inputs, Targets>> uniform_rows(std::size_t count) {
    math::random_numbers random(1);
    std::vector<sample<Inputs, Targets>> rows(count);
    for (auto& row : rows) {
        for (float& x : row.input) {
            x = random.uniform(1.0F);
        }
    }
    return rows;
}

template <class Net>
void check_every_output(const Net& net, const auto& rows) {
    const auto in_int8 = quantize(net, rows);
    CHECK(worst_error(net, in_int8, rows) < 0.02);
    CHECK(escapes_from_bounds(in_int8, rows, 1) == 0);
}

using plain = network<input<3>, dense<2>>;
using hidden = network<input<3>, dense<2, relu>, dense<2>>;
using scaled = network<input<3>, input_scaling<>, dense<2, relu>, dense<2>>;

constexpr plain rpm_and_duty{{.weights = {{1200, 0, 0}, {0, 0.4F, 0}}, .biases = {1500, 0.5F}}};

/// Its outputs are the positive and the negative part of x0 - x1 + x2.
constexpr hidden parts{{.weights = {{1, -1, 1}, {-1, 1, -1}}, .biases = {0, 0}},
                       {.weights = {{1, 0}, {0, 1}}, .biases = {0, 0}}};

} // namespace

TEST_CASE("each output has a range of its own, whatever the last layer") {
    const auto rows = uniform_rows<3>(200);
    const auto units = rpm_and_duty.layer<0>();
    check_every_output(rpm_and_duty, rows);
    check_every_output(plain{{.weights = {{5, 5, 0}, {0, 1, 1}}, .biases = {1013, -295}}}, rows);
    check_every_output(
        network<input<3>, dense<2, silu>>{{.weights = {{1200, 0, 0}, {0, 0.4F, 0}}, .biases = {1500, 1}}}, rows);
    check_every_output(network<input<3>, dense<2>, relu, dropout<>, pad<0, 1, 0, 2>>{units}, rows);
    check_every_output(network<input<3>, scale_shift<>>{{.weights = {1e3F, -1, 1e-3F}, .biases = {0, 300, 0}}}, rows);
    check_every_output(
        network<input<3>, named<"score", dense<1, sigmoid>>, from<"input", dense<2>>, join<"score">>{
            {.weights = {{3, 0, 0}}, .biases = {0}}, units},
        rows);
    check_every_output(network<input<3>, named<"x", dense<2>>, from<"input", dense<2>>, add<"x">>{units, units}, rows);

    using pooled = network<input<1, 3>, conv<2, sliding{.size = 1}>, max_pool<sliding{.size = 2, .stride = 1}>,
                           global_average_pool, flatten>;
    pooled filters;
    REQUIRE(filters.set_parameters(std::array{1200.0F, 0.4F, 1500.0F, 295.0F}));
    check_every_output(filters, rows);
}

TEST_CASE("outputs in different units have no common encoding") {
    auto rows = uniform_rows<3, 2>(200);
    for (auto& row : rows) {
        row.target = {1, 0}; // A placeholder, and no label.
    }
    const auto in_int8 = quantize(rpm_and_duty, rows);
    CHECK_FALSE(in_int8.outputs_share_encoding());
    CHECK(std::isnan(in_int8.output_encoding().scale));
    const auto bytes = in_int8.integers(in_int8.encode({0.5F, 0.5F, 0}));
    CHECK(in_int8.output_encoding(0).value(bytes[0]) == Approx(2100).margin(10));
    CHECK(in_int8.output_encoding(1).value(bytes[1]) == Approx(0.7).margin(0.004));
}

TEST_CASE("a classifier's largest byte is its class") {
    // The second score spans a tenth or a hundredth as much as the first. The latter takes labels, or the option.
    const auto [narrow, labelled, declared] =
        GENERATE(std::tuple{1.0F, false, false}, std::tuple{0.1F, true, false}, std::tuple{0.1F, false, true});
    const plain net{{.weights = {{10, 0, 0}, {0, narrow, 0}}, .biases = {0, 4}}};
    auto rows = uniform_rows<3, 2>(300);
    for (auto& row : rows) {
        row.target[class_of(net(row.input))] = labelled ? 1 : 0;
    }
    const auto in_int8 = quantize(net, rows, {.classifier = declared});
    REQUIRE(in_int8);
    std::size_t same = 0;
    for (const auto& row : rows) {
        same +=
            math::index_of_largest(in_int8.integers(in_int8.encode(row.input))) == class_of(net(row.input)) ? 1U : 0U;
    }
    CHECK(same >= 297);
}

TEST_CASE("many features in different units each keep their precision") {
    using wide = network<input<40>, dense<1>>;
    auto rows = uniform_rows<40>(200);
    std::array<float, wide::parameter_count> weights{};
    for (std::size_t i = 0; i < 40; ++i) {
        const float unit = std::pow(10.0F, static_cast<float>(i % 7) - 3);
        weights[i] = 1 / unit;
        for (auto& row : rows) {
            row.input[i] *= unit;
        }
    }
    wide net;
    REQUIRE(net.set_parameters(weights));
    check_every_output(net, rows);

    const auto signal = quantize(wide::random(1), uniform_rows<40>(200));
    CHECK(signal.input_encoding(0) == signal.input_encoding(39));
}

TEST_CASE("a constant column does not ruin the others") {
    const float constant = GENERATE(0.0F, 0.3F, 20240131.0F, -1.7e18F);
    auto rows = uniform_rows<3, 2>(100);
    for (auto& row : rows) {
        row.input[0] = constant;
    }
    check_every_output(scaled{{.weights = {1, 1, 1}, .biases = {-constant, 0, 0}}, parts.layer<0>(), parts.layer<1>()},
                       rows);

    const float weight = constant == 0 ? 1 : 1 / constant;
    check_every_output(plain{{.weights = {{weight, 1, 1}, {-weight, 1, -1}}, .biases = {0, 0}}}, rows);
}

TEST_CASE("a few wild readings do not ruin the other rows") {
    const std::size_t column = GENERATE(0U, 2U);
    const float wild = GENERATE(-9999.0F, 60.0F, 3e38F);
    const bool in_a_constant_column = GENERATE(false, true) && wild != 60;
    auto usual = uniform_rows<3, 2>(400);
    for (auto& row : usual) {
        row.input[column] = in_a_constant_column ? 0 : row.input[column];
    }
    auto rows = usual;
    rows[0].input[column] = wild;
    rows[250].input[1] = -wild / 2;
    CAPTURE(column, wild, in_a_constant_column);
    CHECK(worst_error(parts, quantize(parts, rows), usual) < 0.02);

    const scaled behind{{.weights = {0.01F, 0.01F, 0.01F}, .biases = {0, 0, 0}}, parts.layer<0>(), parts.layer<1>()};
    CHECK(worst_error(behind, quantize(behind, rows), usual) < 0.02);
}

TEST_CASE("a rare value is read, and is not clipped") {
    // A flag that outweighs all else, and a large reading that matters little.
    const auto [value, weight] = GENERATE(std::pair{1.0F, 100.0F}, std::pair{5000.0F, 0.001F});
    const std::size_t period = GENERATE(250U, 5000U);
    auto rows = uniform_rows<3>(5000);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        rows[i].input[0] = i % period == 77 ? value : 0;
    }
    const plain net{{.weights = {{weight, 1, 1}, {0, 1, -1}}, .biases = {0, 0}}};
    CHECK(worst_error(net, quantize(net, rows), rows) < 0.02);
}

TEST_CASE("a reading far from the others is kept if a class depends on it") {
    const plain net{{.weights = {{0, 1, 0}, {1, 0, 0}}, .biases = {0, -20}}};
    auto rows = uniform_rows<3, 2>(200);
    rows[9].input[0] = 25;
    for (auto& row : rows) {
        row.target[class_of(net(row.input))] = 1;
    }
    CHECK(accuracy(quantize(net, rows), rows) == 1);
}

TEST_CASE("a lost output is refused, and named") {
    // Hidden neurons share one encoding, between whose levels the second one disappears.
    const hidden net{{.weights = {{1200, 0, 0}, {0, 0.4F, 0}}, .biases = {1500, 0.5F}}, parts.layer<1>()};
    const auto in_int8 = quantize(net, uniform_rows<3>(GENERATE(4U, 200U)));
    CHECK_FALSE(in_int8);
    CHECK(in_int8.status() == int8_status::lost_output);
    CHECK(in_int8.lost_output() == 1);
    CHECK(std::string(in_int8.complaint().data()).starts_with("int8 has lost output 1"));
    CHECK(std::isnan(in_int8({0, 0, 0})[0]));
}

TEST_CASE("wild readings that are too many to clip are refused") {
    auto rows = uniform_rows<3, 2>(400);
    for (std::size_t i = 0; i < rows.size(); i += 40) {
        rows[i].input[1] = -9999;
    }
    CHECK(quantize(parts, rows).status() == int8_status::lost_output);
}
