// Finds the int8 step for each layer, from what the layer says of itself.
// Technique: a chain of `if constexpr` over `requires` expressions, in a function that is called only for its type.
#pragma once

#include <ctnn/layers/bounds.hpp>
#include <ctnn/layers/scale_shift.hpp>
#include <ctnn/layers/softmax.hpp>
#include <ctnn/network/graph.hpp>
#include <ctnn/network/keeps_forward.hpp>
#include <ctnn/network/tables.hpp>
#include <ctnn/quantize/steps/activation.hpp>
#include <ctnn/quantize/steps/moves.hpp>
#include <ctnn/quantize/steps/pooling.hpp>
#include <ctnn/quantize/steps/softmax.hpp>
#include <ctnn/quantize/steps/sums.hpp>
#include <ctnn/quantize/steps/weighted.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>

namespace ctnn::detail::int8 {

template <class Line, tensor_shape In, int Axis>
Line line_in(const linewise<Line, In, Axis>* layer);

template <class Layer, class Line>
concept repeats = std::is_same_v<decltype(line_in(static_cast<const Layer*>(nullptr))), Line>;

template <class Layer>
concept is_sparse = requires { typename Layer::as_dense; };

template <class Layer>
concept is_dense = is_sparse<Layer> || requires { Layer::matrix_inputs; };

template <class T, class Layer>
concept is_activation =
    std::derived_from<Layer, typename elementwise<typename Layer::activation>::template on<T, Layer::output>>;

struct unsupported_step : step_defaults {
    static constexpr meta::sentence complaint = meta::require(
        false, "it has no int8 form; quantize takes dense, sparse, conv, pooling, add, subtract, scale_shift, softmax, "
               "activations, and layers that only move numbers");
};

/// A first scale_shift that has gone into the weights of the dense layer after it.
struct folded_step : step_defaults {};

template <class Graph, std::size_t Index>
using layer_at = typename Graph::template node<Index>::layer;

/// Layer `Index` alone reads the tensor before it, and is a dense layer on the whole of it.
template <class Graph, std::size_t Index>
concept dense_alone_reads = Index <= Graph::depth && Graph::last_reader[Index - 1] == Index &&
                            is_dense<layer_at<Graph, Index>> && layer_at<Graph, Index>::output.before(-1) == 1;

template <class Graph>
concept scales_its_input = Graph::last_reader[0] == 1 && repeats<layer_at<Graph, 1>, scale_shift_line>;

template <class Graph>
concept folds_its_scaling = scales_its_input<Graph> && dense_alone_reads<Graph, 2>;

template <class Graph, class Node, class First, class... More>
auto choose_step(tensor_list<First, More...> /*sources*/) {
    using T = typename Graph::value_type;
    using layer = typename Node::layer;
    using before = layer_at<Graph, First::index>;

    if constexpr (!requires { typename layer::bounded; } || !keeps_forward<Node>(typename Node::sources{})) {
        return std::type_identity<unsupported_step>{};
    } else if constexpr (Node::index == 1 && folds_its_scaling<Graph>) {
        return std::type_identity<folded_step>{};
    } else if constexpr (is_sparse<layer>) {
        return std::type_identity<unpacked_step<T, layer>>{};
    } else if constexpr (is_dense<layer>) {
        return std::type_identity<dense_step<T, layer>>{};
    } else if constexpr (requires { layer::window, layer::channels, layer::taps; }) {
        return std::type_identity<conv_step<T, layer, before::output.along(0)>>{};
    } else if constexpr (requires(math::values<T, 1> x, typename layer::places read) { layer::winner(x, read, 0); }) {
        return std::type_identity<max_pool_step<layer>>{};
    } else if constexpr (requires { layer::window, layer::divisor(0, 0); }) {
        return std::type_identity<average_pool_step<layer>>{};
    } else if constexpr (repeats<layer, scale_shift_line>) {
        return std::type_identity<scale_shift_step<layer>>{};
    } else if constexpr (repeats<layer, softmax_line>) {
        return std::type_identity<softmax_step<T, layer>>{};
    } else if constexpr (is_activation<T, layer>) {
        return std::type_identity<activation_step<T, layer>>{};
    } else if constexpr (requires { layer::operation::right_weight; }) {
        return std::type_identity<sum_step<layer, before, layer_at<Graph, More::index>...>>{};
    } else if constexpr (!Node::has_table && only_moves<layer>) {
        if constexpr (sizeof...(More) == 0 && routes_of<T, layer, First::size, More::size...>.constants == 0) {
            return std::type_identity<copy_step<T, layer, First::size>>{};
        } else {
            return std::type_identity<merge_step<T, layer, First::size, More::size...>>{};
        }
    } else {
        return std::type_identity<unsupported_step>{};
    }
}

/// The step with one encoding for its whole output.
template <class Graph, class Node>
using per_tensor_step = typename decltype(choose_step<Graph, Node>(typename Node::sources{}))::type;

} // namespace ctnn::detail::int8
