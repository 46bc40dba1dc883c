// The int8 kernels against their definitions, and those against plain arithmetic.
#include <ctnn/kernels/int8.hpp>

#include <ctnn/math/random.hpp>
#include <ctnn/quantize/encoding.hpp>

#include "catch.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>

namespace {

using namespace ctnn;
using namespace ctnn::detail::int8;

struct unchanged {
    static constexpr bool is_identity = true;
    constexpr byte operator()(byte sum, std::size_t /*neuron*/) const { return sum; }
};

template <std::size_t Inputs, std::size_t Neurons>
constexpr bool multiplies(const auto& next_weight, const auto& next_input) {
    definitions::int8_matrix<Inputs, Neurons> packed;
    byte unaligned[Inputs + 1]{};
    std::int64_t expected[Neurons]{};
    bool right = true;
    for (std::size_t i = 0; i < Inputs; ++i) {
        int weights[Neurons];
        unaligned[i + 1] = static_cast<byte>(next_input());
        for (std::size_t n = 0; n < Neurons; ++n) {
            weights[n] = next_weight();
            expected[n] += std::int64_t{weights[n]} * unaligned[i + 1];
        }
        packed.set(i, weights);
        for (std::size_t n = 0; n < Neurons; ++n) {
            right = right && packed.weight(n, i) == weights[n];
        }
    }
    // A quarter of 3 and a quarter of 4 lie either side of 1, so a sum that is wrong by 1 changes a byte.
    for (const std::int32_t left : {3, 4}) {
        rescale rescales[Neurons];
        for (std::size_t n = 0; n < Neurons; ++n) {
            rescales[n] = {.bias = left - static_cast<std::int32_t>(expected[n]), .multiplier = 1 << 30};
        }
        std::array<byte, Neurons> defined{};
        std::array<byte, Neurons> fast{};
        defined.fill(-1);
        definitions::int8_affine(defined.data(), 1, 0, packed, rescales, unaligned + 1, unchanged{});
        fast.fill(-1);
        kernels::int8_affine(fast.data(), 1, 0, packed, rescales, unaligned + 1, unchanged{});
        right = right && fast == defined && std::ranges::count(defined, left / 4) == Neurons;
    }
    return right;
}

template <std::size_t Inputs, std::size_t Neurons>
constexpr bool multiplies_random(std::uint64_t seed = 1) {
    math::random_numbers random(seed);
    return multiplies<Inputs, Neurons>([&] { return static_cast<int>(random.below(255)) - 127; },
                                       [&] { return static_cast<int>(random.below(256)) - 128; });
}

template <std::size_t Inputs, std::size_t Neurons>
constexpr bool multiplies_extremes(int weight) {
    return multiplies<Inputs, Neurons>([=] { return weight; }, [] { return -128; });
}

// The evaluator refuses a signed overflow, so these also show that there is none.
static_assert(multiplies_random<1, 1>() && multiplies_random<7, 5>() && multiplies_random<18, 33>());
static_assert(multiplies_random<2, 1027>());
static_assert(multiplies_extremes<511, 2>(-127) && multiplies_extremes<1030, 2>(127));

} // namespace

TEST_CASE("the packed product equals the plain one") {
    const auto seed = GENERATE(1U, 2U);
    CHECK(multiplies_random<1, 1>(seed));
    CHECK(multiplies_random<3, 2>(seed));
    CHECK(multiplies_random<64, 32>(seed));
    CHECK(multiplies_random<18, 61>(seed));
    CHECK(multiplies_random<508, 3>(seed));
    CHECK(multiplies_random<509, 10>(seed));
    CHECK(multiplies_random<1021, 17>(seed));
}

TEST_CASE("the widest neuron does not overflow") {
    const int weight = GENERATE(-127, 127);
    CHECK(multiplies_extremes<definitions::most_int8_inputs, 10>(weight));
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
    for (const double unit : {0.5 * rescale::least_ratio, 1e-4, 0.003, 0.5 * rescale::most_ratio}) {
        for (const double offset : {0.0, -3.3, 40.0, 1e12, -1e12}) {
            const rescale rescaled = rescale_to(unit, offset, to);
            double worst = 0;
            for (std::int32_t size = rescale::largest_sum; size > 0; size = size / 8 * 7) {
                for (const std::int32_t sum : {size, -size}) {
                    const double exact = std::clamp((((unit * sum) + offset) / to.scale) + to.zero, -128.0, 127.0);
                    worst = std::max(worst, std::abs(kernels::requantize(sum, rescaled) - exact));
                }
            }
            CHECK(worst <= 0.53 + unit); // The bias is a whole number of units.
        }
    }
}
