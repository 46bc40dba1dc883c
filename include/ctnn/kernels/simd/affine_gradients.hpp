// The two gradients of weighted sums, on a processor with vectors.
// Technique: short rows lie end to end, so they are taken as one long row. Which input and which delta each lane needs
// is known while compiling, and becomes a shuffle.
#pragma once

#include <ctnn/definitions/affine.hpp>
#include <ctnn/kernels/registers.hpp>
#include <ctnn/kernels/simd/rows.hpp>
#include <ctnn/kernels/simd/transpose.hpp>
#include <ctnn/kernels/unrolled_sum.hpp>
#include <ctnn/math/lanes.hpp>
#include <ctnn/math/values.hpp>

#include <cstddef>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::simd {

/// dots[i] = table[First + i] · delta. Rows are turned into columns first, so that each lane adds in ctnn's order.
/// Loads may run on into the next row.
template <std::size_t First, class Dots, class Table>
[[gnu::flatten]] inline void row_dots_in_columns(Dots& dots, const Table& table, const typename Table::row& delta) {
    using T = typename Table::value_type;
    constexpr std::size_t columns = Table::columns;
    for_each_block<T, Dots::count>([&]<std::size_t Rows>(block<T, Rows> rows) CTNN_DETAIL_FLATTEN {
        const T* corner = reinterpret_cast<const T*>(&table) + ((First + rows.first) * columns);
        const auto group = [&]<std::size_t Count>(terms<Count>, std::size_t first) __attribute__((always_inline)) {
            constexpr std::size_t side = turned_at_once<T, Rows, Count>;
            typename block<T, Rows>::lanes turned[math::group_size];
            repeat<true>(0, Count, side, [&](std::size_t c) __attribute__((always_inline)) {
                const auto square =
                    load_as_columns<Rows, columns>(corner + first + c, std::make_index_sequence<side>{});
                repeat<true>(0, side, 1,
                             [&](std::size_t k) __attribute__((always_inline)) { turned[c + k] = square.at[k]; });
            });
            return weighted_group<Count>(turned, 0, delta.at + first, 0);
        };
        rows.store(dots.at, sum_of_groups<columns, false>(group));
    });
}

template <std::size_t First, class Dx, class Table>
[[gnu::always_inline]] inline void affine_input_gradient(Dx& dx, const Table& table, const typename Table::row& delta) {
    using T = typename Table::value_type;
    if constexpr (Table::columns == 1) { // A lone neuron's weights lie in a row already.
        const math::values_view<const T, Dx::count> weights{reinterpret_cast<const T*>(&table) + First};
        simd::map(dx, [factor = delta.at[0]](const auto& weight) { return weight * factor; }, weights);
    } else if constexpr (First + Dx::count < Table::rows) {
        row_dots_in_columns<First>(dx, table, delta);
    } else {
        definitions::affine_input_gradient<First>(dx, table, delta);
    }
}

/// Adds to one register's worth of a table, from its number `First` on, whichever rows and columns that spans.
template <std::size_t Columns, std::size_t First, std::size_t End, class T, class Lanes, std::size_t... Lane>
[[gnu::always_inline]] inline void add_across_rows(T* numbers, Lanes x, Lanes delta,
                                                   std::index_sequence<Lane...> lanes) {
    constexpr std::size_t width = sizeof...(Lane);
    const block<T, (End - First < width ? End - First : width), width> here{First};
    const auto inputs = Lanes::of(__builtin_shufflevector(x.numbers, x.numbers, ((First + Lane) / Columns % width)...));
    const auto deltas = Lanes::of(__builtin_shufflevector(delta.numbers, delta.numbers, ((First + Lane) % Columns)...));
    here.store(numbers, here.load(numbers) + (deltas * inputs));
    if constexpr (First + width < End) {
        add_across_rows<Columns, First + width, End>(numbers, x, delta, lanes);
    }
}

/// rows[i * Columns + c] += x[i] delta[c], for rows too short to fill a register.
template <class T, class X, std::size_t Columns>
[[gnu::flatten]] inline void add_to_short_rows(T* rows, const X& x, const math::values<T, Columns>& delta) {
    constexpr std::size_t width = math::processor_width<T, X::count * Columns>;
    const auto deltas = block<T, Columns, width>{0}.load(delta.at);
    for_each_block<T, X::count>([&]<std::size_t Rows>(block<T, Rows> some) CTNN_DETAIL_FLATTEN {
        add_across_rows<Columns, 0, Rows * Columns>(rows + (some.first * Columns),
                                                    block<T, Rows, width>{some.first}.load(x.at), deltas,
                                                    std::make_index_sequence<width>{});
    });
}

template <std::size_t First, std::size_t Bias, class Table, class X>
[[gnu::always_inline]] inline void add_affine_gradient(Table& gradient, const X& x, const typename Table::row& delta) {
    using T = typename Table::value_type;
    simd::map(gradient.at[Bias], [](const auto& g, const auto& d) { return g + d; }, gradient.at[Bias], delta);
    if constexpr (Table::columns * sizeof(T) < math::register_bytes) {
        add_to_short_rows(reinterpret_cast<T*>(gradient.at + First), x, delta);
    } else {
        const typename Table::row own = delta; // No store can change a copy, so it may stay in registers.
        for (std::size_t i = 0; i < X::count; ++i) {
            const auto add_multiple = [input = x.at[i]](const auto& g, const auto& d) { return g + d * input; };
            simd::map(gradient.at[First + i], add_multiple, gradient.at[First + i], own);
        }
    }
}

} // namespace ctnn::kernels::inline CTNN_TARGET::simd
