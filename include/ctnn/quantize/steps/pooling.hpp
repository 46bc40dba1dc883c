// Pooling in integers, over the float layers' own windows.
// Technique: the float layer's walk takes a lambda, so bytes go through the same windows with no second geometry.
#pragma once

#include <ctnn/quantize/steps/step.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace ctnn::detail::int8 {

/// Bytes are in the order of their numbers, so the encoding stays.
template <class Layer>
struct max_pool_step : step_defaults {
    static constexpr std::size_t scratch_bytes = sizeof(typename Layer::places);

    using per_channel = max_pool_step;

    static constexpr auto takes = source_encodings::per_plane;
    static constexpr bool keeps_encoding = true;
    static constexpr bool writes_planes = true;

    static constexpr channels output_channels(const channels& of_source) {
        return {of_source.count, Layer::window.positions};
    }

    constexpr void convert(const step_output& output, const auto& /*table*/, const encoded_tensor& source) {
        output.keep(source, [](std::size_t i) { return i / Layer::window.positions * Layer::window.plane; });
    }

    constexpr void forward(byte* y, const byte* x) const {
        Layer::for_each_window([&](std::size_t i, std::size_t /*position*/, const auto& read, std::size_t start) {
            byte largest = -128;
            for (std::size_t k = 0; k < read.count; ++k) {
                largest = x[start + read.at[k]] > largest ? x[start + read.at[k]] : largest;
            }
            y[i] = largest;
        });
    }
};

/// Means span less than their inputs do, so they are taken in fractions of a step, and encoded afresh.
template <class Layer, bool PerChannel = false>
class average_pool_step : public step_defaults {
    static constexpr std::size_t positions = Layer::window.positions;
    static constexpr std::size_t encodings = PerChannel ? Layer::output.size() / positions : 1;
    static constexpr std::int32_t fractions = 128;
    static constexpr std::size_t most_taps = 65'535;

    /// Listed by the compiler, since the layer gives each as a float.
    static constexpr auto divisors = [] {
        std::array<std::uint16_t, Layer::window.positions> listed{};
        for (std::size_t position = 0; position < listed.size(); ++position) {
            const auto divisor = Layer::divisor(position, Layer::window.taps_inside(position, false));
            listed[position] = static_cast<std::uint16_t>(divisor < most_taps ? divisor : most_taps);
        }
        return listed;
    }();

public:
    static constexpr meta::sentence complaint =
        meta::require(Layer::window.taps <= most_taps, "its window holds ", Layer::window.taps,
                      " numbers, but a 32-bit sum holds at most ", most_taps);
    static constexpr std::size_t scratch_bytes = sizeof(typename Layer::places);

    using per_channel = average_pool_step<Layer, true>;

    static constexpr auto takes = PerChannel ? source_encodings::per_plane : source_encodings::shared;
    static constexpr bool writes_planes = true;
    static constexpr bool pads = divisors[0] != Layer::window.taps_inside(0, false) ||
                                 divisors[positions - 1] != Layer::window.taps_inside(positions - 1, false);
    static constexpr channels output_channels(const channels& /*of_source*/) { return {encodings, positions}; }

    constexpr void convert(const step_output& output, const auto& /*table*/, const encoded_tensor& source) {
        for (std::size_t c = 0; c < encodings; ++c) {
            const meaning input = source(c * Layer::window.plane);
            const double unit = input.scale / fractions;
            anchors_[c] = input.anchor;
            rescales_[c] = rescale::of(unit, input.value, output.span(c % output.layout.count, unit));
        }
    }

    constexpr void forward(byte* y, const byte* x) const {
        Layer::for_each_window([&](std::size_t i, std::size_t position, const auto& read, std::size_t start) {
            const std::size_t c = encodings == 1 ? 0 : i / positions;
            std::int32_t total = -anchors_[c] * static_cast<std::int32_t>(read.count);
            for (std::size_t k = 0; k < read.count; ++k) {
                total += x[start + read.at[k]];
            }
            y[i] = rescales_[c](total * fractions / divisors[position]);
        });
    }

    friend constexpr bool operator==(const average_pool_step&, const average_pool_step&) = default;

private:
    byte anchors_[encodings]{};
    rescale rescales_[encodings];
};

} // namespace ctnn::detail::int8
