// int8 weighted sums in the compiler.
// Technique: the evaluator pays for each operation and little for each lane, so one vector holds a whole layer.
#pragma once

#include <ctnn/definitions/int8_affine.hpp>
#include <ctnn/kernels/int8_product.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::kernels::inline CTNN_TARGET::evaluator {

template <std::size_t Inputs, std::size_t Neurons>
constexpr void int8_affine(std::int8_t* y, std::size_t stride, std::size_t first,
                           const definitions::int8_matrix<Inputs, Neurons>& weights,
                           const definitions::rescale* rescales, const std::int8_t* x, const auto& finish) {
    const auto store = [&](std::size_t n, std::int32_t sum) {
        y[(first + n) * stride] = finish(definitions::requantize(sum, rescales[first + n]), first + n);
    };
    constexpr std::size_t columns = (Neurons + 1) / 2;
    constexpr std::size_t most_lanes = 512; // Clang has no vector as wide as the widest layers.
    int8_product<Inputs, Neurons, plain_words<(columns < most_lanes ? columns : most_lanes)>, false>::of(weights, x,
                                                                                                         store);
}

} // namespace ctnn::kernels::inline CTNN_TARGET::evaluator
