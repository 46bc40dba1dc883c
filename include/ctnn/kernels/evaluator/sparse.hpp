// The weighted sums of a sparse layer, in the compiler.
// Technique: a block of weights is one vector, so a band of neurons takes each step together.
#pragma once

#include <ctnn/kernels/evaluator/rows.hpp>
#include <ctnn/math/order.hpp>

#include <cstddef>

namespace ctnn::kernels::inline CTNN_TARGET::evaluator {

template <class Sparse, class Y, class Table>
constexpr void sparse_affine(Y& y, const Table& table, const auto* x, const auto& finish) {
    constexpr auto& lists = Sparse::lists;
    for (std::size_t band = 0, first = 0; band < Sparse::bands; first += lists.length[band++]) {
        const auto product = [&](std::size_t k) { return to_lanes(table.at[first + k]) * x[lists.source[first + k]]; };
        auto sums = to_lanes(table.at[Sparse::blocks + band]);
        if (lists.length[band] != 0) {
            sums = math::ordered_sum(lists.length[band], product) + sums;
        }
        const auto plain = __builtin_bit_cast(typename Table::row, sums);
        for (std::size_t place = 0, n = band * Sparse::block; place < Sparse::block && n < Y::count; ++place, ++n) {
            y.at[n] = plain.at[place];
        }
    }
    evaluator::map(y, finish, y);
}

} // namespace ctnn::kernels::inline CTNN_TARGET::evaluator
