// A network's layers as plain values, for the summary and the pictures.
// Technique: one small template copies the facts out of each layer's type. Whatever reads them is ordinary code, which
// is compiled once however many networks there are.
#pragma once

#include <ctnn/io/readable.hpp>
#include <ctnn/io/spelling.hpp>
#include <ctnn/layers/recurrent.hpp>
#include <ctnn/layers/wrappers.hpp>
#include <ctnn/network/network.hpp>

#include <boost/hana/for_each.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace ctnn::io::inline CTNN_TARGET {

struct layer_outline {
    std::string title; ///< "dense relu", or for a named layer "trunk: dense relu".
    std::string shape; ///< Of its output: "4x8x8".
    std::size_t size = 0;
    std::vector<std::size_t> reads; ///< The numbers of earlier layers, where the input is 0.
    std::size_t parameters = 0;
    std::size_t multiply_adds = 0;
};

/// The input, and then each layer.
using network_outline = std::vector<layer_outline>;

/// A layer without the wrappers that say how it sits in its network.
template <class Layer>
struct bare {
    using type = Layer;
};
template <layer_name Name, class Layer>
struct bare<named<Name, Layer>> : bare<Layer> {};
template <layer_name Name, class Layer>
struct bare<from<Name, Layer>> : bare<Layer> {};
template <layer_name Name, class Layer>
struct bare<tied<Name, Layer>> : bare<Layer> {};
template <layer_name Name, class Layer>
struct bare<starting_from<Name, Layer>> : bare<Layer> {};
template <class Layer>
struct bare<frozen<Layer>> : bare<Layer> {};

/// "dense" for `ctnn::dense<8>`, and "tanh" for `ctnn::tanh_`. It needs nothing of a user's layer.
template <class Type>
std::string short_name() {
    std::string name = detail::compilers_name<Type>();
    if (name.ends_with('>')) {
        name.erase(name.find('<'));
    }
    name.erase(0, name.find_last_of(':') + 1);
    return name.substr(0, name.find_last_not_of('_') + 1);
}

template <class Node>
std::string title_of() {
    using written = typename Node::written;
    const std::string kind = short_name<typename bare<written>::type>();
    std::string title = kind;
    if constexpr (concepts::activated<Node>) {
        const std::string activation = short_name<typename Node::layer::activation>();
        title += activation == kind || activation == "linear" ? "" : ' ' + activation;
    }
    if constexpr (requires { written::label; }) {
        title = printable(written::label.text) + ": " + title;
    }
    if (Node::owner != Node::index) {
        title += ", tied to " + std::to_string(Node::owner);
    }
    return printable(Node::frozen ? title + ", frozen" : title, 80);
}

template <class Node>
layer_outline outline_layer() {
    const ctnn::detail::node_facts& facts = ctnn::detail::facts_of<Node>;
    return {.title = title_of<Node>(),
            .shape = (meta::sentence_writer{} << Node::layer::output).written().data(),
            .size = facts.size,
            .reads = {facts.reads.begin(), facts.reads.end()},
            .parameters = facts.parameters,
            .multiply_adds = facts.multiply_adds};
}

/// A nested network appears as its layers.
template <concepts::network Net>
network_outline outline_of() {
    network_outline layers{outline_layer<typename Net::graph::first>()};
    boost::hana::for_each(typename Net::graph::nodes{},
                          [&]<class Node>(Node /*node*/) { layers.push_back(outline_layer<Node>()); });
    return layers;
}

} // namespace ctnn::io::inline CTNN_TARGET
