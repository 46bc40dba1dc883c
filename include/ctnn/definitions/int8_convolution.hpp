// A convolution in integers, and how its weights lie in memory.
// Technique: the bytes under the window, its *patch*, are the inputs of a neuron. Padding is the byte for zero.
#pragma once

#include <ctnn/definitions/convolution.hpp>
#include <ctnn/definitions/int8_affine.hpp>
#include <ctnn/definitions/window_walk.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace ctnn::definitions::inline CTNN_TARGET {

/// A matrix for each group. Its halves run over the channels of one tap, and then over those of the next, because
/// that is the fastest order to gather a patch in.
template <std::size_t Channels, std::size_t Taps, std::size_t Filters, std::size_t Groups>
struct grouped_filters {
    static constexpr std::size_t inputs = Channels * Taps;
    static constexpr std::size_t neurons = Filters;
    static constexpr std::size_t pairs = (inputs + 1) / 2;
    using matrix = int8_matrix<(inputs + 3) / 4 * 4, Filters / Groups>;

    matrix groups[Groups];

    static constexpr std::size_t input_of(std::size_t pair, std::size_t half) {
        const std::size_t place = (2 * pair) + half;
        return place < inputs ? (place % Channels * Taps) + (place / Channels) : inputs;
    }

    constexpr void set_pair(std::size_t pair, const auto* low, const auto* high) {
        for (std::size_t group = 0; group < Groups; ++group) {
            groups[group].set_pair(pair, low + (group * matrix::neurons), high + (group * matrix::neurons));
        }
    }

    [[nodiscard]] constexpr std::int32_t weight(std::size_t filter, std::size_t input) const {
        const std::size_t place = (input % Taps * Channels) + (input / Taps);
        return groups[filter / matrix::neurons].weight(filter % matrix::neurons,
                                                       matrix::input_of(place / 2, place % 2));
    }

    friend constexpr bool operator==(const grouped_filters&, const grouped_filters&) = default;
};

/// Filters that each read one channel.
template <std::size_t Taps, std::size_t Filters>
struct depthwise_filters {
    static constexpr std::size_t inputs = Taps;
    static constexpr std::size_t neurons = Filters;
    static constexpr std::size_t pairs = (Taps + 1) / 2;

    std::int8_t taps[Filters][Taps]{};

    static constexpr std::size_t input_of(std::size_t pair, std::size_t half) { return (2 * pair) + half; }

    constexpr void set_pair(std::size_t pair, const auto* low, const auto* high) {
        for (std::size_t tap = 2 * pair; tap < Taps && tap < (2 * pair) + 2; ++tap, low = high) {
            for (std::size_t filter = 0; filter < Filters; ++filter) {
                taps[filter][tap] = static_cast<std::int8_t>(low[filter]);
            }
        }
    }

    [[nodiscard]] constexpr std::int32_t weight(std::size_t filter, std::size_t tap) const { return taps[filter][tap]; }

    friend constexpr bool operator==(const depthwise_filters&, const depthwise_filters&) = default;
};

/// So few filters read each channel that a matrix would gain them nothing.
template <class Conv>
concept depthwise = Conv::channels == 1 && Conv::filters_each < 4;

/// They do not depend on the size of the input.
template <class Conv>
using int8_filters = std::conditional_t<depthwise<Conv>, depthwise_filters<Conv::taps, Conv::filters>,
                                        grouped_filters<Conv::channels, Conv::taps, Conv::filters, Conv::groups>>;

/// All in words, since a microcontroller's kernel has no register to spare for a second pointer.
template <class Conv, bool LargeRatios>
using filter_rescaling = rescaling<Conv::filters, Conv::filters, LargeRatios, std::int32_t>;

/// Calls `visit(input of the filter, is_inside, index in x)` for each number under the window.
template <class Conv>
[[gnu::always_inline]] constexpr void for_each_input(std::size_t filter, std::size_t position, const auto& visit) {
    std::size_t tap = 0;
    window_walk<Conv>::for_each_tap(position, [&](bool is_inside, std::size_t place) {
        for (std::size_t c = 0; c < Conv::channels; ++c) {
            visit((c * Conv::taps) + tap, is_inside, Conv::index_of(filter / Conv::filters_each, c, place));
        }
        ++tap;
    });
}

/// One channel of the output.
template <class Conv>
constexpr void int8_filter(std::int8_t* y, std::size_t filter, const int8_filters<Conv>& filters, const auto& by,
                           const std::int8_t* x, std::int8_t padding) {
    for (std::size_t position = 0; position < Conv::positions; ++position) {
        std::int32_t sum = 0;
        for_each_input<Conv>(filter, position, [&](std::size_t input, bool is_inside, std::size_t at) {
            sum += filters.weight(filter, input) * (is_inside ? x[at] : padding);
        });
        y[(filter * Conv::positions) + position] = requantize(sum, by, filter);
    }
}

/// Only kernels use the scratch.
template <class Conv>
constexpr void int8_convolve(auto& /*scratch*/, std::int8_t* y, const int8_filters<Conv>& filters, const auto& by,
                             const std::int8_t* x, std::int8_t padding) {
    for (std::size_t filter = 0; filter < Conv::filters; ++filter) {
        int8_filter<Conv>(y, filter, filters, by, x, padding);
    }
}

} // namespace ctnn::definitions::inline CTNN_TARGET
