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

/// The sums of two groups, side by side, for each of eight rows that lie `Stride` apart.
template <std::size_t Stride, class T, class Lanes, std::size_t... Row>
[[gnu::always_inline]] inline auto two_groups(const T* corner, const Lanes& delta,
                                              std::index_sequence<Row...> /*rows*/) {
    constexpr block<T, 2 * math::group_size, 2 * math::group_size> both{0};
    const auto products = transposed(panel<Lanes, Row...>{{(both.load(corner + (Row * Stride)) * delta)...}});
    return (... + products.at[Row]).numbers;
}

/// Adds the groups from column `First` on to the totals of 16 rows. Whole registers are loaded, which spares a quarter
/// of the shuffles.
template <std::size_t First, std::size_t Columns, class T, class Lanes>
[[gnu::always_inline]] inline void add_pairs_of_groups(Lanes& total, const T* corner, const T* delta) {
    constexpr std::make_index_sequence<8> rows;
    constexpr std::make_index_sequence<16> lanes;
#pragma GCC unroll 1
    for (std::size_t c = First; c < Columns; c += 16) {
        const Lanes factors = block<T, 16, 16>{c}.load(delta);
        const auto upper = two_groups<Columns>(corner + c, factors, rows);
        const auto lower = two_groups<Columns>(corner + c + (8 * Columns), factors, rows);
        total =
            total + Lanes::of(alternate<8, 0>(upper, lower, lanes)) + Lanes::of(alternate<8, 8>(upper, lower, lanes));
    }
}

/// dots[i] = table[First + i] · delta. Rows are turned into columns first, so that each lane adds in ctnn's order.
/// Loads may run on into the next row.
template <std::size_t First, class Dots, class Table>
[[gnu::flatten]] inline void row_dots_in_columns(Dots& dots, const Table& table, const typename Table::row& delta) {
    using T = typename Table::value_type;
    constexpr std::size_t columns = Table::columns;
    with_registers<widest, useful_bytes<T>(Dots::count, columns)>([to = +dots.at, &table,
                                                                   &delta] CTNN_DETAIL_KERNEL(Size) {
        for_each_block<T, Dots::count, Size>([&]<std::size_t Rows, std::size_t Width>(
                                                 block<T, Rows, Width> rows) __attribute__((always_inline)) {
            const T* corner = reinterpret_cast<const T*>(&table) + ((First + rows.first) * columns);
            const auto group = [&]<std::size_t Count>(terms<Count>, std::size_t first) __attribute__((always_inline)) {
                constexpr std::size_t side = turned_at_once<T, Rows, Count, Size>;
                math::processor_lanes<T, Width> turned[math::group_size];
                repeat<true>(0, Count, side, [&](std::size_t c) __attribute__((always_inline)) {
                    const auto square =
                        load_as_columns<Rows, columns, Size>(corner + first + c, std::make_index_sequence<side>{});
                    repeat<true>(0, side, 1,
                                 [&](std::size_t k) __attribute__((always_inline)) { turned[c + k] = square.at[k]; });
                });
                return weighted_group<Count>(turned, 0, delta.at + first, 0);
            };
            constexpr std::size_t head = Rows == 16 && columns >= 32 ? ((columns - 1) % 16) + 1 : columns;
            auto total = sum_of_groups<head, false>(group);
            if constexpr (head < columns) {
                add_pairs_of_groups<head, columns>(total, corner, delta.at);
            }
            rows.store(to, total);
        });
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
[[gnu::always_inline]] inline void add_across_rows(T* numbers, const Lanes& x, const Lanes& delta,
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
template <std::size_t Inputs, std::size_t Bytes, class T, std::size_t Columns>
[[gnu::always_inline]] inline void add_to_short_rows(T* rows, const T* x, const math::values<T, Columns>& delta) {
    constexpr std::size_t width = math::processor_width<T, Inputs * Columns, Bytes>;
    const auto deltas = block<T, Columns, width>{0}.load(delta.at);
    for_each_block<T, Inputs, Bytes>(
        [&]<std::size_t Rows, std::size_t Width>(block<T, Rows, Width> some) __attribute__((always_inline)) {
            add_across_rows<Columns, 0, Rows * Columns>(rows + (some.first * Columns),
                                                        block<T, Rows, width>{some.first}.load(x), deltas,
                                                        std::make_index_sequence<width>{});
        });
}

template <std::size_t First, std::size_t Bias, class Table, class X>
[[gnu::flatten]] inline void add_affine_gradient(Table& gradient, const X& x, const typename Table::row& delta) {
    using T = typename Table::value_type;
    constexpr std::size_t columns = Table::columns;
    constexpr std::size_t useful = useful_bytes<T>(columns, X::count) == 0 ? 0 : 64;
    with_registers<widest, useful>(
        [numbers = reinterpret_cast<T*>(&gradient), inputs = +x.at, &delta] CTNN_DETAIL_KERNEL(Size) {
            const typename Table::row own = delta; // No store can change a copy, so it may stay in registers.
            const auto add_to = [&](T* row, const auto&... factor) __attribute__((always_inline)) {
                for_each_block<T, columns, Size, (columns * sizeof(T) <= 8 * Size)>(
                    [&](auto here) __attribute__((always_inline)) {
                        here.store(row, here.load(row) + (here.load(own.at) * ... * factor));
                    });
            };
            add_to(numbers + (Bias * columns));
            if constexpr (columns * sizeof(T) < Size) {
                add_to_short_rows<X::count, Size>(numbers + (First * columns), inputs, delta);
            } else {
                for (std::size_t i = 0; i < X::count; ++i) {
                    add_to(numbers + ((First + i) * columns), T{inputs[i]});
                }
            }
        });
}

} // namespace ctnn::kernels::inline CTNN_TARGET::simd
