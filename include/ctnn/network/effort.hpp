// What a sample costs the compiler's evaluator, in the units of meta/stages.hpp: about one operation on one lane.
// These are upper estimates. They size the stages of a long job, and decide when a job is too long for its form.
// Technique: no compiler tells how many steps are left, so the cost is modelled from the sizes in the types.
#pragma once

#include <ctnn/math/lanes.hpp>
#include <ctnn/network/graph.hpp>

#include <boost/hana/unpack.hpp>

#include <bit>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET {

template <class Node>
constexpr std::uint64_t layer_effort() {
    using layer = typename Node::layer;
    constexpr std::uint64_t call = 60;
    constexpr std::uint64_t each_output = 30; // An activation, and moving the numbers in and out of lanes.
    constexpr std::uint64_t parameters = Node::table::rows * Node::table::columns;
    constexpr std::uint64_t products = layer::multiply_adds > parameters ? layer::multiply_adds : parameters;
    if constexpr (requires { layer::effort; }) {
        return call + layer::effort + (each_output * Node::result::size);
    } else if constexpr (concepts::matrix_only<Node>) {
        // Spare lanes cost as much as used ones, and a layer that takes many steps copies each in and out.
        constexpr std::uint64_t rows = products / Node::table::columns;
        constexpr std::uint64_t steps = (rows / Node::table::rows) + 1;
        constexpr std::uint64_t each_row = std::bit_ceil(Node::table::columns) + (steps > 2 ? 12 : 1);
        return (call * (steps > 2 ? 2 * steps : 1)) + (2 * rows * each_row) +
               (each_output * Node::result::size * (layer::state_size > 0 ? 14 : 1));
    } else {
        return call + (12 * products) + (2 * each_output * Node::result::size);
    }
}

/// What a layer, or a model that is not a `basic_network`, says one call costs, if it says.
template <class Model>
inline constexpr std::uint64_t own_effort = 0;
template <class Model>
    requires requires { Model::effort; }
inline constexpr std::uint64_t own_effort<Model> = Model::effort;

/// A forward walk.
template <class Graph>
inline constexpr std::uint64_t forward_effort =
    boost::hana::unpack(typename Graph::nodes{}, []<class... Node>(Node... /*nodes*/) {
        std::uint64_t effort = 4 * Graph::first::result::size;
        for (const std::uint64_t layer : {std::uint64_t{0}, layer_effort<Node>()...}) {
            effort += layer;
        }
        return effort;
    });

/// A forward walk, a loss and a backward walk.
template <class Graph>
inline constexpr std::uint64_t learning_effort = forward_effort<Graph> * 5 / 2;

/// One pass over every parameter, of `operations` operations each.
template <class Graph>
constexpr std::uint64_t sweep_effort(std::uint64_t operations) {
    return boost::hana::unpack(typename Graph::nodes{}, [=]<class... Node>(Node... /*nodes*/) {
        std::uint64_t lanes = 0;
        for (const std::uint64_t table :
             {std::uint64_t{0}, std::uint64_t{Node::table::rows * (std::bit_ceil(Node::table::columns) + 4)}...}) {
            lanes += table;
        }
        return lanes * operations;
    });
}

} // namespace ctnn::detail::inline CTNN_TARGET
