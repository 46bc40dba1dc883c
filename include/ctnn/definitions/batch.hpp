// The operations on a batch, whose tensors hold each number of all their samples side by side.
// Technique: a batch changes only where numbers lie, so each sample gets the bits that it would get alone.
#pragma once

#include <ctnn/math/lanes.hpp>
#include <ctnn/math/order.hpp>

#include <cstddef>

namespace ctnn::definitions::inline CTNN_TARGET {

template <std::size_t Rows, std::size_t Columns, class T>
void transpose_into(T* to, const T* from) {
    for (std::size_t r = 0; r < Rows; ++r) {
        for (std::size_t c = 0; c < Columns; ++c) {
            to[(c * Rows) + r] = from[(r * Columns) + c];
        }
    }
}

template <std::size_t Samples, std::size_t Count, class Offsets, class T, class Table>
void affine_of_batch(T* y, std::size_t y_stride, const Table& table, std::size_t first, const T* x,
                     const auto& finish) {
    constexpr std::size_t inputs = Table::rows - 1;
    for (std::size_t n = first; n < first + Count; ++n) {
        for (std::size_t s = 0; s < Samples; ++s) {
            const auto product = [&](std::size_t i) { return math::times(table.at[i].at[n], x[Offsets{}(i) + s]); };
            const T sum = math::added(math::ordered_sum(inputs, product), table.at[inputs].at[n]);
            y[(n * y_stride) + s] = math::on_scalars(finish, sum);
        }
    }
}

} // namespace ctnn::definitions::inline CTNN_TARGET
