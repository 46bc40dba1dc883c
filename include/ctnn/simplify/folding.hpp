// A layer's table once the scalings beside it are part of its weights and biases.
// Technique: each fold is a variable of its own, so each has the compiler's limits on a constant expression to itself.
#pragma once

#include <ctnn/math/map.hpp>
#include <ctnn/simplify/fold_accuracy.hpp>
#include <ctnn/simplify/roles.hpp>

#include <cstddef>
#include <type_traits>

namespace ctnn::detail::inline CTNN_TARGET::simplify {

/// Input `r` is always `value` more than the table was made for, so the biases make up for it.
template <class Table>
constexpr void shift_input(Table& table, std::size_t r, typename Table::value_type value) {
    auto& biases = table.at[Table::rows - 1];
    math::map(
        biases, [value](const auto& bias, const auto& weight) { return bias + weight * value; }, biases, table.at[r]);
}

/// w (a x + b) = (w a) x + w b. Row `r` reads the channel `r / rows_each` of those that `scaling` has, in a cycle.
template <class Table, class Scaling>
constexpr void fold_before(Table& table, const Scaling& scaling, std::size_t rows_each) {
    for (std::size_t r = 0; r + 1 < Table::rows; ++r) {
        const std::size_t channel = r / rows_each % Scaling::columns;
        shift_input(table, r, scaling.at[1].at[channel]);
        math::map(table.at[r], math::scaled_by<typename Table::value_type>{scaling.at[0].at[channel]}, table.at[r]);
    }
}

/// a (w x + c) + b = (a w) x + (a c + b)
template <class Table>
constexpr void fold_after(Table& table, const auto& scaling) {
    for (auto& row : table.at) {
        math::map(row, math::product, row, scaling.at[0]);
    }
    math::map(table.at[Table::rows - 1], math::plus, table.at[Table::rows - 1], scaling.at[1]);
}

template <const auto& Net, std::size_t Index>
constexpr const auto& table_of() {
    return detail::table_in<typename roles_of<Net>::template node<Index>>(Net);
}

template <const auto& Net, std::size_t Index>
constexpr auto scaling_of() {
    return roles_of<Net>::template node<Index>::layer::factors_and_shifts(table_of<Net, Index>());
}

/// A division by 0 has no factor that the compiler will compute.
template <const auto& Net, std::size_t Index>
concept has_factors = requires { typename std::bool_constant<(static_cast<void>(scaling_of<Net, Index>()), true)>; };

template <class Folded>
inline constexpr auto least_in = least_sizes(Folded::table);
template <class Folded>
inline constexpr auto total_in = total_sizes(Folded::table);

/// Layer `Index` with the scalings among the layers from `First` to `Last`: those before it, the nearest first, and
/// then those after it.
template <const auto& Net, std::size_t Index, std::size_t First, std::size_t Last>
class folded {
    static constexpr bool is_after = Last > Index;
    static constexpr std::size_t other = is_after ? Last : First;
    static constexpr layer_facts neighbour = roles_of<Net>::all[other];
    using so_far = folded<Net, Index, is_after ? First : First + 1, is_after ? Last - 1 : Last>;

    static constexpr std::size_t rows_each() {
        const bool is_conv = roles_of<Net>::all[Index].part == role::conv;
        return is_conv ? (so_far::table.rows - 1) / neighbour.neurons.length : neighbour.neurons.stride;
    }

public:
    static constexpr auto accuracy = [] {
        auto found = so_far::accuracy;
        if constexpr (neighbour.part == role::scaling && so_far::accuracy.refused == 0) {
            bool allowed = false;
            if constexpr (has_factors<Net, other> && is_after) {
                allowed =
                    found.allows_after(so_far::table, scaling_of<Net, other>(), least_in<so_far>, total_in<so_far>);
            } else if constexpr (has_factors<Net, other>) {
                allowed = found.allows_before(so_far::table, scaling_of<Net, other>(), rows_each(), least_in<so_far>,
                                              total_in<so_far>, total_in<folded<Net, Index, Index, Index>>);
            }
            found.refused = allowed ? 0 : other;
        }
        return found;
    }();

    static constexpr auto table = [] {
        auto result = so_far::table;
        if constexpr (neighbour.part == role::scaling && accuracy.refused == 0) {
            if constexpr (is_after) {
                fold_after(result, scaling_of<Net, other>());
            } else {
                fold_before(result, scaling_of<Net, other>(), rows_each());
            }
        }
        return result;
    }();
};

template <const auto& Net, std::size_t Index>
class folded<Net, Index, Index, Index> {
public:
    static constexpr auto table = table_of<Net, Index>();
    static constexpr fold_accuracy<std::remove_const_t<decltype(table)>> accuracy{};
};

} // namespace ctnn::detail::inline CTNN_TARGET::simplify
