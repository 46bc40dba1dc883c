// int8 convolution on a processor with vectors.
// Technique: filters lie across the lanes, as the neurons of a dense layer do. Where each filter reads a channel of its
// own, neighbouring positions do.
#pragma once

#include <ctnn/definitions/int8_convolution.hpp>
#include <ctnn/kernels/int8_windows.hpp>
#include <ctnn/kernels/simd/int8.hpp>
#include <ctnn/kernels/simd/transpose.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::simd {

inline constexpr bool is_little_endian = std::endian::native == std::endian::little;

/// Bytes that lie `Stride` apart, each in 16 bits.
template <std::size_t Stride, std::size_t... Lane>
[[gnu::always_inline]] inline auto load_as_halves(const std::int8_t* x, std::index_sequence<Lane...> /*lanes*/) {
    constexpr std::size_t count = sizeof...(Lane);
    using halves = math::vector<std::int16_t, count>;
    if constexpr (Stride == 1 && count == 8) { // SSE2 has no instruction for it.
        std::int64_t eight;
        __builtin_memcpy(&eight, x, sizeof eight);
        const auto bytes = __builtin_bit_cast(math::vector<std::int8_t, 16>, math::vector<std::int64_t, 2>{eight});
        return __builtin_bit_cast(halves, __builtin_shufflevector(bytes, bytes, (Lane / 2)..., (4 + (Lane / 2))...)) >>
               8;
    } else if constexpr (Stride == 1) {
        return __builtin_convertvector(load_some<count, count>(x), halves);
    } else if constexpr (Stride == 2 && is_little_endian) {
        halves both;
        __builtin_memcpy(&both, x, sizeof both);
        return both << 8 >> 8;
    } else {
        return halves{x[Lane * Stride]...};
    }
}

/// A product of bytes fits 16 bits, and so does the sum of two. The lanes run along the padded plane, and so may cover
/// several short rows.
template <flat_depthwise Conv, std::size_t Bytes>
[[gnu::always_inline]] inline void filter_plane(std::int8_t* y, const std::int8_t* taps, const auto& by,
                                                std::size_t filter, const std::int8_t* padded) {
    using plane = padded_plane<Conv>;
    constexpr std::size_t width = plane::columns.output;
    constexpr std::size_t stride = plane::columns.stride;
    constexpr std::size_t next_row = plane::rows.stride * plane::pitch / stride; // Exact up to a stride of 2.
    constexpr std::size_t span = ((plane::rows.output - 1) * next_row) + width;
    constexpr std::size_t most = stride > 2 ? 8 : 2 * widest_words(Bytes);
    constexpr std::size_t lanes = span <= 8 ? 8 : (span < most ? std::bit_ceil(span) : most);
    constexpr std::size_t together = stride > 2 || width >= lanes ? 1 : ((lanes - width) / next_row) + 1; // Rows.
    using halves = math::vector<std::int16_t, lanes>;
    using words = math::vector<std::int32_t, lanes / 2>;

    const definitions::ratio ratio = by.ratio_of(filter);
    const words biases = math::repeated<words>(by.biases[filter]);
    const words multipliers = math::repeated<words>(ratio.multiplier);
    const std::int32_t zero = by.zero;
    halves weights[Conv::taps];
    for (std::size_t tap = 0; tap != Conv::taps; ++tap) {
        weights[tap] = math::repeated<halves>(std::int16_t{taps[tap]});
    }
    for (std::size_t row = 0; row < plane::rows.output; row += together) {
        for (std::size_t c = 0; c < width; c += lanes) {
            const std::int8_t* window = padded + (row * plane::rows.stride * plane::pitch) + (c * stride);
            const auto product = [&](std::size_t tap) __attribute__((always_inline)) {
                return weights[tap] *
                       load_as_halves<stride>(window + plane::offset_of(tap), std::make_index_sequence<lanes>{});
            };
            words even = biases;
            words odd = biases;
#pragma GCC unroll 13
            for (std::size_t tap = 0; tap < Conv::taps; tap += 2) {
                const auto sum = words(tap + 1 < Conv::taps ? product(tap) + product(tap + 1) : product(tap));
                even += sum << (is_little_endian ? 16 : 0) >> 16;
                odd += sum << (is_little_endian ? 0 : 16) >> 16;
            }
            constexpr std::make_index_sequence<lanes / 2> each_word;
            std::int8_t bytes[lanes];
            store_saturated(bytes,
                            rescaled(zip<lanes / 2, 0>(even, odd, each_word), multipliers, ratio.exponent, zero));
            store_saturated(bytes + (lanes / 2),
                            rescaled(zip<lanes / 2, 1>(even, odd, each_word), multipliers, ratio.exponent, zero));
            repeat<true>(0, together, 1, [&](std::size_t r) __attribute__((always_inline)) {
                if (c + lanes <= width) {
                    __builtin_memcpy(y + (row * width) + c, bytes, lanes);
                } else if (row + r < plane::rows.output) {
                    __builtin_memcpy(y + ((row + r) * width) + c, bytes + (r * next_row), width % lanes);
                }
            });
        }
    }
}

template <class Conv>
void int8_convolve(auto& room, std::int8_t* y, const definitions::int8_filters<Conv>& filters, const auto& by,
                   const std::int8_t* x, std::int8_t padding) {
    if constexpr (flat_depthwise<Conv>) {
        with_registers<widest, (Conv::positions > 8 ? 64 : 0)>([=, &room, &filters, &by] CTNN_DETAIL_KERNEL(Size) {
            for_each_plane<Conv>(room, y, x, padding,
                                 [&](std::int8_t* out, std::size_t filter, const std::int8_t* plane)
                                     __attribute__((always_inline)) {
                                         simd::filter_plane<Conv, Size>(out, filters.taps[filter], by, filter, plane);
                                     });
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
