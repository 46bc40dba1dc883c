// Finds the abstract layer for each layer: the tightest that the layer says enough for.
// Technique: a chain of `if constexpr` over the concepts of layers/contract.hpp, in a function that is called only for
// its type.
#pragma once

#include <ctnn/layers/contract.hpp>
#include <ctnn/network/terms.hpp>
#include <ctnn/prove/abstract_layer.hpp>
#include <ctnn/prove/abstract_matrix.hpp>
#include <ctnn/prove/abstract_terms.hpp>

#include <cstddef>
#include <type_traits>

namespace ctnn::detail::inline CTNN_TARGET {

template <class Graph, class Tensor>
struct span_in {
    static constexpr std::size_t first() {
        std::size_t before = 0;
        for (std::size_t i = 0; i < Tensor::index; ++i) {
            before += Graph::facts[i].size;
        }
        return before;
    }
    using type = neuron_span<Tensor::index, first(), Tensor::size>;
};

template <class Node, class Own, class... Sources>
auto choose_abstraction() {
    constexpr bool summed = math::bounded_activation<activation_of<Node>>;
    if constexpr (summed && concepts::matrix<Node>) {
        return std::type_identity<abstract_matrix<Node, Own, Sources...>>{};
    } else if constexpr (summed && has_terms<Node>) {
        return std::type_identity<abstract_terms<Node, Own, Sources...>>{};
    } else if constexpr (concepts::has_bounds<Node>) {
        return std::type_identity<abstract_intervals<Node, Own, Sources...>>{};
    } else {
        return std::type_identity<no_abstraction<Own>>{};
    }
}

template <class Graph, class Node, class = typename Node::sources>
struct abstraction_of;

template <class Graph, class Node, class... Source>
struct abstraction_of<Graph, Node, tensor_list<Source...>> {
    using type = typename decltype(choose_abstraction<Node, typename span_in<Graph, typename Node::result>::type,
                                                      typename span_in<Graph, Source>::type...>())::type;
};

} // namespace ctnn::detail::inline CTNN_TARGET
