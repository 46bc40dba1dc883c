// The weighted sums of a sparse layer: each neuron adds up only the weights that its band keeps.
// Technique: the terms that remain are added in the usual order, as if the others had never been.
#pragma once

#include <ctnn/math/lanes.hpp>
#include <ctnn/math/order.hpp>

#include <cstddef>

namespace ctnn::definitions::inline CTNN_TARGET {

/// `Sparse` has the `block` size, the number of `blocks` and their `lists`, as layers/kept_blocks.hpp describes them.
template <class Sparse, class Y>
constexpr void sparse_affine(Y& y, const auto& table, const auto* x, const auto& finish) {
    for (std::size_t n = 0, first = 0; n < Y::count; ++n) {
        const std::size_t band = n / Sparse::block;
        const std::size_t place = n % Sparse::block;
        const std::size_t terms = Sparse::lists.length[band];
        const auto product = [&](std::size_t k) {
            return math::times(table.at[first + k].at[place], x[Sparse::lists.source[first + k]]);
        };
        const auto bias = table.at[Sparse::blocks + band].at[place];
        y.at[n] = math::on_scalars(finish, terms == 0 ? bias : math::added(math::ordered_sum(terms, product), bias));
        first += place + 1 == Sparse::block ? terms : 0;
    }
}

} // namespace ctnn::definitions::inline CTNN_TARGET
