// Tells from the targets whether a network is a classifier.
// Technique: a label is a target with one high number and the rest low, as a one-hot target is. The first row says
// which two numbers those are, so smoothed labels and labels of -1 and 1 count too.
#pragma once

#include <ctnn/math/values.hpp>

#include <cstddef>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

template <class Sample, std::size_t Classes>
class labels {
    using T = typename Sample::value_type;
    static constexpr bool possible = Sample::target_size == Classes && Classes > 1;

public:
    static constexpr std::size_t none = Classes;

    constexpr void survey(const Sample& row) {
        if constexpr (possible) {
            if (first_ == none && all_labelled_) {
                first_ = math::index_of_largest(row.target);
                high_ = row.target[first_];
                low_ = row.target[first_ == 0 ? 1 : 0];
            }
            const std::size_t label = of(row);
            all_labelled_ = label != none;
            varied_ = varied_ || label != first_;
        }
    }

    /// Every row has a label, and not all the same, as placeholders would.
    [[nodiscard]] constexpr bool are_classes() const { return all_labelled_ && varied_; }

    /// The class of a row, or `none` if it or any row that was surveyed has no label.
    [[nodiscard]] constexpr std::size_t of(const Sample& row) const {
        std::size_t label = none;
        const T* target = row.target.data();
        for (std::size_t i = 0; all_labelled_ && i < Classes; ++i) {
            if (target[i] != low_) {
                if (target[i] != high_ || label != none) {
                    return none;
                }
                label = i;
            }
        }
        return label;
    }

    constexpr void count(const Sample& row, bool is_outlier) {
        if (const std::size_t label = of(row); label != none) {
            (is_outlier ? among_outliers_ : among_usual_rows_)[label] = true;
        }
    }

    /// Some class is met only in rows with an outlier, which shows that those are real events.
    [[nodiscard]] constexpr bool vouch_for_outliers() const {
        for (std::size_t i = 0; are_classes() && i < Classes; ++i) {
            if (among_outliers_[i] && !among_usual_rows_[i]) {
                return true;
            }
        }
        return false;
    }

private:
    T high_ = 0;
    T low_ = 0;
    std::size_t first_ = none;
    bool all_labelled_ = possible;
    bool varied_ = false;
    bool among_outliers_[Classes]{};
    bool among_usual_rows_[Classes]{};
};

} // namespace ctnn::detail::inline CTNN_TARGET::int8
