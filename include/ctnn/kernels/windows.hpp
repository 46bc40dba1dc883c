// Convolution and pooling, each by the fastest way that there is where it runs, and the scratch that they need.
// Technique: `__builtin_is_constant_evaluated()` tells the compiler from the processor, and kernels/targets.hpp
// says what runs on each.
#pragma once

#include <ctnn/definitions/convolution.hpp>
#include <ctnn/definitions/pooling.hpp>
#include <ctnn/kernels/im2col.hpp>
#include <ctnn/kernels/scratch.hpp>
#include <ctnn/kernels/simd/convolution.hpp>
#include <ctnn/kernels/simd/pooling.hpp>
#include <ctnn/kernels/targets.hpp>

#include <cstddef>

namespace ctnn::kernels::inline CTNN_TARGET {

template <class Conv>
constexpr std::size_t convolution_bytes() {
    if constexpr (may_have_vectors && Conv::window.complaint.empty()) {
        return simd::convolution_bytes<Conv> > im2col_bytes<Conv> ? simd::convolution_bytes<Conv> : im2col_bytes<Conv>;
    } else {
        return im2col_bytes<Conv>;
    }
}

template <class Conv>
struct convolution_scratch : scratch<convolution_bytes<Conv>()> {};

template <class Conv>
constexpr void convolve(convolution_scratch<Conv>& room, auto& y, const auto& table, const auto& x,
                        const auto& finish) {
    if (__builtin_is_constant_evaluated()) {
        in_compiler::convolve<Conv>(room, y, table, x, finish);
    } else {
        on_processor::convolve<Conv>(room, y, table, x, finish);
    }
}

template <class Pool>
constexpr std::size_t pooling_bytes() {
    if constexpr (may_have_vectors && Pool::window.complaint.empty()) {
        return simd::pooling_bytes<Pool>;
    } else {
        return 0;
    }
}

template <class Pool>
struct pooling_scratch : scratch<pooling_bytes<Pool>()> {
    typename Pool::places read;
};

template <class Pool>
constexpr void max_pool(pooling_scratch<Pool>& room, auto& y, const auto& x) {
    if (__builtin_is_constant_evaluated()) {
        in_compiler::max_pool<Pool>(room, y, x);
    } else {
        on_processor::max_pool<Pool>(room, y, x);
    }
}

template <class Pool, bool CountPadding>
constexpr void average_pool(pooling_scratch<Pool>& room, auto& y, const auto& x) {
    if (__builtin_is_constant_evaluated()) {
        in_compiler::average_pool<Pool, CountPadding>(room, y, x);
    } else {
        on_processor::average_pool<Pool, CountPadding>(room, y, x);
    }
}

} // namespace ctnn::kernels::inline CTNN_TARGET
