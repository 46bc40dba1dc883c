// What passes through a network for one input, as plain values.
// Technique: `hana::for_each` copies the trace's tuple, whose elements all differ in type, into one vector.
#pragma once

#include <ctnn/network/network.hpp>
#include <ctnn/network/trace.hpp>

#include <boost/hana/for_each.hpp>

#include <span>
#include <vector>

namespace ctnn::io::inline CTNN_TARGET {

struct layer_signal {
    std::vector<double> sums, activations;
};

/// The input, and then each layer. It is empty in a picture of the network alone.
using network_signal = std::vector<layer_signal>;

template <concepts::network Net>
network_signal signal_of(const Net& net, const typename Net::input_type& input) {
    using numbers = std::span<const typename Net::value_type>;
    network_signal signal{{{}, {input.begin(), input.end()}}};
    const auto append = [&](numbers sums, numbers activations) {
        signal.push_back({{sums.begin(), sums.end()}, {activations.begin(), activations.end()}});
    };
    boost::hana::for_each(trace(net, input).layers, [&](const auto& layer) { append(layer.sums, layer.activations); });
    return signal;
}

} // namespace ctnn::io::inline CTNN_TARGET
