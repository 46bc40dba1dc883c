// Finds the integer layer for each layer, from what that says of itself.
// Technique: a chain of `if constexpr` over the concepts of layers/contract.hpp, in a function that is called only for
// its type. The cheaper integer layers come first, and a list of terms is the last resort.
#pragma once

#include <ctnn/definitions/convolution.hpp>
#include <ctnn/definitions/pooling.hpp>
#include <ctnn/layers/contract.hpp>
#include <ctnn/network/graph.hpp>
#include <ctnn/network/terms.hpp>
#include <ctnn/quantize/float_weights.hpp>
#include <ctnn/quantize/layers/activation.hpp>
#include <ctnn/quantize/layers/arithmetic.hpp>
#include <ctnn/quantize/layers/constant.hpp>
#include <ctnn/quantize/layers/moves.hpp>
#include <ctnn/quantize/layers/pooling.hpp>
#include <ctnn/quantize/layers/scaling.hpp>
#include <ctnn/quantize/layers/softmax.hpp>
#include <ctnn/quantize/layers/terms.hpp>
#include <ctnn/quantize/layers/weighted.hpp>
#include <ctnn/quantize/origin.hpp>

#include <cstddef>
#include <type_traits>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

template <meta::sentence Complaint>
struct refused_layer : integer_layer_defaults {
    static constexpr meta::sentence complaint = Complaint;
};

inline constexpr meta::sentence undescribed_complaint = meta::require(
    false, "it has no int8 form, since it states no form, matrix_inputs, only_moves or list_terms beside its forward");

inline constexpr meta::sentence sums_complaint =
    meta::require(false, "it has no int8 form, since it has an activation but no weighted_sums");

/// A scaling that has gone into the weights of a dense layer after it.
struct folded_layer : integer_layer_defaults {};

/// Its neurons each weigh all of a row of its input.
template <class Node>
concept weighs_whole_rows =
    concepts::matrix<Node> || (concepts::has_form<Node, forms::sparse_matrix> && concepts::plainly_summed<Node>);

/// The length of such a row.
template <class Graph, weighs_whole_rows Node>
constexpr std::size_t row_length() {
    if constexpr (concepts::matrix<Node>) {
        return Node::layer::matrix_inputs;
    } else {
        return Graph::facts[Node::reads[0]].shape.along(-1);
    }
}

template <class Graph>
concept scales_its_input = Graph::last_reader[0] == 1 && scales<typename Graph::template node<1>>;

/// How many layers are folded, given that those before `Index` are scalings which only the next one reads.
template <class Graph, std::size_t Index>
constexpr std::size_t count_folded() {
    if constexpr (Index <= Graph::depth && Graph::last_reader[Index - 1] == Index) {
        using node = typename Graph::template node<Index>;
        if constexpr (scales<node>) {
            return count_folded<Graph, Index + 1>();
        } else if constexpr (weighs_whole_rows<node>) {
            return row_length<Graph, node>() == Graph::first::result::size ? Index - 1 : 0;
        }
    }
    return 0;
}

/// The scalings between the input and a dense layer. Their features may be in any units, and never share an encoding.
template <class Graph>
inline constexpr std::size_t folded_layers = imported<Graph> ? 0 : count_folded<Graph, 1>();

/// For a layer of weighted sums, which may pass through an activation.
template <class Graph, class Node, class... Source>
auto choose_for_sums() {
    using T = typename Graph::value_type;
    using layer = typename Node::layer;
    using activation = activation_of<Node>;
    constexpr std::size_t size = Node::result::size;
    constexpr bool shows_sums = requires(typename Node::table table, typename Node::result::values z) {
        layer::weighted_sums(table, z, typename Source::values{}...);
    };

    if constexpr (!changes_nothing<activation> && !shows_sums) {
        return std::type_identity<refused_layer<sums_complaint>>{};
    } else if constexpr (weighs_whole_rows<Node>) {
        constexpr std::size_t inputs = row_length<Graph, Node>();
        constexpr std::size_t rows = Graph::facts[Node::reads[0]].size / inputs;
        return std::type_identity<integer_dense<T, activation, rows, inputs, size / rows, origin_of<Graph>>>{};
    } else if constexpr (concepts::has_form<Node, forms::convolution> && concepts::plainly_summed<Node>) {
        using sizes = definitions::convolution<T, layer::form.input, layer::form.window, Node::table::columns,
                                               layer::form.groups>;
        return std::type_identity<integer_convolution<sizes, activation, origin_of<Graph>>>{};
    } else if constexpr (concepts::has_form<Node, forms::activation> && concepts::activated<Node>) {
        return std::type_identity<integer_activation<T, activation, size>>{};
    } else if constexpr (shows_hinge<Node>) {
        return std::type_identity<refused_layer<hinge_complaint>>{};
    } else if constexpr (has_terms<Node>) {
        constexpr bool reads_features = ((Graph::facts[Source::index].shape.rank == 1) && ...);
        return std::type_identity<integer_terms<Node, end_to_end<Source::size...>, reads_features>>{};
    } else {
        return std::type_identity<refused_layer<undescribed_complaint>>{};
    }
}

