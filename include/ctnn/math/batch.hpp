// Weighted sums of many samples at once, at run time.
// Technique: where each input lies is a function object, so a convolution's positions can stand in for samples.
#pragma once

#include <ctnn/definitions/batch.hpp>
#include <ctnn/kernels/simd/batch.hpp>
#include <ctnn/kernels/targets.hpp>
#include <ctnn/math/lanes.hpp>

#include <cstddef>

namespace ctnn::math::inline CTNN_TARGET {

/// The samples in a batch: two of the widest registers. A tensor of a batch holds number i of sample s at i *
/// batch_size + s.
template <scalar T>
inline constexpr std::size_t batch_size = 2 * processor_width<T, 64, most_register_bytes>;

/// `affine` for a batch: `Count` neurons from `first` on, of a table whose last row is the biases.
/// Input i of the samples begins at `x + Offsets{}(i)`, and neuron n's outputs at `y + n * y_stride`.
template <std::size_t Count, class Offsets, scalar T>
[[gnu::always_inline]] inline void affine_of_batch(T* y, std::size_t y_stride, const auto& table, std::size_t first,
                                                   const T* x, const auto& finish) {
    kernels::on_processor::affine_of_batch<batch_size<T>, Count, Offsets>(y, y_stride, table, first, x, finish);
}

/// The offsets of a batch's own tensors.
template <scalar T>
struct batch_offsets {
    constexpr std::size_t operator()(std::size_t i) const { return i * batch_size<T>; }
};

} // namespace ctnn::math::inline CTNN_TARGET
