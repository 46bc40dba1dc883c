// The int8 kernels against plain arithmetic. These need no test framework, so they run on every target.
#pragma once

#include <ctnn/kernels/int8.hpp>
#include <ctnn/math/random.hpp>
#include <ctnn/quantize/stored.hpp>

#include <cstddef>
#include <cstdint>

namespace kernel_cases {

using namespace ctnn;
using byte = std::int8_t;

/// TensorFlow Lite's rule as its documentation puts it, by divisions.
constexpr std::int64_t times_ratio(std::int64_t x, std::int64_t multiplier, int exponent) {
    const std::int64_t product = x * (std::int64_t{1} << (exponent > 0 ? exponent : 0)) * multiplier;
    const std::int64_t high = (product + (product >= 0 ? 1 << 30 : 1 - (1 << 30))) / (std::int64_t{1} << 31);
    const std::int64_t divisor = std::int64_t{1} << (exponent < 0 ? -exponent : 0);
    return (high + ((high < 0 ? -divisor : divisor) / 2)) / divisor;
}

constexpr byte to_byte(std::int64_t sum, const auto& by, std::size_t n) {
    const std::int64_t level =
        times_ratio(sum + by.biases[n], by.ratio_of(n).multiplier, by.ratio_of(n).exponent) + by.zero;
    return static_cast<byte>(level < -128 ? -128 : (level > 127 ? 127 : level));
}

struct source {
    math::random_numbers random;
    bool extreme = false; ///< Every product is as large as can be.

    constexpr int between(int least, int most) {
        return least + static_cast<int>(random.below(static_cast<std::uint32_t>(most - least + 1)));
    }
    constexpr int weight() { return extreme ? -127 : between(-127, 127); }
    constexpr byte input() { return static_cast<byte>(extreme ? -128 : between(-128, 127)); }

    /// Some neurons span many sums. The others have a ratio of 1/4, or of 1 if the type allows, and a bias that puts
    /// `typical(n)` near zero: they meet ties, and a sum that is wrong by little.
    template <class Rescaling>
    constexpr void fill(Rescaling& by, std::size_t count, const auto& typical) {
        using exponent = decltype(by.zero);
        by.zero = static_cast<exponent>(between(-100, 100));
        for (std::size_t n = 0; n < count; ++n) {
            const bool is_fine = between(0, 2) == 0;
            const std::size_t r = Rescaling::shares_ratio ? 0 : n;
            by.multipliers[r] = (1 << 30) + (is_fine ? 0 : between(0, (1 << 30) - 1));
            by.exponents[r] =
                static_cast<exponent>(is_fine ? (Rescaling::has_large_ratios ? 1 : -1) : between(-12, -7));
            by.biases[n] = between(-60, 60) - typical(n);
        }
    }
};

template <class Weights>
struct plain_weights {
    int at[Weights::inputs + 1][Weights::neurons]{};
    Weights packed;

