// Compares an int8 network with its float network on rows, and finds an output that it has lost.
// Technique: the mean error tells whether an output is lost on most rows, and its range and its class whether it is
// lost on rare ones.
#pragma once

#include <ctnn/math/map.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/quantize/observations.hpp>

#include <cstddef>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

/// The rows in which each output is lowest and highest. A comparison on some of the rows may need them too.
template <class T, std::size_t Size>
struct extreme_rows {
    T least[Size]{}, most[Size]{};
    std::size_t lowest[Size]{}, highest[Size]{};
    bool empty = true;

    constexpr void include(const math::values<T, Size>& y, std::size_t row) {
        for (std::size_t i = 0; i < Size; ++i) {
            if (empty || y.at[i] < least[i]) {
                least[i] = y.at[i];
                lowest[i] = row;
            }
            if (empty || y.at[i] > most[i]) {
                most[i] = y.at[i];
                highest[i] = row;
            }
        }
        empty = false;
    }
};

template <class T, std::size_t Size>
class comparison {
    using row = math::values<T, Size>;

public:
    /// Stands for no output, and for no label.
    static constexpr std::size_t none = Size;

    constexpr void include(const row& wanted, const row& got, std::size_t label) {
        ++rows_;
        math::map(
            errors_, [](const auto& sum, const auto& a, const auto& b) { return sum + math::magnitude(a - b); },
            errors_, wanted, got);
        include_extreme(wanted, got);
        if (label != none) {
            right_in_float_[label] += math::index_of_largest(wanted.at) == label ? 1U : 0U;
            right_in_int8_[label] += math::index_of_largest(got.at) == label ? 1U : 0U;
        }
    }

    /// A row that was picked for being extreme would bias the mean error, and so counts only towards the ranges.
    constexpr void include_extreme(const row& wanted, const row& got) {
        wanted_.include(wanted);
        got_.include(got);
    }

    /// The row of an extreme that lies far beyond all rows compared so far, if there is one.
    [[nodiscard]] constexpr const std::size_t* unseen_among(const extreme_rows<T, Size>& known) const {
        for (std::size_t i = 0; i < Size; ++i) {
            const math::range seen = wanted_.at(i);
            if (known.most[i] - seen.upper > seen.width()) {
                return known.highest + i;
            }
            if (seen.lower - known.least[i] > seen.width()) {
                return known.lowest + i;
            }
        }
        return nullptr;
    }

    /// The largest of the outputs' mean errors, each as a share of its yardstick.
    [[nodiscard]] constexpr double worst_error(const row& yardsticks) const {
        double worst = 0;
        for (std::size_t i = 0; i < Size; ++i) {
            worst = math::larger(worst, mean_error(i) / yardsticks.at[i]);
        }
        return worst;
    }

    /// The first output that is lost, or `none`. Its mean error may be the share `allowed` of its yardstick.
    [[nodiscard]] constexpr std::size_t lost_output(const row& yardsticks, double allowed) const {
        std::size_t right = 0;
        for (const std::size_t of_class : right_in_float_) {
            right += of_class;
        }
        for (std::size_t i = 0; i < Size; ++i) {
            const bool errs = mean_error(i) > allowed * yardsticks.at[i];
            // A mean does not show the loss of a rare alarm.
            const bool misses_its_extremes = wanted_.at(i).width() - got_.at(i).width() > 0.5 * yardsticks.at[i];
            // A network that only guesses has no class to lose.
            const bool misses_its_class = right > (rows_ / Size) + (rows_ / 6) &&
                                          right_in_int8_[i] + (right_in_float_[i] / 5) + 3 < right_in_float_[i];
            if (errs || misses_its_extremes || misses_its_class) {
                return i;
            }
        }
        return none;
    }

private:
    [[nodiscard]] constexpr double mean_error(std::size_t i) const {
        return rows_ == 0 ? 0 : errors_.at[i] / static_cast<double>(rows_);
    }

    row errors_{};
    extremes<T, Size> wanted_, got_;
    std::size_t right_in_float_[Size]{};
    std::size_t right_in_int8_[Size]{};
    std::size_t rows_ = 0;
};

} // namespace ctnn::detail::inline CTNN_TARGET::int8
