// Every neuron's weighted sum and activation for one input.
// Technique: `hana::unpack` turns the tuple of nodes back into a pack, which builds a tuple of arrays of different
// widths.
#pragma once

#include <ctnn/network/buffers.hpp>
#include <ctnn/network/forward.hpp>
#include <ctnn/network/network.hpp>

#include <boost/hana/at.hpp>
#include <boost/hana/basic_tuple.hpp>
#include <boost/hana/unpack.hpp>

#include <array>
#include <cstddef>

namespace ctnn {

/// In a layer with no activation the two are equal.
template <math::scalar T, std::size_t Width>
struct layer_trace {
    std::array<T, Width> sums;
    std::array<T, Width> activations;
};

template <class... LayerTraces>
struct network_trace {
    boost::hana::basic_tuple<LayerTraces...> layers;

    template <std::size_t Layer>
        requires(Layer < sizeof...(LayerTraces))
    [[nodiscard]] constexpr const auto& layer() const {
        return boost::hana::at_c<Layer>(layers);
    }

    [[nodiscard]] constexpr const auto& output() const { return layer<sizeof...(LayerTraces) - 1>().activations; }
};

namespace detail {

template <class Node, class... Source>
constexpr auto trace_layer(const auto& tables, auto& buffers, tensor_list<Source...> /*sources*/) {
    using values = typename Node::result::values;
    using array = std::array<typename values::value_type, values::count>;
    const values& y = buffers.template at<typename Node::result>();
    values sums = y;
    if constexpr (requires { typename Node::layer::activation; }) {
        Node::layer::weighted_sums(table_in<Node>(tables), sums, buffers.template at<Source>()...);
    }
    return layer_trace<typename values::value_type, values::count>{__builtin_bit_cast(array, sums),
                                                                   __builtin_bit_cast(array, y)};
}

} // namespace detail

/// `trace(net, {0, 1}).layer<0>().sums[neuron]`
template <concepts::network Net>
[[nodiscard]] constexpr auto trace(const Net& net, const detail::checked_input<typename Net::graph>& input) {
    using graph = typename Net::graph;
    const typename Net::tables& tables = net;
    detail::separate_buffers<graph> buffers(static_cast<const typename Net::input_type&>(input));
    detail::no_state state;
    detail::run_layers(tables, buffers, state, static_cast<typename graph::nodes*>(nullptr));
    return boost::hana::unpack(typename graph::nodes{}, [&]<class... Node>(Node... /*nodes*/) {
        return network_trace<layer_trace<typename Net::value_type, Node::result::size>...>{
            boost::hana::make_basic_tuple(detail::trace_layer<Node>(tables, buffers, typename Node::sources{})...)};
    });
}

} // namespace ctnn
