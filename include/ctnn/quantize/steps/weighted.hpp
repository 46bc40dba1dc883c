// Dense and convolution layers in integers.
// Technique: a convolution gathers one patch at a time, so it shares the dense kernel and needs little memory.
#pragma once

#include <ctnn/layers/window.hpp>
#include <ctnn/quantize/steps/neurons.hpp>
#include <ctnn/quantize/steps/step.hpp>

#include <cstddef>

namespace ctnn::detail::int8 {

template <class T, class Layer>
class dense_step : public step_defaults {
    static constexpr std::size_t inputs = Layer::matrix_inputs;
    static constexpr std::size_t width = Layer::output.along(-1);
    static constexpr std::size_t steps = Layer::output.before(-1);
    using all_neurons = neurons<T, typename Layer::activation, inputs, width>;

public:
    static constexpr meta::sentence complaint = all_neurons::complaint;

    constexpr int8_encoding convert(const auto& table, const observed& seen, const auto& source) {
        return neurons_.convert(table, seen, source);
    }

    constexpr void forward(byte* y, const byte* x) const {
        for (std::size_t step = 0; step < steps; ++step) {
            neurons_.forward(y + (step * width), 1, x + (step * inputs));
        }
    }

    constexpr void bounds(byte_ranges y, byte_ranges x) const {
        for (std::size_t step = 0; step < steps; ++step) {
            neurons_.bounds(y + (step * width), 1, x + (step * inputs));
        }
    }

    friend constexpr bool operator==(const dense_step&, const dense_step&) = default;

private:
    all_neurons neurons_;
};

/// A sparse layer gets its zeros back: the matrix kernel has no form that skips them.
template <class T, class Layer>
struct unpacked_step : dense_step<T, typename Layer::as_dense> {
    constexpr int8_encoding convert(const auto& table, const observed& seen, const auto& source) {
        return unpacked_step::dense_step::convert(Layer::dense_table(table), seen, source);
    }

    friend constexpr bool operator==(const unpacked_step&, const unpacked_step&) = default;
};

/// At each position, the patch under the window is the input of a dense layer.
template <class T, class Layer, std::size_t InputChannels>
class conv_step : public step_defaults {
    static constexpr std::size_t groups = InputChannels / Layer::channels;
    using filters = neurons<T, typename Layer::activation, Layer::inputs, Layer::output.along(0), groups>;

public:
    static constexpr meta::sentence complaint = filters::complaint;
    static constexpr std::size_t scratch_bytes = Layer::inputs;

    constexpr int8_encoding convert(const auto& table, const observed& seen, const uniform_source& source) {
        padding_ = saturated(source.zero);
        return filters_.convert(table, seen, source);
    }

    constexpr void forward(byte* y, const byte* x) const {
        byte patch[Layer::inputs];
        for (std::size_t group = 0; group < groups; ++group) {
            for (std::size_t position = 0; position < Layer::positions; ++position) {
                gather(patch, x, group, position);
                filters_.forward(y + position, Layer::positions, patch, group);
            }
        }
    }

    constexpr void bounds(byte_ranges y, byte_ranges x) const {
        byte lower[Layer::inputs];
        byte upper[Layer::inputs];
        for (std::size_t group = 0; group < groups; ++group) {
            for (std::size_t position = 0; position < Layer::positions; ++position) {
                gather(lower, x.lower, group, position);
                gather(upper, x.upper, group, position);
                filters_.bounds(y + position, Layer::positions, {lower, upper}, group);
            }
        }
    }

    friend constexpr bool operator==(const conv_step&, const conv_step&) = default;

private:
    constexpr void gather(byte* patch, const byte* x, std::size_t group, std::size_t position) const {
        constexpr std::size_t plane = Layer::window.plane;
        const byte* channels = x + (group * Layer::channels * plane);
        for (std::size_t tap = 0; tap < Layer::taps; ++tap) {
            const std::size_t source = Layer::window.source(position, tap);
            for (std::size_t c = 0; c < Layer::channels; ++c) {
                patch[(c * Layer::taps) + tap] =
                    source == geometry::outside ? padding_ : channels[(c * plane) + source];
            }
        }
    }

    filters filters_;
    byte padding_ = 0;
};

} // namespace ctnn::detail::int8
