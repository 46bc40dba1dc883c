// Ranges of real numbers, whose arithmetic rounds outwards, and only where it is inexact.
// Technique: no infinity or NaN is ever computed, since the compilers' evaluators refuse them. A range that is too wide
// to work with becomes `everything`, and stays so.
#pragma once

#include <ctnn/math/lanes.hpp>

#include <limits>

namespace ctnn::math::inline CTNN_TARGET {

constexpr double smaller(double a, double b) { return b < a ? b : a; }
constexpr double larger(double a, double b) { return b > a ? b : a; }
constexpr double absolute(double x) { return __builtin_fabs(x); }

/// The next number up from a finite one.
template <scalar T>
constexpr T next_above(T x) {
    const auto bits = __builtin_bit_cast(unsigned_like<T>, x);
    const bool negative = bits >> (8 * sizeof(T) - 1) != 0;
    return __builtin_bit_cast(T, bits << 1U == 0 ? unsigned_like<T>{1} : negative ? bits - 1 : bits + 1);
}

template <scalar T>
constexpr T next_below(T x) {
    return -next_above(-x);
}

/// The `T` nearest to x. Without the barrier, GCC 12 at -O2 drops the rounding of a pair that becomes double again.
template <scalar T>
constexpr T nearest_to(double x) {
    return __builtin_is_constant_evaluated() ? static_cast<T>(x) : rounded(static_cast<T>(x));
}

/// The least `T` that is not below x, which must lie within the range of `T`.
template <scalar T>
constexpr T rounded_up(double x) {
    const T nearest = nearest_to<T>(x);
    return nearest < x ? next_above(nearest) : nearest;
}

template <scalar T>
constexpr T rounded_down(double x) {
    return -rounded_up<T>(-x);
}

template <scalar T>
constexpr bool is_finite(T x) {
    return is_within(x, math::infinity<T>);
}

struct range {
    double lower, upper;

    static constexpr range everything() { return {-0x1p500, 0x1p500}; }
    static constexpr range of(double x) { return is_within(x, 0x1p450) ? range{x, x} : everything(); }

    [[nodiscard]] constexpr bool is_bounded() const { return lower > -0x1p450 && upper < 0x1p450; }
    [[nodiscard]] constexpr double magnitude() const { return -lower > upper ? -lower : upper; }
    [[nodiscard]] constexpr double width() const { return upper - lower; }
    [[nodiscard]] constexpr double middle() const { return times(lower + upper, 0.5); }
    [[nodiscard]] constexpr bool contains(double x) const { return lower <= x && x <= upper; }

    /// Keeps what also lies in `other`. If nothing does, `lower` ends above `upper`.
    constexpr void narrow(const range& other) {
        lower = other.lower > lower ? other.lower : lower;
        upper = other.upper < upper ? other.upper : upper;
    }

    [[nodiscard]] constexpr range reciprocal() const {
        if (!is_bounded() || (lower < 0x1p-400 && upper > -0x1p-400)) {
            return everything();
        }
        const bool exact = lower == upper && __builtin_bit_cast(unsigned_like<double>, lower) << 12U == 0;
        return exact ? of(1 / lower) : range{next_below(1 / upper), next_above(1 / lower)};
    }

    friend constexpr range operator-(const range& a) { return {-a.upper, -a.lower}; }

    friend constexpr range operator+(const range& a, const range& b) {
        return a.is_bounded() && b.is_bounded() ? range{-sum_up(-a.lower, -b.lower), sum_up(a.upper, b.upper)}
                                                : everything();
    }

    friend constexpr range operator*(const range& a, const range& b) {
        if (!a.is_bounded() || !b.is_bounded()) {
            return everything();
        }
        return {-greatest_product(-a, b), greatest_product(a, b)};
    }

private:
    /// Keeps -ffast-math from simplifying the test for exactness.
    static constexpr double hidden(double x) { return __builtin_is_constant_evaluated() ? x : rounded(x); }

    static constexpr double sum_up(double a, double b) {
        const double total = hidden(a + b);
        return hidden(total - a) == b && hidden(total - b) == a ? total : next_above(total);
    }

    static constexpr double product_up(double a, double b) {
        const double nearest = times(a, b);
        const auto is_short = [](double x) { return __builtin_bit_cast(unsigned_like<double>, x) << 37U == 0; };
        const bool exact = a == 0 || b == 0 || absolute(a) == 1 || absolute(b) == 1 ||
                           (is_short(a) && is_short(b) && absolute(nearest) > 0x1p-1000);
        return exact ? nearest : next_above(nearest) + 0x1p-1000;
    }

    static constexpr double greatest_product(const range& a, const range& b) {
        return larger(product_up(a.lower, a.lower < 0 ? b.lower : b.upper),
                      product_up(a.upper, a.upper < 0 ? b.lower : b.upper));
    }
};

} // namespace ctnn::math::inline CTNN_TARGET
