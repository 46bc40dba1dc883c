// A recurrent layer on a block of a stream's steps, on a processor with vectors.
// Technique: each gate is widened to whole registers, in an aligned copy of the table. The same cell then runs at that
// width, and no load straddles a cache line or waits for two stores.
#pragma once

#include <ctnn/kernels/scratch.hpp>
#include <ctnn/kernels/simd/affine.hpp>
#include <ctnn/kernels/simd/cell.hpp>
#include <ctnn/kernels/simd/rows.hpp>
#include <ctnn/kernels/simd/steps.hpp>
#include <ctnn/math/map.hpp>

#include <cstddef>

namespace ctnn::kernels::inline CTNN_TARGET::simd {

/// `Width` units, widened to `Wide`. Spare units repeat the last, so they are as harmless as it is.
template <class T, std::size_t Gates, std::size_t Inputs, std::size_t Width, std::size_t Wide>
struct [[gnu::may_alias]] widened_table {
    /// A table that outgrows the nearest cache is read gate by gate, forwards and backwards in turn, so that each step
    /// begins with what the step before has left there.
    static constexpr std::size_t pieces = Gates * Width * Wide * sizeof(T) > 32 * 1024UL ? Gates : 1;
    static constexpr std::size_t columns = Gates * Wide / pieces;

    /// With more inputs than these, their sums are taken for several steps at once.
    static constexpr std::size_t few_inputs = 4;
    static constexpr std::size_t run = Inputs > few_inputs ? 8 : 1;

    math::table<T, Inputs + 1, Gates * Wide> of_input;
    math::table<T, Width + 1, columns> of_state[pieces];
    math::values<T, Gates * Wide> from_input[run];

    [[gnu::always_inline]] static void widen(T* to, const T* from) {
        for (std::size_t i = Width; i < Wide; ++i) {
            to[i] = from[Width - 1];
        }
        __builtin_memcpy(to, from, Width * sizeof(T));
    }

    [[gnu::always_inline]] void fill(const auto& table) {
        for (std::size_t row = 0; row < Inputs + Width + 2; ++row) {
            for (std::size_t gate = 0; gate < Gates; ++gate) {
                const std::size_t column = gate * Wide;
                T* const to = row < Inputs || row == Inputs + Width
                                  ? of_input.at[row < Inputs ? row : Inputs].at + column
                                  : of_state[column / columns].at[row > Inputs + Width ? Width : row - Inputs].at +
                                        (column % columns);
                widen(to, table.at[row].at + (gate * Width));
            }
        }
    }
};

/// The most scratch that it needs under any flags.
template <class T, std::size_t Gates, std::size_t Inputs, std::size_t Width>
inline constexpr std::size_t recurrence_bytes =
    sizeof(widened_table<T, Gates, Inputs, Width, rounded_up_to(Width, 64 / sizeof(T))>);

/// Each step shows the first `Shown` numbers of the `state`.
template <std::size_t Bytes, class Cell, std::size_t Inputs, std::size_t Width, std::size_t Shown, class T>
[[gnu::always_inline]] CTNN_DETAIL_FLATTEN inline void recur_with(auto& scratch, T* __restrict y, const auto& table,
                                                                  T* state, const T* x, std::size_t steps) {
    constexpr std::size_t wide = rounded_up_to(Width, math::processor_width<T, Width, Bytes>);
    using layout = widened_table<T, Cell::gates, Inputs, Width, wide>;
    using cell = typename Cell::template of_width<wide, chosen_rows<Bytes>>;
    using sums = math::values<T, Cell::gates * wide>;
    layout* own = &scratch.template as<layout>();
    own->fill(table);

    alignas(scratch_alignment) math::values<T, Cell::states * wide> now;
    for (std::size_t part = 0; part < Cell::states; ++part) {
        layout::widen(now.at + (part * wide), state + (part * Width));
    }
    for (std::size_t t = 0; t < steps; ++t) {
        asm("" : "+r"(own)); // Or else compilers load every weight before the loop, and spill them.
        alignas(scratch_alignment) sums from_input;
        alignas(scratch_alignment) sums from_state;
        const T* const input = x + (t * Inputs);
        if constexpr (layout::run == 1) {
            simd::affine_with<Bytes, 0, Inputs, Inputs>(from_input.at, own->of_input, input, math::unchanged);
        } else {
            if (t % layout::run == 0) {
                simd::affine_of_steps<step_window<Inputs>>(reinterpret_cast<T*>(own->from_input), own->of_input, &input,
                                                           steps - t < layout::run ? steps - t : layout::run);
            }
            chosen_rows<Bytes>::map(from_input, math::unchanged, own->from_input[t % layout::run]);
        }
        const T* const h = now.at;
        const auto take_sums =
            [&]<std::size_t Count>(terms<Count>, std::size_t piece, std::size_t first)
                __attribute__((always_inline)) CTNN_DETAIL_FLATTEN {
                    using tiling = step_tiling<T, Bytes, step_window<Width>, layout::columns,
                                               math::registers_with(Bytes) >= 32 ? 12 : 8, Count>;
                    tiling::template run<1>(from_state.at + (piece * layout::columns) + first,
                                            reinterpret_cast<const T*>(own->of_state + piece) + first, &h, 0);
                };
        if constexpr (layout::pieces == 1 && requires { cell::open_first_gate(from_input, from_state); }) {
            // The processor takes the other sums while it waits for that gate.
            take_sums(terms<wide>{}, 0, 0);
            cell::open_first_gate(from_input, from_state);
            take_sums(terms<layout::columns - wide>{}, 0, wide);
            cell::finish_step(now, from_input, from_state);
        } else {
            repeat<false>(0, layout::pieces, 1, [&](std::size_t turn) __attribute__((always_inline)) {
                take_sums(terms<layout::columns>{}, t % 2 == 0 ? turn : layout::pieces - 1 - turn, 0);
            });
            cell::step(now, from_input, from_state);
        }
        chosen_rows<Bytes>::map(now, math::flushed, now);
        for (std::size_t part = 0; part < Shown / Width; ++part) {
            __builtin_memcpy(y + (t * Shown) + (part * Width), now.at + (part * wide), Width * sizeof(T));
        }
    }
    for (std::size_t part = 0; part < Cell::states; ++part) {
        __builtin_memcpy(state + (part * Width), now.at + (part * wide), Width * sizeof(T));
    }
}

template <class Cell, std::size_t Inputs, std::size_t Width, std::size_t Shown, class T>
[[gnu::flatten, gnu::noinline]] void recur(auto& scratch, T* y, const auto& table, T* state, const T* x,
                                           std::size_t steps) {
    with_registers<widest, (Width * sizeof(T) > 32 ? 64 : 32)>([=, &scratch, &table] CTNN_DETAIL_KERNEL(Size) {
        simd::recur_with<Size, Cell, Inputs, Width, Shown>(scratch, y, table, state, x, steps);
    });
}

} // namespace ctnn::kernels::inline CTNN_TARGET::simd
