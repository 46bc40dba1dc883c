// A picture of any network, alone or with an input passing through it.
// Technique: the network's type decides between two drawings: neurons for a small chain, and blocks for the rest.
#pragma once

#include <ctnn/io/outline.hpp>
#include <ctnn/io/pictures/block_diagram.hpp>
#include <ctnn/io/pictures/frame.hpp>
#include <ctnn/io/pictures/neuron_diagram.hpp>
#include <ctnn/io/pictures/picture.hpp>
#include <ctnn/io/pictures/signal.hpp>
#include <ctnn/io/pictures/wires.hpp>
#include <ctnn/network/network.hpp>

#include <string>
#include <vector>

namespace ctnn {
namespace io::inline CTNN_TARGET::svg {

template <concepts::network Net>
picture network_diagram(const Net& net, const network_signal& signal, const network_labels& labels) {
    const network_outline layers = outline_of<Net>();
    const std::vector<layer_wires> wires = wires_of(net);
    return framed(wires.empty() ? block_diagram(layers, signal) : neuron_diagram(layers, wires, signal, labels).drawn(),
                  labels.title,
                  "A network of " + count_of(Net::depth, "layer") + " and " +
                      count_of(Net::parameter_count, "parameter") +
                      (signal.empty() ? "." : ", with its activations for one input."));
}

} // namespace io::inline CTNN_TARGET::svg

/// Neurons with their weights and biases, or blocks with their shapes.
template <concepts::network Net>
CTNN_PER_TARGET [[nodiscard]] picture network_picture(const Net& net, const network_labels& labels = {}) {
    return io::svg::network_diagram(net, {}, labels);
}

/// The same, with what `trace(net, input)` gives: `trace_picture(net, {0, 1})`.
template <concepts::network Net>
CTNN_PER_TARGET [[nodiscard]] picture trace_picture(const Net& net,
                                                    const detail::checked_input<typename Net::graph>& input,
                                                    const network_labels& labels = {}) {
    return io::svg::network_diagram(net, io::signal_of(net, input), labels);
}

} // namespace ctnn
