// `math::ordered_sum` for a processor: each group is straight-line code, and a term may fill several registers.
// Technique: `#pragma GCC unroll` states whether a loop stays one, whatever the optimiser would choose.
#pragma once

#include <ctnn/math/order.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::kernels::inline CTNN_TARGET {

/// A type of several registers overloads this to finish each before the next, and so needs none for the products.
[[gnu::always_inline]] inline auto plus_product(const auto& sum, const auto& a, const auto& b) { return sum + (a * b); }

/// A loop that is either laid out flat or kept as a loop.
template <bool Flat>
[[gnu::always_inline]] inline void repeat(std::size_t first, std::size_t end, std::size_t step, const auto& visit) {
    if constexpr (Flat) {
#pragma GCC unroll 32
        for (std::size_t i = first; i < end; i += step) {
            visit(i);
        }
    } else {
#pragma GCC unroll 1
        for (std::size_t i = first; i < end; i += step) {
            visit(i);
        }
    }
}

template <std::size_t Count, bool Flat = true>
[[gnu::always_inline]] inline auto weighted_group(const auto& rows, std::size_t first_row, const auto& x,
                                                  std::size_t first) {
    auto group = rows[first_row + first] * x[first];
    repeat<Flat>(1, Count, 1, [&](std::size_t k) __attribute__((always_inline)) {
        group = plus_product(group, rows[first_row + first + k], x[first + k]);
    });
    return group;
}

template <std::size_t Count>
struct terms {};

/// Adds up `Count` terms, of which `group(terms<N>, first)` sums N.
template <std::size_t Count, bool Flat>
[[gnu::always_inline]] inline auto sum_of_groups(const auto& group) {
    constexpr std::size_t head = math::detail::first_group_size(Count);
    auto total = group(terms<head>{}, 0);
    if constexpr (Count > math::group_size) { // GCC 16 warns of what the loop would read, though it never runs.
        repeat<Flat>(head, Count, math::group_size, [&](std::size_t i) __attribute__((always_inline)) {
            total = math::added(total, group(terms<math::group_size>{}, i));
        });
    }
    return total;
}

/// How much of a sum is straight-line code.
enum class unrolled : std::uint8_t { nothing, each_group, everything };

/// Σ rows[First + i] x[i]. From a fold expression GCC would compute all eight products first, and run out of registers.
template <std::size_t Count, std::size_t First, unrolled Form = unrolled::each_group>
[[gnu::always_inline]] inline auto unrolled_weighted_sum(const auto& rows, const auto& x) {
    constexpr bool flat_groups = Form != unrolled::nothing;
    constexpr bool flat_total = Form == unrolled::everything;
    return sum_of_groups<Count, flat_total>(
        [&]<std::size_t N>(terms<N>, std::size_t first)
            __attribute__((always_inline)) { return weighted_group<N, flat_groups>(rows, First, x, first); });
}

} // namespace ctnn::kernels::inline CTNN_TARGET
