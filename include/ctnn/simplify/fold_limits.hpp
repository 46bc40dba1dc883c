// When a scaling may become part of a neuron's weights and bias. The importer keeps to `largest_offset` too.
// (x - 20240131) w is exact where w x - 20240131 w is not: folding can leave a small result as the difference of two
// large numbers. An *offset* is the size of what would cancel in that way.
// Technique: inputs are unknown, so what a neuron reads is taken to be of about size 1, which is what scalings are for.
#pragma once

#include <ctnn/math/range.hpp>

#include <concepts>
#include <limits>

namespace ctnn::detail::inline CTNN_TARGET::simplify {

/// An offset of so many times the result costs 8 of its bits.
inline constexpr double largest_offset = 256;

/// Below this, neither a product of two numbers nor a sum of such products overflows a float.
inline constexpr double largest_folded = 0x1p50;

/// Whether weights can take in a factor with no overflow or denormal. `least` is the least that is not 0, or 1 if less.
template <std::floating_point T>
constexpr bool can_take_factor(double least, double most, double factor) {
    const double size = math::absolute(factor);
    return most < largest_folded && size < largest_folded &&
           (size == 0 || size >= 1 || least * size >= (std::numeric_limits<T>::min)());
}

/// For shifts before a neuron. `offset` is Σ |weight shift|, and `gain` is Σ |weight| before any folding.
constexpr bool can_take_shifts(double offset, double gain) { return offset <= largest_offset * math::smaller(gain, 1); }

/// For a scaling after a neuron, whose bias is an offset too: it may be all that cancels a large input.
constexpr bool can_scale_offset(double offset, double factor, double shift) {
    return offset <= largest_offset && math::absolute(shift) < largest_folded &&
           offset * math::absolute(factor) <= largest_offset * math::larger(math::absolute(shift), 1);
}

} // namespace ctnn::detail::inline CTNN_TARGET::simplify
