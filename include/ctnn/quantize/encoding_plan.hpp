// Which tensors may have an encoding for each channel, and which need a byte for zero.
// Technique: a walk from the output backwards asks each layer what it takes, and one forwards lays the channels out.
//
// Inputs and outputs may be in different units. So per-channel encodings begin at the input, for as long as its readers
// weigh each number on its own, and reach back from the output through every layer that can keep channels apart.
// The channels that a batch norm reads may differ widely too, so they are kept apart until it has evened them out.
#pragma once

#include <ctnn/quantize/choose_layer.hpp>
#include <ctnn/quantize/layers/integer_layer.hpp>

#include <cstddef>
#include <type_traits>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

template <class Layer>
struct per_channel_variant : std::type_identity<Layer> {};
template <class Layer>
    requires requires { typename Layer::per_channel; }
struct per_channel_variant<Layer> : std::type_identity<typename Layer::per_channel> {};

/// What an integer layer says of its encodings, as a value.
struct layer_facts {
    source_encodings takes = source_encodings::shared;
    bool mixes = false;
    bool pads = false;
    bool keeps_encoding = false;
    bool writes_planes = false;
    bool rectifies = false;
    channels scaled_channels;
    channels (*output_channels)(const channels&) = nullptr;

    template <class Layer>
    static constexpr layer_facts of() {
        return {Layer::takes,           Layer::mixes,          Layer::pads,
                Layer::keeps_encoding,  Layer::writes_planes,  Layer::rectifies,
                Layer::scaled_channels, Layer::output_channels};
    }
};

template <class Graph, class Nodes = typename Graph::nodes>
struct encoding_plan;

template <class Graph, class... Nodes>
struct encoding_plan<Graph, hana::basic_tuple<Nodes...>> {
    static constexpr std::size_t tensors = Graph::depth + 1;

    bool per_channel[tensors]{};    ///< Its layer is the variant `per_channel`.
    bool before_scaling[tensors]{}; ///< It is so for the sake of its readers, and not of the outputs.
    bool holds_zero[tensors]{};
    bool rectified[tensors]{}; ///< Nothing that it holds below zero can reach the output.
    channels layouts[tensors];
    std::size_t first_channel[tensors + 1]{}; ///< With the channels of all tensors laid end to end.
    std::size_t most_channels = 1;

    constexpr encoding_plan() {
        const layer_facts layers[][2] = {
            {},
            {layer_facts::of<per_tensor_layer<Graph, Nodes>>(),
             layer_facts::of<typename per_channel_variant<per_tensor_layer<Graph, Nodes>>::type>()}...};
        bool shares[tensors]{};
        bool weighs_each_input = true;
        for (std::size_t i = 1; i < Graph::depth; ++i) {
            before_scaling[i] = rectified[i] = true;
        }
        for (std::size_t i = Graph::depth; i > 0; --i) {
            per_channel[i] = !shares[i] || before_scaling[i];
            const layer_facts& layer = layers[i][per_channel[i] ? 1 : 0];
            for (const std::size_t source : Graph::facts[i].reads) {
                const bool passes = layer.takes == source_encodings::per_plane
                                        ? layers[source][0].writes_planes
                                        : layer.takes != source_encodings::shared && !layer.mixes;
                shares[source] = shares[source] || shares[i] || !passes;
                before_scaling[source] = before_scaling[source] && layer.scaled_channels.count > 1 &&
                                         !layers[source][1].keeps_encoding &&
                                         layers[source][1].output_channels({}) == layer.scaled_channels;
                rectified[source] = rectified[source] && (layer.rectifies || (layer.keeps_encoding && rectified[i]));
                holds_zero[source] = holds_zero[source] || layer.pads || (layer.keeps_encoding && holds_zero[i]);
                weighs_each_input = weighs_each_input && (source != 0 || layer.takes == source_encodings::per_number);
            }
        }

        if constexpr (scales_its_input<Graph> && folded_layers<Graph> <= 1) {
            constexpr forms::scaling scaling = Graph::template node<1>::layer::form;
            layouts[0] = {scaling.length, scaling.stride};
        } else if (weighs_each_input || folded_layers<Graph> > 1) {
            layouts[0] = {Graph::first::result::size, 1};
        }
        for (std::size_t i = 0; i < tensors; ++i) {
            if (i > 0) {
                layouts[i] = layers[i][per_channel[i] ? 1 : 0].output_channels(layouts[Graph::facts[i].reads[0]]);
            }
            first_channel[i + 1] = first_channel[i] + layouts[i].count;
            most_channels = layouts[i].count > most_channels ? layouts[i].count : most_channels;
        }
    }
};

template <class Graph>
inline constexpr encoding_plan<Graph> encoding_plan_of{};

/// An imported network has one encoding for each tensor, and needs no plan.
template <class Graph, std::size_t Tensor>
concept keeps_channels_apart = !imported<Graph> && encoding_plan_of<Graph>.per_channel[Tensor];

template <class Graph, class Node>
using integer_layer_for = typename std::conditional_t<keeps_channels_apart<Graph, Node::index>,
                                                      per_channel_variant<per_tensor_layer<Graph, Node>>,
                                                      std::type_identity<per_tensor_layer<Graph, Node>>>::type;

/// More numbers than this are taken for a signal, such as a picture, unless their ranges show otherwise.
inline constexpr std::size_t most_features = 32;

/// Its inputs share one encoding if that costs little.
template <class Graph>
concept reads_a_signal = Graph::first::result::size > most_features && !scales_its_input<Graph>;

} // namespace ctnn::detail::inline CTNN_TARGET::int8
