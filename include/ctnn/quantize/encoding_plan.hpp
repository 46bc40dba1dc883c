// Which tensors may have an encoding for each channel, and which need a byte for zero.
// Technique: a walk from the output backwards asks each step what it takes, and one forwards lays the channels out.
//
// Inputs and outputs may be in different units. So per-channel encodings begin at the input, for as long as its readers
// weigh each number on its own, and reach back from the output through every step that can keep channels apart.
#pragma once

#include <ctnn/meta/slot.hpp>
#include <ctnn/quantize/choose_step.hpp>
#include <ctnn/quantize/steps/step.hpp>

#include <cstddef>
#include <type_traits>

namespace ctnn::detail::int8 {

template <class Step>
struct per_channel_form : std::type_identity<Step> {};
template <class Step>
    requires requires { typename Step::per_channel; }
struct per_channel_form<Step> : std::type_identity<typename Step::per_channel> {};

/// What a step says of its encodings, as a value.
struct step_facts {
    source_encodings takes = source_encodings::shared;
    bool mixes = false;
    bool pads = false;
    bool keeps_encoding = false;
    bool writes_planes = false;
    channels (*output_channels)(const channels&) = nullptr;

    template <class Step>
    static constexpr step_facts of() {
        return {Step::takes, Step::mixes, Step::pads, Step::keeps_encoding, Step::writes_planes, Step::output_channels};
    }
};

template <class Graph, class Nodes = typename Graph::nodes>
struct encoding_plan;

template <class Graph, class... Nodes>
struct encoding_plan<Graph, hana::basic_tuple<Nodes...>> {
    static constexpr std::size_t tensors = Graph::depth + 1;

    bool per_channel[tensors]{}; ///< Its step takes the form `per_channel`.
    bool holds_zero[tensors]{};
    channels layouts[tensors];
    std::size_t first_channel[tensors + 1]{}; ///< With the channels of all tensors laid end to end.
    std::size_t most_channels = 1;

    constexpr encoding_plan() {
        const step_facts steps[][2] = {
            {},
            {step_facts::of<per_tensor_step<Graph, Nodes>>(),
             step_facts::of<typename per_channel_form<per_tensor_step<Graph, Nodes>>::type>()}...};
        bool shares[tensors]{};
        bool weighs_each_input = true;
        for (std::size_t i = Graph::depth; i > 0; --i) {
            per_channel[i] = !shares[i];
            const step_facts& step = steps[i][per_channel[i] ? 1 : 0];
            for (const std::size_t source : Graph::facts[i].reads) {
                const bool passes = step.takes == source_encodings::per_plane
                                        ? steps[source][0].writes_planes
                                        : step.takes != source_encodings::shared && !step.mixes;
                shares[source] = shares[source] || shares[i] || !passes;
                holds_zero[source] = holds_zero[source] || step.pads || (step.keeps_encoding && holds_zero[i]);
                weighs_each_input = weighs_each_input && (source != 0 || step.takes == source_encodings::per_number);
            }
        }

        if constexpr (scales_its_input<Graph>) {
            layouts[0] = {layer_at<Graph, 1>::length, layer_at<Graph, 1>::stride};
        } else if (weighs_each_input) {
            layouts[0] = {Graph::first::result::size, 1};
        }
        for (std::size_t i = 0; i < tensors; ++i) {
            if (i > 0) {
                layouts[i] = steps[i][per_channel[i] ? 1 : 0].output_channels(layouts[Graph::facts[i].reads[0]]);
            }
            first_channel[i + 1] = first_channel[i] + layouts[i].count;
            most_channels = layouts[i].count > most_channels ? layouts[i].count : most_channels;
        }
    }
};

template <class Graph>
inline constexpr encoding_plan<Graph> encoding_plan_of{};

template <class Graph, class Node>
using step_for = typename std::conditional_t<encoding_plan_of<Graph>.per_channel[Node::index],
                                             per_channel_form<per_tensor_step<Graph, Node>>,
                                             std::type_identity<per_tensor_step<Graph, Node>>>::type;

/// More numbers than this are taken for a signal, such as a picture, unless their ranges show otherwise.
inline constexpr std::size_t most_features = 32;

/// Its inputs share one encoding if that costs little.
template <class Graph>
concept reads_a_signal = Graph::first::result::size > most_features && !scales_its_input<Graph>;

} // namespace ctnn::detail::int8
