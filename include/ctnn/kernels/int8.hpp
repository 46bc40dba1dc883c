// The int8 operations, each by the fastest way that there is where it runs, and the scratch that they need.
// Technique: `__builtin_is_constant_evaluated()` tells the compiler from the processor, and kernels/targets.hpp says
// what runs on each. A processor's kernels take only ratios below 1/2, so the definition redoes any other neuron.
#pragma once

#include <ctnn/definitions/int8.hpp>
#include <ctnn/definitions/int8_affine.hpp>
#include <ctnn/definitions/int8_convolution.hpp>
#include <ctnn/kernels/evaluator/int8.hpp>
#include <ctnn/kernels/helium/int8.hpp>
#include <ctnn/kernels/scalar_core/int8.hpp>
#include <ctnn/kernels/scalar_core/int8_convolution.hpp>
#include <ctnn/kernels/scratch.hpp>
#include <ctnn/kernels/simd/int8.hpp>
#include <ctnn/kernels/simd/int8_convolution.hpp>
#include <ctnn/kernels/targets.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::kernels::inline CTNN_TARGET {

constexpr bool is_usual(const definitions::ratio& by) { return by.exponent < 0 && by.multiplier >= 1 << 30; }

template <class Rescaling>
[[gnu::always_inline]] constexpr std::int8_t requantize(std::int32_t sum, const Rescaling& by, std::size_t n = 0) {
    return __builtin_is_constant_evaluated() || Rescaling::has_large_ratios ? definitions::requantize(sum, by, n)
                                                                            : on_processor::requantize(sum, by, n);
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

template <std::size_t Count, std::ptrdiff_t Stride = 1>
[[gnu::always_inline]] constexpr void copy_bytes(std::int8_t* y, const std::int8_t* x) {
    if (__builtin_is_constant_evaluated()) {
        in_compiler::copy_bytes<Count, Stride>(y, x);
    } else {
        on_processor::copy_bytes<Count, Stride>(y, x);
    }
}

template <class Weights, class Rescaling>
[[gnu::always_inline]] constexpr void int8_dense(std::int8_t* y, const Weights& weights, const Rescaling& by,
                                                 const std::int8_t* x) {
    if (__builtin_is_constant_evaluated()) {
        in_compiler::int8_dense(y, weights, by, x);
        return;
    }
    on_processor::int8_dense(y, weights, by, x);
    for (std::size_t n = 0; Rescaling::has_large_ratios && n < Weights::neurons; ++n) {
        if (!is_usual(by.ratio_of(n))) {
            y[n] = definitions::requantize(definitions::int8_sum(weights, n, x), by, n);
        }
    }
}

template <class Conv>
constexpr std::size_t int8_convolution_bytes() {
    if constexpr (flat_depthwise<Conv>) {
        return sizeof(padded_plane<Conv>);
    } else if constexpr (definitions::depthwise<Conv>) {
        return 0;
    } else {
        return sizeof(typename scalar_core::tiling<Conv>::strip) + 4; // A patch of bytes is rounded up to 4.
    }
}

template <class Conv>
using int8_convolution_scratch = scratch<int8_convolution_bytes<Conv>()>;

template <class Conv, class Rescaling>
[[gnu::always_inline]] constexpr void int8_convolve(int8_convolution_scratch<Conv>& room, std::int8_t* y,
                                                    const definitions::int8_filters<Conv>& filters, const Rescaling& by,
                                                    const std::int8_t* x, std::int8_t padding) {
    if (__builtin_is_constant_evaluated()) {
        in_compiler::int8_convolve<Conv>(room, y, filters, by, x, padding);
        return;
    }
    on_processor::int8_convolve<Conv>(room, y, filters, by, x, padding);
    for (std::size_t filter = 0; Rescaling::has_large_ratios && filter < Conv::filters; ++filter) {
        if (!is_usual(by.ratio_of(filter))) {
            definitions::int8_filter<Conv>(y, filter, filters, by, x, padding);
        }
    }
}

template <std::size_t Count>
using int8_add_scratch =
    scratch<(Count < scalar_core::addend_tables::least_sums ? 0 : sizeof(scalar_core::addend_tables))>;

template <std::size_t Count, int Sign>
[[gnu::always_inline]] constexpr void int8_add(int8_add_scratch<Count>& room, std::int8_t* y, const std::int8_t* a,
                                               const std::int8_t* b, const definitions::int8_adder& adder) {
    if (__builtin_is_constant_evaluated()) {
        in_compiler::int8_add<Count, Sign>(room, y, a, b, adder);
    } else {
        on_processor::int8_add<Count, Sign>(room, y, a, b, adder);
    }
}

} // namespace ctnn::kernels::inline CTNN_TARGET
