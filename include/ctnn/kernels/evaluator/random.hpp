// Draws a large table of weights in the compiler, where a loop of single draws would pass the limits.
// Technique: SplitMix64's state only counts, so each lane of a vector can jump to its own draw.
#pragma once

#include <ctnn/kernels/evaluator/rows.hpp>
#include <ctnn/math/lanes.hpp>
#include <ctnn/math/random.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::evaluator {

/// The lanes take their draws in Gray order, since GCC 12 cannot multiply lanes that rise in equal steps.
template <std::size_t Lane>
inline constexpr std::size_t gray = Lane ^ (Lane >> 1U);

template <class Table, class T, std::size_t... I>
constexpr void draw_block(Table& table, std::size_t first, math::random_numbers& random, T limit,
                          std::index_sequence<I...> /*lanes*/) {
    using words = math::vector<std::uint64_t, sizeof...(I)>;
    const auto drawn = __builtin_bit_cast(std::array<std::uint64_t, sizeof...(I)>,
                                          random.next(words{(gray<I> + 1)...}, sizeof...(I)) >> 40U);
    const std::uint64_t* bits = drawn.data();
    const T unit = limit / 0x800000;
    static_cast<void>(all_at_once{(table.at[(first + gray<I>) / Table::columns].at[(first + gray<I>) % Table::columns] =
                                       static_cast<T>(static_cast<std::int32_t>(bits[I]) - 0x800000) * unit,
                                   0)...});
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
