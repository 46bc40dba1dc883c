// How a byte stands for a number, and how a 32-bit sum becomes a byte again.
// Technique: a real factor below 1 is an integer over 2^32, so rescaling is one product and no division.
#pragma once

#include <ctnn/math/lanes.hpp>
#include <ctnn/math/range.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn {

/// The byte q stands for `scale * (q - zero)`.
struct int8_encoding {
    double scale = 1;
    std::int32_t zero = 0;

    [[nodiscard]] constexpr double value(std::int32_t byte) const { return math::times(scale, byte - zero); }

    friend constexpr bool operator==(const int8_encoding&, const int8_encoding&) = default;
};

namespace detail::int8 {

using byte = std::int8_t;

/// Calibration refuses larger numbers and never chooses a finer scale, so no float that follows from them overflows.
inline constexpr double largest_number = 0x1p40;
inline constexpr double finest_scale = 0x1p-40;

[[gnu::always_inline]] constexpr byte saturated(std::int32_t x) {
#ifdef __ARM_FEATURE_SAT // In a loop, GCC 12 does not find this instruction.
    if (!__builtin_is_constant_evaluated()) {
        asm("ssat %0, #8, %1" : "=r"(x) : "r"(x));
        return static_cast<byte>(x);
    }
#endif
    return static_cast<byte>(x < -128 ? -128 : (x > 127 ? 127 : x));
}

/// The nearest integer, held within 2^30 of zero.
constexpr std::int32_t nearest(double x) {
    const double held = math::smaller(math::larger(-0x1p30, x), 0x1p30); // In this order, a NaN is dropped.
    return static_cast<std::int32_t>(held < 0 ? held - 0.5 : held + 0.5);
}

constexpr byte encoded(double x, const int8_encoding& encoding) {
    return saturated(nearest(math::quotient(x, encoding.scale)) + encoding.zero);
}

/// Spreads the 256 bytes over a range from its lower end up, at a scale no finer than `finest`.
constexpr int8_encoding spanning(const math::range& range, double finest = 0) {
    const double resolvable = math::larger(finest_scale, range.magnitude() * 0x1p-22); // A float holds the zero point.
    const double scale = math::larger(range.width() / 255, math::larger(finest, resolvable));
    return {scale, -128 - nearest(range.lower / scale)};
}

/// A range from `spanning` this has a byte for zero, as padding needs.
constexpr math::range with_zero(const math::range& range) {
    return {math::smaller(range.lower, 0), math::larger(range.upper, 0)};
}

/// Turns a sum into a byte: one 64-bit product, of which the upper word is kept. It never falls as the sum rises.
struct rescale {
    /// The most that a sum may be, either side of zero.
    static constexpr std::int32_t largest_sum = 1 << 29;

    /// One unit of a sum must be worth between these many steps of the output.
    static constexpr double least_ratio = 0x1p-20;
    static constexpr double most_ratio = 0.499;

    std::int32_t bias = 0;
    std::int32_t multiplier = 0;

    /// Encodes `unit * sum + offset`. A bias beyond 2^30 is cut short, but then the result saturates for every sum.
    static constexpr rescale of(double unit, double offset, const int8_encoding& to) {
        const double ratio = math::larger(unit / to.scale, least_ratio);
        const auto multiplier = static_cast<std::int32_t>((static_cast<std::int64_t>(ratio * 0x1p33) + 1) / 2);
        const double steps =
            math::quotient(offset, to.scale) + to.zero + 0.5; // The half turns the floor into rounding.
        return {nearest(steps * 0x1p32 / multiplier), multiplier};
    }

    [[gnu::always_inline]] constexpr byte operator()(std::int32_t sum) const {
        return saturated(static_cast<std::int32_t>((std::int64_t{sum + bias} * multiplier) >> 32));
    }

    friend constexpr bool operator==(const rescale&, const rescale&) = default;
};

/// The least and the most that each byte of a tensor can be.
struct byte_ranges {
    byte* lower;
    byte* upper;

    constexpr byte_ranges operator+(std::size_t offset) const { return {lower + offset, upper + offset}; }
};

} // namespace detail::int8
} // namespace ctnn
