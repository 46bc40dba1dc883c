// Adds a gradient to a table whose rows are too short to fill a register.
// Technique: the rows lie end to end, so they are taken as one long row. Which input and which delta each lane needs is
// known while compiling, and becomes a shuffle.
#pragma once

#include <ctnn/math/lanes.hpp>
#include <ctnn/math/transfer.hpp>
#include <ctnn/math/values.hpp>

#include <cstddef>
#include <utility>

namespace ctnn::math::detail {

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

/// rows[i * Columns + c] += x[i] delta[c]
template <class T, std::size_t Inputs, std::size_t Columns>
[[gnu::flatten]] inline void add_to_short_rows(T* rows, const values<T, Inputs>& x, const values<T, Columns>& delta) {
    constexpr std::size_t width = processor_width<T, Inputs * Columns>;
    const auto deltas = block<T, Columns, width>{0}.load(delta.at);
    for_each_block<T, Inputs>([&]<std::size_t Rows>(block<T, Rows> some) CTNN_DETAIL_FLATTEN {
        add_across_rows<Columns, 0, Rows * Columns>(rows + (some.first * Columns),
                                                    block<T, Rows, width>{some.first}.load(x.at), deltas,
                                                    std::make_index_sequence<width>{});
    });
}

} // namespace ctnn::math::detail
