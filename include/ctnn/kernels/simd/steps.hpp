// The weighted sums of a stream on a processor with vectors: a tile of neighbouring steps and neurons at a time.
// Technique: the unrolled sum again, with neurons across the lanes. Each weight that is loaded serves every step of the
// tile, and the steps' sums do not wait for each other.
#pragma once

#include <ctnn/definitions/steps.hpp>
#include <ctnn/kernels/registers.hpp>
#include <ctnn/kernels/simd/narrow_steps.hpp>
#include <ctnn/kernels/simd/rows.hpp>
#include <ctnn/kernels/targets.hpp>
#include <ctnn/kernels/unrolled_sum.hpp>
#include <ctnn/kernels/widest.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::simd {

/// Each neuron reads only the channel of its own number, so channels lie across the lanes as neurons do.
template <class Window, std::size_t Columns>
inline constexpr bool is_depthwise =
    (Window::groups > 1) && (Window::channels == Window::groups) && (Columns == Window::groups);

/// `Count` neurons in `Steps` steps. Register K holds part `K % parts` of the neurons, at step `K / parts`.
template <class T, std::size_t Bytes, class Window, std::size_t Columns, std::size_t Count, std::size_t Steps,
          std::size_t... K>
struct step_tile {
    static constexpr std::size_t width = math::processor_width<T, Count, Bytes>;
    static constexpr std::size_t parts = parts_of(Count, width);
    using lanes = math::processor_lanes<T, width>;
    using sums = panel<lanes, K...>;

    template <std::size_t Register, std::size_t Part = Register % parts>
    static constexpr block<T, ((Part + 1) * width > Count ? Count % width : width), width> part{Part * width};

    /// One weight of each neuron.
    struct weights {
        const T* row;

        [[gnu::always_inline]] weights operator[](std::size_t i) const { return {row + (i * Columns)}; }

        template <std::size_t Register>
        [[nodiscard]] [[gnu::always_inline]] lanes held() const {
            const lanes loaded = part<Register>.load_past_end(row);
            return Steps == 1 ? loaded : lanes::of(math::rounded(loaded.numbers)); // GCC would load it for each step.
        }
    };

    /// One input at each step.
    struct input {
        const T* first;

        template <std::size_t Register>
        [[nodiscard]] [[gnu::always_inline]] lanes at() const {
            const T* const number = first + (Register / parts * Window::channels);
            if constexpr (is_depthwise<Window, Columns>) {
                return part<Register>.load(number);
            } else {
                return *number;
            }
        }

        [[gnu::always_inline]] friend sums operator*(weights w, input x) {
            const lanes held[] = {w.template held<K>()...};
            return {{(held[K % parts] * x.template at<K>())...}};
        }

        [[gnu::always_inline]] friend sums plus_product(const sums& sum, const weights& w, const input& x) {
            const lanes held[] = {w.template held<K>()...};
            return {{(sum.at[K] + (held[K % parts] * x.template at<K>()))...}};
        }
    };

    struct inputs {
        const T* const* taps;
        std::size_t first;

        [[gnu::always_inline]] input operator[](std::size_t i) const {
            return {taps[i % Window::taps] + first + (i / Window::taps)};
        }
    };

    [[gnu::always_inline]] static void run(T* y, const T* table, const T* const* taps, std::size_t first) {
        constexpr bool is_small = !math::prefers_small_code && !(is_fallback(Bytes) && Steps * parts > 4) &&
                                  Window::inputs <= 64 && Window::inputs * parts <= 128;
        constexpr unrolled form = is_small ? unrolled::everything : unrolled::each_group;
        const sums weighted = unrolled_weighted_sum<Window::inputs, 0, form>(weights{table}, inputs{taps, first});
        const lanes biases[] = {part<K>.load(table + (Window::bias * Columns))...};
        (part<K>.store(y + (K / parts * Columns), weighted.at[K] + biases[K % parts]), ...);
    }
};

template <std::size_t Bytes, class Window, std::size_t Columns, std::size_t Count, std::size_t Steps, class T>
[[gnu::always_inline]] inline void run_tile(T* y, const T* table, const T* const* taps, std::size_t first) {
    [&]<std::size_t... K>(std::index_sequence<K...>) __attribute__((always_inline)) {
        step_tile<T, Bytes, Window, Columns, Count, Steps, K...>::run(y, table, taps, first);
    }(std::make_index_sequence<Steps * parts_of(Count, math::processor_width<T, Count, Bytes>)>{});
}

/// How a layer's neurons are shared among tiles of at most `Registers` registers a step. It may be only the first
/// `Wanted` of them.
template <class T, std::size_t Bytes, class Window, std::size_t Columns, std::size_t Registers,
          std::size_t Wanted = Columns>
