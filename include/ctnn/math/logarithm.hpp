// log and sqrt, to 4 ULP. Both begin by reading the exponent from the number's bits.
// Technique: a float's bits, read as an integer, are nearly its logarithm. A series or Heron's steps do the rest.
#pragma once

#include <ctnn/math/function.hpp>
#include <ctnn/math/lanes.hpp>

#include <limits>
#include <type_traits>

namespace ctnn::math::inline CTNN_TARGET {
namespace detail {

/// A positive, finite, normal stand-in for `x`: a denormal times 2^64, and 1 for what has no ordinary result.
template <lanes V>
CTNN_DETAIL_FORMULA constexpr V made_normal(const V& x) {
    using limits = std::numeric_limits<element_of<V>>;
    const V ordinary = where(x > 0, where(x <= spread<V, (limits::max)()>, x, all<V, 1>()), all<V, 1>());
    return ordinary * where(ordinary < spread<V, (limits::min)()>, all<V, 0x1p64>(), all<V, 1>());
}

/// `result` where x is positive and finite. Elsewhere: `at_zero` for zero, NaN below it, and x for infinity and NaN.
template <lanes V>
CTNN_DETAIL_FORMULA constexpr V with_extremes(const V& x, const V& result, const V& at_zero) {
    using limits = std::numeric_limits<element_of<V>>;
    const V not_positive = where(x < 0, all<V, limits::quiet_NaN()>(), at_zero);
    return where(x <= 0, not_positive, where(x <= spread<V, (limits::max)()>, result, x));
}

/// Which of the evaluator's lanes are positive, finite and normal. If all are, the choices above can be left out, and
/// they are half of its work.
template <lanes V>
constexpr auto are_normal(const V& x) {
    using limits = std::numeric_limits<element_of<V>>;
    return (x >= spread<V, (limits::min)()>)&(x <= spread<V, (limits::max)()>);
}

/// log(x / 2^shift)
template <lanes V>
CTNN_DETAIL_FORMULA constexpr V log_of_normal(const V& x, const V& shift) {
    using T = element_of<V>;
    using F = format<T>;
    using bits = bits_of<V>;
    constexpr auto one = __builtin_bit_cast(unsigned_like<T>, T(1));
    constexpr auto root_half = __builtin_bit_cast(unsigned_like<T>, T(0.7071067811865476));

    // x = 2^n m, with m between sqrt(1/2) and sqrt(2).
    const bits exponent = (bits(x) + (one - root_half)) >> F::mantissa_bits;
    const V m = __builtin_bit_cast(V, bits(x) + one - (exponent << F::mantissa_bits));
    const V n = __builtin_bit_cast(V, exponent + __builtin_bit_cast(unsigned_like<T>, F::rounder)) -
                (F::rounder + T(F::bias)) - shift;

    // log m = 2 (s + s^3 / 3 + s^5 / 5 + ...)
    const V s = (m - 1) / (m + 1);
    const V q = s * s;
    const V series = q * (F::single ? polynomial<2.0 / 9, 2.0 / 7, 2.0 / 5, 2.0 / 3>(q)
                                    : polynomial<2.0 / 21, 2.0 / 19, 2.0 / 17, 2.0 / 15, 2.0 / 13, 2.0 / 11, 2.0 / 9,
                                                 2.0 / 7, 2.0 / 5, 2.0 / 3>(q));
    return n * F::ln2_high + (s * 2 + (s * series + n * F::ln2_low));
}

struct log_formula {
    template <lanes V>
    CTNN_DETAIL_FORMULA constexpr V operator()(const V& x) const {
        using T = element_of<V>;
        if constexpr (!std::is_class_v<V>) {
            if (in_every_lane(are_normal(x))) {
                return log_of_normal(x, V{});
            }
        }
        const V shift = where(x < spread<V, (std::numeric_limits<T>::min)()>, all<V, 64>(), V{});
        return with_extremes(x, log_of_normal(made_normal(x), shift), all<V, -infinity<T>>());
    }
};

/// Halving the exponent gives the root to 6%, and each of Heron's steps doubles the digits.
template <lanes V, class F = format<element_of<V>>>
CTNN_DETAIL_FORMULA constexpr V root_of_normal(const V& x) {
    V root = __builtin_bit_cast(V, (bits_of<V>(x) >> 1U) + (F::bias << (F::mantissa_bits - 1)));
#pragma GCC unroll 4
    for (int step = 0; step < (F::single ? 3 : 4); ++step) {
        root = (root + x / root) * spread<V, 0.5>;
    }
    return root;
}

struct sqrt_formula {
    template <lanes V>
    CTNN_DETAIL_FORMULA constexpr V operator()(const V& x) const {
        using limits = std::numeric_limits<element_of<V>>;
        if constexpr (!std::is_class_v<V>) { // An optimiser's mean squares are normal or zero.
            if (const auto is_zero = x == V{}; in_every_lane(is_zero | are_normal(x))) {
                return where(is_zero, x, root_of_normal(x));
            }
        } else if constexpr (sizeof(V) >= 16) {
            const auto is_zero = magnitude(x) <= 0;
            const V given = where(is_zero, all<V, 1>(), x);
            if (surely_below(V((limits::min)()), given) && surely_below(given, V((limits::max)()))) [[likely]] {
                return where(is_zero, x, root_of_normal(x));
            }
        }
        return with_extremes(
            x, root_of_normal(made_normal(x)) * where(x < spread<V, (limits::min)()>, all<V, 0x1p-32>(), all<V, 1>()),
            x);
    }
};

} // namespace detail

inline constexpr detail::function<detail::log_formula> log{};
inline constexpr detail::function<detail::sqrt_formula> sqrt{};

} // namespace ctnn::math::inline CTNN_TARGET
