// A convolution by patches, which serves the evaluator, a microcontroller, and what does not suit vectors otherwise.
// Technique: the dense layer's kernel with its roles swapped, so the lanes run along the positions, however few filters
// or channels there are.
#pragma once

#include <ctnn/definitions/patches.hpp>
#include <ctnn/kernels/targets.hpp>
#include <ctnn/math/matrix.hpp>

#include <cstddef>

namespace ctnn::kernels::inline CTNN_TARGET {

template <class Conv, class Run>
constexpr void convolve_run(const Run& here, typename Run::operands& room, auto& y, const auto& table, const auto& x,
                            const auto& finish) {
    here.gather(room, x);
    for (std::size_t k = 0; k < Conv::filters_each; ++k) {
        const std::size_t filter = (here.group * Conv::filters_each) + k;
        room.take_filter(table, filter);
        math::affine<0, Conv::inputs>(math::stretch<Run::length>(y, (filter * Conv::positions) + here.first),
                                      room.patches, room.weights, finish);
    }
}

template <class Conv>
inline constexpr std::size_t im2col_bytes =
    sizeof(typename definitions::position_run<
           Conv, (Conv::positions < definitions::run_length ? Conv::positions : definitions::run_length)>::operands);

} // namespace ctnn::kernels::inline CTNN_TARGET

namespace ctnn::kernels::inline CTNN_TARGET::evaluator {

template <class Conv>
constexpr void convolve(auto& /*scratch*/, auto& y, const auto& table, const auto& x, const auto& finish) {
    definitions::for_each_run<Conv>([&]<class Run>(const Run& here) {
        typename Run::operands room;
        convolve_run<Conv>(here, room, y, table, x, finish);
    });
}

} // namespace ctnn::kernels::inline CTNN_TARGET::evaluator

namespace ctnn::kernels::inline CTNN_TARGET::scalar_core {

template <class Conv>
void convolve(auto& scratch, auto& y, const auto& table, const auto& x, const auto& finish) {
    definitions::for_each_run<Conv>([&]<class Run>(const Run& here) {
        convolve_run<Conv>(here, scratch.template as<typename Run::operands>(), y, table, x, finish);
    });
}

} // namespace ctnn::kernels::inline CTNN_TARGET::scalar_core
