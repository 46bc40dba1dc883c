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

namespace ctnn::kernels::inline CTNN_TARGET::helium {

// Each instruction is a volatile `asm`, and so stays where it is written. Given intrinsics, GCC 12 loads all that a
// loop needs at its top, and spills it.
using four_words = math::vector<std::int32_t, 4>;
using eight_halves = math::vector<std::int16_t, 8>;

/// The step of a `scalar_core::tile`.
struct four_pairs {
    static constexpr std::size_t pairs = 4;
    static constexpr std::size_t longest_turn = 16;

    template <std::size_t Columns>
    [[gnu::always_inline]] static eight_halves weights(const std::int32_t* column) {
        eight_halves both;
        asm volatile("vldrw.u32 %q0, [%1, %q2, uxtw #2]"
                     : "=&w"(both)
                     : "r"(column), "w"(four_words{0, 1, 2, 3} * std::int32_t{Columns})
                     : "memory");
        return both;
    }
    [[gnu::always_inline]] static eight_halves patch(const std::int16_t* inputs) {
        using anywhere [[gnu::aligned(2), gnu::may_alias]] = eight_halves;
        return *reinterpret_cast<const anywhere*>(inputs);
    }
    [[gnu::always_inline]] static eight_halves halves(eight_halves w) { return w; }
    [[gnu::always_inline]] static eight_halves low_bytes(eight_halves w) {
        asm volatile("vmovlb.s8 %q0, %q1" : "=w"(w) : "w"(w));
        return w;
    }
    [[gnu::always_inline]] static void add_products(std::int32_t& sum, eight_halves a, eight_halves b) {
        std::int32_t held = sum;
        asm volatile("vmladava.s16 %0, %q1, %q2" : "+Te"(held) : "w"(a), "w"(b));
        sum = held;
    }
};

/// A gather puts eight inputs in the order of the matrix's halves.
template <std::size_t Inputs, std::size_t Neurons>
[[gnu::noinline]] void int8_dense(std::int8_t* y, const definitions::int8_matrix<Inputs, Neurons>& weights,
                                  const auto& by, const std::int8_t* x) {
    using matrix = definitions::int8_matrix<Inputs, Neurons>;
    constexpr std::size_t whole = Inputs - (Inputs % 8);
    const eight_halves order{0, 2, 1, 3, 4, 6, 5, 7};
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
                eight_halves inputs;
                asm volatile("vldrb.s16 %q0, [%1, %q2]" : "=&w"(inputs) : "r"(x + i), "w"(order) : "memory");
                const eight_halves both = four_pairs::weights<matrix::columns>(column);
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

/// Four bytes that lie `Stride` apart, from `window + Offset` on.
template <std::size_t Stride, std::size_t Offset>
[[gnu::always_inline]] inline four_words widened(const std::int8_t* window) {
    four_words x;
    if constexpr (Stride == 1) { // The instruction reaches 127 bytes.
        asm volatile("vldrb.s32 %q0, [%1, %2]"
                     : "=w"(x)
                     : "l"(window + (Offset / 128 * 128)), "i"(Offset % 128)
                     : "memory");
    } else {
        asm volatile("vldrb.s32 %q0, [%1, %q2]"
                     : "=&w"(x)
                     : "r"(window + Offset), "w"(four_words{0, 1, 2, 3} * std::int32_t{Stride})
                     : "memory");
    }
    return x;
}

[[gnu::always_inline]] inline four_words plus_product(four_words sums, four_words x, std::int32_t weight) {
    asm volatile("vmla.s32 %q0, %q1, %2" : "+w"(sums) : "w"(x), "r"(weight));
    return sums;
}

/// Four neighbouring outputs lie across the lanes. The last four of a row overlap those before them.
template <flat_depthwise Conv>
[[gnu::noinline]] void filter_plane(std::int8_t* y, const std::int8_t* taps, const auto& by, std::size_t filter,
                                    const std::int8_t* padded) {
    using plane = padded_plane<Conv>;
    constexpr std::size_t width = plane::columns.output;
    static_assert(width >= 4);
    const four_words biases = four_words{} + by.biases[filter];
    const four_words multipliers = four_words{} + by.ratio_of(filter).multiplier;
    const four_words exponents = four_words{} + by.ratio_of(filter).exponent;
    const four_words zeros = four_words{} + by.zero;
    std::int32_t weights[Conv::taps];
    scalar_core::unrolled<Conv::taps>([&]<std::size_t Tap>()
                                          __attribute__((always_inline)) { weights[Tap] = taps[Tap]; });

    const auto compute = [&](std::size_t c) __attribute__((always_inline)) {
        const std::int8_t* window = scalar_core::words::pinned(padded + (c * plane::columns.stride));
        four_words sums = biases;
        scalar_core::unrolled<Conv::taps>([&]<std::size_t Tap>() __attribute__((always_inline)) {
            sums = plus_product(sums, widened<plane::columns.stride, plane::offset_of(Tap)>(window), weights[Tap]);
        });
        // Each narrowing saturates, and leaves its result at the bottom of the lane.
        four_words signs;
        asm volatile("vshr.s32 %q1, %q0, #31\n"
                     "vqrdmulh.s32 %q0, %q0, %q2\n"
                     "vadd.i32 %q0, %q0, %q1\n"
                     "vrshl.s32 %q0, %q0, %q3\n"
                     "vadd.i32 %q0, %q0, %q4\n"
                     "vqmovnb.s32 %q0, %q0\n"
                     "vqmovnb.s16 %q0, %q0\n"
                     "vstrb.32 %q0, [%5]"
                     : "+&w"(sums), "=&w"(signs)
                     : "w"(multipliers), "w"(exponents), "w"(zeros), "l"(y + c)
                     : "memory");
    };
    for (const std::int8_t* const end = y + Conv::positions; y != end; y += width) {
#pragma GCC unroll 2
        for (std::size_t c = 0; c + 4 < width; c += 4) {
            compute(c);
        }
        compute(width - 4);
        padded += plane::rows.output > 1 ? plane::rows.stride * plane::pitch : 0;
    }
}

template <class Conv>
[[gnu::always_inline]] inline void int8_convolve(auto& room, std::int8_t* y,
                                                 const definitions::int8_filters<Conv>& filters, const auto& by,
                                                 const std::int8_t* x, std::int8_t padding) {
    if constexpr (flat_depthwise<Conv> && definitions::window_walk<Conv>::columns.output >= 4) {
        for_each_plane<Conv>(room, y, x, padding, [&](std::int8_t* out, std::size_t filter, const std::int8_t* plane) {
            helium::filter_plane<Conv>(out, filters.taps[filter], by, filter, plane);
        });
    } else if constexpr (definitions::depthwise<Conv>) {
        scalar_core::int8_convolve<Conv>(room, y, filters, by, x, padding);
    } else {
        scalar_core::convolve_by_tiles<Conv, four_pairs>(room, y, filters, by, x, padding);
    }
}

} // namespace ctnn::kernels::inline CTNN_TARGET::helium
#endif
