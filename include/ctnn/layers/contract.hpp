// All that a layer may say of itself, as one concept each. Every walk asks these, and never a layer's type or the
// members themselves. docs/layer-contract.md explains each.
// Technique: each concept ends with `states`, so that what described one `forward` does not pass to an heir that
// replaces it.
#pragma once

#include <ctnn/layers/activations.hpp>
#include <ctnn/layers/forms.hpp>
#include <ctnn/layers/layer.hpp>
#include <ctnn/math/interval.hpp>
#include <ctnn/math/values.hpp>
#include <ctnn/meta/describes.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>

namespace ctnn::meta::inline CTNN_TARGET::members {
CTNN_DETAIL_MEMBER(takes_blocks);
}

namespace ctnn {
namespace detail::inline CTNN_TARGET {

/// The tensors that a node reads. A *node* is a layer in its place in a network: see network/wiring.hpp.
template <class... Tensors>
struct tensor_list {};

/// What `list_terms` receives, where only the call matters.
struct no_listing {
    constexpr void add(std::size_t /*output*/, std::size_t /*source*/, std::size_t /*index*/, double /*weight*/) {}
    constexpr void set_bias(std::size_t /*output*/, double /*bias*/) {}
    constexpr void set_hinge(std::size_t /*output*/, double /*slope*/) {}
};

/// A node's member functions, with the arguments that they are called with.
template <class Node, class = typename Node::sources>
struct functions_of;

template <class Node, class... Source>
struct functions_of<Node, tensor_list<Source...>> {
    using layer = typename Node::layer;
    using table = typename Node::table;
    using y = typename Node::result::values;
    using T = typename y::value_type;
    template <class Tensor>
    using ranges = math::intervals<T, Tensor::size>;

    /// A layer with no parameters may take its empty table by value.
    template <class Name, class... Arguments>
    using on_table = meta::member<Name, void(const table&, Arguments...), void(table, Arguments...)>;

    using forward = on_table<meta::members::forward, y&, const typename Source::values&...>;
    using weighted_sums = on_table<meta::members::weighted_sums, y&, const typename Source::values&...>;
    using bounds = on_table<meta::members::bounds, ranges<typename Node::result>&, const ranges<Source>&...>;
    using list_terms = on_table<meta::members::list_terms, no_listing&>;

    template <class Given>
    using backward = meta::member<
        meta::members::backward,
        void(const Given&, table&, const y&, const y&, const typename Source::values&..., typename Source::values&...),
        void(Given, table&, const y&, const y&, const typename Source::values&..., typename Source::values&...)>;

    template <class Space>
    using forward_in =
        meta::member<meta::members::forward_in, void(Space&, const table&, y&, const typename Source::values&...)>;

    template <class State>
    using resume =
        meta::member<meta::members::resume, void(const table&, State&, y&, const typename Source::values&...),
                     void(table, State&, y&, const typename Source::values&...)>;

