// How a byte stands for a number, and the constants that follow from that.
// Technique: affine quantisation. A scale and a zero point spread the 256 bytes over any range.
#pragma once

#include <ctnn/definitions/int8.hpp>
#include <ctnn/math/lanes.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/meta/target.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn {

/// The byte q stands for `scale * (q - zero)`.
struct int8_encoding {
    double scale = 1;
    std::int32_t zero = 0;

    CTNN_PER_TARGET [[nodiscard]] constexpr double value(std::int32_t byte) const {
        return math::times(scale, byte - zero);
    }

    CTNN_PER_TARGET constexpr bool operator==(const int8_encoding&) const = default;
};

namespace detail::inline CTNN_TARGET::int8 {

using byte = std::int8_t;
using definitions::encoder;
using definitions::ratio;
using definitions::rescaling;
using definitions::saturated;

/// Calibration refuses larger numbers and never chooses a finer scale, so no float that follows from them overflows.
inline constexpr double largest_number = 0x1p40;
inline constexpr double finest_scale = 0x1p-40;

/// Calibration's limits on what one unit of a sum is worth, as a share of the output's scale.
inline constexpr double least_ratio = 0x1p-20;
inline constexpr double most_ratio = 0.499;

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

/// Has `by` encode `unit * sum + offset` for its sum number `n`. The zero point goes into the bias, so each sum can
/// have its own. A bias beyond 2^30 is cut short, but then the result saturates for every sum.
template <std::size_t Count, bool LargeRatios, class Exponent>
constexpr void rescale_to(rescaling<Count, Count, LargeRatios, Exponent>& by, std::size_t n, double unit, double offset,
                          const int8_encoding& to) {
    const ratio rounded = ratio::of(math::larger(unit / to.scale, least_ratio));
    by.biases[n] = nearest((math::quotient(offset, to.scale) + to.zero) / rounded.value());
    by.multipliers[n] = rounded.multiplier;
    by.exponents[n] = static_cast<Exponent>(rounded.exponent);
}

template <class T>
constexpr encoder<T> encoder_to(const int8_encoding& encoding) {
    return {math::nearest_to<T>(1 / encoding.scale), math::nearest_to<T>(encoding.zero + 128.5)};
}

/// What an encoder's bytes stand for, now that its constants are rounded.
template <class T>
constexpr int8_encoding encoding_of(const encoder<T>& rounded) {
    return {1 / double{rounded.inverse}, static_cast<std::int32_t>(rounded.offset - T(128.5))};
}

/// The least and the most that each byte of a tensor can be.
struct byte_ranges {
    byte* lower;
    byte* upper;

    constexpr byte_ranges operator+(std::size_t offset) const { return {lower + offset, upper + offset}; }
};

} // namespace detail::inline CTNN_TARGET::int8
} // namespace ctnn
