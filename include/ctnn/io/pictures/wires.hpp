// The wires between neurons, for the layers that can be drawn that way.
// Technique: it asks the concepts of layers/contract.hpp. A layer that states no form is drawn as a block.
#pragma once

#include <ctnn/layers/contract.hpp>
#include <ctnn/layers/forms.hpp>
#include <ctnn/network/network.hpp>

#include <boost/hana/unpack.hpp>

#include <cstddef>
#include <optional>
#include <vector>

namespace ctnn::io::inline CTNN_TARGET {

/// Every neuron of the layer before reaches each of its own.
template <class Node>
concept fully_connected = concepts::matrix<Node> || concepts::has_form<Node, forms::softmax>;

template <class Node>
concept one_to_one = concepts::has_form<Node, forms::scaling> || concepts::has_form<Node, forms::activation> ||
                     concepts::has_form<Node, forms::identity>;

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

template <class Node>
inline constexpr bool is_short_vector = Node::layer::output.rank == 1 && Node::result::size <= most_neurons;

template <class Graph, class Node>
constexpr bool has_few_wires() {
    constexpr std::size_t inputs = Graph::facts[Node::index - 1].size;
    if constexpr (concepts::matrix<Node>) {
        if (Node::layer::matrix_inputs != inputs) {
            return false;
        }
    }
    return is_short_vector<Node> && Node::reads.size() == 1 && Node::reads[0] == Node::index - 1 &&
           (one_to_one<Node> || (fully_connected<Node> && Node::result::size * inputs <= most_wires));
}

template <class Node, concepts::network Net>
layer_wires wires_into(const Net& net) {
    constexpr std::size_t inputs = Net::graph::facts[Node::index - 1].size;
    [[maybe_unused]] const auto& table = ctnn::detail::table_in<Node>(net);
    layer_wires found;
    for (std::size_t target = 0; target < Node::result::size; ++target) {
        if constexpr (concepts::matrix<Node>) {
            for (std::size_t source = 0; source < inputs; ++source) {
                found.wires.push_back({source, target, table.at[source].at[target]});
            }
            found.biases.push_back(table.at[inputs].at[target]);
        } else if constexpr (fully_connected<Node>) {
            for (std::size_t source = 0; source < inputs; ++source) {
                found.wires.push_back({source, target, std::nullopt});
            }
        } else if constexpr (concepts::has_form<Node, forms::scaling>) {
            const auto& scaling = Node::layer::factors_and_shifts(table);
            const std::size_t channel = target / Node::layer::form.stride % Node::layer::form.length;
            found.wires.push_back({target, target, scaling.at[0].at[channel]});
            found.biases.push_back(scaling.at[1].at[channel]);
        } else {
            found.wires.push_back({target, target, std::nullopt});
        }
    }
    return found;
}

/// The wires into the input, which are none, and into each layer. It is empty unless the network is a small chain.
template <concepts::network Net>
std::vector<layer_wires> wires_of(const Net& net) {
    using graph = typename Net::graph;
    return boost::hana::unpack(
        typename graph::nodes{}, [&]<class... Node>(Node... /*nodes*/) -> std::vector<layer_wires> {
            if constexpr (graph::depth <= most_layers) { // On its own, since Clang limits the length of a fold.
                if constexpr (is_short_vector<typename graph::first> && (has_few_wires<graph, Node>() && ...)) {
                    return {layer_wires{}, wires_into<Node>(net)...};
                }
            }
            return {};
        });
}

} // namespace ctnn::io::inline CTNN_TARGET
