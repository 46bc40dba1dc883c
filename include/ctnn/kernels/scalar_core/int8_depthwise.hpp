// Depthwise int8 convolution on a microcontroller: one channel at a time, with its weights in registers.
// Technique: Arm's DSP extension splits four neighbouring bytes into the pairs (0, 2) and (1, 3). A pair meets two
// weights that lie two apart, and two neighbouring outputs share each load.
#pragma once

#include <ctnn/definitions/int8_convolution.hpp>
#include <ctnn/kernels/int8_windows.hpp>
#include <ctnn/kernels/scalar_core/int8.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::scalar_core {

/// Calls `visit.template operator()<I>()` for each I below `Count`.
template <std::size_t Count>
[[gnu::always_inline]] inline void unrolled(const auto& visit) {
    [&]<std::size_t... I>(std::index_sequence<I...>) __attribute__((always_inline)) {
        using in_order = const int[];
        static_cast<void>(in_order{0, (visit.template operator()<I>(), 0)...});
    }(std::make_index_sequence<Count>{});
}

/// One filter's weights. `add_to(sums, window)` adds its products for as many neighbouring outputs as there are sums.
template <class Conv>
class depthwise_filter {
    using plane = padded_plane<Conv>;
    static constexpr auto columns = plane::columns;

#if defined(__ARM_FEATURE_SIMD32) && !defined(__ARM_BIG_ENDIAN)
    static constexpr std::size_t none = Conv::taps;

    /// The tap of a row that reads so many places into the window, if one does.
    static constexpr std::size_t tap_at(std::size_t row, std::size_t place) {
        const std::size_t column = place / columns.dilation;
        return place % columns.dilation == 0 && column < columns.size ? (row * columns.size) + column : none;
    }

    /// `pair` holds the bytes at `Place` and two further on, counted from the start of the window.
    template <std::size_t Row, std::size_t Place>
    [[gnu::always_inline]] void add_pair(std::int32_t& sum, std::int32_t pair) const {
        constexpr std::size_t low = tap_at(Row, Place);
        constexpr std::size_t high = tap_at(Row, Place + 2);
        if constexpr (low != none && high != none) {
            words::add_products(sum, pair, weights_[low]);
        } else if constexpr (low != none) {
            asm volatile("smlabb %0, %1, %2, %0" : "+r"(sum) : "r"(pair), "r"(weights_[low]));
        } else if constexpr (high != none) {
            asm volatile("smlatb %0, %1, %2, %0" : "+r"(sum) : "r"(pair), "r"(weights_[high]));
        }
    }

    /// Whether any of the outputs reads one of the pair at `place`.
    static constexpr bool is_read(std::size_t place, std::size_t outputs) {
        bool read = false;
        for (std::size_t shift = 0; shift < outputs * columns.stride; shift += columns.stride) {
            read = read || tap_at(0, place - shift) != none || tap_at(0, place + 2 - shift) != none;
        }
        return read;
    }

    /// Each weight, and in the upper half the one that reads two places further on.
    std::int32_t weights_[Conv::taps];

public:
    static constexpr std::size_t together = columns.stride <= 2 && !math::prefers_small_code ? 2 : 1;

    [[gnu::always_inline]] explicit depthwise_filter(const std::int8_t* taps) {
        unrolled<Conv::taps>([&]<std::size_t Tap>() __attribute__((always_inline)) {
            constexpr std::size_t partner = tap_at(Tap / columns.size, (Tap % columns.size * columns.dilation) + 2);
            weights_[Tap] = taps[Tap];
            if constexpr (partner != none) {
                asm("pkhbt %0, %1, %2, lsl #16" : "=r"(weights_[Tap]) : "r"(weights_[Tap]), "r"(+taps[partner]));
            }
        });
    }

    template <std::size_t Outputs>
    [[gnu::always_inline]] void add_to(std::int32_t (&sums)[Outputs], const std::int8_t* window) const {
        constexpr std::size_t quads = (columns.padded_place(Outputs - 1, columns.size - 1) / 4) + 1;
        unrolled<plane::rows.size * quads>([&]<std::size_t I>() __attribute__((always_inline)) {
            constexpr std::size_t row = I / quads;
            constexpr std::size_t first = I % quads * 4;
            if constexpr (is_read(first, Outputs) || is_read(first + 1, Outputs)) {
                const std::int32_t four = words::load_bytes(window + plane::offset_of(row * columns.size) + first);
                unrolled<2>([&]<std::size_t Odd>() __attribute__((always_inline)) {
                    if constexpr (is_read(first + Odd, Outputs)) {
                        const std::int32_t pair = Odd == 0 ? words::low_bytes(four) : words::high_bytes(four);
                        unrolled<Outputs>([&]<std::size_t Output>() __attribute__((always_inline)) {
                            this->template add_pair<row, first + Odd - (Output * columns.stride)>(sums[Output], pair);
                        });
                    }
                });
            }
        });
    }
#else
    const std::int8_t* taps_;

public:
    static constexpr std::size_t together = 1;

    explicit depthwise_filter(const std::int8_t* taps) : taps_(taps) {}

    [[gnu::always_inline]] void add_to(std::int32_t (&sums)[1], const std::int8_t* window) const {
#pragma GCC unroll 25
        for (std::size_t tap = 0; tap != Conv::taps; ++tap) {
            sums[0] += taps_[tap] * window[plane::offset_of(tap)];
        }
    }
#endif
};

template <class Conv>
[[gnu::noinline]] void filter_plane(std::int8_t* __restrict y, const std::int8_t* taps, const auto& by,
                                    std::size_t filter, const std::int8_t* window) {
    using plane = padded_plane<Conv>;
    constexpr std::size_t together = depthwise_filter<Conv>::together;
    const depthwise_filter<Conv> weights(taps);
    const requantizer to_byte(by.ratio_of(filter), requantizer::offset_for(by));
    const std::int32_t bias = by.biases[filter];
    const auto compute = [&]<std::size_t... Output>(std::index_sequence<Output...>) __attribute__((always_inline)) {
        std::int32_t sums[] = {(static_cast<void>(Output), bias)...};
        weights.add_to(sums, window);
        ((*y++ = to_byte(sums[Output])), ...);
        window += sizeof...(Output) * plane::columns.stride;
    };
    const std::int8_t* const end = y + Conv::positions;
    do {
#pragma GCC unroll 3
        for (std::size_t c = 0; c != plane::columns.output / together; ++c) {
            compute(std::make_index_sequence<together>{});
        }
        if constexpr (plane::columns.output % together != 0) {
            compute(std::make_index_sequence<1>{});
        }
        if constexpr (plane::rows.output > 1) {
            window += (plane::rows.stride * plane::pitch) - (plane::columns.output * plane::columns.stride);
        }
    } while (y != end);
}

template <flat_depthwise Conv>
[[gnu::noinline]] void int8_depthwise(auto& room, std::int8_t* y, const definitions::int8_filters<Conv>& filters,
                                      const auto& by, const std::int8_t* x, std::int8_t padding) {
    for_each_plane<Conv>(room, y, x, padding, [&](std::int8_t* out, std::size_t filter, const std::int8_t* plane) {
        scalar_core::filter_plane<Conv>(out, filters.taps[filter], by, filter, plane);
    });
}

} // namespace ctnn::kernels::inline CTNN_TARGET::scalar_core
