// Turns rows of numbers into columns, in registers: for batches, and for sums that run along a table's rows.
// Technique: each round of shuffles moves one bit between a number's register and its lane. The shuffles are computed
// from an index pack, and stay within 16 bytes where they can, since a processor does those fastest.
#pragma once

#include <ctnn/kernels/registers.hpp>
#include <ctnn/kernels/targets.hpp>
#include <ctnn/kernels/unrolled_sum.hpp>
#include <ctnn/math/lanes.hpp>

#include <bit>
#include <cstddef>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::simd {

/// In each run of `Run` lanes, interleaves the first halves of two vectors, or with `Half` 1 their second halves.
template <std::size_t Run, std::size_t Half, std::size_t... Lane>
[[gnu::always_inline]] inline auto zip(const auto& a, const auto& b, std::index_sequence<Lane...> /*lanes*/) {
    return __builtin_shufflevector(
        a, b, ((Lane / Run * Run) + (Half * Run / 2) + (Lane % Run / 2) + (Lane % 2 * sizeof...(Lane)))...);
}

/// Alternates the even runs of `Run` lanes of two vectors, or with `Offset` equal to `Run` their odd runs.
template <std::size_t Run, std::size_t Offset, std::size_t... Lane>
[[gnu::always_inline]] inline auto alternate(const auto& a, const auto& b, std::index_sequence<Lane...> /*lanes*/) {
    return __builtin_shufflevector(a, b, ((Lane & ~Run) + Offset + (Lane / Run % 2 * sizeof...(Lane)))...);
}

/// Turns a square on its side. Registers that are longer than there are registers hold several squares, side by side.
template <std::size_t Bit = 1, class T, std::size_t Width, std::size_t... K>
[[gnu::always_inline]] inline auto transposed(const panel<math::processor_lanes<T, Width>, K...>& rows) {
    using lanes = math::processor_lanes<T, Width>;
    constexpr std::size_t run = 16 / sizeof(T);
    constexpr std::make_index_sequence<Width> each_lane;
    if constexpr (Bit == sizeof...(K)) {
        return rows;
    } else if constexpr (Bit < run) {
        return transposed<2 * Bit>(panel<lanes, K...>{
            {lanes::of(zip<run, K % 2>(rows.at[(K / run * run) + (K % run / 2)].numbers,
                                       rows.at[(K / run * run) + ((K % run + run) / 2)].numbers, each_lane))...}});
    } else {
        return transposed<2 * Bit>(panel<lanes, K...>{
            {lanes::of(alternate<Bit, (K & Bit)>(rows.at[K & ~Bit].numbers, rows.at[K | Bit].numbers, each_lane))...}});
    }
}

/// One register with `Side` numbers of row `Row`, then as many of the row `Side` further down, and so on.
/// The rows past `Rows` repeat the last.
template <std::size_t Width, std::size_t Side, std::size_t Row, std::size_t Rows, std::size_t Stride, class T>
[[gnu::always_inline]] inline math::vector<T, Width> load_stacked(const T* corner) {
    if constexpr (Width == Side) {
        return load_some<Side, Side>(corner + (math::detail::or_last<Row, Rows> * Stride));
    } else {
        return lanes_from<0>(load_stacked<Width / 2, Side, Row, Rows, Stride>(corner),
                             load_stacked<Width / 2, Side, Row + (Width / 2), Rows, Stride>(corner),
                             std::make_index_sequence<Width>{});
    }
}

/// Register k holds column k of `Rows` rows that lie `Stride` apart. The loads do the costliest rounds of shuffles.
template <std::size_t Rows, std::size_t Stride, std::size_t Bytes = math::register_bytes, class T, std::size_t... K>
[[gnu::always_inline]] inline auto load_as_columns(const T* corner, std::index_sequence<K...> /*columns*/) {
    constexpr std::size_t width = math::processor_width<T, Rows, Bytes>;
    using lanes = math::processor_lanes<T, width>;
    return transposed(panel<lanes, K...>{{lanes::of(load_stacked<width, sizeof...(K), K, Rows, Stride>(corner))...}});
}

/// How many columns of `Rows` rows are turned at once, when `Columns` are wanted.
template <class T, std::size_t Rows, std::size_t Columns, std::size_t Bytes = math::register_bytes>
inline constexpr std::size_t turned_at_once = math::processor_width<T, (Rows < Columns ? Rows : Columns), Bytes>;

/// For a matrix too thin for a square: each register is put together from single numbers.
template <std::size_t Rows, std::size_t Columns, class T, std::size_t... Lane>
[[gnu::always_inline]] inline void gather_transposed(T* to, const T* from, std::index_sequence<Lane...> /*lanes*/) {
    static_assert(Rows * Columns % sizeof...(Lane) == 0);
    repeat<true>(0, Rows * Columns, sizeof...(Lane), [&](std::size_t i) __attribute__((always_inline)) {
        const math::vector<T, sizeof...(Lane)> gathered{from[((i + Lane) % Rows * Columns) + ((i + Lane) / Rows)]...};
        __builtin_memcpy(to + i, &gathered, sizeof gathered);
    });
}

template <std::size_t Rows, std::size_t Columns, std::size_t Bytes = widest, class T>
[[gnu::flatten]] inline void transpose_into(T* to, const T* from) {
    with_registers<Bytes, 64>([=] CTNN_DETAIL_KERNEL(Size) {
        constexpr std::size_t height = math::processor_width<T, std::bit_floor(Rows), Size>;
        constexpr std::size_t side = turned_at_once<T, height, (Columns < 8 ? std::bit_floor(Columns) : 8), Size>;
        if constexpr (side == 1 || height > Rows || side > Columns) { // One side is a batch, and so whole registers.
            gather_transposed<Rows, Columns>(
                to, from, std::make_index_sequence<math::processor_width<T, Rows * Columns, Size>>{});
        } else {
            const auto turn = [&]<std::size_t... K>(std::size_t r, std::size_t c,
                                                    std::index_sequence<K...> columns) __attribute__((always_inline)) {
                const auto turned = load_as_columns<height, Columns, Size>(from + (r * Columns) + c, columns);
                (block<T, height, height>{r}.store(to + ((c + K) * Rows), turned.at[K]), ...);
            };
            for (std::size_t r = 0; r < Rows; r += height) { // A last tile steps back to fit.
                for (std::size_t c = 0; c < Columns; c += side) {
                    turn(r + height < Rows ? r : Rows - height, c + side < Columns ? c : Columns - side,
                         std::make_index_sequence<side>{});
                }
            }
        }
    });
}

} // namespace ctnn::kernels::inline CTNN_TARGET::simd
