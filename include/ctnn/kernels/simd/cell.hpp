// One step of a recurrent layer, on a processor with vectors.
// Technique: shuffles move each gate's sums into registers of its own, and the same cell runs at that width. By way of
// memory, a gate that began within a register would wait for two stores to reach the cache.
#pragma once

#include <ctnn/kernels/registers.hpp>
#include <ctnn/kernels/simd/affine.hpp>
#include <ctnn/kernels/simd/rows.hpp>
#include <ctnn/math/map.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::simd {

/// Gives a cell's formulas the registers that its kernel has chosen.
template <std::size_t Bytes>
struct chosen_rows {
    [[gnu::always_inline]] CTNN_DETAIL_FLATTEN static void map(auto&& result, const auto& formula,
                                                               const auto&... rows) {
        constexpr std::size_t count = std::remove_cvref_t<decltype(result)>::count;
        // Laid out flat, the gates of a small cell stay in registers.
        constexpr bool is_flat = Bytes == 64 && count * sizeof(*result.at) <= 2 * Bytes;
        simd::map_with<Bytes, count, is_flat>(result.at, formula, rows.at...);
    }
};

/// `Cell::of_width<N, Rows>` is the same cell with N units. Its state has `Cell::states` parts.
template <class T, std::size_t Bytes, class Cell, std::size_t Inputs, std::size_t Width>
class widened_cell {
    static constexpr std::size_t lanes = math::processor_width<T, Width, Bytes>;
    /// Beside many sums the wait is short, and the shuffles would be long to compile.
    static constexpr bool widens =
        Width % lanes != 0 && !is_fallback(Bytes) && Cell::gates * parts_of(Width, lanes) <= 12;
    static constexpr std::size_t wide = widens ? rounded_up_to(Width, lanes) : Width;
    using cell = typename Cell::template of_width<wide, chosen_rows<Bytes>>;
    using sums = math::values<T, Cell::gates * wide>;

public:
    /// The first `Shown` numbers of the new state go to `y` as well.
    template <std::size_t Shown>
    [[gnu::always_inline]] CTNN_DETAIL_FLATTEN static void step(T* y, const auto& table, T* state, const T* x) {
        // The state's sums go first: they can be done while the processor still waits for the input.
        alignas(Bytes) sums from_state;
        alignas(Bytes) sums from_input;
        take_sums<Inputs, Inputs + Width + 1, Width>(from_state, table, state);
        take_sums<0, Inputs + Width, Inputs>(from_input, table, x);

        alignas(Bytes) math::values<T, Cell::states * wide> now;
        for_each_register<Cell::states>([&](auto some, auto whole)
                                            __attribute__((always_inline)) { whole.store(now.at, some.load(state)); });
        cell::step(now, from_input, from_state);
        simd::map_with<Bytes, Cell::states * wide, (wide <= 2 * lanes)>(now.at, math::flushed, now.at);
        narrow<Cell::states>(state, now.at);
        narrow<Shown / Width>(y, now.at); // Last, so that the next layer may keep it in registers.
    }

private:
    /// Register `K` of a widened row has these numbers of the plain one.
    template <std::size_t K, std::size_t Unit = K * lanes % wide>
    static constexpr block<T, (Width - Unit < lanes ? Width - Unit : lanes), lanes> part{(K * lanes / wide * Width) +
                                                                                         Unit};

    /// Calls `visit(block of the plain row, block of the widened one)`, for a row of `Parts` parts.
    template <std::size_t Parts>
    [[gnu::always_inline]] static void for_each_register(const auto& visit) {
        if constexpr (widens) {
            [&]<std::size_t... K>(std::index_sequence<K...>) __attribute__((always_inline)) {
                (visit(part<K>, block<T, lanes, lanes>{K * lanes}), ...);
            }(std::make_index_sequence<Parts * wide / lanes>{});
        } else {
            for_each_block<T, Parts * Width, Bytes>([&](auto here)
                                                        __attribute__((always_inline)) { visit(here, here); });
        }
    }

    template <std::size_t Parts>
    [[gnu::always_inline]] static void narrow(T* to, const T* from) {
        for_each_register<Parts>([=](auto some, auto whole)
                                     __attribute__((always_inline)) { some.store(to, whole.load(from)); });
    }

    template <std::size_t First, std::size_t Bias, std::size_t Count>
    [[gnu::always_inline]] CTNN_DETAIL_FLATTEN static void take_sums(sums& y, const auto& table, const T* x) {
        if constexpr (!widens) {
            simd::affine_with<Bytes, First, Bias, Count>(y.at, table, x, math::unchanged);
        } else {
            alignas(Bytes) math::values<T, rounded_up_to(Cell::gates * Width, Bytes / sizeof(T))> packed;
            simd::affine_with<Bytes, First, Bias, Count, true>(packed.at, table, x, math::unchanged);
            [&]<std::size_t... K>(std::index_sequence<K...>) __attribute__((always_inline)) {
                (store_some<lanes>(y.at + (K * lanes),
                                   unpacked<part<K>.first>(packed.at, part<K>, std::make_index_sequence<lanes>{})),
                 ...);
            }(std::make_index_sequence<sums::count / lanes>{});
        }
    }

    /// Spare lanes repeat the last number, so they are as harmless as it is.
    template <std::size_t First, std::size_t Count, std::size_t... Lane>
    [[gnu::always_inline]] static auto unpacked(const T* packed, block<T, Count, lanes> /*part*/,
                                                std::index_sequence<Lane...> /*lanes*/) {
        return __builtin_shufflevector(load_some<lanes, lanes>(packed + (First / lanes * lanes)),
                                       load_some<lanes, lanes>(packed + ((First + Count - 1) / lanes * lanes)),
                                       ((First % lanes) + math::detail::or_last<Lane, Count>)...);
    }
};

template <class Cell, std::size_t Inputs, std::size_t Width, std::size_t Shown, class T>
[[gnu::flatten]] inline void recur_once(T* y, const auto& table, T* state, const T* x) {
    with_registers<widest, useful_bytes<T>(Cell::gates * Width, Inputs + Width)>([=, &table] CTNN_DETAIL_KERNEL(Size) {
        widened_cell<T, Size, Cell, Inputs, Width>::template step<Shown>(y, table, state, x);
    });
}

} // namespace ctnn::kernels::inline CTNN_TARGET::simd
