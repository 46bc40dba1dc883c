// A box: every input whose numbers each lie between two limits, the limits included.
// Technique: each member counts the numbers in its braces (meta/exactly.hpp), while the box stays an aggregate with
// named fields.
#pragma once

#include <ctnn/math/range.hpp>
#include <ctnn/meta/exactly.hpp>
#include <ctnn/meta/sentence.hpp>

#include <array>
#include <cstddef>
#include <limits>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

struct box_wording {
    static constexpr meta::sentence check(std::size_t given, std::size_t wanted) {
        return meta::require(given == wanted, "this box was given ", meta::counted{given, "limit"}, " but needs ",
                             wanted);
    }
};

} // namespace detail::inline CTNN_TARGET

/// `box<2>{.lower = {0, 0}, .upper = {1, 1}}`
template <std::size_t Size, math::scalar T = float>
struct box {
    meta::exactly<T, Size, detail::box_wording> lower, upper;

    CTNN_PER_TARGET [[nodiscard]] constexpr bool contains(const std::array<T, Size>& point) const {
        for (std::size_t i = 0; i < Size; ++i) {
            if (math::is_nan(point[i]) || point[i] < lower[i] || point[i] > upper[i]) {
                return false;
            }
        }
        return true;
    }
};

namespace detail::inline CTNN_TARGET {

/// The largest `T` that is not above a + b in real arithmetic. Knuth's two-sum finds what rounding the sum added.
template <math::scalar T>
constexpr T largest_up_to(double a, double b) {
    const double sum = math::added(a, b);
    if (!math::is_within(sum, double{(std::numeric_limits<T>::max)()})) {
        return math::nearest_to<T>(sum);
    }
    const double from_b = math::added(sum, -a);
    const double lost = math::added(a, -math::added(sum, -from_b)) + math::added(b, -from_b);
    return math::rounded_down<T>(lost < 0 ? math::next_below(sum) : sum);
}

} // namespace detail::inline CTNN_TARGET

/// Every input that differs from `centre` by at most `distance` in each number, and no other.
template <math::scalar T, std::size_t Size>
CTNN_PER_TARGET [[nodiscard]] constexpr box<Size, T> box_around(const std::array<T, Size>& centre, double distance) {
    box<Size, T> around{centre, centre};
    for (std::size_t i = 0; i < Size; ++i) {
        around.lower[i] = 0 - detail::largest_up_to<T>(-centre[i], distance);
        around.upper[i] = detail::largest_up_to<T>(centre[i], distance);
    }
    return around;
}

} // namespace ctnn