    static constexpr bool has_bounds = requires(const table& given, ranges<typename Node::result>& result) {
        layer::bounds(given, result, ranges<Source>{}...);
    };
};

template <class Node>
using state_of = math::values<typename Node::result::values::value_type, Node::layer::state_size>;

/// A name that two bases declare is ambiguous, which tells whether a layer has that member, whatever its signature.
struct other_backward {
    int backward;
};
template <class Layer>
struct beside_other_backward : Layer, other_backward {};
template <class Layer>
concept names_backward = !requires { &beside_other_backward<Layer>::backward; };

template <class Node, class Member>
concept states = meta::built_in<typename Node::layer> ||
                 meta::describes<typename Node::layer, typename functions_of<Node>::forward, Member>;

template <class Node, class Name>
concept states_constant = states<Node, meta::member<Name>>;

} // namespace detail::inline CTNN_TARGET

namespace concepts {

/// `forward` is `weighted_sums`, and then its `activation` on each number.
template <class Node>
concept activated = requires { typename Node::layer::activation; } &&
                    (detail::states<Node, typename detail::functions_of<Node>::weighted_sums> ||
                     meta::declarer_of<typename Node::layer, typename detail::functions_of<Node>::weighted_sums> == 0);

/// `form` says which of the operations in layers/forms.hpp it is.
template <class Node, class Form>
concept has_form =
    std::is_same_v<decltype(Node::layer::form), const Form> && detail::states_constant<Node, meta::members::form>;

/// Its temporaries are a `scratch_space`, which `forward_in(space, table, y, x...)` takes from the caller.
template <class Node>
concept takes_scratch =
    requires { typename Node::layer::scratch_space; } &&
    detail::states<Node, typename detail::functions_of<Node>::template forward_in<typename Node::layer::scratch_space>>;

template <class Node>
concept gives_probabilities = Node::layer::gives_probabilities &&
                              (detail::states_constant<Node, meta::members::gives_probabilities> || activated<Node>);

// Training

template <class Node>
concept stochastic = Node::layer::stochastic && detail::states_constant<Node, meta::members::stochastic>;

template <class Node>
concept matrix_only = Node::layer::matrix_only && detail::states_constant<Node, meta::members::matrix_only>;

/// It has a `backward` of its own.
template <class Node, class Backward = typename detail::functions_of<Node>::template backward<
                          std::conditional_t<Node::layer::stochastic, training_noise, typename Node::table>>>
concept differentiable = Node::layer::differentiable &&
                         (detail::states<Node, Backward> || (meta::declarer_of<typename Node::layer, Backward> == 0 &&
                                                             detail::names_backward<typename Node::layer>));

// Time

/// It says what it does along each axis, by `along_time(axis)`.
template <class Node>
concept follows_time = requires {
    { Node::layer::along_time(-1) } -> std::same_as<timing>;
} && detail::states_constant<Node, meta::members::along_time>;

template <class Node>
concept stepwise = Node::layer::stepwise && detail::states_constant<Node, meta::members::stepwise>;

template <class Node>
concept ends_sequence = Node::layer::ends_sequence && detail::states_constant<Node, meta::members::ends_sequence>;

/// It carries `state_size` numbers from step to step, by `resume(table, state, y, x)`.
template <class Node>
concept stateful = Node::layer::state_size > 0 &&
                   detail::states<Node, typename detail::functions_of<Node>::template resume<detail::state_of<Node>>>;

/// Its state begins as the tensors that it reads after the first, by `restart(state, those...)`.
template <class Node>
concept restarts = stateful<Node> && requires { &Node::layer::restart; };

/// It is faster on a block of a stream's steps than on each, by `forward_block(space, table, y, x, steps, state...)`.
template <class Node>
concept takes_blocks = Node::layer::takes_blocks && detail::states_constant<Node, meta::members::takes_blocks>;

// Bounds and linear forms, which layers/bounds.hpp describes

template <class Node>
concept has_bounds =
    detail::functions_of<Node>::has_bounds && detail::states<Node, typename detail::functions_of<Node>::bounds>;

template <class Node>
concept only_moves = Node::layer::only_moves && detail::states_constant<Node, meta::members::only_moves>;

/// The sums that it states pass through an activation that it has stated too, or through none.
template <class Node>
concept plainly_summed = activated<Node> || !requires { typename Node::layer::activation; };

template <class Node>
concept matrix = requires { Node::layer::matrix_inputs; } && plainly_summed<Node> &&
                 detail::states_constant<Node, meta::members::matrix_inputs>;

template <class Node>
concept lists_terms =
    requires(const typename Node::table& table, detail::no_listing& sums) { Node::layer::list_terms(table, sums); } &&
    plainly_summed<Node> && detail::states<Node, typename detail::functions_of<Node>::list_terms> &&
    detail::states_constant<Node, meta::members::roundings>;

template <class Node>
concept keeps_order = requires { Node::layer::order_margin(math::range{}, math::range{}); } &&
                      detail::states_constant<Node, meta::members::order_margin>;

} // namespace concepts

namespace detail::inline CTNN_TARGET {

template <class Node>
struct stated_activation {
    using type = linear;
};

template <concepts::activated Node>
struct stated_activation<Node> {
    using type = typename Node::layer::activation;
};

/// What a node's weighted sums pass through.
template <class Node>
using activation_of = typename stated_activation<Node>::type;

} // namespace detail::inline CTNN_TARGET
} // namespace ctnn
