// int8 with Helium, the vector unit of a Cortex-M55 or M85.
// Technique: VMLADAVA adds eight products of 16-bit numbers to a scalar, where the DSP extension adds two. So the
// scalar core's tile serves as it is, with a longer step.
#pragma once

#include <ctnn/definitions/int8_convolution.hpp>
#include <ctnn/kernels/int8_windows.hpp>
#include <ctnn/kernels/scalar_core/int8_convolution.hpp>
#include <ctnn/kernels/targets.hpp>

#include <cstddef>
#include <cstdint>

#if CTNN_DETAIL_HELIUM
#include <arm_mve.h>

namespace ctnn::kernels::inline CTNN_TARGET::helium {

/// The step of a `scalar_core::tile`.
struct four_pairs {
    static constexpr std::size_t pairs = 4;
    static constexpr std::size_t longest_turn = 16;

    template <std::size_t Columns>
    [[gnu::always_inline]] static int16x8_t weights(const std::int32_t* column) {
        const uint32x4_t rows{0, Columns, 2 * Columns, 3 * Columns};
        return __builtin_bit_cast(int16x8_t, __arm_vldrwq_gather_shifted_offset_s32(column, rows));
    }
    [[gnu::always_inline]] static int16x8_t patch(const std::int16_t* inputs) { return __arm_vldrhq_s16(inputs); }
    [[gnu::always_inline]] static int16x8_t halves(int16x8_t w) { return w; }
    [[gnu::always_inline]] static int16x8_t low_bytes(int16x8_t w) {
        return __arm_vmovlbq_s8(__builtin_bit_cast(int8x16_t, w));
    }
    [[gnu::always_inline]] static void add_products(std::int32_t& sum, int16x8_t a, int16x8_t b) {
        sum = __arm_vmladavaq_s16(sum, a, b);
    }
};

/// A gather puts eight inputs in the order of the matrix's halves.
template <std::size_t Inputs, std::size_t Neurons>
[[gnu::noinline]] void int8_dense(std::int8_t* y, const definitions::int8_matrix<Inputs, Neurons>& weights,
                                  const auto& by, const std::int8_t* x) {
    using matrix = definitions::int8_matrix<Inputs, Neurons>;
    constexpr std::size_t whole = Inputs - (Inputs % 8);
    const uint16x8_t order{0, 2, 1, 3, 4, 6, 5, 7};
    for (std::size_t c = 0; c != matrix::columns; ++c) {
        std::int32_t sums[2]{};
        for (std::size_t first = 0; first < whole; first += definitions::longest_mixed_run) {
            const std::size_t end =
                whole - first > definitions::longest_mixed_run ? first + definitions::longest_mixed_run : whole;
            const std::int32_t* column = weights.words + matrix::row_of(first) + c;
            std::int32_t mixed = 0;
            std::int32_t low = 0;
#pragma GCC unroll 8
            for (std::size_t i = first; i != end; i += 8, column += 4 * matrix::columns) {
                const int16x8_t inputs = __arm_vldrbq_gather_offset_s16(x + i, order);
                const int16x8_t both = four_pairs::weights<matrix::columns>(column);
                four_pairs::add_products(mixed, both, inputs);
                four_pairs::add_products(low, four_pairs::low_bytes(both), inputs);
            }
            sums[0] += low;
            sums[1] += (mixed - low) >> 8;
        }
        for (std::size_t n = c, half = 0; half != 2 && n < Neurons; n += matrix::columns, ++half) {
            for (std::size_t i = whole; i != Inputs; ++i) {
                sums[half] += weights.weight(n, i) * x[i];
            }
            y[n] = scalar_core::requantize(sums[half], by, n);
        }
    }
}

/// Four neighbouring outputs lie across the lanes.
template <flat_depthwise Conv>
[[gnu::noinline]] void filter_plane(std::int8_t* y, const std::int8_t* taps, const auto& by, std::size_t filter,
                                    const std::int8_t* padded) {
    using plane = padded_plane<Conv>;
    constexpr std::uint32_t stride = plane::columns.stride;
    constexpr std::size_t width = plane::columns.output;
    const uint32x4_t places{0, stride, 2 * stride, 3 * stride};
    const definitions::ratio ratio = by.ratio_of(filter);
    const int32x4_t biases = __arm_vdupq_n_s32(by.biases[filter]);
    const std::int32_t zero = by.zero;
    std::int32_t weights[Conv::taps];
#pragma GCC unroll 25
    for (std::size_t tap = 0; tap != Conv::taps; ++tap) {
        weights[tap] = taps[tap];
    }
    for (std::size_t row = 0; row != plane::rows.output; ++row, y += width) {
#pragma GCC unroll 2
        for (std::size_t c = 0; c < width; c += 4) {
            const std::int8_t* window = padded + (row * plane::rows.stride * plane::pitch) + (c * stride);
            int32x4_t sums = biases;
#pragma GCC unroll 25
            for (std::size_t tap = 0; tap != Conv::taps; ++tap) {
                const std::int8_t* first = window + plane::offset_of(tap);
                const int32x4_t x =
                    stride == 1 ? __arm_vldrbq_s32(first) : __arm_vldrbq_gather_offset_s32(first, places);
                sums = __arm_vmlaq_n_s32(sums, x, weights[tap]);
            }
            sums = __arm_vqrdmulhq_n_s32(sums, ratio.multiplier) + (sums >> 31);
            sums = __arm_vqaddq_n_s32(__arm_vrshlq_n_s32(sums, ratio.exponent), zero);
            sums = __arm_vminq_s32(__arm_vmaxq_s32(sums, __arm_vdupq_n_s32(-128)), __arm_vdupq_n_s32(127));
            if (c + 4 <= width) {
                __arm_vstrbq_s32(y + c, sums);
            } else {
                __arm_vstrbq_p_s32(y + c, sums, __arm_vctp32q(width % 4));
            }
        }
    }
}

template <class Conv>
[[gnu::always_inline]] inline void int8_convolve(auto& room, std::int8_t* y,
                                                 const definitions::int8_filters<Conv>& filters, const auto& by,
                                                 const std::int8_t* x, std::int8_t padding) {
    if constexpr (flat_depthwise<Conv>) {
        for_each_plane<Conv>(room, y, x, padding, [&](std::int8_t* out, std::size_t filter, const std::int8_t* plane) {
            helium::filter_plane<Conv>(out, filters.taps[filter], by, filter, plane);
        });
    } else if constexpr (definitions::depthwise<Conv>) {
        definitions::int8_convolve<Conv>(room, y, filters, by, x, padding);
    } else {
        scalar_core::convolve_by_tiles<Conv, four_pairs>(room, y, filters, by, x, padding);
    }
}

} // namespace ctnn::kernels::inline CTNN_TARGET::helium
#endif
