// A float layer's parameters as its integer layer reads them.
// Technique: a member's type is what the layer's function returns, so a table is copied only if it had to be made.
#pragma once

#include <ctnn/layers/contract.hpp>

#include <utility>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

template <class Node>
struct float_weights {
    const typename Node::table& table;

    constexpr explicit float_weights(const typename Node::table& own) : table(own) {}
};

/// A sparse layer gets its zeros back: no int8 kernel skips them.
template <concepts::has_form<forms::sparse_matrix> Node>
struct float_weights<Node> {
    decltype(Node::layer::dense_table(std::declval<const typename Node::table&>())) table;

    constexpr explicit float_weights(const typename Node::table& own) : table(Node::layer::dense_table(own)) {}
};

template <class Node>
concept scales = concepts::has_form<Node, forms::scaling> && !requires { typename Node::layer::activation; };

template <scales Node>
struct float_weights<Node> {
    decltype(Node::layer::factors_and_shifts(std::declval<const typename Node::table&>())) table;

    constexpr explicit float_weights(const typename Node::table& own) : table(Node::layer::factors_and_shifts(own)) {}
};

} // namespace ctnn::detail::inline CTNN_TARGET::int8
