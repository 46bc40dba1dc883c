// The weighted sums of a sparse layer on a processor, a band of neurons at a time.
// Technique: a band is a dense layer over a few of the inputs, so a view of those inputs is all that it needs.
#pragma once

#include <ctnn/kernels/registers.hpp>
#include <ctnn/math/lanes.hpp>
#include <ctnn/math/map.hpp>
#include <ctnn/math/order.hpp>

#include <cstddef>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET {

/// The inputs of a band's blocks.
template <class T, class Counter>
struct picked_inputs {
    const T* x;
    const Counter* source;

    [[gnu::always_inline]] constexpr T operator[](std::size_t k) const { return x[source[k]]; }
};

template <class T, class Counter>
picked_inputs(const T*, const Counter*) -> picked_inputs<T, Counter>;

/// Blocks as a processor reads them: each fills one or more registers.
template <class T, std::size_t Block, std::size_t Bytes = math::register_bytes,
          class = std::make_index_sequence<parts_of(Block, math::processor_width<T, Block, Bytes>)>>
struct block_rows;

template <class T, std::size_t Block, std::size_t Bytes, std::size_t... K>
struct block_rows<T, Block, Bytes, std::index_sequence<K...>> {
    static constexpr std::size_t each = Block / sizeof...(K);
    using part = block<T, each, math::processor_width<T, each, Bytes>>;
    using sums = panel<typename part::lanes, K...>;

    const T* numbers;

    [[gnu::always_inline]] sums operator[](std::size_t r) const {
        return {{math::in_sequence(part{K * each}.load(numbers + (r * Block)))...}};
    }

    /// Stores the first `Count` lanes, since the last band may have more lanes than neurons.
    template <std::size_t Count>
    [[gnu::always_inline]] static void store(T* y, const sums& band, const auto& finish) {
        (store_part<(K * each < Count ? Count - (K * each) : 0)>(y + (K * each < Count ? K * each : 0), band.at[K],
                                                                 finish),
         ...);
    }

private:
    template <std::size_t Left>
    [[gnu::always_inline]] static void store_part(T* y, const typename part::lanes& lanes, const auto& finish) {
        if constexpr (Left > 0) {
            block<T, (Left < each ? Left : each), part::width>{0}.store(y, math::applied(finish, lanes));
        }
    }
};

/// The sums of some bands.
template <std::size_t Block, std::size_t Bytes, class T, class Counter>
[[gnu::always_inline]] CTNN_DETAIL_FLATTEN inline void band_sums(T* sums, const T* weights, const T* biases,
                                                                 picked_inputs<T, Counter> x, const Counter* length,
                                                                 std::size_t bands) {
    using rows = block_rows<T, Block, Bytes>;
    for (const Counter* end = length + bands; length != end; ++length, sums += Block, biases += Block) {
        const auto product = [&](std::size_t k) __attribute__((always_inline)) { return rows{weights}[k] * x[k]; };
        const auto band = *length == 0 ? rows{biases}[0] : math::ordered_sum(*length, product) + rows{biases}[0];
        rows::template store<Block>(sums, band, math::unchanged);
        weights += *length * Block;
        x.source += *length;
    }
}

/// The same, as a loop that all layers with this size of block share.
template <std::size_t Block, class T, class Counter>
[[gnu::noinline, gnu::flatten]] void rolled_band_sums(T* sums, const T* weights, const T* biases,
                                                      picked_inputs<T, Counter> x, const Counter* length,
                                                      std::size_t bands) {
    if constexpr (math::chooses_target) {
        with_registers<widest, Block * sizeof(T)>(
            [=] CTNN_DETAIL_KERNEL(Size) { kernels::band_sums<Block, Size>(sums, weights, biases, x, length, bands); });
    } else { // The lambda would cost a microcontroller flash.
        kernels::band_sums<Block, math::register_bytes>(sums, weights, biases, x, length, bands);
    }
}

} // namespace ctnn::kernels::inline CTNN_TARGET

namespace ctnn::kernels::inline CTNN_TARGET::scalar_core {

template <class Sparse, class Y, class T>
void sparse_affine(Y& y, const auto& table, const T* x, const auto& finish) {
    constexpr std::size_t block = Sparse::block;
    constexpr std::size_t full = Y::count / block;
    constexpr auto& lists = Sparse::lists;
    const auto* numbers = reinterpret_cast<const T*>(&table);
    const T* biases = numbers + (Sparse::blocks * block);
    if constexpr (full > 0) {
        rolled_band_sums<block>(y.at, numbers, biases, picked_inputs{x, lists.source}, lists.length, full);
    }
    if constexpr (full < Sparse::bands) { // The last band has more places than y has room for.
        constexpr std::size_t first = lists.first_of(full);
        T last[block];
        rolled_band_sums<block>(last, numbers + (first * block), biases + (full * block),
                                picked_inputs{x, lists.source + first}, lists.length + full, 1);
        for (std::size_t place = 0; place < Y::count % block; ++place) {
            y.at[(full * block) + place] = last[place];
        }
    }
    math::map(y, finish, y);
}

} // namespace ctnn::kernels::inline CTNN_TARGET::scalar_core
