// exp, sigmoid and tanh, to 4 ULP, with no branch and one division each.
// Technique: all three come from one Padé fraction, e^r = (even + odd) / (even - odd), where `even` and `odd` are the
// two halves of a short polynomial. Each function folds its own division into that one.
#pragma once

#include <ctnn/math/function.hpp>
#include <ctnn/math/lanes.hpp>

#include <cstdint>
#include <type_traits>

namespace ctnn::math::inline CTNN_TARGET {
namespace detail {

/// 2^n, for an integer n that has had `rounder` added.
/// Not `V(bits)`: GCC 12 cannot evaluate that cast where the lanes of a long vector happen to rise in equal steps.
template <lanes V>
CTNN_DETAIL_FORMULA constexpr V power_of_two(const V& rounded_n) {
    using F = format<element_of<V>>;
    return __builtin_bit_cast(V, (bits_of<V>(rounded_n) + F::bias) << F::mantissa_bits);
}

enum class exponential_kind : std::uint8_t { exp, sigmoid, tanh };

/// Beyond `low` and `high` the result no longer changes. Up to `harmless`, the formula finds that out by itself.
template <scalar T, exponential_kind Kind>
struct exponential_settings {
    using enum exponential_kind;
    static constexpr bool single = format<T>::single;
    static constexpr int high = Kind == exp ? (single ? 89 : 710) : (single ? 20 : 40) / (Kind == tanh ? 2 : 1);
    static constexpr int harmless = 31; // The most that fits inside an Arm instruction.
    static constexpr int low = Kind == tanh ? -high : (single ? -105 : -746);
    /// A factor on both halves. It keeps the sigmoid's denominator finite even where the result is denormal, and its 7
    /// puts the float numerator just below a power of two, where rounding costs least.
    static constexpr double scale = Kind != sigmoid ? 1 : (single ? 0x7p-67 : 0x1p-128);
};

/// One function with three endings, because a call and a returned struct would cost the evaluator a third more.
template <exponential_kind Kind>
struct exponential_formula {
    template <lanes V, class F = format<element_of<V>>, class S = exponential_settings<element_of<V>, Kind>>
    CTNN_DETAIL_FORMULA constexpr V operator()(const V& given) const {
        // x = n ln 2 + r, with |r| <= ln 2 / 2. For tanh, which needs e^2x, 2x is split instead.
        const V x = clamp<S::low, S::high, S::harmless>(given);
        const V rounded_n = x * spread<V, (Kind == S::tanh ? 2 : 1) * 1.4426950408889634> + spread<V, F::rounder>;
        const V n = rounded_n - spread<V, F::rounder>;
        const V r = (Kind == S::tanh ? x + x : x) - n * spread<V, F::ln2_high> - n * spread<V, F::ln2_low>;
        const V q = r * r;

        // Degree 3 is off by 6e-9 at most, and degree 6 by 2e-19.
        const V even = F::single
                           ? q * spread<V, 12 * S::scale> + spread<V, 120 * S::scale>
                           : ((q * spread<V, S::scale> + spread<V, 840 * S::scale>)*q + spread<V, 75600 * S::scale>)*q +
                                 spread<V, 665280 * S::scale>;
        const V odd = r * (F::single ? q * spread<V, S::scale> + spread<V, 60 * S::scale>
                                     : (q * spread<V, 42 * S::scale> + spread<V, 10080 * S::scale>)*q +
                                           spread<V, 332640 * S::scale>);

        if constexpr (Kind == S::sigmoid) { // 1 / (1 + e^-x), where 2^-n goes straight into an exponent.
            const V above = even + odd;
            return above / (above + __builtin_bit_cast(V, bits_of<V>(even - odd) -
                                                              (bits_of<V>(rounded_n) << F::mantissa_bits)));
        } else if constexpr (Kind == S::tanh) { // (e^2x - 1) / (e^2x + 1). Near zero it is odd / even: nothing cancels.
            const V power = power_of_two(rounded_n);
            const V sum = spread<V, 1> + power;
            const V difference = spread<V, 1> - power;
            return (sum * odd - difference * even) / (sum * even - difference * odd);
        } else { // 2^n may be out of range where the result is not, so it is applied in two halves.
            const V half = n * spread<V, 0.5> + F::rounder;
            return ((odd + odd) / (even - odd) + 1) * power_of_two(half) * power_of_two(rounded_n - half + F::rounder);
        }
    }
};

} // namespace detail

inline constexpr detail::function<detail::exponential_formula<detail::exponential_kind::exp>> exp{};
inline constexpr detail::function<detail::exponential_formula<detail::exponential_kind::sigmoid>> sigmoid{};
inline constexpr detail::function<detail::exponential_formula<detail::exponential_kind::tanh>> tanh{};

} // namespace ctnn::math::inline CTNN_TARGET
