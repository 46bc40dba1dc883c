// What the walks need to know about a connected network as a whole.
// Technique: facts about all nodes are gathered into constexpr arrays, so that ordinary loops can work on them.
#pragma once

#include <ctnn/layers/input.hpp>
#include <ctnn/meta/sentence.hpp>
#include <ctnn/meta/slot.hpp>
#include <ctnn/network/wiring.hpp>

#include <boost/hana/unpack.hpp>

#include <array>
#include <cstddef>
#include <span>
#include <utility>

namespace ctnn::detail::inline CTNN_TARGET {

/// A node as a value.
struct node_facts {
    std::span<const std::size_t> reads;
    const meta::sentence* complaint;
    tensor_shape shape;
    std::size_t size;
    std::size_t parameters; ///< Its own, so none if it is tied.
    std::size_t multiply_adds;
    std::size_t scratch;
    bool owns_table;
    bool learns;
    bool tied;
    bool slides; ///< It moves a window over its input.
};

template <std::size_t Count>
constexpr std::size_t total_of(const std::array<node_facts, Count>& facts, auto node_facts::* fact) {
    std::size_t sum = 0;
    for (const node_facts& one : facts) {
        sum += one.*fact;
    }
    return sum;
}

template <std::size_t Count>
constexpr std::array<std::size_t, Count> last_readers(const std::array<node_facts, Count>& facts) {
    std::array<std::size_t, Count> reader{};
    for (std::size_t i = 0; i < Count; ++i) {
        for (const std::size_t source : facts[i].reads) {
            reader[source] = i;
        }
    }
    return reader;
}

template <std::size_t Owners, std::size_t Count>
constexpr std::array<std::size_t, Owners> table_owners(const std::array<node_facts, Count>& facts) {
    std::array<std::size_t, Owners> indices{};
    for (std::size_t i = 0, found = 0; found < Owners; ++i) {
        if (facts[i].owns_table) {
            indices[found++] = i;
        }
    }
    return indices;
}

template <std::size_t Count>
constexpr meta::sentence first_complaint(const std::array<node_facts, Count>& facts) {
    for (const node_facts& one : facts) {
        if (!one.complaint->empty()) {
            return *one.complaint;
        }
    }
    const auto reader = last_readers(facts);
    for (std::size_t i = 1; i + 1 < Count; ++i) {
        if (reader[i] == 0) {
            return meta::require(false, "layer ", i, ": no later layer reads it");
        }
    }
    return {};
}

template <class Node>
inline constexpr node_facts facts_of{Node::reads,
                                     &Node::layer::complaint,
                                     Node::layer::output,
                                     Node::result::size,
                                     Node::owns_table ? Node::table::rows* Node::table::columns : 0,
                                     Node::layer::multiply_adds,
                                     Node::layer::scratch,
                                     Node::owns_table,
                                     Node::learns,
                                     Node::owner != Node::index,
                                     concepts::has_form<Node, forms::convolution> ||
                                         concepts::has_form<Node, forms::max_pooling> ||
                                         concepts::has_form<Node, forms::average_pooling>};

template <class Nodes>
struct graph_of;

template <class Input, class... Nodes>
struct graph_of<hana::basic_tuple<Input, Nodes...>> {
    using nodes = hana::basic_tuple<Nodes...>;
    template <std::size_t Index>
    using node = node_at<
        meta::slots<meta::slot<0, hana::basic_type<Input>>, meta::slot<Nodes::index, hana::basic_type<Nodes>>...>,
        Index>;

    static constexpr std::size_t depth = sizeof...(Nodes);
    using first = Input;
    using last = node<depth>;
    using value_type = typename Input::result::values::value_type;

    /// Room for every tensor at once, as training and tracing need.
    using tensor_slots = meta::slots<typename Input::result::slot, typename Nodes::result::slot...>;

    static constexpr std::array<node_facts, depth + 1> facts{facts_of<Input>, facts_of<Nodes>...};

    /// For each tensor, the last layer that reads it.
    static constexpr auto last_reader = last_readers(facts);

    /// The layers that own a table, in order.
    static constexpr auto owners = table_owners<total_of(facts, &node_facts::owns_table)>(facts);
};

template <class T, class Input, class Placements>
using connected_graph = graph_of<typename decltype(connected_nodes<T, Input, Placements>())::type>;

/// Checks what must hold before layers can be connected at all.
template <class... Layers>
inline constexpr meta::sentence topology_complaint = meta::require(false, "a network begins with input<N>");

template <concepts::input Input, class... Layers>
inline constexpr meta::sentence topology_complaint<Input, Layers...> =
    meta::require(sizeof...(Layers) > 0, "this network has 0 layers after its input, but needs at least 1") |
    meta::require(Input::shape.size() > 0, "the input's width is 0, but must be at least 1") |
    meta::require(meta::all_of<concepts::layer_or_activation<Layers>...>,
                  "everything after a network's input must be a layer or an activation");

/// After such a mistake, a harmless topology stands in, so that no second error buries the first.
template <class T, class... Layers>
struct topology {
    static constexpr meta::sentence complaint = topology_complaint<Layers...>;
    using graph = graph_of<hana::basic_tuple<node<void, placeholder<shape_of<1>>, 0, false, tensor<T, 0, 1>>>>;
};

template <class T, class Input, class... Layers>
    requires(topology_complaint<Input, Layers...>.empty())
struct topology<T, Input, Layers...> {
    using connected = connected_graph<T, Input, placements<Input, Layers...>>;

    // Classes, not aliases: their names then spell the user's layers and not every node, and GCC mangles a name in
    // time that grows with its square.
    struct graph : connected {
        struct tensors : connected::tensor_slots {};
    };
    static constexpr meta::sentence complaint = first_complaint(graph::facts);
};

} // namespace ctnn::detail::inline CTNN_TARGET
