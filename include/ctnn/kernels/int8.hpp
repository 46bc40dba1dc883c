// The int8 operations, each by the fastest way that there is where it runs.
// Technique: `__builtin_is_constant_evaluated()` tells the compiler from the processor, and kernels/targets.hpp says
// what runs on each.
#pragma once

#include <ctnn/definitions/int8.hpp>
#include <ctnn/definitions/int8_affine.hpp>
#include <ctnn/kernels/evaluator/int8.hpp>
#include <ctnn/kernels/scalar_core/int8.hpp>
#include <ctnn/kernels/simd/int8.hpp>
#include <ctnn/kernels/targets.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::kernels::inline CTNN_TARGET {

[[gnu::always_inline]] constexpr std::int8_t requantize(std::int32_t sum, const definitions::rescale& by) {
    return __builtin_is_constant_evaluated() ? in_compiler::requantize(sum, by) : on_processor::requantize(sum, by);
}

template <std::size_t Count, class T>
[[gnu::always_inline]] constexpr void encode(std::int8_t* y, const T* x, const definitions::encoder<T>& shared,
                                             bool& all_numbers) {
    if (__builtin_is_constant_evaluated()) {
        in_compiler::encode<Count>(y, x, shared, all_numbers);
    } else {
        on_processor::encode<Count>(y, x, shared, all_numbers);
    }
}

[[gnu::always_inline]] constexpr void int8_affine(std::int8_t* y, std::size_t stride, std::size_t first,
                                                  const auto& weights, const definitions::rescale* rescales,
                                                  const std::int8_t* x, const auto& finish) {
    if (__builtin_is_constant_evaluated()) {
        in_compiler::int8_affine(y, stride, first, weights, rescales, x, finish);
    } else {
        on_processor::int8_affine(y, stride, first, weights, rescales, x, finish);
    }
}

} // namespace ctnn::kernels::inline CTNN_TARGET
