// int8 weighted sums in the compiler.
// Technique: the evaluator pays for each operation and little for each lane, so one vector holds a whole layer.
#pragma once

#include <ctnn/definitions/int8_affine.hpp>
#include <ctnn/definitions/int8_convolution.hpp>
#include <ctnn/kernels/int8_product.hpp>
#include <ctnn/kernels/int8_windows.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::kernels::inline CTNN_TARGET::evaluator {

/// Neuron n of the matrix is number `first + n` of its layer, and writes `y[(first + n) * stride]`.
template <std::size_t Inputs, std::size_t Neurons>
constexpr void int8_affine(std::int8_t* y, std::size_t stride, std::size_t first,
                           const definitions::int8_matrix<Inputs, Neurons>& weights, const auto& by,
                           const std::int8_t* x) {
    const auto store = [&](std::size_t n, std::int32_t sum) {
        y[(first + n) * stride] = definitions::requantize(sum, by, first + n);
    };
    constexpr std::size_t columns = (Neurons + 1) / 2;
    constexpr std::size_t most_lanes = 512; // Clang has no vector as wide as the widest layers.
    int8_product<Inputs, Neurons, plain_words<(columns < most_lanes ? columns : most_lanes)>, false>::of(weights, x,
                                                                                                         store);
}

[[gnu::always_inline]] constexpr void int8_dense(std::int8_t* y, const auto& weights, const auto& by,
                                                 const std::int8_t* x) {
    evaluator::int8_affine(y, 1, 0, weights, by, x);
}

template <class Conv>
constexpr void int8_convolve(auto& room, std::int8_t* y, const definitions::int8_filters<Conv>& filters, const auto& by,
                             const std::int8_t* x, std::int8_t padding) {
    if constexpr (definitions::depthwise<Conv>) {
        definitions::int8_convolve<Conv>(room, y, filters, by, x, padding);
    } else {
        std::int8_t patch[definitions::int8_filters<Conv>::matrix::inputs];
        convolve_by_patches<Conv>(
            patch, y, filters, x, padding,
            [&](std::int8_t* out, std::size_t stride, std::size_t first, const auto& weights, const std::int8_t* in) {
                evaluator::int8_affine(out, stride, first, weights, by, in);
            });
    }
}

} // namespace ctnn::kernels::inline CTNN_TARGET::evaluator
