// Finds the rows that hold an outlier: a reading far from all that is usual in its column.
// Technique: Tukey's fences. A few rows give each column a usual range, and the fences stand some multiples of its
// width beyond it. Of three sets of fences, the closest that leaves few rows outside is the one that counts.
#pragma once

#include <ctnn/math/map.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/meta/boxed.hpp>
#include <ctnn/quantize/encoding.hpp>
#include <ctnn/quantize/spread_rows.hpp>

#include <array>
#include <cstddef>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

/// Fewer rows tell nothing of what is usual, and then none is an outlier.
inline constexpr std::size_t fewest_rows_for_fences = 8;

template <class T, std::size_t Size>
class outliers {
    using row = math::values<T, Size>;
    static constexpr std::size_t sampled = 16;
    static constexpr std::size_t trimmed = 2; ///< So many of the sampled readings at each end may be outliers too.
    static constexpr std::size_t fences = 3;

public:
    constexpr void place_fences(const auto& rows) {
        // For now the fences hold the lowest and the highest readings of each column, in order.
        for (std::size_t i = 0; i < Size; ++i) {
            lower_[0].at[i] = math::infinity<T>;
            upper_[0].at[i] = -math::infinity<T>;
        }
        lower_[2] = lower_[1] = lower_[0];
        upper_[2] = upper_[1] = upper_[0];
        for (spread_rows sample(rows.size(), sampled); sample.left() > 0;) {
            const auto& x = rows[sample.next()].input;
            insert(lower_, x, [](const auto& a, const auto& b) { return a < b; });
            insert(upper_, x, [](const auto& a, const auto& b) { return a > b; });
        }
        const std::size_t rank = rows.size() < sampled ? 1 : trimmed;
        for (std::size_t i = 0; i < Size; ++i) {
            const math::range usual{lower_[rank].at[i], upper_[rank].at[i]};
            for (std::size_t fence = 0; fence < fences; ++fence) {
                const double margin = margin_of(usual, fence);
                lower_[fence].at[i] = margin == 0 ? -math::infinity<T> : math::nearest_to<T>(usual.lower - margin);
                upper_[fence].at[i] = margin == 0 ? math::infinity<T> : math::nearest_to<T>(usual.upper + margin);
            }
        }
    }

    /// Counts one row, and returns how many scans of it that was worth. Every row is counted before anything is asked.
    constexpr std::size_t survey(const std::array<T, Size>& input) {
        ++rows_;
        const T* x = input.data();
        std::size_t passed = 0;
        while (passed < fences && beyond(passed, x)) {
            ++outside_[passed++];
        }
        for (std::size_t i = 0; passed == fences && i < Size; ++i) {
            if (!math::is_within(x[i], T(largest_number))) {
                has_non_number_ = has_non_number_ || !math::is_finite(x[i]);
                has_huge_ = has_huge_ || x[i] < lower_[0].at[i] || x[i] > upper_[0].at[i];
            }
        }
        // The usual range of so few rows is too uncertain for the closest fences.
        for (chosen_ = rows_ < sampled ? 1 : 0; chosen_ + 1 < fences && !are_few();) {
            ++chosen_;
        }
        return passed == fences ? 2 * fences : passed + 1;
    }

    /// If nearly every row is beyond some fence, then that is what is usual.
    [[nodiscard]] constexpr std::size_t count() const {
        return outside_[chosen_] < rows_ - (rows_ / 8) ? outside_[chosen_] : 0;
    }

    /// Few enough to be mistakes. More are part of the data.
    [[nodiscard]] constexpr bool are_few() const { return outside_[chosen_] <= 2 + (rows_ / 300); }

    /// One is so large that no encoding reaches it.
    [[nodiscard]] constexpr bool has_huge() const { return has_huge_; }

    /// One is a NaN or infinite.
    [[nodiscard]] constexpr bool has_non_number() const { return has_non_number_; }

    [[nodiscard]] constexpr bool are_in(const std::array<T, Size>& input) const {
        return count() != 0 && beyond(chosen_, input.data());
    }

private:
    /// Sorts an input into each column's list, and drops what falls off its end.
    static constexpr void insert(row (&sorted)[fences], const std::array<T, Size>& input, const auto& precedes) {
        meta::boxed<row> carried;
        meta::boxed<row> replaced;
        row& x = carried.value;
        row& before = replaced.value;
        math::detail::copy(x, input);
        for (row& place : sorted) {
            before = place;
            math::map(
                place, [&](const auto& old, const auto& now) { return math::where(precedes(now, old), now, old); },
                before, x);
            math::map(
                x, [&](const auto& old, const auto& now) { return math::where(precedes(now, old), old, now); }, before,
                x);
        }
    }

    /// How far a fence stands from the usual range, or 0 if that is too large for any fence.
    static constexpr double margin_of(const math::range& usual, std::size_t fence) {
        constexpr double widths[fences] = {4, 16, 64};
        constexpr double largest_count = 256; // What varies in a column that is nearly constant is a flag or a count.
        if (!math::is_within(usual.lower, 0x1p100) || !math::is_within(usual.upper, 0x1p100)) {
            return 0;
        }
        return usual.width() > 0 ? math::times(usual.width(), widths[fence]) : largest_count;
    }

    [[nodiscard]] constexpr bool beyond(std::size_t fence, const T* x) const {
        const T* lower = lower_[fence].at;
        const T* upper = upper_[fence].at;
        std::size_t i = 0;
        while (i < Size && lower[i] <= x[i] && x[i] <= upper[i]) {
            ++i;
        }
        return i < Size;
    }

    static_assert(fences == trimmed + 1, "the fences take the place of the sorted readings");
    row lower_[fences]{}, upper_[fences]{};
    std::size_t outside_[fences]{};
    std::size_t rows_ = 0;
    std::size_t chosen_ = 0;
    bool has_huge_ = false;
    bool has_non_number_ = false;
};

} // namespace ctnn::detail::inline CTNN_TARGET::int8
