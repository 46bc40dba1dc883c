// Layers that only move numbers, in integers.
// Technique: the compiler lists where each output comes from, so one loop serves every such layer.
#pragma once

#include <ctnn/layers/parameters.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/network/terms.hpp>
#include <ctnn/quantize/layers/integer_layer.hpp>
#include <ctnn/quantize/layers/sums.hpp>

#include <cstddef>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

/// Where each output of a layer with no parameters comes from. `Places` is the `end_to_end` of its sources.
template <class Node, class Places>
struct routes {
    static constexpr std::size_t size = Node::result::size;

    typename Places::place from[size]; ///< `Places::size` stands for the layer's constant.
    double constant = 0;
    std::size_t constants = 0; ///< Counts a change of value, so it is at most 1 if there is only one.
    bool in_place = Places::sources == 1 && Places::size == size;

    constexpr routes() { terms_of<Node>::list(no_parameters{}, *this); }

    constexpr void add(std::size_t output, std::size_t source, std::size_t index, double /*weight*/) {
        from[output] = Places::place_of(source, index);
        in_place = in_place && index == output;
    }

    constexpr void set_bias(std::size_t output, double bias) {
        from[output] = Places::size;
        constants += constants == 0 || bias != constant ? 1 : 0;
        constant = bias;
        in_place = false;
    }
};

template <class Node, class Places>
inline constexpr routes<Node, Places> routes_of{};

/// Each byte stays in its place, and keeps its encoding.
template <std::size_t Size>
struct integer_copy : integer_layer_defaults {
    static constexpr auto takes = source_encodings::as_output;
    static constexpr bool keeps_encoding = true;

    static constexpr channels output_channels(const channels& of_source) { return of_source; }

    constexpr void convert(const layer_output& output, const auto& /*table*/, const encoded_tensor& source) {
        output.keep(source, [](std::size_t i) { return i; });
    }

    constexpr void forward(byte* y, const byte* x) const {
        for (std::size_t i = 0; i < Size; ++i) {
            y[i] = x[i];
        }
    }
};

/// One source and no constant: the bytes move, and keep their encoding.
template <class Node, class Places>
struct integer_gather : integer_layer_defaults {
    static constexpr auto& found = routes_of<Node, Places>;

    static constexpr auto takes = source_encodings::as_output;
    static constexpr bool keeps_encoding = true;

    static constexpr channels output_channels(const channels& of_source) {
        return of_source.count == 1 ? of_source : channels{found.size, 1};
    }

    constexpr void convert(const layer_output& output, const auto& /*table*/, const encoded_tensor& source) {
        output.keep(source, [](std::size_t i) { return found.from[i]; });
    }

    constexpr void forward(byte* y, const byte* x) const {
        for (std::size_t i = 0; i < found.size; ++i) {
            y[i] = x[found.from[i]];
        }
    }
};

/// A join or a padding. Each source is brought to the output's encoding, or else every number keeps its own.
template <class Node, class Places, bool PerChannel = false>
class integer_merge : public integer_layer_defaults {
    static constexpr auto& found = routes_of<Node, Places>;
    static constexpr std::size_t padded = Places::sources; ///< The source of the layer's constant.

public:
    static constexpr meta::sentence complaint =
        meta::require(math::is_finite(found.constant), "int8 can pad only with a finite number");

    using per_channel = integer_merge<Node, Places, true>;

    static constexpr auto takes = PerChannel ? source_encodings::as_output : source_encodings::shared;
    static constexpr channels output_channels(const channels& /*of_source*/) {
        return {PerChannel ? found.size : 1, 1};
    }

    constexpr void convert(const layer_output& output, const auto& /*table*/, const auto&... source) {
        const encoded_tensor sources[] = {source...};
        if (output.layout.count == 1) {
            convert_blends(blends_, output, [&](std::size_t s) { return addends{sources[s](0), {}}; });
            constant_ = encoded(found.constant, output.encodings[0]);
            return;
        }
        for (blend& unchanged : blends_) {
            unchanged = blend::of(meaning::of({}), {}, {});
        }
        const int8_encoding of_constant = spanning(math::range::of(found.constant));
        constant_ = encoded(found.constant, of_constant);
        for (std::size_t i = 0; i < found.size; ++i) {
            const auto from = Places::origin_of(found.from[i]);
            output.encodings[i] = from.source == padded ? of_constant : sources[from.source].encoding_of(from.index);
        }
    }

    constexpr void forward(byte* y, const auto*... x) const {
        const byte* const sources[] = {x...};
        for (std::size_t i = 0; i < found.size; ++i) {
            const auto from = Places::origin_of(found.from[i]);
            y[i] = from.source == padded ? constant_ : blends_[from.source](sources[from.source][from.index]);
        }
    }

    friend constexpr bool operator==(const integer_merge&, const integer_merge&) = default;

private:
    blend blends_[Places::sources];
    byte constant_ = 0;
};

} // namespace ctnn::detail::inline CTNN_TARGET::int8
