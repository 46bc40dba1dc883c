// Turns a formula over lanes into a function object that takes a float or a double as well.
// Technique: a class that inherits a formula's `operator()` and adds one of its own is an overload set in one object.
#pragma once

#include <ctnn/math/lanes.hpp>

#include <type_traits>

namespace ctnn::math::inline CTNN_TARGET::detail {

/// Inherits the formula, so that a call on lanes reaches it with no call between.
template <class Formula>
struct function : Formula {
    using Formula::operator();

    template <scalar T>
    constexpr T operator()(T x) const {
        return on_scalars(Formula{}, x);
    }
};

/// `number` for a formula that the evaluator runs often. GCC spreads a scalar over the lanes anew at every use.
template <class V, auto Number>
inline constexpr auto spread = [] {
    if constexpr (!lanes<V>) {
        return Number;
    } else if constexpr (std::is_class_v<V>) {
        return number<V, Number>;
    } else {
        return all<V, Number>();
    }
}();

/// A polynomial by Horner's rule, highest power first.
template <auto First, auto... More, lanes V>
CTNN_DETAIL_FORMULA constexpr V polynomial(const V& x) {
    V sum = spread<V, First>;
    ((sum = sum * x + spread<V, More>), ...);
    return sum;
}

/// The layout of an IEEE 754 number, and ln 2 in two parts: the first is short, so that its multiples are exact.
template <scalar T>
struct format {
    static constexpr bool single = sizeof(T) == 4;
    static constexpr unsigned mantissa_bits = single ? 23 : 52;
    static constexpr unsigned_like<T> bias = single ? 127 : 1023;
    /// Adding this leaves no bits for a fraction: the sum is rounded to an integer, which its lowest bits then hold.
    static constexpr T rounder = T(3ULL << (mantissa_bits - 1));
    static constexpr T ln2_high = T(single ? 0x1.62e4p-1 : 0x1.62e42feep-1);
    static constexpr T ln2_low = T(single ? 1.4286068203094172e-6 : 1.9082149292705877e-10);
};

} // namespace ctnn::math::inline CTNN_TARGET::detail
