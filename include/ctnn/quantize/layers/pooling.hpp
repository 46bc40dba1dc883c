// Pooling in integers, over the float layers' own windows.
// Technique: `Pool` is a `definitions::pooling`, whose walk takes a lambda, so bytes need no second geometry.
#pragma once

#include <ctnn/kernels/int8.hpp>
#include <ctnn/quantize/layers/integer_layer.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

/// Bytes are in the order of their numbers, so the encoding stays.
template <class Pool>
struct integer_max_pool : integer_layer_defaults {
    using scratch_space = typename Pool::places;
    using per_channel = integer_max_pool;

    static constexpr auto takes = source_encodings::per_plane;
    static constexpr bool keeps_encoding = true;
    static constexpr bool writes_planes = true;

    static constexpr channels output_channels(const channels& of_source) {
        return {of_source.count, Pool::window.positions};
    }

    constexpr void convert(const layer_output& output, const auto& /*table*/, const encoded_tensor& source) {
        output.keep(source, [](std::size_t i) { return i / Pool::window.positions * Pool::window.plane; });
    }

    [[gnu::always_inline]] constexpr void forward(scratch_space& read, byte* y, const byte* x) const {
        Pool::for_each_window(read, [&](std::size_t i, std::size_t /*position*/, std::size_t start) {
            byte largest = -128;
            for (std::size_t k = 0; k < read.count; ++k) {
                largest = x[start + read.at[k]] > largest ? x[start + read.at[k]] : largest;
            }
            y[i] = largest;
        });
    }
};

/// Means span less than their inputs do, so they are taken in fractions of a level, and encoded afresh.
template <class Pool, bool CountsPadding, bool PerChannel = false>
class integer_average_pool : public integer_layer_defaults {
    static constexpr std::size_t positions = Pool::window.positions;
    static constexpr std::size_t encodings = PerChannel ? Pool::input.along(0) : 1;
    static constexpr std::int32_t fractions = 128;
    static constexpr std::size_t most_taps = 65'535;

    /// Listed by the compiler, since counting taps is slow.
    static constexpr auto divisors = [] {
        std::array<std::uint16_t, Pool::window.positions> listed{};
        for (std::size_t position = 0; position < listed.size(); ++position) {
            const auto divisor = Pool::divisor(position, Pool::window.taps_inside(position, false), CountsPadding);
            listed[position] = static_cast<std::uint16_t>(divisor < most_taps ? divisor : most_taps);
        }
        return listed;
    }();

public:
    static constexpr meta::sentence complaint =
        meta::require(Pool::window.taps <= most_taps, "its window holds ", Pool::window.taps,
                      " numbers, but a 32-bit sum holds at most ", most_taps);

    using scratch_space = typename Pool::places;
    using per_channel = integer_average_pool<Pool, CountsPadding, true>;

    static constexpr auto takes = PerChannel ? source_encodings::per_plane : source_encodings::shared;
    static constexpr bool writes_planes = true;
    static constexpr bool pads = divisors[0] != Pool::window.taps_inside(0, false) ||
                                 divisors[positions - 1] != Pool::window.taps_inside(positions - 1, false);
    static constexpr channels output_channels(const channels& /*of_source*/) { return {encodings, positions}; }

    constexpr void convert(const layer_output& output, const auto& /*table*/, const encoded_tensor& source) {
        for (std::size_t c = 0; c < encodings; ++c) {
            const meaning input = source(c * Pool::window.plane);
            const double unit = input.scale / fractions;
            anchors_[c] = input.anchor;
            rescales_[c] = rescale_to(unit, input.value, output.span(c % output.layout.count, unit));
        }
    }

    [[gnu::always_inline]] constexpr void forward(scratch_space& read, byte* y, const byte* x) const {
        Pool::for_each_window(read, [&](std::size_t i, std::size_t position, std::size_t start) {
            const std::size_t c = encodings == 1 ? 0 : i / positions;
            std::int32_t total = -anchors_[c] * static_cast<std::int32_t>(read.count);
            for (std::size_t k = 0; k < read.count; ++k) {
                total += x[start + read.at[k]];
            }
            y[i] = kernels::requantize(total * fractions / divisors[position], rescales_[c]);
        });
    }

    friend constexpr bool operator==(const integer_average_pool&, const integer_average_pool&) = default;

private:
    byte anchors_[encodings]{};
    rescale rescales_[encodings];
};

} // namespace ctnn::detail::inline CTNN_TARGET::int8
