// Turns rows of numbers into columns, at run time.
// Technique: the sizes are template arguments, so a kernel can work out its shuffles while compiling.
#pragma once

#include <ctnn/definitions/batch.hpp>
#include <ctnn/kernels/simd/transpose.hpp>
#include <ctnn/kernels/targets.hpp>
#include <ctnn/math/lanes.hpp>

#include <cstddef>

namespace ctnn::math::inline CTNN_TARGET {

/// to[c * Rows + r] = from[r * Columns + c]
template <std::size_t Rows, std::size_t Columns, scalar T>
[[gnu::always_inline]] inline void transpose_into(T* to, const T* from) {
    kernels::on_processor::transpose_into<Rows, Columns>(to, from);
}

} // namespace ctnn::math::inline CTNN_TARGET
