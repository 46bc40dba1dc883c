// Weighted sums of many samples at once, one to a lane. No lane is then idle, whatever the layer's width, and each
// weight that is loaded serves several registers.
// Technique: the unrolled sum again. Only its `*` is new: some samples' inputs times some neurons' weights.
#pragma once

#include <ctnn/kernels/registers.hpp>
#include <ctnn/kernels/targets.hpp>
#include <ctnn/kernels/unrolled_sum.hpp>
#include <ctnn/math/lanes.hpp>

#include <cstddef>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::simd {

/// With SSE's few and narrow registers, a batch pays only where single calls would leave lanes idle.
constexpr bool batch_pays(std::size_t multiply_adds) {
    return math::most_register_bytes * math::register_count > 256 || multiply_adds < 2000;
}

/// One input of every sample. Times a row of weights it gives the register 2 n + half for each neuron n.
template <class T, std::size_t Samples, class Offsets, std::size_t... K>
struct batch_input {
    using half = block<T, Samples / 2, Samples / 2>;
    const T* numbers;

    [[gnu::always_inline]] batch_input operator[](std::size_t i) const { return {numbers + Offsets{}(i)}; }

    /// Loaded once, where GCC would load it again for each neuron.
    [[nodiscard]] [[gnu::always_inline]] auto held(std::size_t which) const {
        return half::lanes::of(math::rounded(half{which * half::width}.load(numbers).numbers));
    }

    [[gnu::always_inline]] auto operator*(const T* weights) const {
        const typename half::lanes halves[] = {held(0), held(1)};
        return panel<typename half::lanes, K...>{{(halves[K % 2] * weights[K / 2])...}};
    }

    [[gnu::always_inline]] friend auto plus_product(const panel<typename half::lanes, K...>& sum, const batch_input& x,
                                                    const T* const& weights) {
        const typename half::lanes halves[] = {x.held(0), x.held(1)};
        return panel<typename half::lanes, K...>{{(sum.at[K] + (halves[K % 2] * weights[K / 2]))...}};
    }
};

template <class Table>
struct rows_from_column {
    const Table& table;
    std::size_t column;
    [[gnu::always_inline]] auto operator[](std::size_t r) const { return table.at[r].at + column; }
};

template <std::size_t Samples, class Offsets, class T, class Table, std::size_t... K>
[[gnu::always_inline]] CTNN_DETAIL_FLATTEN inline void
affine_of_neurons(T* y, std::size_t y_stride, const Table& table, std::size_t first, const T* x, const auto& finish,
                  std::index_sequence<K...> /*registers*/) {
    using half = block<T, Samples / 2, Samples / 2>;
    const rows_from_column<Table> weights{table, first};
#ifdef __clang__ // Where no loop over groups is left, it keeps the inputs from tile to tile, and spills them.
    constexpr bool spills = Table::rows - 1 <= 2 * math::group_size;
#else
    constexpr bool spills = false;
#endif
    // A wide tile has so many instructions a term that a loop costs little, and that is far quicker to compile.
    constexpr bool is_extra_target = math::chooses_target && !is_fallback(sizeof(T) * half::width);
    constexpr unrolled form = is_extra_target || spills ? unrolled::nothing : unrolled::each_group;
    const auto sums =
        unrolled_weighted_sum<Table::rows - 1, 0, form>(batch_input<T, Samples, Offsets, K...>{x}, weights);
    (half{K % 2 * half::width}.store(y + ((first + (K / 2)) * y_stride),
                                     math::applied(finish, sums.at[K] + weights[Table::rows - 1][K / 2])),
     ...);
}

/// `Samples` fill pairs of registers.
template <std::size_t Samples, std::size_t Count, class Offsets, class T>
[[gnu::flatten]] inline void affine_of_batch(T* y, std::size_t y_stride, const auto& table, std::size_t first,
                                             const T* x, const auto& finish) {
    with_registers<widest, 64>([=, &table, &finish] CTNN_DETAIL_KERNEL(Size) {
        constexpr std::size_t pair = 2 * Size / sizeof(T);
        constexpr std::size_t most =
            math::registers_with(Size) >= 32 ? 6 : (is_fallback(Size) ? 2 : 5); // Each has two registers of sums.
        constexpr std::size_t neurons = even_share(Count, most);
        constexpr std::size_t rest = Count % neurons;
        repeat<false>(0, Samples, pair, [&](std::size_t s) __attribute__((always_inline)) {
            for (std::size_t n = 0; n < Count - rest; n += neurons) {
                affine_of_neurons<pair, Offsets>(y + s, y_stride, table, first + n, x + s, finish,
                                                 std::make_index_sequence<2 * neurons>{});
            }
            if constexpr (rest != 0) {
                affine_of_neurons<pair, Offsets>(y + s, y_stride, table, first + Count - rest, x + s, finish,
                                                 std::make_index_sequence<2 * rest>{});
            }
        });
    });
}

} // namespace ctnn::kernels::inline CTNN_TARGET::simd
