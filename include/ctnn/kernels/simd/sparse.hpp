// The weighted sums of a sparse layer, on a processor with vectors.
// Technique: the pattern is known while compiling, so a fold over the bands gives straight-line code with no lists.
#pragma once

#include <ctnn/kernels/registers.hpp>
#include <ctnn/kernels/sparse_bands.hpp>
#include <ctnn/kernels/unrolled_sum.hpp>

#include <cstddef>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::simd {

template <class Sparse, class T, std::size_t Width, std::size_t Bytes>
class straight_bands {
    static constexpr std::size_t places = Sparse::block;
    static constexpr std::size_t width = math::processor_width<T, Width, Bytes>;

    /// Narrow bands share a register for an activation that may cost more than their sums.
    static constexpr bool joins_bands = Sparse::curved && places * sizeof(T) >= 16 && places < width;

public:
    template <std::size_t... Band>
    [[gnu::always_inline]] static void run(const T* numbers, T* y, const T* x, const auto& finish,
                                           std::index_sequence<Band...> /*bands*/) {
        (run_band<Band>(numbers, y, x, finish), ...);
    }

private:
    template <std::size_t Band>
    [[gnu::always_inline]] static void run_band(const T* numbers, T* y, const T* x, const auto& finish) {
        constexpr std::size_t left = Width - (Band * places);
        if constexpr (!joins_bands) {
            block_rows<T, places, Bytes>::template store<(left < places ? left : places)>(
                y + (Band * places), sums_of<Band>(numbers, x), finish);
        } else if constexpr (Band * places % width == 0) {
            const auto sums = math::processor_lanes<T, width>::of(joined_sums<Band, width / places>(numbers, x));
            block<T, (left < width ? left : width), width>{Band * places}.store(y, math::applied(finish, sums));
        }
    }

    template <std::size_t Band, std::size_t Count>
    [[gnu::always_inline]] static auto joined_sums(const T* numbers, const T* x) {
        if constexpr (Band >= Sparse::bands) {
            return math::vector<T, Count * places>{};
        } else if constexpr (Count == 1) {
            return sums_of<Band>(numbers, x).at[0].numbers;
        } else {
            return lanes_from<0>(joined_sums<Band, Count / 2>(numbers, x),
                                 joined_sums<Band + (Count / 2), Count / 2>(numbers, x),
                                 std::make_index_sequence<Count * places>{});
        }
    }

    template <std::size_t Band>
    [[gnu::always_inline]] static auto sums_of(const T* numbers, const T* x) {
        constexpr std::size_t first = Sparse::lists.first_of(Band);
        constexpr std::size_t length = Sparse::lists.length[Band];
        const block_rows<T, places, Bytes> rows{numbers};
        if constexpr (length > 0) {
            constexpr unrolled form = length <= 64 ? unrolled::everything : unrolled::each_group;
            return unrolled_weighted_sum<length, first, form>(rows, picked_inputs{x, Sparse::lists.source + first}) +
                   rows[Sparse::blocks + Band];
        } else {
            return rows[Sparse::blocks + Band];
        }
    }
};

template <class Sparse, class Y, class T>
[[gnu::flatten]] inline void sparse_affine(Y& y, const auto& table, const T* x, const auto& finish) {
    if constexpr (!math::prefers_small_code && Sparse::bands <= 64) {
        // A dear activation is applied afterwards if bands are too narrow for it, or if it would be compiled for each
        // band on each target.
        constexpr std::size_t band_bytes = Sparse::block * sizeof(T);
        constexpr bool ends_apart = Sparse::curved && (band_bytes < 16 || math::chooses_target);
        const auto take_sums = [&](const auto& ending) __attribute__((always_inline)) {
            with_registers<widest, (band_bytes > 16 ? useful_bytes<T>(Sparse::block, Sparse::blocks) : 0)>(
                [numbers = reinterpret_cast<const T*>(&table), to = +y.at, x, &ending] CTNN_DETAIL_KERNEL(Size) {
                    straight_bands<Sparse, T, Y::count, Size>::run(numbers, to, x, ending,
                                                                   std::make_index_sequence<Sparse::bands>{});
                });
        };
        if constexpr (ends_apart) {
            take_sums(math::unchanged);
            simd::map(y, finish, y);
        } else {
            take_sums(finish);
        }
    } else {
        scalar_core::sparse_affine<Sparse>(y, table, x, finish);
    }
}

} // namespace ctnn::kernels::inline CTNN_TARGET::simd