template <class Graph, class Routes>
using layer_for_routes =
    std::conditional_t<Routes::sources == 1 && !Routes::has_constant, integer_gather<Routes>,
                       std::conditional_t<imported<Graph>, integer_stack<Routes>, integer_merge<Routes>>>;

/// For a layer with no parameters that only moves numbers.
template <class Graph, class Node, class... Source>
auto choose_for_moves() {
    using concepts::has_form;
    using layer = typename Node::layer;
    using listed = listed_routes<Node, end_to_end<Source::size...>>;
    if constexpr (has_form<Node, forms::strided>) {
        return std::type_identity<integer_gather<strided_routes<layer::output, layer::form>>>{};
    } else if constexpr (has_form<Node, forms::padding>) {
        constexpr int axis = layer::form.axis;
        return std::type_identity<
            layer_for_routes<Graph, stacked_routes<layer::output, axis, layer::form.before, layer::form.value,
                                                   Graph::facts[Source::index].shape.along(axis)...>>>{};
    } else if constexpr (has_form<Node, forms::joining>) {
        constexpr int axis = layer::form.axis;
        return std::type_identity<layer_for_routes<
            Graph, stacked_routes<layer::output, axis, 0, 0.0, Graph::facts[Source::index].shape.along(axis)...>>>{};
    } else if constexpr (listed::list.in_place) {
        return std::type_identity<integer_copy<Node::result::size>>{};
    } else if constexpr (listed::list.constants <= 1) {
        return std::type_identity<layer_for_routes<Graph, listed>>{};
    } else {
        return choose_for_sums<Graph, Node, Source...>();
    }
}

template <class Graph, class Node, class... Source>
auto choose_layer(tensor_list<Source...> /*sources*/) {
    using concepts::has_form;
    using T = typename Graph::value_type;
    using layer = typename Node::layer;
    constexpr std::size_t size = Node::result::size;

    if constexpr (Node::index <= folded_layers<Graph>) {
        return std::type_identity<folded_layer>{};
    } else if constexpr (concepts::activated<Node> && !changes_nothing<activation_of<Node>>) {
        return choose_for_sums<Graph, Node, Source...>();
    } else if constexpr (has_form<Node, forms::identity> || has_form<Node, forms::reshape>) {
        return std::type_identity<integer_copy<size>>{};
    } else if constexpr (has_form<Node, forms::constant>) {
        return std::type_identity<integer_constant<Node, Source...>>{};
    } else if constexpr (scales<Node>) {
        return std::type_identity<integer_scaling<size, layer::form.length, layer::form.stride>>{};
    } else if constexpr (has_form<Node, forms::sum>) {
        return std::type_identity<
            integer_sum<layer::output, Graph::facts[Source::index].shape..., layer::form.right_weight>>{};
    } else if constexpr (has_form<Node, forms::product>) {
        return std::type_identity<integer_product<layer::output, Graph::facts[Source::index].shape...>>{};
    } else if constexpr (has_form<Node, forms::mean>) {
        using pool = pooling_of_lines<T, size * layer::form.length, layer::form.length, layer::form.stride>;
        return std::type_identity<integer_average_pool<pool, false, false>>{};
    } else if constexpr (has_form<Node, forms::maximum>) {
        using pool = pooling_of_lines<T, size * layer::form.length, layer::form.length, layer::form.stride>;
        return std::type_identity<integer_max_pool<pool, false>>{};
    } else if constexpr (has_form<Node, forms::softmax>) {
        return std::type_identity<integer_softmax<T, size, layer::form.length, layer::form.stride>>{};
    } else if constexpr (has_form<Node, forms::max_pooling>) {
        return std::type_identity<integer_max_pool<definitions::pooling<T, layer::form.input, layer::form.window>>>{};
    } else if constexpr (has_form<Node, forms::average_pooling>) {
        using pool = definitions::pooling<T, layer::form.input, layer::form.window>;
        return std::type_identity<integer_average_pool<pool, layer::form.counts_padding>>{};
    } else if constexpr ((concepts::only_moves<Node> && !Node::has_table) || has_form<Node, forms::strided> ||
                         has_form<Node, forms::padding> || has_form<Node, forms::joining>) {
        return choose_for_moves<Graph, Node, Source...>();
    } else {
        return choose_for_sums<Graph, Node, Source...>();
    }
}

/// The integer layer with one encoding for its whole output.
template <class Graph, class Node>
using per_tensor_layer = typename decltype(choose_layer<Graph, Node>(typename Node::sources{}))::type;

} // namespace ctnn::detail::inline CTNN_TARGET::int8
