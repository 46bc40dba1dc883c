// Weighted sums on a processor with vectors: a panel of neighbouring columns at a time.
// Technique: a panel is several registers with the operators of one, so each input, once loaded, meets several
// registers of weights.
#pragma once

#include <ctnn/kernels/registers.hpp>
#include <ctnn/kernels/simd/rows.hpp>
#include <ctnn/kernels/unrolled_sum.hpp>
#include <ctnn/math/lanes.hpp>
#include <ctnn/math/values.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::simd {

/// A group's sums must fit the registers; the totals are touched once a group, and may wait in memory. Registers as
/// wide as a cache line outrun the cache, which is fastest when a panel spans whole rows and so reads straight through.
constexpr std::size_t panel_registers(std::size_t bytes) { return bytes == 64 ? 24 : (is_fallback(bytes) ? 4 : 8); }

/// `Count` columns of a table, from `first` on. The last register may be filled in part.
template <class T, std::size_t Columns, std::size_t Count, std::size_t Width, std::size_t... K>
struct panel_rows {
    static constexpr std::size_t width = Width;
    template <std::size_t Register>
    using block_of = block<T, ((Register + 1) * width > Count ? Count % width : width), width>;
    using sums = panel<math::processor_lanes<T, width>, K...>;

    const T* numbers;
    std::size_t first;

    /// Not for the last row of the table, which holds biases.
    [[gnu::always_inline]] sums operator[](std::size_t r) const {
        return {{block_of<K>{first + (K * width)}.load_past_end(numbers + (r * Columns))...}};
    }

    template <std::size_t First, std::size_t Bias, std::size_t Inputs, bool HasRoom>
    [[gnu::always_inline]] CTNN_DETAIL_FLATTEN void affine(T* y, const T* x, const auto& finish) const {
        // A prefetcher follows each load instruction by itself, and loses track if a loop reads dozens of cache lines.
        // So a wide panel gets a short loop, and a small one none.
        constexpr bool is_brief = math::prefers_small_code || (is_fallback(sizeof(T) * Width) && Columns > Width &&
                                                               useful_bytes<T>(Columns, Inputs) > 0);
        constexpr bool is_small = !is_brief && Inputs < 64 && Inputs * sizeof...(K) <= 256;
        constexpr unrolled form = sizeof(sums) > 256 ? unrolled::nothing
                                  : is_small         ? unrolled::everything
                                                     : unrolled::each_group;
        const sums weighted = unrolled_weighted_sum<Inputs, First, form>(*this, x);
        const T* biases = numbers + (Bias * Columns);
        const sums results{{math::applied(finish, weighted.at[K] + block_of<K>{first + (K * width)}.load(biases))...}};
        (std::conditional_t<HasRoom, block<T, width, width>, block_of<K>>{first + (K * width)}.store(y, results.at[K]),
         ...);
    }
};

template <class T, std::size_t Columns, std::size_t Count, std::size_t Width>
[[gnu::always_inline]] inline auto panel_at(const T* numbers, std::size_t first) {
    return [=]<std::size_t... K>(std::index_sequence<K...>) __attribute__((always_inline)) {
        return panel_rows<T, Columns, Count, Width, K...>{numbers, first};
    }(std::make_index_sequence<parts_of(Count, Width)>{});
}

/// For a kernel that has chosen its registers. With `HasRoom` the last of them is stored whole.
template <std::size_t Bytes, std::size_t First, std::size_t Bias, std::size_t Inputs, bool HasRoom = false, class T,
          class Table>
[[gnu::always_inline]] CTNN_DETAIL_FLATTEN inline void affine_with(T* y, const Table& table, const T* x,
                                                                   const auto& finish) {
    constexpr std::size_t columns = Table::columns;
    constexpr std::size_t width = math::processor_width<T, columns, Bytes>;
    constexpr std::size_t span = even_share(parts_of(columns, width), panel_registers(Bytes)) * width;
    const auto* numbers = reinterpret_cast<const T*>(&table);
    if constexpr (columns >= span) {
        for (std::size_t first = 0; first + span <= columns; first += span) {
            panel_at<T, columns, span, width>(numbers, first)
                .template affine<First, Bias, Inputs, HasRoom>(y, x, finish);
        }
    }
    if constexpr (columns % span != 0) {
        panel_at<T, columns, columns % span, width>(numbers, columns / span * span)
            .template affine<First, Bias, Inputs, HasRoom>(y, x, finish);
    }
}

template <std::size_t First, std::size_t Bias, class Table, class X>
[[gnu::flatten]] inline void affine(auto& y, const Table& table, const X& x, const auto& finish) {
    using T = typename Table::value_type;
    if constexpr (Table::columns == 1 &&
                  X::count >= math::group_size) { // The lanes of a lone neuron run down its weights.
        const auto* numbers = reinterpret_cast<const T*>(&table);
        const T total = math::added(simd::dot(math::values_view<const T, X::count>{numbers + First}, x), numbers[Bias]);
        block<T, 1>{0}.store(y.at, finish(typename block<T, 1>::lanes(total)));
    } else {
        with_registers<widest, useful_bytes<T>(Table::columns, X::count)>(
            [to = +y.at, &table, from = +x.at, &finish] CTNN_DETAIL_KERNEL(Size) {
                simd::affine_with<Size, First, Bias, X::count>(to, table, from, finish);
            });
    }
}

} // namespace ctnn::kernels::inline CTNN_TARGET::simd
