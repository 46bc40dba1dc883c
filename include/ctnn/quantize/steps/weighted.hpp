// Dense and convolution layers in integers.
// Technique: a convolution gathers one patch at a time, so it shares the dense kernel and needs little memory.
#pragma once

#include <ctnn/layers/window.hpp>
#include <ctnn/quantize/large_object.hpp>
#include <ctnn/quantize/steps/neurons.hpp>
#include <ctnn/quantize/steps/step.hpp>

#include <cstddef>

namespace ctnn::detail::int8 {

template <class T, class Layer, bool PerChannel = false>
class dense_step : public step_defaults {
    static constexpr std::size_t inputs = Layer::matrix_inputs;
    static constexpr std::size_t width = Layer::output.along(-1);
    static constexpr std::size_t steps = Layer::output.before(-1);
    using all_neurons = neurons<T, typename Layer::activation, inputs, width, 1, PerChannel>;

public:
    static constexpr bool separable = all_neurons::separable;
    using per_channel = dense_step<T, Layer, separable>;

    static constexpr meta::sentence complaint = all_neurons::complaint;
    static constexpr std::size_t tables = all_neurons::tables;
    static constexpr std::size_t lookups = tables == 0 ? 0 : steps * width;
    static constexpr bool mixes = true;
    static constexpr auto takes = steps == 1 ? source_encodings::per_number : source_encodings::shared;
    static constexpr channels output_channels(const channels& /*of_source*/) { return {all_neurons::encodings, 1}; }

    constexpr void convert(const step_output& output, const auto& table, const auto& source) {
        neurons_.convert(output, table, source);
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
template <class T, class Layer, bool PerChannel = false>
struct unpacked_step : dense_step<T, typename Layer::as_dense, PerChannel> {
    using per_channel = unpacked_step<T, Layer, unpacked_step::separable>;

    constexpr void convert(const step_output& output, const auto& table, const auto& source) {
        with_large_object([&] { return Layer::dense_table(table); },
                          [&](const auto& whole) { this->unpacked_step::dense_step::convert(output, whole, source); });
    }

    friend constexpr bool operator==(const unpacked_step&, const unpacked_step&) = default;
};

/// At each position, the patch under the window is the input of a dense layer.
template <class T, class Layer, std::size_t InputChannels, bool PerChannel = false>
class conv_step : public step_defaults {
    static constexpr std::size_t groups = InputChannels / Layer::channels;
    using filters = neurons<T, typename Layer::activation, Layer::inputs, Layer::output.along(0), groups, PerChannel>;

public:
    using per_channel = conv_step<T, Layer, InputChannels, filters::separable>;

    static constexpr meta::sentence complaint = filters::complaint;
    static constexpr std::size_t scratch_bytes = Layer::inputs;
    static constexpr std::size_t tables = filters::tables;
    static constexpr std::size_t lookups = tables == 0 ? 0 : Layer::output.size();
    static constexpr bool pads = Layer::window.taps_inside(0, false) < Layer::taps ||
                                 Layer::window.taps_inside(Layer::positions - 1, false) < Layer::taps;
    static constexpr bool writes_planes = true;

    static constexpr channels output_channels(const channels& /*of_source*/) {
        return {filters::encodings, Layer::positions};
    }

    constexpr void convert(const step_output& output, const auto& table, const encoded_tensor& source) {
        padding_ = saturated(source.encoding_of(0).zero);
        filters_.convert(output, table, source);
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
