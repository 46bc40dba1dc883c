// Draws a large table of weights in the compiler, where a loop of single draws would pass the limits.
// Technique: SplitMix64's state only counts, so each lane of a vector can jump to its own draw.
#pragma once

#include <ctnn/kernels/evaluator/rows.hpp>
#include <ctnn/math/lanes.hpp>
#include <ctnn/math/random.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::evaluator {

template <class Table, class T, std::size_t... I>
constexpr void draw_block(Table& table, std::size_t first, math::random_numbers& random, T limit,
                          std::index_sequence<I...> /*lanes*/) {
    constexpr std::size_t width = sizeof...(I);
    using words = math::vector<std::uint64_t, width>;
    const auto whole =
        __builtin_convertvector(random.next(words{(I + 1)...}, width) >> 40U, math::vector<std::int32_t, width>);
    const auto drawn = __builtin_bit_cast(
        padded<T, width>, __builtin_convertvector(whole - 0x800000, math::vector<T, width>) * (limit / 0x800000));
    static_cast<void>(
        all_at_once{(table.at[(first + I) / Table::columns].at[(first + I) % Table::columns] = drawn.row.at[I], 0)...});
}

template <class Table, class T>
constexpr void draw_uniform(Table& table, std::size_t rows, math::random_numbers& random, T limit) {
    constexpr std::size_t width = 64;
    const std::size_t count = rows * Table::columns;
    std::size_t i = 0;
    if constexpr (Table::rows * Table::columns >= 4 * width) {
        for (; i + width <= count; i += width) {
            draw_block(table, i, random, limit, std::make_index_sequence<width>{});
        }
    }
    for (; i < count; ++i) {
        table.at[i / Table::columns].at[i % Table::columns] = random.uniform(limit);
    }
}

} // namespace ctnn::kernels::inline CTNN_TARGET::evaluator
