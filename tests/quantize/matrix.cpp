// The packed kernel and the rescaling, against plain arithmetic.
#include <ctnn/quantize/matrix.hpp>

#include <ctnn/math/random.hpp>

#include "catch.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace {

using namespace ctnn;
using namespace ctnn::detail::int8;

template <std::size_t Inputs, std::size_t Neurons>
constexpr bool multiplies(const auto& next_weight, const auto& next_input) {
    matrix<Inputs, Neurons> packed;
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
    bool finished[Neurons]{};
    packed.multiply(unaligned + 1, [&](std::size_t n, const auto& sums) {
        for (const std::int32_t sum : std::bit_cast<std::array<std::int32_t, sizeof sums / 4>>(sums)) {
            right = right && sum == expected[n];
            finished[n++] = true;
        }
    });
    return right && std::ranges::count(finished, true) == Neurons;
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
    CHECK(multiplies_extremes<most_inputs, 10>(weight));
}

TEST_CASE("a rescaled sum is the nearest byte, and saturates") {
    const int8_encoding to{.scale = 0.5, .zero = -20};
    for (const double unit : {0.5 * rescale::least_ratio, 1e-4, 0.003, 0.5 * rescale::most_ratio}) {
        for (const double offset : {0.0, -3.3, 40.0, 1e12, -1e12}) {
            const rescale rescaled = rescale::of(unit, offset, to);
            double worst = 0;
            for (std::int32_t size = rescale::largest_sum; size > 0; size = size / 8 * 7) {
                for (const std::int32_t sum : {size, -size}) {
                    const double exact = std::clamp((((unit * sum) + offset) / to.scale) + to.zero, -128.0, 127.0);
                    worst = std::max(worst, std::abs(rescaled(sum) - exact));
                }
            }
            CHECK(worst <= 0.53 + unit); // The bias is a whole number of units.
        }
    }
}
