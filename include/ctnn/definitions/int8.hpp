// How numbers become bytes: a float by encoding, and a 32-bit sum by requantisation (Jacob et al., 2018, "Quantization
// and Training of Neural Networks for Efficient Integer-Arithmetic-Only Inference").
// Technique: a real factor is a 31-bit integer and a power of two, so requantising is a product and a shift. Both round
// as TensorFlow Lite's reference kernels do, so that its models give the same bytes here.
#pragma once

#include <ctnn/math/lanes.hpp>
#include <ctnn/math/range.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::definitions::inline CTNN_TARGET {

[[gnu::always_inline]] constexpr std::int8_t saturated(std::int32_t x) {
    return static_cast<std::int8_t>(x < -128 ? -128 : (x > 127 ? 127 : x));
}

/// The number `multiplier` 2^(`exponent` - 31), where the multiplier is not negative. `of` sets its top bit.
struct ratio {
    /// By default it is so small that it makes 0 of every sum.
    std::int32_t multiplier = 1 << 30;
    std::int32_t exponent = -31;

    static constexpr std::int32_t most_exponent = 30;

    /// The nearest to a `real` that is not negative.
    static constexpr ratio of(double real) {
        constexpr std::uint64_t leading_one = std::uint64_t{1} << 52U;
        const auto bits = __builtin_bit_cast(std::uint64_t, real) + (1U << 21U); // A carry raises the exponent.
        const auto exponent = static_cast<std::int32_t>((bits >> 52U) & 0x7FFU) - 1022;
        const auto multiplier = static_cast<std::int32_t>(((bits % leading_one) + leading_one) >> 22U);
        return exponent < -31 ? ratio{} : ratio{multiplier, exponent < most_exponent ? exponent : most_exponent};
    }

    [[nodiscard]] constexpr double value() const {
        return multiplier / static_cast<double>(std::int64_t{1} << (31 - exponent));
    }

    friend constexpr bool operator==(const ratio&, const ratio&) = default;
};

/// x times a ratio, with two roundings: the product's with ties up, and the right shift's with ties away from zero.
/// It never falls as x rises.
[[gnu::always_inline]] constexpr std::int32_t multiplied(std::int32_t x, ratio by) {
    constexpr std::int32_t half = 1 << 30;
    if (by.exponent >= 0) { // What is cut short here is far beyond any byte.
        const std::int32_t most = half >> by.exponent;
        x = (x < -most ? -most : (x > most ? most : x)) * (1 << by.exponent);
    }
    const auto product = static_cast<std::int32_t>(((std::int64_t{x} * by.multiplier) + half) >> 31);
    return by.exponent >= 0 ? product : (((product - (product < 0 ? 1 : 0)) >> (-by.exponent - 1)) + 1) >> 1;
}

/// The most that a sum and a bias may be, either side of zero, so that they can be added.
inline constexpr std::int32_t largest_sum = (1 << 29) - (1 << 21);
inline constexpr std::int32_t largest_bias = 3 << 29;

/// What turns each of `Count` sums into a byte. They have a ratio each, or share one. A ratio of 1/2 or more is rare,
/// and the kernels leave it out, so the type says whether there may be one.
template <std::size_t Count, std::size_t Ratios = Count, bool LargeRatios = false, class Exponent = std::int8_t>
struct rescaling {
    static constexpr bool shares_ratio = Ratios == 1;
    static constexpr bool has_large_ratios = LargeRatios;

    std::int32_t biases[Count]{};
    std::int32_t multipliers[Ratios]{};
    Exponent exponents[Ratios]{};
    Exponent zero = 0;

    [[nodiscard]] [[gnu::always_inline]] constexpr ratio ratio_of(std::size_t n) const {
        return {multipliers[shares_ratio ? 0 : n], exponents[shares_ratio ? 0 : n]};
    }

    friend constexpr bool operator==(const rescaling&, const rescaling&) = default;
};

/// The byte for sum number `n`.
[[gnu::always_inline]] constexpr std::int8_t requantize(std::int32_t sum, const auto& by, std::size_t n = 0) {
    return saturated(multiplied(sum + by.biases[n], by.ratio_of(n)) + by.zero);
}

