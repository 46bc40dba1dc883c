// Finds the plain dense layers that end a network, for which a long job in the compiler has a kernel.
// Technique: each step is a class that names the next, so the compiler builds the chain as it is asked for.
#pragma once

#include <ctnn/kernels/evaluator/backpropagation.hpp>
#include <ctnn/layers/contract.hpp>
#include <ctnn/network/graph.hpp>
#include <ctnn/network/tables.hpp>
#include <ctnn/train/losses.hpp>

#include <boost/hana/unpack.hpp>

#include <cstddef>
#include <type_traits>

namespace ctnn::detail::inline CTNN_TARGET {

/// Compilers let calls nest 512 deep, so no recursion over layers goes further than this.
inline constexpr std::size_t most_calls = 128;

/// The kernel spells out a term for each input and each neuron, which takes time to compile even if it never runs.
inline constexpr std::size_t widest_in_chain = 1024;

/// A built-in layer that is one product with its table, and an activation. A user's `backward` may do anything.
template <class Node>
concept learns_as_dense =
    meta::built_in<typename Node::layer> && concepts::matrix<Node> && concepts::matrix_only<Node> &&
    concepts::activated<Node> && concepts::differentiable<Node> && Node::learns &&
    Node::table::columns == Node::result::size && Node::table::rows == Node::layer::matrix_inputs + 1 &&
    Node::layer::matrix_inputs <= widest_in_chain && Node::table::columns <= widest_in_chain;

/// The first layer of the chain, or if there is none the number after the last layer.
template <class Graph>
inline constexpr std::size_t chain_start = hana::unpack(typename Graph::nodes{}, []<class... Node>(Node... /*nodes*/) {
    constexpr bool is_dense[] = {false, (kernels::evaluates_in_lanes && learns_as_dense<Node>)...};
    std::size_t index = Graph::depth;
    while (is_dense[index] && Graph::facts[index].reads[0] == index - 1 && Graph::depth - index < most_calls) {
        --index;
    }
    return index + 1;
});

/// Whether plain descent from these weights may leave out the inputs that are zero.
template <class Graph>
constexpr bool chain_may_skip_zeros(const tables_of<Graph, true>& weights) {
    bool may = true;
    const auto check = [&]<class Node>(Node /*node*/, [[maybe_unused]] const auto& table) {
        if constexpr (Node::index >= chain_start<Graph>) {
            may = may && kernels::evaluator::allows_skipping(table);
        }
    };
    weights.for_each_table(check, weights);
    return may;
}

template <class Graph, class Loss, std::size_t Index, bool WantsDx = true>
struct dense_chain : kernels::evaluator::dense_step<typename Graph::template node<Index>::layer,
                                                    table_slot<typename Graph::template node<Index>, true>, WantsDx,
                                                    dense_chain<Graph, Loss, Index + 1>> {};

template <class Loss, class T, std::size_t Outputs>
using chain_end =
    std::conditional_t<std::is_same_v<Loss, squared_error> && sizeof(T) == 4 && Outputs <= 64,
                       kernels::evaluator::squared_error_step<T, Outputs>, kernels::evaluator::loss_step<T, Outputs>>;

template <class Graph, class Loss, std::size_t Index, bool WantsDx>
    requires(Index > Graph::depth)
struct dense_chain<Graph, Loss, Index, WantsDx>
    : chain_end<Loss, typename Graph::value_type, Graph::last::result::size> {};

} // namespace ctnn::detail::inline CTNN_TARGET
