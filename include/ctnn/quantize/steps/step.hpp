// A *step* is a layer in integers. It holds its own constants, and has:
//
//     void convert(output, table, source...);   sets them, and chooses the encodings of its output
//     void forward(byte* y, const byte* x...) const;
//     void bounds(byte_ranges y, byte_ranges x...) const;
//
// `table` holds the float layer's parameters. A step whose outputs never fall as an input rises needs no `bounds`.
// A step that can give each channel of its output an encoding of its own names that form of itself as `per_channel`.
//
// Technique: a step that never falls is bounded by running it on the two ends of each range.
#pragma once

#include <ctnn/math/range.hpp>
#include <ctnn/meta/sentence.hpp>
#include <ctnn/quantize/encoding.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::detail::int8 {

/// What calibration saw of a layer. The two differ only where there is an activation.
struct observed {
    math::range sums, outputs;
};

/// The byte q stands for `scale * (q - anchor) + value`. An input that never varied has a scale of 0.
struct meaning {
    double scale;
    byte anchor;
    double value;

    static constexpr meaning of(const int8_encoding& encoding) {
        const byte anchor = saturated(encoding.zero);
        return {encoding.scale, anchor, encoding.value(anchor)};
    }
};

/// Which numbers of a tensor share an encoding: runs of `stride` numbers take the `count` encodings in turn.
struct channels {
    std::size_t count = 1;
    std::size_t stride = 1;

    [[nodiscard]] constexpr std::size_t of(std::size_t index) const { return index / stride % count; }
};

/// The encodings of a tensor. Any source of a step tells the `meaning` of each of its bytes, as this does.
struct encoded_tensor {
    int8_encoding* encodings;
    channels layout;

    [[nodiscard]] constexpr const int8_encoding& encoding_of(std::size_t index) const {
        return encodings[index / layout.stride % layout.count];
    }
    constexpr meaning operator()(std::size_t index) const { return meaning::of(encoding_of(index)); }
};

/// The tensor that a step writes, whose encodings are still to be chosen.
struct step_output : encoded_tensor {
    const observed* seen; ///< For each channel.
    bool holds_zero;      ///< A later step pads it.

    /// Spreads a channel's bytes over what it held. They come from sums whose unit is worth at most `unit`.
    constexpr const int8_encoding& span(std::size_t channel, double unit = 0) const {
        const math::range& range = seen[channel].outputs;
        return encodings[channel] = spanning(holds_zero ? with_zero(range) : range, unit / rescale::most_ratio);
    }

    /// For a step that passes bytes on. The first number of each channel comes from the source's `place(index)`.
    constexpr void keep(const encoded_tensor& source, const auto& place) const {
        for (std::size_t c = 0; c < layout.count; ++c) {
            encodings[c] = source.encoding_of(place(c * layout.stride));
        }
    }
};

/// How a step's source may be encoded.
enum class source_encodings : std::uint8_t {
    shared,     ///< All its numbers alike.
    per_plane,  ///< Each plane of a convolution's output in its own way.
    as_output,  ///< In any way, provided that the step's output has encodings for each channel too.
    per_number, ///< In any way.
};

struct step_defaults {
    /// Why the layer has no int8 form.
    static constexpr meta::sentence complaint{};

    /// The arrays that `forward` keeps on the stack.
    static constexpr std::size_t scratch_bytes = 0;

    /// The bytes of its output that come from a table.
    static constexpr std::size_t lookups = 0;

    /// The tables of 256 entries that `convert` fills.
    static constexpr std::size_t tables = 0;

    static constexpr source_encodings takes = source_encodings::shared;

    /// Each output weighs all inputs. Hidden neurons then share an encoding, which leaves each room for new inputs.
    static constexpr bool mixes = false;

    /// It pads, so its source must have a byte for zero.
    static constexpr bool pads = false;

    /// Its channels are those that pooling works on.
    static constexpr bool writes_planes = false;

    /// Its output has its source's encoding.
    static constexpr bool keeps_encoding = false;

    static constexpr channels output_channels(const channels& /*of_source*/) { return {}; }

    friend constexpr bool operator==(const step_defaults&, const step_defaults&) = default;
};

} // namespace ctnn::detail::int8
