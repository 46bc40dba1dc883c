// Finds the prover's step for each layer: the tightest that the layer says enough for.
// Technique: a chain of `if constexpr` over the concepts of layers/contract.hpp, in a function that is called only for its type.
#pragma once

#include <ctnn/layers/contract.hpp>
#include <ctnn/network/terms.hpp>
#include <ctnn/prove/matrix_step.hpp>
#include <ctnn/prove/steps.hpp>
#include <ctnn/prove/terms_step.hpp>

#include <cstddef>
#include <type_traits>

namespace ctnn::detail {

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
auto choose_step() {
    constexpr bool summed = math::bounded_activation<activation_of<Node>>;
    if constexpr (summed && concepts::matrix<Node>) {
        return std::type_identity<matrix_step<Node, Own, Sources...>>{};
    } else if constexpr (summed && has_terms<Node>) {
        return std::type_identity<terms_step<Node, Own, Sources...>>{};
    } else if constexpr (concepts::has_bounds<Node>) {
        return std::type_identity<interval_step<Node, Own, Sources...>>{};
    } else {
        return std::type_identity<unbounded_step<Own>>{};
    }
}

template <class Graph, class Node, class = typename Node::sources>
struct step_for;

template <class Graph, class Node, class... Source>
struct step_for<Graph, Node, tensor_list<Source...>> {
    using type = typename decltype(choose_step<Node, typename span_in<Graph, typename Node::result>::type,
                                               typename span_in<Graph, Source>::type...>())::type;
};

} // namespace ctnn::detail
