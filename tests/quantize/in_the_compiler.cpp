// Calibration, scoring and proofs of int8 networks in constant expressions.
#include <ctnn/ctnn.hpp>

#include "digits.hpp"
#include "iris.hpp"

#include "catch.hpp"

using namespace ctnn;

namespace {

constexpr auto start = standardized(mlp<4, 6, 3>::random(1), iris);
constexpr training recipe{.epochs = 8, .optimizer = sgd{.rate = 0.5}};
constexpr auto classifier = trained<start, iris, recipe>;

constexpr auto in_int8 = quantize(classifier, iris);
static_assert(class_of(in_int8({5.1, 3.5, 1.4, 0.2})) == 0);
static_assert(accuracy(in_int8, iris) >= accuracy(classifier, iris) - 0.01);

constexpr box<4> short_petals{.lower = {4.5, 3, 1, 0.1F}, .upper = {5.5, 4, 1.8F, 0.5}};
constexpr auto setosa = for_all(short_petals, out<0> > out<1> && out<0> > out<2>);
static_assert(proved<in_int8, setosa>);

// A count from 0 to 16, less 128, is already the byte.
constexpr auto reader = network<input<64>, dense<32, relu>, dense<10>>::random(1);
constexpr auto on_pixels = quantize(reader, digits, {.rows = 100, .input = {.scale = 1, .zero = -128}});
constexpr auto integers = on_pixels.integers;
static_assert(sizeof integers == 2752 && on_pixels.weight_bytes == sizeof on_pixels);

constexpr auto narrow = network<input<64>, dense<2>>::random(1);
constexpr auto staged = quantized<narrow, digits>;

// The logits lie 11 apart, so that the exponents of the softmax's table are evenly spaced.
constexpr network<input<1>, dense<2>, softmax> chooser{{.weights = {{1}, {-1}}, .biases = {0, 0}}};
constexpr sample<1, 1> far_apart[] = {{{5.5F}, {0}}};
static_assert(quantize(chooser, far_apart)({5.5F})[0] > 0.99F);

// The same in floats: each number is half the one before.
constexpr auto halvings = [] {
    math::values<float, 64> x{};
    for (std::size_t i = 0; i < 64; ++i) {
        x.at[i] = -0.6931472F * static_cast<float>(i);
    }
    return math::mapped(math::exp, x);
}();
static_assert(halvings.at[63] > 0x1p-63F * 0.9999F && halvings.at[63] < 0x1p-63F * 1.0001F);

// A wild reading is clipped in the compiler as it is at run time.
constexpr auto with_outlier = [] {
    std::array<sample<1, 1>, 40> rows{};
    for (std::size_t i = 0; i < rows.size(); ++i) {
        rows[i].input[0] = i == 7 ? -9999 : (static_cast<float>(i) / 20) - 1;
    }
    return rows;
}();
constexpr auto clipped = quantize(chooser, with_outlier);
static_assert(clipped({0.5F})[0] > 0.72F && clipped({0.5F})[0] < 0.74F); // 1 / (1 + 1 / e)

// Each box makes the prover search 1,200 tables from end to end.
constexpr auto many_lookups = [] {
    constexpr sample<1, 1> ends[] = {{{-1}, {0}}, {{1}, {0}}};
    return quantize(network<input<1>, dense<200, tanh_>, tanh_, tanh_, tanh_, tanh_, tanh_, dense<1>>::random(1), ends);
}();
constexpr auto stays_low = for_all(box<1>{.lower = {-1}, .upper = {1}}, out<0> < 100);
constexpr auto stays_low_thrice = stays_low && stays_low && stays_low;
static_assert(proved<many_lookups, stays_low_thrice>);

} // namespace

CTNN_QUANTIZED(declared, classifier, iris);

TEST_CASE("calibration gives the same network in the compiler and at run time") {
    CHECK(quantize(classifier, iris) == in_int8);
    CHECK(declared == in_int8);
    CHECK(quantize(chooser, with_outlier) == clipped);
    CHECK(quantize(reader, digits, {.rows = 100, .input = {.scale = 1, .zero = -128}}) == on_pixels);
    CHECK(quantize(narrow, digits) == staged);
    CHECK_FALSE(quantize(narrow, digits, {.rows = 3}) == staged);
}

TEST_CASE("a false claim about an int8 network has a counterexample") {
    const auto answer = prove(in_int8, for_all(box<4>{.lower = {4, 2, 1, 0}, .upper = {8, 4, 7, 3}}, out<0> > out<2>));
    REQUIRE(answer.verdict == verdict::violated);
    CHECK(in_int8(answer.counterexample)[0] <= in_int8(answer.counterexample)[2]);
}
