// Dense and convolution layers in integers.
// Technique: a convolution gathers one patch at a time, so it shares the dense kernel and needs little memory.
#pragma once

#include <ctnn/layers/window.hpp>
#include <ctnn/meta/boxed.hpp>
#include <ctnn/quantize/layers/integer_layer.hpp>
#include <ctnn/quantize/layers/neurons.hpp>

#include <cstddef>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

/// The same neurons read each of `Rows` stretches of the input.
template <class T, class Activation, std::size_t Rows, std::size_t Inputs, std::size_t Width, bool PerChannel = false>
class integer_dense : public integer_layer_defaults {
    using all_neurons = neurons<T, Activation, Inputs, Width, 1, PerChannel>;

public:
    using per_channel = integer_dense<T, Activation, Rows, Inputs, Width, all_neurons::separable>;

    static constexpr meta::sentence complaint = all_neurons::complaint;
    static constexpr std::size_t tables = all_neurons::tables;
    static constexpr std::size_t lookups = tables == 0 ? 0 : Rows * Width;
    static constexpr bool mixes = true;
    static constexpr auto takes = Rows == 1 ? source_encodings::per_number : source_encodings::shared;
    static constexpr channels output_channels(const channels& /*of_source*/) { return {all_neurons::encodings, 1}; }

    constexpr void convert(const layer_output& output, const auto& table, const auto& source) {
        neurons_.convert(output, table, source);
    }

    constexpr void forward(byte* y, const byte* x) const {
        for (std::size_t row = 0; row < Rows; ++row) {
            neurons_.forward(y + (row * Width), 1, x + (row * Inputs));
        }
    }

    constexpr void bounds(byte_ranges y, byte_ranges x) const {
        for (std::size_t row = 0; row < Rows; ++row) {
            neurons_.bounds(y + (row * Width), 1, x + (row * Inputs));
        }
    }

    friend constexpr bool operator==(const integer_dense&, const integer_dense&) = default;

private:
    all_neurons neurons_;
};

/// At each position, the patch under the window is the input of a dense layer. `Conv` is a `definitions::convolution`.
template <class Conv, class Activation, bool PerChannel = false>
class integer_convolution : public integer_layer_defaults {
    using filters =
        neurons<typename Conv::value_type, Activation, Conv::inputs, Conv::filters, Conv::groups, PerChannel>;

public:
    using per_channel = integer_convolution<Conv, Activation, filters::separable>;

    struct scratch_space {
        byte patch[Conv::inputs];
    };

    static constexpr meta::sentence complaint = filters::complaint;
    static constexpr std::size_t tables = filters::tables;
    static constexpr std::size_t lookups = tables == 0 ? 0 : Conv::filters * Conv::positions;
    static constexpr bool pads = Conv::window.taps_inside(0, false) < Conv::taps ||
                                 Conv::window.taps_inside(Conv::positions - 1, false) < Conv::taps;
    static constexpr bool writes_planes = true;

    static constexpr channels output_channels(const channels& /*of_source*/) {
        return {filters::encodings, Conv::positions};
    }

    constexpr void convert(const layer_output& output, const auto& table, const encoded_tensor& source) {
        padding_ = saturated(source.encoding_of(0).zero);
        filters_.convert(output, table, source);
    }

    [[gnu::always_inline]] constexpr void forward(scratch_space& room, byte* y, const byte* x) const {
        for (std::size_t group = 0; group < Conv::groups; ++group) {
            for (std::size_t position = 0; position < Conv::positions; ++position) {
                gather(room.patch, x, group, position);
                filters_.forward(y + position, Conv::positions, room.patch, group);
            }
        }
    }

    constexpr void bounds(byte_ranges y, byte_ranges x) const {
        meta::boxed<scratch_space> lower;
        meta::boxed<scratch_space> upper;
        for (std::size_t group = 0; group < Conv::groups; ++group) {
            for (std::size_t position = 0; position < Conv::positions; ++position) {
                gather(lower.value.patch, x.lower, group, position);
                gather(upper.value.patch, x.upper, group, position);
                filters_.bounds(y + position, Conv::positions, {lower.value.patch, upper.value.patch}, group);
            }
        }
    }

    friend constexpr bool operator==(const integer_convolution&, const integer_convolution&) = default;

private:
    constexpr void gather(byte* patch, const byte* x, std::size_t group, std::size_t position) const {
        constexpr std::size_t plane = Conv::window.plane;
        const byte* channels = x + (group * Conv::channels * plane);
        for (std::size_t tap = 0; tap < Conv::taps; ++tap) {
            const std::size_t source = Conv::window.source(position, tap);
            for (std::size_t c = 0; c < Conv::channels; ++c) {
                patch[(c * Conv::taps) + tap] = source == geometry::outside ? padding_ : channels[(c * plane) + source];
            }
        }
    }

    filters filters_;
    byte padding_ = 0;
};

} // namespace ctnn::detail::inline CTNN_TARGET::int8