struct step_tiling {
    static constexpr bool depthwise = is_depthwise<Window, Columns>;
    static constexpr std::size_t neurons = depthwise ? Wanted : Wanted / Window::groups; ///< That may share a tile.
    static constexpr std::size_t width = math::processor_width<T, neurons, Bytes>;
    static constexpr std::size_t parts = even_share(parts_of(neurons, width), Registers);
    static constexpr std::size_t span = parts * width;

    /// Every neuron, in `Steps` steps from step `t` on.
    template <std::size_t Steps>
    [[gnu::always_inline]] static void run(T* y, const T* table, const T* const* taps, std::size_t t) {
        const auto tile = [&]<std::size_t Count>(terms<Count>, std::size_t group, std::size_t n)
                              __attribute__((always_inline)) {
                                  const std::size_t column = (group * neurons) + n;
                                  run_tile<Bytes, Window, Columns, Count, Steps>(
                                      y + (t * Columns) + column, table + column, taps,
                                      (t * Window::channels) + (depthwise ? n : group * Window::channels_each));
                              };
        repeat<false>(0, Wanted / neurons, 1, [&](std::size_t group) __attribute__((always_inline)) {
            if constexpr (neurons >= span) {
                repeat<false>(0, neurons / span * span, span,
                              [&](std::size_t n) __attribute__((always_inline)) { tile(terms<span>{}, group, n); });
            }
            if constexpr (neurons % span != 0) {
                tile(terms<neurons % span>{}, group, neurons / span * span);
            }
        });
    }
};

template <class Window, class T, class Table>
[[gnu::flatten]] inline void affine_of_step(T* y, const Table& table, const T* const* taps) {
    const auto* numbers = reinterpret_cast<const T*>(&table);
    with_registers<widest, useful_bytes<T>(Table::columns, Window::inputs)>([=] CTNN_DETAIL_KERNEL(Size) {
        step_tiling<T, Size, Window, Table::columns, 8>::template run<1>(y, numbers, taps, 0);
    });
}

template <std::size_t Bytes, class Window, std::size_t Columns, class T>
[[gnu::always_inline]] CTNN_DETAIL_FLATTEN inline void run_tiles(T* __restrict y, const T* numbers,
                                                                 const T* const* taps, std::size_t steps) {
    using tiling = step_tiling<T, Bytes, Window, Columns, math::registers_with(Bytes) >= 32 ? 4 : 2>;
    constexpr std::size_t together = tiling::parts == 1 ? 8 : 4;
    std::size_t t = 0;
    const auto in_tiles = [&](std::size_t length, const auto& run) __attribute__((always_inline)) {
#pragma GCC unroll 1
        for (; t + length <= steps; t += length) {
            asm("" : "+r"(numbers)); // Or else compilers load every weight before the loop, and spill them.
            run();
        }
    };
    using paired = paired_steps<T, Bytes, Window, Columns>;
    using lone = lone_neuron<T, Bytes, Window, Columns>;
    if constexpr (paired::pays || lone::pays) {
        using narrow = std::conditional_t<paired::pays, paired, lone>;
        in_tiles(narrow::steps, [&]() __attribute__((always_inline)) { narrow::run(y, numbers, taps, t); });
    } else {
        in_tiles(together,
                 [&]() __attribute__((always_inline)) { tiling::template run<together>(y, numbers, taps, t); });
    }
    in_tiles(1, [&]() __attribute__((always_inline)) { tiling::template run<1>(y, numbers, taps, t); });
}

template <class Window, class T, class Table>
[[gnu::flatten, gnu::noinline]] void affine_of_steps(T* y, const Table& table, const T* const* taps,
                                                     std::size_t steps) {
    const auto* numbers = reinterpret_cast<const T*>(&table);
    with_registers<widest, 64>(
        [=] CTNN_DETAIL_KERNEL(Size) { simd::run_tiles<Size, Window, Table::columns>(y, numbers, taps, steps); });
}

/// Narrow steps go together, to fill the lanes.
template <std::size_t Size, class T>
[[gnu::flatten, gnu::noinline]] void map_steps(T* y, std::size_t steps, const auto& formula, const auto*... x) {
    with_registers<widest, 64>([=, &formula] CTNN_DETAIL_KERNEL(Bytes) {
        constexpr std::size_t run = 4 * math::processor_width<T, 64, Bytes>;
        constexpr std::size_t common = Size & (~Size + 1); // The largest power of two that divides every block.
        std::size_t first = 0;
        const auto in_runs = [&]<std::size_t Count>(terms<Count>) __attribute__((always_inline)) CTNN_DETAIL_FLATTEN {
            for (; first + Count <= steps * Size; first += Count) {
                simd::map_with<Bytes, Count>(y + first, formula, (x + first)...);
            }
        };
        in_runs(terms<run>{});
        if constexpr (common < run) {
            in_runs(terms<common>{});
        }
    });
}

} // namespace ctnn::kernels::inline CTNN_TARGET::simd
