// A box as the prover keeps it and cuts it.
// Technique: built-in arrays, since each `[]` on a `std::array` costs the evaluator a call.
#pragma once

#include <ctnn/math/interval.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/meta/sentence.hpp>
#include <ctnn/prove/box.hpp>

#include <cstddef>

namespace ctnn::detail::inline CTNN_TARGET {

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

    [[nodiscard]] constexpr double width(std::size_t axis) const { return double{upper[axis]} - lower[axis]; }

    [[nodiscard]] constexpr math::range along(std::size_t axis) const {
        return {math::interval<T>(lower[axis]).lower, math::interval<T>(upper[axis]).upper};
    }

    /// The number on one axis that is nearest to x.
    [[nodiscard]] constexpr T nearest(std::size_t axis, double x) const {
        return x <= lower[axis] ? lower[axis] : x >= upper[axis] ? upper[axis] : math::nearest_to<T>(x);
    }

    /// Shares out the numbers on one axis between two copies of a box. Near zero, both keep zero.
    static constexpr void cut(plain_box& low, plain_box& high, std::size_t axis) {
        const T middle = low.nearest(axis, low.along(axis).middle());
        if (__builtin_fabs(middle) < 2 * math::precision<T>::tiny && low.along(axis).contains(0)) {
            low.upper[axis] = high.lower[axis] = low.nearest(axis, 0);
        } else {
            low.upper[axis] = middle < high.upper[axis] ? middle : low.lower[axis];
            high.lower[axis] = math::next_above(low.upper[axis]);
        }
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
