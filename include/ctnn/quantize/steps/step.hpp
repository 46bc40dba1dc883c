// A *step* is a layer in integers. It holds its own constants, and has:
//
//     int8_encoding convert(table, seen, source...);   sets them, and returns the encoding of its output
//     void forward(byte* y, const byte* x...) const;
//     void bounds(byte_ranges y, byte_ranges x...) const;
//
// `table` holds the float layer's parameters. A step whose outputs never fall as an input rises needs no `bounds`.
//
// Technique: a step that never falls is bounded by running it on the two ends of each range.
#pragma once

#include <ctnn/math/range.hpp>
#include <ctnn/meta/sentence.hpp>
#include <ctnn/quantize/encoding.hpp>

#include <cstddef>

namespace ctnn::detail::int8 {

/// What calibration saw of a layer. The two differ only where there is an activation.
struct observed {
    math::range sums, outputs;
};

/// The byte q stands for `scale * (q - anchor) + value`.
struct meaning {
    double scale;
    byte anchor;
    double value;

    static constexpr meaning of(const int8_encoding& encoding) {
        const byte anchor = saturated(encoding.zero);
        return {encoding.scale, anchor, encoding.value(anchor)};
    }
};

/// A tensor whose numbers share one encoding. Any source tells the `meaning` of each of its bytes.
struct uniform_source : int8_encoding {
    constexpr meaning operator()(std::size_t /*index*/) const { return meaning::of(*this); }
};

struct step_defaults {
    /// Why the layer has no int8 form.
    static constexpr meta::sentence complaint{};

    /// The arrays that `forward` keeps on the stack.
    static constexpr std::size_t scratch_bytes = 0;

    friend constexpr bool operator==(const step_defaults&, const step_defaults&) = default;
};

} // namespace ctnn::detail::int8
