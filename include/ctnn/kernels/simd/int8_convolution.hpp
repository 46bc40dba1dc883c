// int8 convolution on a processor with vectors.
// Technique: filters lie across the lanes, as the neurons of a dense layer do. Where each filter reads a channel of its
// own, neighbouring positions do.
#pragma once

#include <ctnn/definitions/int8_convolution.hpp>
#include <ctnn/kernels/int8_windows.hpp>
#include <ctnn/kernels/simd/int8.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::simd {

/// Eight bytes that lie `Stride` apart, each in 16 bits.
template <std::size_t Stride, std::size_t... Lane>
[[gnu::always_inline]] inline auto widened(const std::int8_t* x, std::index_sequence<Lane...> /*lanes*/) {
    using halves = math::vector<std::int16_t, 8>;
    if constexpr (Stride == 1) {
        std::int64_t eight;
        __builtin_memcpy(&eight, x, sizeof eight);
        const auto bytes = __builtin_bit_cast(math::vector<std::int8_t, 16>, math::vector<std::int64_t, 2>{eight});
        return __builtin_bit_cast(halves, __builtin_shufflevector(bytes, bytes, (Lane / 2)..., (4 + (Lane / 2))...)) >>
               8;
    } else if constexpr (Stride == 2 && std::endian::native == std::endian::little) {
        halves both;
        __builtin_memcpy(&both, x, sizeof both);
        return both << 8 >> 8;
    } else {
        return halves{x[Lane * Stride]...};
    }
}

/// A product of bytes fits 16 bits, and so does the sum of two.
template <flat_depthwise Conv>
void filter_plane(std::int8_t* y, const std::int8_t* taps, const auto& by, std::size_t filter,
                  const std::int8_t* padded) {
    using plane = padded_plane<Conv>;
    using four = math::vector<std::int32_t, 4>;
    constexpr std::size_t width = plane::columns.output;
    const definitions::ratio ratio = by.ratio_of(filter);
    const four biases = four{} + by.biases[filter];
    const std::int32_t zero = by.zero;
    math::vector<std::int16_t, 8> weights[Conv::taps];
    for (std::size_t tap = 0; tap != Conv::taps; ++tap) {
        weights[tap] = math::vector<std::int16_t, 8>{} + taps[tap];
    }
    for (std::size_t row = 0; row != plane::rows.output; ++row, y += width) {
        for (std::size_t c = 0; c < width; c += 8) {
            const std::int8_t* window =
                padded + (row * plane::rows.stride * plane::pitch) + (c * plane::columns.stride);
            const auto product = [&](std::size_t tap) __attribute__((always_inline)) {
                return weights[tap] *
                       widened<plane::columns.stride>(window + plane::offset_of(tap), std::make_index_sequence<8>{});
            };
            four left = biases;
            four right = biases;
#pragma GCC unroll 13
            for (std::size_t tap = 0; tap < Conv::taps; tap += 2) {
                const auto sum = tap + 1 < Conv::taps ? product(tap) + product(tap + 1) : product(tap);
                left += __builtin_bit_cast(four, __builtin_shufflevector(sum, sum, 0, 0, 1, 1, 2, 2, 3, 3)) >> 16;
                right += __builtin_bit_cast(four, __builtin_shufflevector(sum, sum, 4, 4, 5, 5, 6, 6, 7, 7)) >> 16;
            }
            std::int8_t bytes[8];
            store_saturated(bytes, rescaled(left, four{} + ratio.multiplier, ratio.exponent, zero));
            store_saturated(bytes + 4, rescaled(right, four{} + ratio.multiplier, ratio.exponent, zero));
            if (c + 8 <= width) {
                __builtin_memcpy(y + c, bytes, 8);
            } else {
                __builtin_memcpy(y + c, bytes, width % 8);
            }
        }
    }
}

template <class Conv>
void int8_convolve(auto& room, std::int8_t* y, const definitions::int8_filters<Conv>& filters, const auto& by,
                   const std::int8_t* x, std::int8_t padding) {
    if constexpr (flat_depthwise<Conv>) {
        for_each_plane<Conv>(room, y, x, padding, [&](std::int8_t* out, std::size_t filter, const std::int8_t* plane) {
            simd::filter_plane<Conv>(out, filters.taps[filter], by, filter, plane);
        });
    } else if constexpr (definitions::depthwise<Conv>) {
        definitions::int8_convolve<Conv>(room, y, filters, by, x, padding);
    } else {
        convolve_by_patches<Conv>(
            reinterpret_cast<std::int8_t*>(room.bytes), y, filters, x, padding,
            [&](std::int8_t* out, std::size_t stride, std::size_t first, const auto& weights, const std::int8_t* patch)
                __attribute__((always_inline)) { simd::int8_affine(out, stride, first, weights, by, patch); });
    }
}

} // namespace ctnn::kernels::inline CTNN_TARGET::simd
