// The weighted sums of one band of a sparse layer, in the order of math/order.hpp.
// Technique: a band is a dense layer over a few of the inputs, so a view of those inputs is all that it needs.
#pragma once

#include <ctnn/math/lanes.hpp>
#include <ctnn/math/order.hpp>
#include <ctnn/math/panels.hpp>
#include <ctnn/math/transfer.hpp>

#include <cstddef>
#include <utility>

namespace ctnn::detail {

/// The inputs of a band's blocks.
template <class T, class Counter>
struct picked_inputs {
    const T* x;
    const Counter* source;

    [[gnu::always_inline]] constexpr T operator[](std::size_t k) const { return x[source[k]]; }
};

/// `bias + Σ rows[first + k] x[k]`, for a number of terms that is not a constant.
template <class Sums>
[[gnu::always_inline]] constexpr Sums band_sums(const auto& rows, std::size_t first, std::size_t terms, const auto& x,
                                                Sums total, const auto& bias) {
    for (std::size_t k = 0; k != terms;) {
        Sums group = rows[first + k] * x[k];
        while ((terms - ++k) % math::group_size != 0) {
            group = group + (rows[first + k] * x[k]);
        }
        total = total + group;
    }
    return total + bias();
}

/// Blocks as a processor reads them: each fills one or more registers.
template <class T, std::size_t Block,
          class = std::make_index_sequence<math::detail::parts_of(Block, math::processor_width<T, Block>)>>
struct block_rows;

template <class T, std::size_t Block, std::size_t... K>
struct block_rows<T, Block, std::index_sequence<K...>> {
    static constexpr std::size_t each = Block / sizeof...(K);
    using part = math::detail::block<T, each>;
    using sums = math::detail::panel<typename part::lanes, K...>;

    const T* numbers;

    [[gnu::always_inline]] sums operator[](std::size_t r) const {
        return {{math::in_sequence(part{K * each}.load(numbers + (r * Block)))...}};
    }

    /// Unlike 0, it leaves whatever is added to it as it is.
    [[gnu::always_inline]] static sums minus_zero() { return {{(static_cast<void>(K), -T(0))...}}; }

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
            math::detail::block<T, (Left < each ? Left : each), part::width>{0}.store(y, finish(lanes));
        }
    }
};

/// Every band's sums, by a loop that all layers with this size of block share.
template <std::size_t Block, class T, class Counter>
[[gnu::noinline, gnu::flatten]] void rolled_band_sums(T* sums, const T* weights, const T* biases,
                                                      picked_inputs<T, Counter> x, const Counter* length,
                                                      std::size_t bands) {
    using rows = block_rows<T, Block>;
    for (const Counter* end = length + bands; length != end; ++length, sums += Block, biases += Block) {
        const auto band = band_sums(rows{weights}, 0, *length, x, rows::minus_zero(), [=] { return rows{biases}[0]; });
        rows::template store<Block>(sums, band, [](const auto& sum) { return sum; });
        weights += *length * Block;
        x.source += *length;
    }
}

} // namespace ctnn::detail
