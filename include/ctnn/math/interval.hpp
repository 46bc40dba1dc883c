// What a float or a double can hold after a computation: arithmetic that rounds exactly as the network does.
// Technique: rounding is monotone. So the same operation on the ends, rounded to the same type, encloses every result
// with no allowance at all.
#pragma once

#include <ctnn/math/lanes.hpp>
#include <ctnn/math/logarithm.hpp>
#include <ctnn/math/matrix.hpp>
#include <ctnn/math/range.hpp>

#include <cstddef>
#include <limits>

namespace ctnn::math::inline CTNN_TARGET {

template <scalar T>
struct precision {
    /// One ULP of 1. A rounding errs by half of this at most, relative to its result.
    static constexpr double epsilon = std::numeric_limits<T>::epsilon();
    /// Up to here a number may be denormal, and so be flushed to zero.
    static constexpr double tiny = sizeof(T) == 4 ? 0x1p-126 : 0x1p-300;
    /// Beyond here a number counts as an overflow. Doubles stop early, which leaves the prover room for its own sums.
    static constexpr double huge = sizeof(T) == 4 ? double{(std::numeric_limits<float>::max)()} : 0x1p200;

    static constexpr bool fits(double x) { return is_within(x, too_large); }

private:
    static constexpr double too_large = next_above(huge);
};

/// The ends need not be values of `T`. One that is not bounded may hold an infinity or a NaN.
template <scalar T>
struct interval : range {
    constexpr interval() : range{0, 0} {}

    constexpr interval(double least, double most) : range(everything()) {
        if (precision<T>::fits(least) && precision<T>::fits(most)) {
            lower = is_tiny(least) ? (least < 0 ? -precision<T>::tiny : 0) : least;
            upper = is_tiny(most) ? (most > 0 ? precision<T>::tiny : 0) : most;
        }
    }

    constexpr explicit interval(const range& real) : interval(real.lower, real.upper) {}

    /// It reads the bits, so that a denormal is seen even by a program that flushes them.
    constexpr interval(T number) : range(everything()) {
        if (is_within(number, (std::numeric_limits<T>::min)()) &&
            __builtin_bit_cast(unsigned_like<T>, number) << 1U != 0) {
            *this = {-precision<T>::tiny, precision<T>::tiny};
        } else if (is_finite(number)) {
            *this = {number, number};
        }
    }

    static constexpr interval anything() { return interval(everything()); }

    friend constexpr interval operator-(const interval& a) { return {-a.upper, -a.lower}; }
    friend constexpr interval operator-(const interval& a, const interval& b) { return a + -b; }

    friend constexpr interval operator+(const interval& a, const interval& b) {
        return a.is_bounded() && b.is_bounded() ? nearest(a.lower + b.lower, a.upper + b.upper) : anything();
    }

    friend constexpr interval operator*(const interval& a, const interval& b) {
        return a.is_bounded() && b.is_bounded() ? spanning(times(a.lower, b.lower), times(a.lower, b.upper),
                                                           times(a.upper, b.lower), times(a.upper, b.upper))
                                                : anything();
    }

    friend constexpr interval operator/(const interval& a, const interval& b) {
        return a.is_bounded() && b.is_bounded() && !b.contains(0)
                   ? spanning(a.lower / b.lower, a.lower / b.upper, a.upper / b.lower, a.upper / b.upper)
                   : anything();
    }

    /// Also holds whatever is within `relative` of its size, and `fixed` more, from any of its numbers.
    [[nodiscard]] constexpr interval widened(double relative, double fixed = precision<T>::tiny) const {
        return is_bounded() ? interval(lower - times(absolute(lower), relative) - fixed,
                                       upper + times(absolute(upper), relative) + fixed)
                            : anything();
    }

private:
    static constexpr bool is_tiny(double x) { return absolute(x) <= precision<T>::tiny; }

    /// A double has more than twice a float's digits, so rounding by way of it changes no result.
    static constexpr interval nearest(double least, double most) {
        const auto rounded = [](double x) { return is_tiny(x) ? x : nearest_to<T>(x); };
        return precision<T>::fits(least) && precision<T>::fits(most) ? interval(rounded(least), rounded(most))
                                                                     : anything();
    }

    static constexpr interval spanning(double a, double b, double c, double d) {
        return nearest(smaller(smaller(a, b), smaller(c, d)), larger(larger(a, b), larger(c, d)));
    }
};

/// The counterpart of `values`.
template <scalar T, std::size_t Count>
struct intervals {
    static constexpr std::size_t count = Count;

    interval<T> at[Count];
};

template <std::size_t Count, scalar T, std::size_t Size>
constexpr intervals<T, Count> part(const intervals<T, Size>& whole, std::size_t first, std::size_t stride = 1) {
    intervals<T, Count> piece;
    for (std::size_t i = 0; i < Count; ++i) {
        piece.at[i] = whole.at[first + (i * stride)];
    }
    return piece;
}

template <scalar T, std::size_t Size, std::size_t Count>
constexpr void place(intervals<T, Size>& whole, const intervals<T, Count>& piece, std::size_t first,
                     std::size_t stride = 1) {
    for (std::size_t i = 0; i < Count; ++i) {
        whole.at[first + (i * stride)] = piece.at[i];
    }
}

template <scalar T, std::size_t Count>
constexpr interval<T> sum(const intervals<T, Count>& x) {
    return __builtin_is_constant_evaluated() ? kernels::in_compiler::sum(x) : definitions::sum(x);
}

/// The counterpart of `affine`, before any activation.
template <std::size_t First, std::size_t Bias, class Table, scalar T, std::size_t Inputs>
constexpr intervals<T, Table::columns> affine_bounds(const Table& table, const intervals<T, Inputs>& x) {
    intervals<T, Table::columns> y;
    intervals<T, Inputs> products;
    for (std::size_t neuron = 0; neuron < Table::columns; ++neuron) {
        for (std::size_t i = 0; i < Inputs; ++i) {
            products.at[i] = x.at[i] * table.at[First + i].at[neuron];
        }
        y.at[neuron] = sum(products) + table.at[Bias].at[neuron];
    }
    return y;
}

template <scalar T>
constexpr interval<T> square(const interval<T>& x) {
    const interval<T> size(x.contains(0) ? 0 : smaller(absolute(x.lower), absolute(x.upper)), x.magnitude());
    return size * size;
}

template <scalar T>
constexpr interval<T> largest_of(const interval<T>& a, const interval<T>& b) {
    return a.is_bounded() && b.is_bounded() ? interval<T>(larger(a.lower, b.lower), larger(a.upper, b.upper))
                                            : interval<T>::anything();
}

/// Allows for 4 ULP in the network's root and 4 in this one.
template <scalar T>
constexpr interval<T> sqrt_of(const interval<T>& x) {
    return x.is_bounded() && x.lower >= 0
               ? interval<T>(sqrt(x.lower), sqrt(x.upper)).widened(10 * precision<T>::epsilon, 0)
               : interval<T>::anything();
}

/// The counterpart of `flushed`.
template <scalar T>
constexpr interval<T> flushed_bounds(const interval<T>& x) {
    return {(x.lower > 0) && (0x1p-55 > x.lower) ? 0 : x.lower, (0 > x.upper) && (x.upper > -0x1p-55) ? 0 : x.upper};
}

} // namespace ctnn::math::inline CTNN_TARGET
