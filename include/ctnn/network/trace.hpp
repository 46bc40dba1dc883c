// Every neuron's weighted sum and activation for one input.
// Technique: a Hana tuple holds arrays of different widths, and `hana::for_each` fills them node by node.
#pragma once

#include <ctnn/meta/boxed.hpp>
#include <ctnn/network/forward.hpp>
#include <ctnn/network/network.hpp>

#include <boost/hana/at.hpp>
#include <boost/hana/basic_tuple.hpp>
#include <boost/hana/for_each.hpp>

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
    CTNN_PER_TARGET [[nodiscard]] constexpr const auto& layer() const {
        return boost::hana::at_c<Layer>(layers);
    }

    CTNN_PER_TARGET [[nodiscard]] constexpr const auto& output() const {
        return layer<sizeof...(LayerTraces) - 1>().activations;
    }
};

namespace detail::inline CTNN_TARGET {

template <class Node, class... Source>
constexpr void trace_layer(auto& traced, const auto& tables, auto& tensors, tensor_list<Source...> /*sources*/) {
    auto& y = tensors.template at<typename Node::result>();
    const auto copy_into = [&](auto& numbers) {
        math::map(math::values_view<typename Node::result::values::value_type, Node::result::size>{numbers.data()},
                  math::unchanged, y);
    };
    if constexpr (concepts::activated<Node>) {
        Node::layer::weighted_sums(detail::table_in<Node>(tables), y, tensors.template at<Source>()...);
        copy_into(traced.sums);
    }
    run_layer<Node>::run(tables, tensors);
    copy_into(traced.activations);
    if constexpr (!concepts::activated<Node>) {
        traced.sums = traced.activations;
    }
}

template <class... Node>
auto trace_type(hana::basic_tuple<Node...> nodes)
    -> network_trace<layer_trace<typename Node::result::values::value_type, Node::result::size>...>;

template <class Net>
using trace_of = decltype(trace_type(typename Net::graph::nodes{}));

} // namespace detail::inline CTNN_TARGET

/// `trace(net, {0, 1}).layer<0>().sums[neuron]`
template <concepts::network Net>
CTNN_PER_TARGET [[nodiscard]] constexpr detail::trace_of<Net>
trace(const Net& net, const detail::checked_input<typename Net::graph>& input) {
    using graph = typename Net::graph;
    const typename Net::tables& tables = net;
    meta::boxed<detail::separate_tensors<graph>> tensors(static_cast<const typename Net::input_type&>(input));
    detail::trace_of<Net> traced{};
    boost::hana::for_each(typename graph::nodes{}, [&]<class Node>(Node /*node*/) {
        detail::trace_layer<Node>(boost::hana::at_c<Node::index - 1>(traced.layers), tables, tensors.value,
                                  typename Node::sources{});
    });
    return traced;
}

} // namespace ctnn
