// Weighted sums on a processor with no vectors: a group of inputs stays in registers while a short loop carries it
// across the columns.
// Technique: the loops are exchanged, with groups of inputs outside and columns inside. Each column still adds in the
// order of math/order.hpp.
#pragma once

#include <ctnn/kernels/registers.hpp>
#include <ctnn/kernels/scalar_core/affine_panels.hpp>
#include <ctnn/kernels/scalar_core/rows.hpp>
#include <ctnn/kernels/unrolled_sum.hpp>
#include <ctnn/math/lanes.hpp>
#include <ctnn/math/order.hpp>
#include <ctnn/math/values.hpp>

#include <cstddef>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::scalar_core {

template <class T, std::size_t... K>
[[gnu::always_inline]] inline auto load_columns(const T* row) {
    using lanes = math::processor_lanes<T, 1>;
    if constexpr (sizeof...(K) == 1) { // The compiler orders a lone column's arithmetic better than a panel would.
        return math::in_sequence(lanes::of(row[K]...));
    } else {
        return panel<lanes, (K % 2)...>{{math::in_sequence(lanes::of(row[K]))...}};
    }
}

/// One group's sums for one column or two. All loads come first, since a run of them is cheapest.
template <std::size_t Columns, std::size_t... K, class T, std::size_t Count>
[[gnu::always_inline]] inline auto group_sums(const T* weights, const T (&x)[Count]) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
        const decltype(load_columns<T, K...>(weights)) rows[] = {load_columns<T, K...>(weights + (I * Columns))...};
        return unrolled_weighted_sum<Count, 0>(rows, x);
    }(std::make_index_sequence<Count>{});
}

template <std::size_t Columns, std::size_t... K, class T, std::size_t Count>
[[gnu::always_inline]] inline void add_group(T* totals, const T* weights, const T (&x)[Count]) {
    const auto before = load_columns<T, K...>(totals);
    const auto after = before + group_sums<Columns, K...>(weights, x);
    ((totals[K] = __builtin_bit_cast(math::values<T, sizeof...(K)>, after).at[K % 2]), ...);
}

/// A copy that no store can change, so that it stays in registers.
template <class T, std::size_t... I>
[[gnu::always_inline]] inline math::values<T, sizeof...(I)> held_copy(const T* x,
                                                                      std::index_sequence<I...> /*inputs*/) {
    return {x[I]...};
}

/// Adds `groups` groups of `Count` inputs to the totals. Layers of one width share this code.
template <std::size_t Columns, std::size_t Count, class T>
[[gnu::noinline, gnu::flatten]] void add_groups(T* totals, const T* weights, const T* x, std::size_t groups) {
    // Two columns at a time hide each other's latency.
    constexpr std::size_t paired = Columns - (Columns % 2);
    constexpr std::size_t each_turn = paired % 4 == 0 && paired >= 16 ? 4 : 2;
    for (; groups != 0; --groups, x += Count, weights += Count * Columns) {
        const auto held = held_copy(x, std::make_index_sequence<Count>{});
#pragma GCC unroll 1
        for (std::size_t c = 0; c != paired; c += each_turn) {
            add_group<Columns, 0, 1>(totals + c, weights + c, held.at);
            if constexpr (each_turn == 4) {
                add_group<Columns, 2, 3>(totals + c, weights + c, held.at);
            }
        }
        if constexpr (paired != Columns) {
            add_group<Columns, 0>(totals + paired, weights + paired, held.at);
        }
    }
}

/// With sizes known only at run time: one small function for every layer, where size matters most.
template <class T>
[[gnu::noinline]] void rolled_affine(T* y, const T* weights, const T* x, std::size_t inputs, std::size_t columns,
                                     std::size_t bias) {
    for (const T* end = y + columns; y != end; ++weights) {
        const T* weight = weights;
        const T* input = x;
        T total = -T(0); // Unlike 0, it leaves whatever is added to it as it is.
        for (std::size_t left = inputs; left != 0;) {
            T group = -T(0);
            do {
                group = math::added(group, math::times(*weight, *input++));
                weight += columns;
            } while (--left % math::group_size != 0);
            total = math::added(total, group);
        }
        *y++ = math::added(total, weights[bias]);
    }
}

template <std::size_t First, std::size_t Bias, class Table, class X>
    requires math::prefers_small_code
[[gnu::always_inline]] inline void affine(auto& y, const Table& table, const X& x, const auto& finish) {
    const auto* weights = reinterpret_cast<const typename Table::value_type*>(&table) + (First * Table::columns);
    rolled_affine(y.at, weights, x.at, X::count, Table::columns, (Bias - First) * Table::columns);
    definitions::map(y, finish, y);
}

template <std::size_t First, std::size_t Bias, class Table, class X>
[[gnu::flatten]] inline void affine(auto& y, const Table& table, const X& x, const auto& finish) {
    using T = typename Table::value_type;
    constexpr std::size_t inputs = X::count;
    constexpr std::size_t columns = Table::columns;
    const T* weights = reinterpret_cast<const T*>(&table) + (First * columns);
    if constexpr (inputs <= math::group_size && inputs * columns < 48) {
        const auto held = held_copy(x.at, std::make_index_sequence<inputs>{});
        for (std::size_t c = 0; c < columns; ++c) {
            const auto bias = load_columns<T, 0>(table.at[Bias].at + c);
            y.at[c] = finish(group_sums<columns, 0>(weights + c, held.at) + bias).numbers;
        }
    } else if constexpr (constexpr std::size_t width = panel_width<T>(inputs, columns); width != 0) {
        constexpr auto panel = std::make_index_sequence<width>{};
        if constexpr (short_formula<std::remove_cvref_t<decltype(finish)>>) {
            affine_by_panels<inputs, columns>(y.at, weights, table.at[Bias].at, x.at, finish, panel);
        } else {
            affine_by_panels<inputs, columns>(
                y.at, weights, table.at[Bias].at, x.at, [](auto sum) { return sum; }, panel);
            scalar_core::map(y, finish, y);
        }
    } else {
#pragma GCC unroll 4
        for (std::size_t c = 0; c < columns; ++c) {
            y.at[c] = -T(0);
        }
        constexpr std::size_t odd = inputs % math::group_size;
        if constexpr (odd != 0) {
            add_groups<columns, odd>(y.at, weights, x.at, 1);
        }
        if constexpr (inputs >= math::group_size) {
            add_groups<columns, math::group_size>(y.at, weights + (odd * columns), x.at + odd,
                                                  inputs / math::group_size);
        }
        scalar_core::map(
            y, [&](const auto& total, const auto& bias) { return finish(total + bias); }, y, table.at[Bias]);
    }
}

} // namespace ctnn::kernels::inline CTNN_TARGET::scalar_core
