// How a processor works through a plain table: a panel of neighbouring columns at a time.
// Technique: a panel is several registers with the operators of one, so the formula of math/order.hpp serves as it is,
// and each input, once loaded, meets several registers of weights.
#pragma once

#include <ctnn/math/lanes.hpp>
#include <ctnn/math/order.hpp>
#include <ctnn/math/transfer.hpp>
#include <ctnn/math/values.hpp>

#include <cstddef>
#include <utility>

namespace ctnn::math::detail {

/// A group's sums must fit the registers; the totals are touched once a group, and may wait in memory. Registers as
/// wide as a cache line outrun the cache, which is fastest when a panel spans whole rows and so reads straight through.
inline constexpr std::size_t panel_registers = register_bytes == 64 ? 24 : 8;

/// How many parts of `size` it takes to hold `count`.
constexpr std::size_t parts_of(std::size_t count, std::size_t size) { return (count + size - 1) / size; }

/// The size of each part, when `count` is shared evenly among as few parts of at most `most` as will hold it.
constexpr std::size_t even_share(std::size_t count, std::size_t most) { return parts_of(count, parts_of(count, most)); }

template <class Lanes, std::size_t... K>
struct panel {
    Lanes at[sizeof...(K)];

    [[gnu::always_inline]] friend panel operator+(const panel& a, const panel& b) {
        return {{in_sequence(a.at[K] + b.at[K])...}};
    }
    [[gnu::always_inline]] friend panel operator*(const panel& a, element_of<Lanes> x) {
        const Lanes factor = x;
        return {{in_sequence(a.at[K] * factor)...}};
    }
    [[gnu::always_inline]] friend panel plus_product(const panel& sum, const panel& a, const element_of<Lanes>& x)
        requires(register_bytes > 0)
    {
        const Lanes factor = x;
        return {{(sum.at[K] + (a.at[K] * factor))...}};
    }
};

/// `Count` columns of a table, from `first` on. The last register may be filled in part.
template <class T, std::size_t Columns, std::size_t Count, std::size_t... K>
struct panel_rows {
    static constexpr std::size_t width = processor_width<T, Columns>;
    template <std::size_t Register>
    using block_of = block<T, ((Register + 1) * width > Count ? Count % width : width), width>;
    using sums = panel<processor_lanes<T, width>, K...>;

    const T* numbers;
    std::size_t first;

    /// Not for the last row of the table, which holds biases.
    [[gnu::always_inline]] sums operator[](std::size_t r) const {
        return {{block_of<K>{first + (K * width)}.load_past_end(numbers + (r * Columns))...}};
    }

    template <std::size_t First, std::size_t Bias, std::size_t Inputs>
    [[gnu::always_inline]] void affine(T* y, const T (&x)[Inputs], const auto& finish) const {
        // A prefetcher follows each load instruction by itself, and loses track if a loop reads dozens of cache lines.
        // So a wide panel gets a short loop, and a small one none.
        constexpr bool is_small = !prefers_small_code && Inputs < 64 && Inputs * sizeof...(K) <= 256;
        constexpr unrolled form = sizeof(sums) > 256 ? unrolled::nothing
                                  : is_small         ? unrolled::everything
                                                     : unrolled::each_group;
        const sums weighted = streamed_weighted_sum<Inputs, First, form>(*this, x);
        const T* biases = numbers + (Bias * Columns);
        const sums results{{finish(weighted.at[K] + block_of<K>{first + (K * width)}.load(biases))...}};
        (block_of<K>{first + (K * width)}.store(y, results.at[K]), ...);
    }
};

template <class T, std::size_t Columns, std::size_t Count>
[[gnu::always_inline]] inline auto panel_at(const T* numbers, std::size_t first) {
    return [=]<std::size_t... K>(std::index_sequence<K...>) {
        return panel_rows<T, Columns, Count, K...>{numbers, first};
    }(std::make_index_sequence<parts_of(Count, processor_width<T, Columns>)>{});
}

template <std::size_t First, std::size_t Bias, class T, std::size_t Inputs, class Table>
[[gnu::flatten]] inline void affine_in_panels(typename Table::row& y, const Table& table, const values<T, Inputs>& x,
                                              const auto& finish) {
    constexpr std::size_t columns = Table::columns;
    const auto* numbers = reinterpret_cast<const T*>(&table);
    constexpr std::size_t registers = parts_of(columns, processor_width<T, columns>);
    constexpr std::size_t span = even_share(registers, panel_registers) * processor_width<T, columns>;
    if constexpr (columns >= span) {
        for (std::size_t first = 0; first + span <= columns; first += span) {
            panel_at<T, columns, span>(numbers, first).template affine<First, Bias>(y.at, x.at, finish);
        }
    }
    if constexpr (columns % span != 0) {
        panel_at<T, columns, columns % span>(numbers, columns / span * span)
            .template affine<First, Bias>(y.at, x.at, finish);
    }
}

} // namespace ctnn::math::detail
