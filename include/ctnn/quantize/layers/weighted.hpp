// Dense and convolution layers in integers.
// Technique: both are `neurons`, which differ in how their weights lie and in the kernel that runs them.
#pragma once

#include <ctnn/kernels/int8.hpp>
#include <ctnn/meta/boxed.hpp>
#include <ctnn/quantize/layers/integer_layer.hpp>
#include <ctnn/quantize/layers/neurons.hpp>
#include <ctnn/quantize/origin.hpp>

#include <cstddef>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

/// The same neurons read each of `Rows` stretches of the input.
template <class T, class Activation, std::size_t Rows, std::size_t Inputs, std::size_t Width, int8_origin Origin,
          bool PerChannel = false>
struct integer_dense : integer_layer_defaults {
    using all_neurons = neurons<T, Activation, definitions::int8_matrix<Inputs, Width>,
                                rescaling<Width, Origin.dense_per_tensor ? 1 : Width, Origin.large_ratios>, PerChannel>;
    using per_channel = integer_dense<T, Activation, Rows, Inputs, Width, Origin, all_neurons::separable>;

    static constexpr meta::sentence complaint = all_neurons::complaint;
    static constexpr std::size_t tables = all_neurons::tables;
    static constexpr std::size_t lookups = tables == 0 ? 0 : Rows * Width;
    static constexpr bool mixes = true;
    static constexpr auto takes = Rows == 1 ? source_encodings::per_number : source_encodings::shared;
    static constexpr channels output_channels(const channels& /*of_source*/) { return {all_neurons::encodings, 1}; }

    all_neurons all;

    constexpr void convert(const layer_output& output, const auto& table, const auto& source) {
        all.convert(output, table, source);
    }

    static constexpr void for_each_field(auto& self, auto& field) { all_neurons::for_each_field(self.all, field); }

    constexpr void forward(byte* y, const byte* x) const { forward_over<Rows>(y, x); }

    template <std::size_t Count>
    [[gnu::always_inline]] constexpr void forward_over(byte* y, const byte* x) const {
        for (std::size_t row = 0; row < Count; ++row) {
            kernels::int8_dense(y + (row * Width), all.weights, all.to_bytes, x + (row * Inputs));
        }
        all.activation.template apply<Count * Width, 1>(y, y);
    }

    constexpr void bounds(byte_ranges y, byte_ranges x) const {
        for (std::size_t i = 0; i < Rows * Width; ++i) {
            all.bounds(y.lower[i], y.upper[i], i % Width, x + (i / Width * Inputs));
        }
    }

    friend constexpr bool operator==(const integer_dense&, const integer_dense&) = default;
};

/// `Conv` is a `definitions::convolution`.
template <class Conv, class Activation, int8_origin Origin, bool PerChannel = false>
struct integer_convolution : integer_layer_defaults {
    using all_neurons = neurons<typename Conv::value_type, Activation, definitions::int8_filters<Conv>,
                                definitions::filter_rescaling<Conv, Origin.large_ratios>, PerChannel>;
    using per_channel = integer_convolution<Conv, Activation, Origin, all_neurons::separable>;
    using scratch_space = kernels::int8_convolution_scratch<Conv>;

    static constexpr meta::sentence complaint = all_neurons::complaint;
    static constexpr std::size_t tables = all_neurons::tables;
    static constexpr std::size_t lookups = tables == 0 ? 0 : Conv::filters * Conv::positions;
    static constexpr bool pads = Conv::window.reads_padding();
    static constexpr bool writes_planes = true;

    static constexpr channels output_channels(const channels& /*of_source*/) {
        return {all_neurons::encodings, Conv::positions};
    }

    all_neurons all;
    byte padding = 0;

    constexpr void convert(const layer_output& output, const auto& table, const encoded_tensor& source) {
        padding = saturated(source.encoding_of(0).zero);
        all.convert(output, table, source);
    }

    static constexpr void for_each_field(auto& self, auto& field) {
        all_neurons::for_each_field(self.all, field);
        field(self.padding);
    }

    [[gnu::always_inline]] constexpr void forward(scratch_space& room, byte* y, const byte* x) const {
        forward_over<Conv>(room, y, x);
    }

    template <class Sizes>
    [[gnu::always_inline]] constexpr void forward_over(auto& room, byte* y, const byte* x) const {
        kernels::int8_convolve<Sizes>(room, y, all.weights, all.to_bytes, x, padding);
        all.activation.template apply<Sizes::filters * Sizes::positions, Sizes::positions>(y, y);
    }

    constexpr void bounds(byte_ranges y, byte_ranges x) const {
        struct two_patches {
            byte lower[Conv::inputs], upper[Conv::inputs];
        };
        meta::boxed<two_patches> room;
        const byte_ranges patch{room.value.lower, room.value.upper};
        for (std::size_t position = 0; position < Conv::positions; ++position) {
            for (std::size_t filter = 0; filter < Conv::filters; ++filter) {
                if (filter % Conv::filters_each == 0) {
                    definitions::for_each_input<Conv>(filter, position,
                                                      [&](std::size_t input, bool is_inside, std::size_t at) {
                                                          patch.lower[input] = is_inside ? x.lower[at] : padding;
                                                          patch.upper[input] = is_inside ? x.upper[at] : padding;
                                                      });
                }
                const std::size_t i = (filter * Conv::positions) + position;
                all.bounds(y.lower[i], y.upper[i], filter, patch);
            }
        }
    }

    friend constexpr bool operator==(const integer_convolution&, const integer_convolution&) = default;
};

} // namespace ctnn::detail::inline CTNN_TARGET::int8
