// Whether a whole table can take in a scaling, by the rules of simplify/fold_limits.hpp.
// Technique: each pass over the weights is a function of its own, and works on whole rows, so that it fits one constant
// expression wherever the fold itself does.
#pragma once

#include <ctnn/math/map.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/simplify/fold_limits.hpp>

#include <cstddef>

namespace ctnn::detail::inline CTNN_TARGET::simplify {

/// For each neuron, the sum of its weights' sizes. A NaN counts as too large.
template <class Table>
constexpr typename Table::row total_sizes(const Table& table) {
    constexpr auto add = []<class V>(const V& sum, const V& weight) {
        const V limit = math::all<V, largest_folded>();
        const V size = math::magnitude(weight);
        return sum + math::where(size < limit, size, limit);
    };
    typename Table::row total{};
    for (std::size_t r = 0; r + 1 < Table::rows; ++r) {
        math::map(total, add, total, table.at[r]);
    }
    return total;
}

/// For each neuron, the least size of a weight that is not 0, or 1 if that is less.
template <class Table>
constexpr typename Table::row least_sizes(const Table& table) {
    constexpr auto lower = []<class V>(const V& so_far, const V& weight) {
        const V size = math::magnitude(weight);
        return math::where(size > math::all<V, 0.0>(), math::where(size < so_far, size, so_far), so_far);
    };
    typename Table::row least;
    for (auto& size : least.at) {
        size = 1;
    }
    for (std::size_t r = 0; r + 1 < Table::rows; ++r) {
        math::map(least, lower, least, table.at[r]);
    }
    return least;
}

/// Follows the folds into one table. `least` and `total` are the sizes above, just before a fold.
template <class Table>
struct fold_accuracy {
    using T = typename Table::value_type;
    using row = typename Table::row;

    row offsets{};
    std::size_t refused = 0; ///< The first scaling that would cost accuracy, which ends the folding.

    /// Row `r` reads the channel `r / rows_each`, in a cycle. `gains` is `total` before any fold.
    template <class Scaling>
    constexpr bool allows_before(const Table& table, const Scaling& scaling, std::size_t rows_each, const row& least,
                                 const row& total, const row& gains) {
        double lightest = 1;
        double heaviest = 0;
        for (std::size_t n = 0; n < Table::columns; ++n) {
            lightest = math::smaller(lightest, least.at[n]);
            heaviest = math::larger(heaviest, math::larger(total.at[n], bias_size(table, n)));
        }
        for (std::size_t c = 0; c < Scaling::columns; ++c) {
            if (!can_take_factor<T>(lightest, heaviest, scaling.at[0].at[c]) ||
                !(math::absolute(scaling.at[1].at[c]) < largest_folded)) {
                return false;
            }
        }
        for (std::size_t r = 0; r + 1 < Table::rows; ++r) {
            const T shift = scaling.at[1].at[r / rows_each % Scaling::columns];
            const auto add = [shift](const auto& sum, const auto& w) { return sum + math::magnitude(w * shift); };
            math::map(offsets, add, offsets, table.at[r]);
        }
        bool accurate = true;
        for (std::size_t n = 0; n < Table::columns; ++n) {
            accurate = accurate && can_take_shifts(offsets.at[n], gains.at[n]);
        }
        return accurate;
    }

    constexpr bool allows_after(const Table& table, const auto& scaling, const row& least, const row& total) {
        for (std::size_t n = 0; n < Table::columns; ++n) {
            const T factor = scaling.at[0].at[n];
            const double offset = math::larger(bias_size(table, n), offsets.at[n]);
            if (!can_take_factor<T>(least.at[n], total.at[n], factor) ||
                !can_scale_offset(offset, factor, scaling.at[1].at[n])) {
                return false;
            }
            offsets.at[n] = static_cast<T>(offset * math::absolute(factor));
        }
        return true;
    }

private:
    static constexpr double bias_size(const Table& table, std::size_t neuron) {
        const T bias = table.at[Table::rows - 1].at[neuron];
        return math::is_finite(bias) ? math::absolute(bias) : largest_folded;
    }
};

} // namespace ctnn::detail::inline CTNN_TARGET::simplify
