// The operations of a stream, each by the fastest way that there is where it runs.
// Technique: without vectors, a window's taps are gathered, so that the kernel of a dense layer serves.
#pragma once

#include <ctnn/definitions/steps.hpp>
#include <ctnn/kernels/scratch.hpp>
#include <ctnn/kernels/simd/cell.hpp>
#include <ctnn/kernels/simd/recurrence.hpp>
#include <ctnn/kernels/simd/steps.hpp>
#include <ctnn/kernels/targets.hpp>
#include <ctnn/math/map.hpp>
#include <ctnn/math/matrix.hpp>

#include <cstddef>

namespace ctnn::kernels::inline CTNN_TARGET {

/// One step. `gathered` is scratch.
template <class Window, class T, class Table>
[[gnu::always_inline]] constexpr void affine_of_step(math::values<T, Window::inputs>& gathered, auto& y,
                                                     const Table& table, const T* const* taps) {
    if constexpr (math::register_bytes > 0) {
        if (!__builtin_is_constant_evaluated()) {
            on_processor::affine_of_step<Window>(y.at, table, taps);
            return;
        }
    }
    if constexpr (Window::groups == 1) {
        for (std::size_t i = 0; i < Window::inputs; ++i) {
            gathered.at[i] = taps[i % Window::taps][i / Window::taps];
        }
        math::affine<0, Window::bias>(y, table, gathered, math::unchanged);
    } else {
        definitions::affine_of_step<Window>(y.at, table, taps);
    }
}

/// A block of steps, at run time. `y` may not overlap a tap.
template <class Window, class T>
[[gnu::always_inline]] inline void affine_of_steps(T* y, const auto& table, const T* const* taps, std::size_t steps) {
    on_processor::affine_of_steps<Window>(y, table, taps, steps);
}

/// `math::map` on a block of steps of `Size` numbers, at run time.
template <std::size_t Size, class T>
[[gnu::always_inline]] inline void map_steps(T* y, std::size_t steps, const auto& formula, const auto*... x) {
    on_processor::map_steps<Size>(y, steps, formula, x...);
}

/// A recurrent layer on a block of steps. Its definition is the layer's own step, which serves where this does not pay.
template <class T, class Cell, std::size_t Inputs, std::size_t Width, std::size_t Shown>
struct recurrence {
    static constexpr std::size_t bytes = simd::recurrence_bytes<T, Cell::gates, Inputs, Width>;
    using room = scratch<bytes>;

    /// It copies the table, which must suit a stack, and takes about as long as two steps.
    static constexpr bool pays = may_have_vectors && bytes <= 144 * 1024UL;
    static constexpr std::size_t least_steps = 6;

    /// A step by itself reads the table where it lies. A wider layer would gain less, and be long to compile.
    static constexpr bool pays_for_one_step = pays && math::register_bytes > 0 && Cell::gates* Width > 1 &&
                                              Width * sizeof(T) <= 128;

    [[gnu::always_inline]] static void step(T* y, const auto& table, T* state, const T* x) {
        simd::recur_once<Cell, Inputs, Width, Shown>(y, table, state, x);
    }

    static void run(room& space, T* y, const auto& table, T* state, const T* x, std::size_t steps) {
        simd::recur<Cell, Inputs, Width, Shown>(space, y, table, state, x, steps);
    }
};

} // namespace ctnn::kernels::inline CTNN_TARGET
