// How numbers become bytes: a float by encoding, and a 32-bit sum by requantisation (Jacob et al., 2018, "Quantization
// and Training of Neural Networks for Efficient Integer-Arithmetic-Only Inference").
// Technique: a real factor below 1 is an integer over 2^32, so requantising is one product and no division.
#pragma once

#include <ctnn/math/lanes.hpp>
#include <ctnn/math/range.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::definitions::inline CTNN_TARGET {

[[gnu::always_inline]] constexpr std::int8_t saturated(std::int32_t x) {
    return static_cast<std::int8_t>(x < -128 ? -128 : (x > 127 ? 127 : x));
}

/// What turns a sum into a byte.
struct rescale {
    /// The most that a sum may be, either side of zero.
    static constexpr std::int32_t largest_sum = 1 << 29;

    /// The limits on what one unit of a sum is worth, as a share of the output's scale.
    static constexpr double least_ratio = 0x1p-20;
    static constexpr double most_ratio = 0.499;

    std::int32_t bias = 0;
    std::int32_t multiplier = 0;

    friend constexpr bool operator==(const rescale&, const rescale&) = default;
};

/// The upper word of a 64-bit product. It never falls as the sum rises.
[[gnu::always_inline]] constexpr std::int8_t requantize(std::int32_t sum, const rescale& by) {
    return saturated(static_cast<std::int32_t>((std::int64_t{sum + by.bias} * by.multiplier) >> 32));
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

/// `Count` floats that share an encoder.
template <std::size_t Count, class T>
[[gnu::always_inline]] constexpr void encode(std::int8_t* y, const T* x, encoder<T> shared, bool& all_numbers) {
    for (std::size_t i = 0; i < Count; ++i) {
        y[i] = shared(x[i], all_numbers);
    }
}

} // namespace ctnn::definitions::inline CTNN_TARGET
