// The forward walk: every layer in turn, each on the tensors that it reads.
// Technique: the pack of nodes is expanded into straight-line code, so the topology costs nothing at run time.
#pragma once

#include <ctnn/meta/slot.hpp>
#include <ctnn/network/buffers.hpp>
#include <ctnn/network/graph.hpp>
#include <ctnn/network/tables.hpp>

#include <array>
#include <type_traits>

namespace ctnn::detail {

/// In place of a stream's state: every call starts afresh.
struct no_state {};

template <class Node, class State, class... Source>
[[gnu::always_inline]] CTNN_DETAIL_FLATTEN constexpr void run_layer(const auto& tables, auto& buffers, State& state,
                                                                    tensor_list<Source...> /*sources*/) {
    auto& y = buffers.template at<typename Node::result>();
    if constexpr (Node::layer::state_size > 0 && !std::is_same_v<State, no_state>) {
        Node::layer::resume(table_in<Node>(tables), state.template of<Node>(), y, buffers.template at<Source>()...);
    } else {
        Node::layer::forward(table_in<Node>(tables), y, buffers.template at<Source>()...);
    }
}

template <class... Nodes>
[[gnu::always_inline]] constexpr void run_layers(const auto& tables, auto& buffers, auto& state,
                                                 hana::basic_tuple<Nodes...>* /*nodes*/) {
    static_cast<void>(meta::in_turn{0, (run_layer<Nodes>(tables, buffers, state, typename Nodes::sources{}), 0)...});
}

template <class Graph>
using output_of = std::array<typename Graph::value_type, Graph::last::result::size>;

template <class Graph>
output_of<Graph> run_in_shared_buffer(const auto& tables, const typename Graph::value_type* input, auto& state) {
    output_of<Graph> output;
    shared_buffer<Graph> buffer(input, output.data());
    run_layers(tables, buffer, state, static_cast<typename Graph::nodes*>(nullptr));
    return output;
}

/// The output for one input, from tables in either form.
template <class Graph, class Tables, class State = no_state>
constexpr output_of<Graph> run(const Tables& tables,
                               const std::array<typename Graph::value_type, Graph::first::result::size>& input,
                               State&& state = {}) {
    if constexpr (!Tables::in_lanes) {
        if (!__builtin_is_constant_evaluated()) {
            return run_in_shared_buffer<Graph>(tables, input.data(), state);
        }
    }
    separate_buffers<Graph> buffers(input);
    run_layers(tables, buffers, state, static_cast<typename Graph::nodes*>(nullptr));
    return __builtin_bit_cast(output_of<Graph>, buffers.template at<typename Graph::last::result>());
}

} // namespace ctnn::detail
