// Finds the prover's step for each layer: the tightest that the layer says enough for.
// Technique: a chain of `if constexpr` over `requires` expressions, in a function that is called only for its type.
#pragma once

#include <ctnn/network/keeps_forward.hpp>
#include <ctnn/prove/matrix_step.hpp>
#include <ctnn/prove/steps.hpp>
#include <ctnn/prove/terms_step.hpp>

#include <concepts>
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

/// Stands for what `list_terms` receives, where only its being callable matters.
struct any_listing {};

template <class Node, class Own, class... Sources>
auto choose_step() {
    using layer = typename Node::layer;
    constexpr bool summed = math::bounded_activation<typename activation_in<layer>::type>;
    if constexpr (!keeps_forward<Node>(typename Node::sources{})) {
        return std::type_identity<unbounded_step<Own>>{};
    } else if constexpr (summed && requires { layer::matrix_inputs; }) {
        return std::type_identity<matrix_step<Node, Own, Sources...>>{};
    } else if constexpr (summed && (only_moves<layer> || requires(typename Node::table table, any_listing sums) {
                             { layer::list_terms(table, sums) } -> std::same_as<void>;
                         })) {
        return std::type_identity<terms_step<Node, Own, Sources...>>{};
    } else if constexpr (gives_intervals<Node, Own, Sources...>) {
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