/// Adds or subtracts bytes of different encodings. Each is first brought to a unit that is about 2^20 times finer.
struct int8_adder {
    static constexpr std::int32_t fractions = 1 << 20;

    struct addend {
        std::int8_t zero = 0;
        ratio to_unit; ///< At most 1/2.

        [[gnu::always_inline]] constexpr std::int32_t operator()(std::int8_t x) const {
            return multiplied((x - zero) * fractions, to_unit);
        }

        friend constexpr bool operator==(const addend&, const addend&) = default;
    };

    addend left, right;
    rescaling<1> to_byte;

    /// a + `Sign` b
    template <int Sign>
    [[gnu::always_inline]] constexpr std::int8_t operator()(std::int8_t a, std::int8_t b) const {
        return requantize(left(a) + (Sign * right(b)), to_byte);
    }

    friend constexpr bool operator==(const int8_adder&, const int8_adder&) = default;
};

/// Only kernels use the scratch.
template <std::size_t Count, int Sign>
constexpr void int8_add(auto& /*scratch*/, std::int8_t* y, const std::int8_t* a, const std::int8_t* b,
                        const int8_adder& adder) {
    for (std::size_t i = 0; i < Count; ++i) {
        y[i] = adder.operator()<Sign>(a[i], b[i]);
    }
}

/// y[i] = x[i `Stride`]
template <std::size_t Count, std::ptrdiff_t Stride>
[[gnu::always_inline]] constexpr void copy_bytes(std::int8_t* y, const std::int8_t* x) {
    for (std::size_t i = 0; i < Count; ++i) {
        y[i] = x[static_cast<std::ptrdiff_t>(i) * Stride];
    }
}

/// Turns a float into a byte, which never falls as the float rises.
template <class T>
struct encoder {
    T inverse = 0;
    T offset = 0; ///< Puts the lowest byte between 0 and 1, so that cutting off the fraction rounds.

    /// A NaN has no byte, and clears `all_numbers`.
    [[gnu::always_inline]] constexpr std::int8_t operator()(T x, bool& all_numbers) const {
        using bits = math::unsigned_like<T>;
        // The evaluators refuse to overflow, and so large an x saturates anyway.
        const T place =
            __builtin_is_constant_evaluated() && !math::is_within(x, T(0x1p60)) ? x : math::times(x, inverse) + offset;
        if (__builtin_bit_cast(bits, place) < __builtin_bit_cast(bits, T(256))) [[likely]] {
            return static_cast<std::int8_t>(static_cast<std::int32_t>(place) - 128);
        }
        all_numbers = all_numbers && !math::is_nan(place);
        return __builtin_bit_cast(bits, place) >> (8 * sizeof(T) - 1) != 0 ? -128 : 127;
    }

    friend constexpr bool operator==(const encoder&, const encoder&) = default;
};

/// The same as TensorFlow Lite does it: by a division, with ties away from zero.
template <class T>
struct dividing_encoder {
    T scale = 1;
    std::int32_t zero = 0;

    [[gnu::always_inline]] constexpr std::int8_t operator()(T x, bool& all_numbers) const {
        if (!math::is_within(x, math::times(scale, T(512)))) [[unlikely]] {
            all_numbers = all_numbers && !math::is_nan(x);
            return __builtin_bit_cast(math::unsigned_like<T>, x) >> (8 * sizeof(T) - 1) != 0 ? -128 : 127;
        }
        const auto halves = static_cast<std::int32_t>(math::times(math::quotient(x, scale), T(2)));
        return saturated(((halves + (halves < 0 ? -1 : 1)) / 2) + zero);
    }

    friend constexpr bool operator==(const dividing_encoder&, const dividing_encoder&) = default;
};

/// `Count` floats that share an encoder.
template <std::size_t Count, class T>
[[gnu::always_inline]] constexpr void encode(std::int8_t* y, const T* x, encoder<T> shared, bool& all_numbers) {
    for (std::size_t i = 0; i < Count; ++i) {
        y[i] = shared(x[i], all_numbers);
    }
}

} // namespace ctnn::definitions::inline CTNN_TARGET
