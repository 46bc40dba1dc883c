// A layer's table once the scalings beside it are part of its weights and biases.
// Technique: each fold is a variable of its own, so each has the compiler's limits on a constant expression to itself.
#pragma once

#include <ctnn/math/map.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/simplify/fold_limits.hpp>
#include <ctnn/simplify/roles.hpp>

#include <cstddef>
#include <type_traits>

namespace ctnn::detail::simplify {

/// Input `r` is always `value` more than the table was made for, so the biases make up for it.
template <class Table>
constexpr void shift_input(Table& table, std::size_t r, typename Table::value_type value) {
    auto& biases = table.at[Table::rows - 1];
    math::map(
        biases, [value](const auto& bias, const auto& weight) { return bias + weight * value; }, biases, table.at[r]);
}

/// For each neuron, the least size of a weight that is not 0, and the sum of all their sizes.
template <class Table>
struct weight_sizes {
    typename Table::row least{}, total{};

    constexpr explicit weight_sizes(const Table& table) {
        constexpr auto add = []<class V>(const V& sum, const V& weight) { // A NaN counts as too large.
            const V limit = math::all<V, largest_folded>();
            return sum + math::where(math::magnitude(weight) < limit, math::magnitude(weight), limit);
        };
        constexpr auto lower = []<class V>(const V& so_far, const V& weight) {
            const V size = math::where(math::magnitude(weight) > math::all<V, 0.0>(), math::magnitude(weight), so_far);
            return math::where(size < so_far, size, so_far);
        };
        for (auto& size : least.at) {
            size = 1;
        }
        for (std::size_t r = 0; r + 1 < Table::rows; ++r) {
            math::map(total, add, total, table.at[r]);
            math::map(least, lower, least, table.at[r]);
        }
    }
};

/// A table that takes in scalings. After a fold that returns false it is of no use.
template <class Table>
struct folding {
    using T = typename Table::value_type;

    Table table;
    typename Table::row offsets{}; ///< See simplify/fold_limits.hpp.
    std::size_t refused = 0;       ///< The first scaling that would cost accuracy.

    /// w (a x + b) = (w a) x + w b. Row `r` reads the channel `r / rows_each` of those that `scaling` has, in a cycle.
    template <class Scaling>
    constexpr bool fold_before(const Scaling& scaling, std::size_t rows_each, const typename Table::row& gains) {
        const weight_sizes sizes(table);
        double least = 1;
        double most = 0;
        for (std::size_t n = 0; n < Table::columns; ++n) {
            least = math::smaller(least, sizes.least.at[n]);
            most = math::larger(most, math::larger(sizes.total.at[n], math::absolute(bias(n))));
        }
        for (std::size_t r = 0; r + 1 < Table::rows; ++r) {
            const T factor = scaling.at[0].at[r / rows_each % Scaling::columns];
            const T shift = scaling.at[1].at[r / rows_each % Scaling::columns];
            if (!can_take_factor<T>(least, most, factor) || !(math::absolute(shift) < largest_folded)) {
                return false;
            }
            const auto add = [shift](const auto& sum, const auto& w) { return sum + math::magnitude(w * shift); };
            math::map(offsets, add, offsets, table.at[r]);
            shift_input(table, r, shift);
            math::map(table.at[r], math::scaled_by<T>{factor}, table.at[r]);
        }
        bool accurate = true;
        for (std::size_t n = 0; n < Table::columns; ++n) {
            accurate = accurate && can_take_shifts(offsets.at[n], gains.at[n]);
        }
        return accurate;
    }

    /// a (w x + c) + b = (a w) x + (a c + b)
    constexpr bool fold_after(const auto& scaling) {
        const weight_sizes sizes(table);
        for (std::size_t n = 0; n < Table::columns; ++n) {
            const T factor = scaling.at[0].at[n];
            const double offset = math::larger(math::absolute(bias(n)), offsets.at[n]);
            if (!can_take_factor<T>(sizes.least.at[n], sizes.total.at[n], factor) ||
                !can_scale_offset(offset, factor, scaling.at[1].at[n])) {
                return false;
            }
            offsets.at[n] = static_cast<T>(offset * math::absolute(factor));
        }
        for (auto& row : table.at) {
            math::map(row, math::product, row, scaling.at[0]);
        }
        math::map(table.at[Table::rows - 1], math::plus, table.at[Table::rows - 1], scaling.at[1]);
        return true;
    }

private:
    [[nodiscard]] constexpr T bias(std::size_t neuron) const { return table.at[Table::rows - 1].at[neuron]; }
};

template <const auto& Net, std::size_t Index>
constexpr const auto& table_of() {
    return table_in<typename roles_of<Net>::template node<Index>>(Net);
}

template <const auto& Net, std::size_t Index>
constexpr auto scaling_of() {
    return roles_of<Net>::template node<Index>::layer::factors_and_shifts(table_of<Net, Index>());
}

/// A division by 0 has no factor that the compiler will compute.
template <const auto& Net, std::size_t Index>
concept has_factors = requires { typename std::bool_constant<(static_cast<void>(scaling_of<Net, Index>()), true)>; };

/// Layer `Index` with the scalings among the layers from `First` to `Last`: those before it, the nearest first, and
/// then those after it.
template <const auto& Net, std::size_t Index, std::size_t First, std::size_t Last>
struct folded {
    static constexpr auto value = [] {
        constexpr bool is_after = Last > Index;
        constexpr std::size_t other = is_after ? Last : First;
        constexpr const auto& layers = roles_of<Net>::all;
        auto result = folded < Net, Index, is_after ? First : First + 1, is_after ? Last - 1 : Last > ::value;
        if constexpr (layers[other].part == role::scaling) {
            bool accurate = false;
            if (result.refused != 0) {
                return result;
            }
            if constexpr (has_factors<Net, other> && is_after) {
                accurate = result.fold_after(scaling_of<Net, other>());
            } else if constexpr (has_factors<Net, other>) {
                const std::size_t rows_each = layers[Index].part == role::conv
                                                  ? (result.table.rows - 1) / layers[other].neurons.length
                                                  : layers[other].neurons.stride;
                accurate =
                    result.fold_before(scaling_of<Net, other>(), rows_each, folded<Net, Index, Index, Index>::gains());
            }
            result.refused = accurate ? 0 : other;
        }
        return result;
    }();
};

template <const auto& Net, std::size_t Index>
struct folded<Net, Index, Index, Index> {
    static constexpr folding<typename roles_of<Net>::template node<Index>::table> value{table_of<Net, Index>()};

    static constexpr auto gains() { return weight_sizes(value.table).total; }
};

} // namespace ctnn::detail::simplify
