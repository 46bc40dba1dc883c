// An *integer layer* is what a layer becomes in int8. It holds its own constants, and has:
//
//     void convert(output, table, source...);   sets them, and chooses the encodings of its output
//     void forward(byte* y, const byte* x...) const;
//     void bounds(byte_ranges y, byte_ranges x...) const;
//     static void for_each_field(self, field);  names the constants, as quantize/stored.hpp explains
//
// `table` holds the float layer's parameters. One with temporaries names them as `scratch_space`, and its `forward`
// takes that first. One that can give each channel of its output an encoding of its own names that variant of itself
// as `per_channel`.
//
// Technique: a layer whose outputs never fall as an input rises needs no `bounds`. It is run on the ends of each range.
#pragma once

#include <ctnn/math/range.hpp>
#include <ctnn/meta/sentence.hpp>
#include <ctnn/quantize/encoding.hpp>
#include <ctnn/quantize/stored.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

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

    friend constexpr bool operator==(const channels&, const channels&) = default;
};

/// The encodings of a tensor. Any source of a layer tells the `meaning` of each of its bytes, as this does.
struct encoded_tensor {
    int8_encoding* encodings;
    channels layout;

    [[nodiscard]] constexpr const int8_encoding& encoding_of(std::size_t index) const {
        return encodings[index / layout.stride % layout.count];
    }
    constexpr meaning operator()(std::size_t index) const { return meaning::of(encoding_of(index)); }
};

/// The tensor that a layer writes, whose encodings are still to be chosen.
struct layer_output : encoded_tensor {
    const observed* seen; ///< For each channel.
    bool holds_zero;      ///< A later layer pads it.

    /// Spreads a channel's bytes over what it held. They come from sums whose unit is worth at most `unit`.
    constexpr const int8_encoding& span(std::size_t channel, double unit = 0) const {
        const math::range& range = seen[channel].outputs;
        return encodings[channel] = spanning(holds_zero ? with_zero(range) : range, unit / most_ratio);
    }

    /// For a layer that passes bytes on. The first number of each channel comes from the source's `place(index)`.
    constexpr void keep(const encoded_tensor& source, const auto& place) const {
        for (std::size_t c = 0; c < layout.count; ++c) {
            encodings[c] = source.encoding_of(place(c * layout.stride));
        }
    }
};

/// How a layer's source may be encoded.
enum class source_encodings : std::uint8_t {
    shared,     ///< All its numbers alike.
    per_plane,  ///< Each plane of a convolution's output in its own way.
    as_output,  ///< In any way, provided that the layer's output has encodings for each channel too.
    per_number, ///< In any way.
};

/// Counts the numbers of a layer's sources as if those lay end to end.
template <std::size_t... Sizes>
struct end_to_end {
    static constexpr std::size_t sources = sizeof...(Sizes);
    static constexpr std::size_t size = (Sizes + ...);
    using place = std::conditional_t<(size < 65'536), std::uint16_t, std::uint32_t>;

    struct origin {
        std::size_t source, index;
    };

    static constexpr place place_of(std::size_t source, std::size_t index) {
        while (source > 0) {
            index += sizes[--source];
        }
        return static_cast<place>(index);
    }

    /// The place `size` lies in the source after the last.
    [[gnu::always_inline]] static constexpr origin origin_of(std::size_t index) {
        origin from{0, index};
        while (from.source != sources && from.index >= sizes[from.source]) {
            from.index -= sizes[from.source++];
        }
        return from;
    }

private:
    static constexpr std::size_t sizes[sources] = {Sizes...};
};

struct integer_layer_defaults {
    /// Why the layer has no int8 form.
    static constexpr meta::sentence complaint{};

    /// What `forward` and `convert` cost the evaluator, beyond what the float layer's sizes tell.
    static constexpr std::uint64_t extra_effort = 0;

    /// The bytes of its output that come from a table.
    static constexpr std::size_t lookups = 0;

    /// The tables of 256 entries that `convert` fills.
    static constexpr std::size_t tables = 0;

    static constexpr source_encodings takes = source_encodings::shared;

    /// Each output weighs all inputs. Hidden neurons then share an encoding, which leaves each room for new inputs.
    static constexpr bool mixes = false;

    /// It pads or multiplies, so its sources must have a byte for zero.
    static constexpr bool pads = false;

    /// Its channels are those that pooling works on.
    static constexpr bool writes_planes = false;

    /// Its output has its source's encoding.
    static constexpr bool keeps_encoding = false;

    /// It is a ReLU, so its source need hold nothing below zero.
    static constexpr bool rectifies = false;

    /// Whatever `takes` says, it can take an encoding for each of these channels of its source.
    static constexpr channels scaled_channels{};

    static constexpr channels output_channels(const channels& /*of_source*/) { return {}; }

    static constexpr void for_each_field(auto& /*self*/, auto& /*field*/) {}

    friend constexpr bool operator==(const integer_layer_defaults&, const integer_layer_defaults&) = default;
};

} // namespace ctnn::detail::inline CTNN_TARGET::int8
