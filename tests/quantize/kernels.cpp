// The int8 kernels and their definitions, against plain arithmetic.
#include "kernel_cases.hpp"

#include <ctnn/quantize/encoding.hpp>

#include "catch.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>

namespace {

using namespace kernel_cases;
using namespace ctnn::detail::int8;

constexpr source drawn{math::random_numbers(1)};
constexpr source extreme{math::random_numbers(1), true};

// The evaluator refuses a signed overflow, so these also show that there is none.
static_assert(dense_is_right<1, 1>(drawn) && dense_is_right<7, 5, 5, true>(drawn) && dense_is_right<18, 33>(drawn));
static_assert(dense_is_right<2, 1027>(drawn));
static_assert(dense_is_right<511, 2>(extreme) && dense_is_right<1030, 2>(extreme));
static_assert(convolution_is_right<shape_of<6, 3, 3>, sliding{.size = 2, .padding = 1}, 4, 2>(drawn));

} // namespace

TEST_CASE("kernels and definitions give the bytes of plain arithmetic") {
    const auto seed = GENERATE(1U, 3U, 5U);
    std::string wrong;
    check_all(seed, [&](const char* name) { wrong += name; });
    CHECK(wrong.empty());
}

TEST_CASE("the widest neuron does not overflow") { CHECK(dense_is_right<definitions::most_int8_inputs, 10>(extreme)); }

TEST_CASE("a ratio rounds as TensorFlow Lite's does") {
    CHECK(ratio::of(0.5) == ratio{1 << 30, 0});
    CHECK(ratio::of(0.75 / 1024) == ratio{3 << 29, -10});
    CHECK(ratio::of(1 - 0x1p-40) == ratio{1 << 30, 1});
    CHECK(ratio::of(0) == ratio{});

    source numbers = drawn;
    int wrong = 0;
    for (int trial = 0; trial < 20'000; ++trial) {
        const ratio by{(1 << 30) + (trial % 2 * numbers.between(0, (1 << 30) - 1)), numbers.between(-31, 4)};
        const std::int32_t x = numbers.between(-(1 << 29), 1 << 29) >> numbers.between(4, 29);
        wrong += definitions::multiplied(x, by) == times_ratio(x, by.multiplier, by.exponent) ? 0 : 1;
    }
    CHECK(wrong == 0);
}

TEST_CASE("an imported network divides its input, and rounds ties away from zero") {
    const definitions::dividing_encoder<float> encoder{.scale = 2, .zero = 10};
    bool all_numbers = true;
    CHECK(encoder(3, all_numbers) == 12);
    CHECK(encoder(-3, all_numbers) == 8);
    CHECK(encoder(std::nextafter(1.0F, 0.0F), all_numbers) == 10);
    CHECK(encoder(-std::numeric_limits<float>::infinity(), all_numbers) == -128);
    CHECK(all_numbers);
    encoder(std::numeric_limits<float>::quiet_NaN(), all_numbers);
    CHECK_FALSE(all_numbers);
}

TEST_CASE("floats are encoded as the definition encodes them") {
    const float odd = GENERATE(0.0F, -3e38F, 1e12F, std::numeric_limits<float>::quiet_NaN());
    math::random_numbers random(1);
    float x[71];
    for (float& number : x) {
        number = random.uniform(3.0F);
    }
    x[40] = odd;
    const auto shared = encoder_to<float>({.scale = 0.02, .zero = 7});
    std::array<byte, 71> defined{};
    std::array<byte, 71> fast{};
    bool defined_numbers = true;
    bool fast_numbers = true;
    definitions::encode<71>(defined.data(), x, shared, defined_numbers);
    kernels::encode<71>(fast.data(), x, shared, fast_numbers);
    CHECK(fast == defined);
    CHECK(defined_numbers == !std::isnan(odd));
    CHECK(fast_numbers == defined_numbers);
}

TEST_CASE("a rescaled sum is the nearest byte, and saturates") {
    const int8_encoding to{.scale = 0.5, .zero = -20};
    for (const double unit : {0.5 * least_ratio, 1e-4, 0.003, 0.5 * most_ratio}) {
        for (const double offset : {0.0, -3.3, 40.0, 1e12, -1e12}) {
            rescaling<1> rescaled;
            rescale_to(rescaled, 0, unit, offset, to);
            double worst = 0;
            for (std::int32_t size = definitions::largest_sum; size > 0; size = size / 8 * 7) {
                for (const std::int32_t sum : {size, -size}) {
                    const double exact = std::clamp((((unit * sum) + offset) / to.scale) + to.zero, -128.0, 127.0);
                    worst = std::max(worst, std::abs(kernels::requantize(sum, rescaled) - exact));
                }
            }
            CHECK(worst <= 0.53 + (5 * unit)); // The bias is a whole number of units, and a product rounds twice.
        }
    }
}
