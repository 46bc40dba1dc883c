// The one order in which ctnn adds numbers up: left to right in groups of eight, then group by group.
// A processor overlaps the groups, and no register width changes the result.
// Technique: a group is one fold expression, which costs the evaluator no loop and no call.
#pragma once

#include <ctnn/math/lanes.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace ctnn::math {

/// How many terms are added up before their sum joins the total.
inline constexpr std::size_t group_size = 8;

namespace detail {

constexpr std::size_t first_group_size(std::size_t count) { return ((count - 1) % group_size) + 1; }

/// The sums over `Count` terms: a first group of 1 to 8 terms, then full groups.
template <std::size_t Count, class Head = std::make_index_sequence<first_group_size(Count)>,
          class Group = std::make_index_sequence<group_size>>
struct in_order;

template <std::size_t Count, std::size_t... H, std::size_t... G>
struct in_order<Count, std::index_sequence<H...>, std::index_sequence<G...>> {
    /// Σ x[i]
    [[gnu::always_inline]] static constexpr auto sum(const auto& x) {
        if constexpr (Count <= group_size) {
            return (... + x[H]);
        } else {
            auto total = (... + x[H]);
            for (std::size_t i = sizeof...(H); i < Count; i += group_size) {
                total = total + (... + x[i + G]);
            }
            return total;
        }
    }

    /// Σ rows[First + i] x[i], in each lane.
    template <std::size_t First>
    [[gnu::always_inline]] static constexpr auto weighted_sum(const auto& rows, const auto& x) {
        if constexpr (Count <= group_size) {
            return (... + (rows[First + H] * x[H]));
        } else {
            auto total = (... + (rows[First + H] * x[H]));
            for (std::size_t i = sizeof...(H); i < Count; i += group_size) {
                total = total + (... + (rows[First + G + i] * x[i + G]));
            }
            return total;
        }
    }
};

/// A type of several registers overloads this to finish each before the next, and so needs none for the products.
[[gnu::always_inline]] inline auto plus_product(const auto& sum, const auto& a, const auto& b) { return sum + (a * b); }

/// A loop that is either laid out flat or kept as a loop, whatever the optimiser would choose.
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
    auto total = group(terms<first_group_size(Count)>{}, 0);
    if constexpr (Count > group_size) { // GCC 16 warns of what the loop would read, though it never runs.
        repeat<Flat>(first_group_size(Count), Count, group_size, [&](std::size_t i) __attribute__((always_inline)) {
            total = total + group(terms<group_size>{}, i);
        });
    }
    return total;
}

/// How much of a sum is straight-line code.
enum class unrolled : std::uint8_t { nothing, each_group, everything };

/// `weighted_sum` on a processor. From a fold GCC computes all eight products first, and runs out of registers.
template <std::size_t Count, std::size_t First, unrolled Form = unrolled::each_group>
[[gnu::always_inline]] inline auto streamed_weighted_sum(const auto& rows, const auto& x) {
    return sum_of_groups < Count,
           Form ==
               unrolled::everything > ([&]<std::size_t N>(terms<N>, std::size_t first) __attribute__((always_inline)) {
                   return weighted_group < N, Form != unrolled::nothing > (rows, First, x, first);
               });
}

/// The same for one column, with sizes known only at run time: one small function for every layer, where size matters
/// most.
template <class T>
[[gnu::always_inline]] inline T rolled_weighted_sum(const T* column, std::size_t stride, const T* x,
                                                    std::size_t count) {
    T total = -T(0); // Unlike 0, it leaves whatever is added to it as it is.
    while (count != 0) {
        T group = -T(0);
        do {
            group += times(*column, *x++);
            column += stride;
        } while (--count % group_size != 0);
        total += group;
    }
    return total;
}

} // namespace detail
} // namespace ctnn::math
