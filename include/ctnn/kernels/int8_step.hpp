// One step of an int8 convolution over time alone, which reads each tap where it lies.
// Technique: the filters' weights run over one tap's channels and then the next's, so the taps end to end are the input
// of a dense layer.
#pragma once

#include <ctnn/definitions/int8_convolution.hpp>
#include <ctnn/kernels/int8.hpp>
#include <ctnn/math/past_steps.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::kernels::inline CTNN_TARGET {

/// `tap(k)` points at the step under tap k.
template <std::size_t Channels, std::size_t Taps, std::size_t Filters>
constexpr void int8_convolve_step(std::int8_t* y,
                                  const definitions::grouped_filters<Channels, Taps, Filters, 1>& filters,
                                  const auto& by, const auto& tap) {
    using matrix = typename definitions::grouped_filters<Channels, Taps, Filters, 1>::matrix;
    std::int8_t in_order[matrix::inputs]{};
    for (std::size_t k = 0; k < Taps; ++k) {
        math::detail::copy_numbers(in_order + (k * Channels), tap(k), Channels);
    }
    std::int8_t patch[matrix::inputs];
    for (std::size_t first = 0; first < matrix::inputs; first += 4) {
#pragma GCC unroll 4
        for (std::size_t place = 0; place < 4; ++place) {
            patch[first + matrix::input_of(place / 2, place % 2)] = in_order[first + place];
        }
    }
    kernels::int8_dense(y, filters.groups[0], by, patch);
}

/// Each channel has `Filters / Channels` filters of its own.
template <std::size_t Channels, std::size_t Taps, std::size_t Filters>
constexpr void int8_convolve_step(std::int8_t* y, const definitions::depthwise_filters<Taps, Filters>& filters,
                                  const auto& by, const auto& tap) {
    const std::int8_t* steps[Taps];
    for (std::size_t k = 0; k < Taps; ++k) {
        steps[k] = tap(k);
    }
    for (std::size_t filter = 0; filter < Filters; ++filter) {
        std::int32_t sum = 0;
        for (std::size_t k = 0; k < Taps; ++k) {
            sum += filters.weight(filter, k) * steps[k][filter / (Filters / Channels)];
        }
        y[filter] = kernels::requantize(sum, by, filter);
    }
}

} // namespace ctnn::kernels::inline CTNN_TARGET
