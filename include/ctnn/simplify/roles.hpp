// What each layer of a network is to the simplifier.
// Technique: it asks only the concepts of layers/contract.hpp. So a user's layer that states a form is simplified like
// a built-in one, and an heir that computes something else is left as it is.
#pragma once

#include <ctnn/layers/contract.hpp>
#include <ctnn/layers/forms.hpp>
#include <ctnn/layers/window.hpp>
#include <ctnn/network/network.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace ctnn::detail::inline CTNN_TARGET::simplify {

enum class role : std::uint8_t { other, dense, conv, scaling, activation, identity };

struct layer_facts {
    role part = role::other;
    bool is_linear = false;
    bool has_name = false;
    bool branches = false; ///< It reads a named layer in place of the one before.
    bool stands_for_input = false;
    std::size_t owner = 0;
    forms::scaling neurons{}; ///< Where they lie in its output. For a scaling, the axis that it scales.
    /// A scaling along this axis of its input can be folded into its weights. Length 0: none can. Stride 0: any can.
    forms::scaling foldable{};
};

/// Whether `dense` can stand in for it.
template <class Node, tensor_shape In>
concept acts_as_dense =
    concepts::matrix<Node> && Node::layer::matrix_inputs == In.along(-1) && Node::table::rows == In.along(-1) + 1 &&
    Node::layer::output == In.with(-1, Node::table::columns);

template <class Node, tensor_shape In>
concept acts_as_conv =
    concepts::has_form<Node, forms::convolution> && concepts::plainly_summed<Node> && Node::layer::form.input == In &&
    Node::layer::output == geometry(In, Node::layer::form.window, false).output.with(0, Node::table::columns);

template <class Node, tensor_shape In>
constexpr layer_facts facts_by_form() {
    using layer = typename Node::layer;
    constexpr bool is_linear = std::is_same_v<activation_of<Node>, linear>;
    if constexpr (acts_as_dense<Node, In>) {
        return {.part = role::dense,
                .is_linear = is_linear,
                .neurons = {Node::table::columns, 1},
                .foldable = {In.along(-1), In.before(-1) == 1 ? 0 : 1}};
    } else if constexpr (acts_as_conv<Node, In>) {
        // Padding is not shifted, so it would need another bias. Groups would need another scaling for each filter.
        constexpr geometry window(In, layer::form.window, false);
        return {.part = role::conv,
                .is_linear = is_linear,
                .neurons = {Node::table::columns, window.positions},
                .foldable = {window.reads_padding() || layer::form.groups > 1 ? 0 : In.along(0), window.plane}};
    } else if constexpr (layer::output != In) {
        return {};
    } else if constexpr (concepts::has_form<Node, forms::scaling>) {
        return {.part = role::scaling, .neurons = layer::form};
    } else if constexpr (concepts::has_form<Node, forms::activation> && concepts::activated<Node>) {
        return {.part = is_linear ? role::identity : role::activation};
    } else {
        return {.part = concepts::has_form<Node, forms::identity> ? role::identity : role::other};
    }
}

/// A network's layers by their numbers. Those of a network inside it stay as they are.
template <class Net, class = std::make_index_sequence<Net::depth>>
struct roles;

template <class T, class Input, class... Layers, std::size_t... I>
struct roles<basic_network<T, Input, Layers...>, std::index_sequence<I...>> {
    using graph = typename basic_network<T, Input, Layers...>::graph;

    template <std::size_t Index>
    using node = typename graph::template node<Index>;

private:
    using names = name_table<Input, Layers...>;

    template <std::size_t... Position>
    static auto by_position(std::index_sequence<Position...>)
        -> meta::slots<meta::slot<0, hana::basic_type<Input>>, meta::slot<Position + 1, hana::basic_type<Layers>>...>;

    static constexpr auto position_of = [] {
        std::array<std::size_t, graph::depth + 1> positions{};
        for (std::size_t i = 1; i <= graph::depth; ++i) {
            positions[i] = positions[i - 1] + (names::tensor_at[positions[i - 1]] < i ? 1 : 0);
        }
        return positions;
    }();

public:
    /// What the user wrote for a layer, or the whole network that it belongs to.
    template <std::size_t Index>
    using written = node_at<decltype(by_position(std::index_sequence_for<Layers...>{})), position_of[Index]>;

    static constexpr bool ends_written(std::size_t index) { return names::tensor_at[position_of[index]] == index; }

    template <std::size_t Index>
    static constexpr layer_facts describe() {
        constexpr const links& said = links_of<written<Index>>;
        layer_facts facts;
        if constexpr (!nests_a_network<written<Index>> && node<Index>::reads.size() == 1) {
            facts = facts_by_form<node<Index>, graph::facts[node<Index>::reads[0]].shape>();
        }
        facts.has_name = !said.label.empty();
        facts.branches = !said.source.empty();
        facts.stands_for_input = said.stands_for_input;
        facts.owner = node<Index>::owner;
        return facts;
    }

    static constexpr std::array<layer_facts, graph::depth + 1> all{layer_facts{}, describe<I + 1>()...};
};

template <const auto& Net>
using roles_of = roles<std::remove_cvref_t<decltype(Net)>>;

} // namespace ctnn::detail::inline CTNN_TARGET::simplify
