// The wires between neurons, for the layers that can be drawn that way.
// Technique: a partial specialisation matches one exact type. A user's layer that derives from `dense` may compute
// something else, so it does not match, and is drawn as a block.
#pragma once

#include <ctnn/io/outline.hpp>
#include <ctnn/layers/activation.hpp>
#include <ctnn/layers/dense.hpp>
#include <ctnn/layers/dropout.hpp>
#include <ctnn/layers/scale_shift.hpp>
#include <ctnn/layers/softmax.hpp>
#include <ctnn/network/network.hpp>

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

namespace ctnn::io {

/// Which neurons of the layer before reach each neuron.
enum class reach { unknown, all, own };

template <class Layer>
inline constexpr reach reach_of = concepts::activation<Layer> ? reach::own : reach::unknown;
template <std::size_t Width, class Activation>
inline constexpr reach reach_of<dense<Width, Activation>> = reach::all;
template <>
inline constexpr reach reach_of<softmax> = reach::all;
template <int Axis>
inline constexpr reach reach_of<scale_shift<Axis>> = reach::own;
template <int Axis>
inline constexpr reach reach_of<input_scaling<Axis>> = reach::own;
template <double Rate>
inline constexpr reach reach_of<dropout<Rate>> = reach::own;

struct wire {
    std::size_t source, target;
    std::optional<double> weight;
};

struct layer_wires {
    std::vector<wire> wires;
    std::vector<double> biases; ///< Empty if the layer has no parameters.
};

/// Beyond these, the numbers on the wires would not be legible.
inline constexpr std::size_t most_neurons = 12;
inline constexpr std::size_t most_wires = 64;
inline constexpr std::size_t most_layers = 6;

template <class Graph, class Layer, std::size_t Index>
constexpr bool has_few_wires() {
    using node = typename Graph::template node<Index>;
    constexpr std::size_t size = node::result::size;
    constexpr bool is_short_vector = node::layer::output.rank == 1 && size <= most_neurons;
    if constexpr (Index == 0) {
        return is_short_vector;
    } else {
        constexpr reach kind = reach_of<typename bare<Layer>::type>;
        return is_short_vector && kind != reach::unknown && node::reads[0] == Index - 1 &&
               (kind == reach::own || size * Graph::facts[Index - 1].size <= most_wires);
    }
}

template <class Layer, std::size_t Index, concepts::network Net>
layer_wires wires_into(const Net& net) {
    using node = typename Net::graph::template node<Index>;
    constexpr bool from_all = reach_of<typename bare<Layer>::type> == reach::all;
    layer_wires found;
    for (std::size_t target = 0; target < node::result::size; ++target) {
        for (std::size_t source = 0; source < Net::graph::facts[Index - 1].size; ++source) {
            if (from_all || source == target) {
                found.wires.push_back({source, target, std::nullopt});
            }
        }
    }
    if constexpr (node::has_table) {
        const auto parameters = net.template layer<Index - 1>();
        found.biases.assign(parameters.biases.begin(), parameters.biases.end());
        for (wire& one : found.wires) {
            if constexpr (from_all) {
                one.weight = parameters.weights[one.target][one.source];
            } else {
                one.weight = parameters.weights[one.target];
            }
        }
    }
    return found;
}

/// The wires into the input, which are none, and into each layer. It is empty unless the network is a small chain.
template <math::scalar T, class Input, class... Layers>
std::vector<layer_wires> wires_of(const basic_network<T, Input, Layers...>& net) {
    using graph = typename basic_network<T, Input, Layers...>::graph;
    return [&]<std::size_t... I>(std::index_sequence<I...>) -> std::vector<layer_wires> {
        if constexpr (graph::depth <= most_layers) { // On its own, since Clang limits the length of a fold.
            if constexpr (has_few_wires<graph, Input, 0>() && (has_few_wires<graph, Layers, I + 1>() && ...)) {
                return {layer_wires{}, wires_into<Layers, I + 1>(net)...};
            }
        }
        return {};
    }(std::index_sequence_for<Layers...>{});
}

} // namespace ctnn::io
