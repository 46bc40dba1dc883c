// Pooling in integers, over the float layers' own windows. `Pool` is a `definitions::pooling`.
// Technique: the mean or the largest along one axis is a pooling too, once the tensor is seen as before x along x
// after.
#pragma once

#include <ctnn/definitions/pooling.hpp>
#include <ctnn/definitions/window_walk.hpp>
#include <ctnn/kernels/int8.hpp>
#include <ctnn/quantize/layers/integer_layer.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

/// Each of its windows is a line of `Length` numbers that lie `Stride` apart.
template <class T, std::size_t Size, std::size_t Length, std::size_t Stride>
using pooling_of_lines =
    definitions::pooling<T, shape_of<Size / Length / Stride, Length, Stride>, sliding{.size = {Length, 1}}>;

/// Sets each output to `pooled(its channel of x, that channel's number, its position)`.
template <class Sizes>
[[gnu::always_inline]] constexpr void pool_each(byte* y, const byte* x, const auto& pooled) {
    for (std::size_t position = 0; position < Sizes::window.positions; ++position) {
        for (std::size_t c = 0; c < Sizes::input.extent[0]; ++c) {
            y[(c * Sizes::window.positions) + position] = pooled(x + (c * Sizes::window.plane), c, position);
        }
    }
}

/// Bytes are in the order of their numbers, so the encoding stays. Only a pooling layer's channels are known to be its
/// source's, which `OnPlanes` says.
template <class Pool, bool OnPlanes = true>
struct integer_max_pool : integer_layer_defaults {
    static constexpr auto takes = OnPlanes ? source_encodings::per_plane : source_encodings::shared;
    static constexpr bool keeps_encoding = true;
    static constexpr bool writes_planes = OnPlanes;

    static constexpr channels output_channels(const channels& of_source) {
        return {of_source.count, Pool::window.positions};
    }

    constexpr void convert(const layer_output& output, const auto& /*table*/, const encoded_tensor& source) {
        output.keep(source, [](std::size_t i) { return i / Pool::window.positions * Pool::window.plane; });
    }

    constexpr void forward(byte* y, const byte* x) const { forward_over<Pool>(y, x); }

    template <class Sizes>
    constexpr void forward_over(byte* y, const byte* x) const {
        int8::pool_each<Sizes>(
            y, x, [](const byte* channel, std::size_t /*c*/, std::size_t position) __attribute__((always_inline)) {
                std::int32_t largest = -128;
                definitions::window_walk<Sizes>::for_each_tap(position, [&](bool is_inside, std::size_t place) {
                    largest = is_inside && channel[place] > largest ? channel[place] : largest;
                });
                return static_cast<byte>(largest);
            });
    }
};

/// Means span less than their inputs do, so calibration takes them in fractions of a level, and encodes them afresh.
template <class Pool, bool CountsPadding, bool OnPlanes = true, bool PerChannel = false>
struct integer_average_pool : integer_layer_defaults {
    static constexpr std::size_t positions = Pool::window.positions;
    static constexpr std::size_t encodings = PerChannel ? Pool::input.along(0) : 1;
    static constexpr std::size_t most_taps = 65'535;
    static constexpr std::int32_t most_fractions = 128;

    static constexpr meta::sentence complaint =
        meta::require(Pool::window.taps <= most_taps, "its window holds ", Pool::window.taps,
                      " numbers, but a 32-bit sum holds at most ", most_taps);

    using per_channel = integer_average_pool<Pool, CountsPadding, OnPlanes, OnPlanes>;

    static constexpr auto takes = PerChannel ? source_encodings::per_plane : source_encodings::shared;
    static constexpr bool writes_planes = OnPlanes;
    static constexpr bool pads = CountsPadding && Pool::window.reads_padding();
    static constexpr channels output_channels(const channels& /*of_source*/) { return {encodings, positions}; }

    rescaling<encodings, encodings, true> to_bytes;
    byte anchors[encodings]{};
    std::uint8_t fractions = most_fractions; ///< With 0 the total itself is rescaled, as in TensorFlow Lite's MEAN.

    constexpr void convert(const layer_output& output, const auto& /*table*/, const encoded_tensor& source) {
        for (std::size_t c = 0; c < encodings; ++c) {
            const meaning input = source(c * Pool::window.plane);
            const double unit = input.scale / most_fractions;
            anchors[c] = input.anchor;
            rescale_to(to_bytes, c, unit, input.value, output.span(c % output.layout.count, unit));
        }
    }

    static constexpr void for_each_field(auto& self, auto& field) {
        field(self.fractions, 0, most_fractions);
        field(self.anchors);
        rescaling_fields(self.to_bytes, field);
    }

    constexpr void forward(byte* y, const byte* x) const { forward_over<Pool>(y, x); }

    template <class Sizes>
    constexpr void forward_over(byte* y, const byte* x) const {
        int8::pool_each<Sizes>(
            y, x, [this](const byte* channel, std::size_t c, std::size_t position) __attribute__((always_inline)) {
                std::int32_t total = 0;
                std::size_t inside = 0;
                definitions::window_walk<Sizes>::for_each_tap(position, [&](bool is_inside, std::size_t place) {
                    total += is_inside ? channel[place] : 0;
                    inside += is_inside ? 1 : 0;
                });
                total -= anchors[c % encodings] * static_cast<std::int32_t>(inside);
                const auto divisor = static_cast<std::int32_t>(Sizes::divisor(position, inside, pads));
                const std::int32_t mean = ((total * fractions) + ((total < 0 ? -divisor : divisor) / 2)) / divisor;
                return kernels::requantize(fractions == 0 ? total : mean, to_bytes, c % encodings);
            });
    }

    friend constexpr bool operator==(const integer_average_pool&, const integer_average_pool&) = default;
};

} // namespace ctnn::detail::inline CTNN_TARGET::int8