    constexpr explicit plain_weights(source& numbers) {
        for (std::size_t i = 0; i < Weights::inputs; ++i) {
            for (int& weight : at[i]) {
                weight = numbers.weight();
            }
        }
        detail::int8::fill_weights(
            packed, [&](std::size_t i, std::size_t /*half*/) { return at[i < Weights::inputs ? i : Weights::inputs]; });
    }
};

template <std::size_t Inputs, std::size_t Neurons, std::size_t Ratios = Neurons, bool LargeRatios = false>
constexpr bool dense_is_right(source numbers) {
    const plain_weights<definitions::int8_matrix<Inputs, Neurons>> weights(numbers);
    byte unaligned[Inputs + 1]{};
    std::int32_t sums[Neurons]{};
    for (std::size_t i = 0; i < Inputs; ++i) {
        unaligned[i + 1] = numbers.input();
        for (std::size_t n = 0; n < Neurons; ++n) {
            sums[n] += weights.at[i][n] * unaligned[i + 1];
        }
    }
    definitions::rescaling<Neurons, Ratios, LargeRatios> by;
    numbers.fill(by, Neurons, [&](std::size_t n) { return sums[n]; });

    byte defined[Neurons]{};
    byte fast[Neurons]{};
    definitions::int8_dense(defined, weights.packed, by, unaligned + 1);
    kernels::int8_dense(fast, weights.packed, by, unaligned + 1);
    bool right = true;
    for (std::size_t n = 0; n < Neurons; ++n) {
        right = right && defined[n] == to_byte(sums[n], by, n) && fast[n] == defined[n];
    }
    return right;
}

template <tensor_shape In, sliding Window, std::size_t Filters, std::size_t Groups = 1, bool LargeRatios = false>
constexpr bool convolution_is_right(source numbers) {
    using conv = definitions::convolution<float, In, Window, Filters, Groups>;
    constexpr std::size_t size = Filters * conv::positions;
    const plain_weights<definitions::int8_filters<conv>> weights(numbers);
    byte x[In.size()]{};
    for (byte& input : x) {
        input = numbers.input();
    }
    const byte padding = numbers.input();
    std::int32_t sums[size]{};
    for (std::size_t i = 0; i < size; ++i) {
        const std::size_t filter = i / conv::positions;
        for (std::size_t k = 0; k < conv::inputs; ++k) {
            const std::size_t place = conv::window.source(i % conv::positions, k % conv::taps);
            const std::size_t at = conv::index_of(filter / conv::filters_each, k / conv::taps, place);
            sums[i] += weights.at[k][filter] * (place == conv::window.outside ? padding : x[at]);
        }
    }
    definitions::filter_rescaling<conv, LargeRatios> by;
    numbers.fill(by, Filters, [&](std::size_t n) { return sums[(n * conv::positions) + (n % conv::positions)]; });

    byte defined[size]{};
    byte fast[size + 1]{};
    kernels::int8_convolution_scratch<conv> room{};
    definitions::int8_convolve<conv>(room, defined, weights.packed, by, x, padding);
    kernels::int8_convolve<conv>(room, fast, weights.packed, by, x, padding);
    bool right = fast[size] == 0;
    for (std::size_t i = 0; i < size; ++i) {
        right = right && defined[i] == to_byte(sums[i], by, i / conv::positions) && fast[i] == defined[i];
    }
    return right;
}

template <std::size_t Count, int Sign>
constexpr bool sum_is_right(source numbers) {
    definitions::int8_adder adder{.left = {numbers.input(), {1 << 30, 0}},
                                  .right = {numbers.input(), {(1 << 30) + numbers.between(0, 1 << 29), -2}},
                                  .to_byte = {{0}, {(1 << 30) + numbers.between(0, 1 << 29)}, {-19}, 9}};
    byte a[Count]{};
    byte b[Count]{};
    byte y[Count]{};
    for (std::size_t i = 0; i < Count; ++i) {
        a[i] = numbers.input();
        b[i] = numbers.input();
    }
    kernels::int8_add_scratch<Count> room{};
    kernels::int8_add<Count, Sign>(room, y, a, b, adder);
    const auto term = [](byte x, const auto& side) {
        return times_ratio(std::int64_t{x - side.zero} * (1 << 20), side.to_unit.multiplier, side.to_unit.exponent);
    };
    bool right = true;
    for (std::size_t i = 0; i < Count; ++i) {
        right = right && y[i] == to_byte(term(a[i], adder.left) + (Sign * term(b[i], adder.right)), adder.to_byte, 0);
    }
    return right;
}

struct named_case {
    const char* name;
    bool (*is_right)(source);
};

inline constexpr named_case all[] = {
    {"one neuron", dense_is_right<3, 1>},
    {"dense", dense_is_right<67, 61>},
    {"long sums with one ratio", dense_is_right<1061, 5, 1>},
    {"dense with large ratios", dense_is_right<9, 8, 8, true>},
    {"pointwise", convolution_is_right<shape_of<45, 5, 4>, sliding{.size = 1}, 7>},
    {"padded",
     convolution_is_right<shape_of<3, 7, 6>, sliding{.size = 3, .stride = {2, 1}, .same = true}, 16, 1, true>},
    {"strips", convolution_is_right<shape_of<2, 51, 3>, sliding{.size = 3, .padding = 1, .dilation = {1, 2}}, 7>},
    {"strips of a signal", convolution_is_right<shape_of<3, 38>, sliding{.size = 5, .stride = 2, .padding = 1}, 5>},
    {"long patches", convolution_is_right<shape_of<123, 6>, sliding{.size = 5}, 2>},
    {"groups in three axes",
     convolution_is_right<shape_of<4, 3, 4, 3>, sliding{.size = 2, .padding = 1, .dilation = {1, 2, 1}}, 6, 2>},
    {"depthwise", convolution_is_right<shape_of<5, 6, 19>, sliding{.size = 3, .padding = 1}, 5, 5, true>},
    {"strided depthwise",
     convolution_is_right<shape_of<2, 9, 10>, sliding{.size = {2, 5}, .stride = 2, .same = true}, 4, 2>},
    {"dilated depthwise",
     convolution_is_right<shape_of<3, 30, 1>, sliding{.size = {4, 1}, .stride = 3, .dilation = 3}, 3, 3>},
    {"depthwise in three axes", convolution_is_right<shape_of<2, 3, 3, 3>, sliding{.size = 2}, 2, 2>},
    {"short sum", sum_is_right<50, 1>},
    {"long difference", sum_is_right<1030, -1>},
};

/// Calls `report` with the name of each case that fails.
inline void check_all(std::uint64_t seed, const auto& report) {
    for (const named_case& one : all) {
        if (!one.is_right({math::random_numbers(seed)}) || !one.is_right({math::random_numbers(seed + 1)}) ||
            !one.is_right({math::random_numbers(seed), true})) {
            report(one.name);
        }
    }
}

} // namespace kernel_cases
