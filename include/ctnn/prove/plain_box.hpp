// A box as the prover keeps it and cuts it.
// Technique: built-in arrays, since each `[]` on a `std::array` costs the evaluator a call.
#pragma once

#include <ctnn/math/interval.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/meta/sentence.hpp>
#include <ctnn/prove/box.hpp>

#include <cstddef>

namespace ctnn::detail::inline CTNN_TARGET {

/// The numbers from `lower` to `upper` as a range. One that holds a denormal holds zero.
template <math::scalar T>
constexpr math::range range_between(T lower, T upper) {
    return {math::interval<T>(lower).lower, math::interval<T>(upper).upper};
}

/// The number from `lower` to `upper` that is nearest to x.
template <math::scalar T>
constexpr T nearest_between(T lower, T upper, double x) {
    return x <= lower ? lower : x >= upper ? upper : math::nearest_to<T>(x);
}

/// A box whose size is a value.
template <math::scalar T>
struct box_view {
    T* lower{};
    T* upper{};

    [[nodiscard]] constexpr double width(std::size_t axis) const { return double{upper[axis]} - lower[axis]; }
    [[nodiscard]] constexpr math::range along(std::size_t axis) const {
        return range_between(lower[axis], upper[axis]);
    }
    [[nodiscard]] constexpr T nearest(std::size_t axis, double x) const {
        return nearest_between(lower[axis], upper[axis], x);
    }

    struct halves {
        T end_of_lower, start_of_upper;
    };

    /// Shares out the numbers on one axis. Near zero, both halves keep zero.
    [[nodiscard]] constexpr halves cut(std::size_t axis) const {
        const T middle = nearest(axis, along(axis).middle());
        if (__builtin_fabs(middle) < 2 * math::precision<T>::tiny && along(axis).contains(0)) {
            return {nearest(axis, 0), nearest(axis, 0)};
        }
        const T end = middle < upper[axis] ? middle : lower[axis];
        return {end, math::next_above(end)};
    }

    [[nodiscard]] constexpr bool can_cut(std::size_t axis) const {
        return width(axis) > 0 && along(axis).magnitude() > 8 * math::precision<T>::tiny;
    }
};

template <math::scalar T, std::size_t Size>
struct plain_box {
    T lower[Size], upper[Size];

    static constexpr plain_box of(const box<Size, T>& given) {
        plain_box plain{};
        for (std::size_t i = 0; i < Size; ++i) {
            plain.lower[i] = given.lower[i];
            plain.upper[i] = given.upper[i];
        }
        return plain;
    }

    [[nodiscard]] constexpr math::range along(std::size_t axis) const {
        return range_between(lower[axis], upper[axis]);
    }
    [[nodiscard]] constexpr T nearest(std::size_t axis, double x) const {
        return nearest_between(lower[axis], upper[axis], x);
    }

    [[nodiscard]] constexpr meta::sentence complaint() const {
        for (std::size_t i = 0; i < Size; ++i) {
            if (!math::interval<T>(lower[i]).is_bounded() || !math::interval<T>(upper[i]).is_bounded()) {
                return meta::require(false, "the limits of in<", i, "> must be finite, and at most 2^200 in size");
            }
            if (lower[i] > upper[i]) {
                return meta::require(false, "the box is empty: the lower limit of in<", i,
                                     "> is above its upper limit");
            }
        }
        return {};
    }
};

} // namespace ctnn::detail::inline CTNN_TARGET
