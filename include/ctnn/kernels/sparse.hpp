// The weighted sums of a sparse layer, by the fastest way that there is where it runs.
// Technique: kernels/targets.hpp says what runs in the compiler, and what on the processor.
#pragma once

#include <ctnn/definitions/sparse.hpp>
#include <ctnn/kernels/evaluator/sparse.hpp>
#include <ctnn/kernels/simd/sparse.hpp>
#include <ctnn/kernels/sparse_bands.hpp>
#include <ctnn/kernels/targets.hpp>

namespace ctnn::kernels::inline CTNN_TARGET {

template <class Sparse>
[[gnu::always_inline]] constexpr void sparse_affine(auto& y, const auto& table, const auto* x, const auto& finish) {
    if (__builtin_is_constant_evaluated()) {
        in_compiler::sparse_affine<Sparse>(y, table, x, finish);
    } else {
        on_processor::sparse_affine<Sparse>(y, table, x, finish);
    }
}

} // namespace ctnn::kernels::inline CTNN_TARGET
