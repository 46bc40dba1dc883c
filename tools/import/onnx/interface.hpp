// How a graph's inputs and outputs become a network's one input and one output: flattened, and joined in order.
#pragma once

#include "draft.hpp"
#include "model.hpp"
#include "options.hpp"
#include "translate.hpp"

#include <string>
#include <vector>

namespace ctnn::importer::onnx {

// One of the graph's inputs or outputs, and where it begins among the network's.
struct port {
    std::string name;
    shape dims;
    std::int64_t first;
};

inline std::int64_t total_size(const std::vector<port>& ports) {
    return ports.empty() ? 0 : ports.back().first + size_of(ports.back().dims);
}

struct sized_inputs {
    std::vector<port> ports;
    named_values fixed; // These are constants, and no part of the network's input.
};

// With the batch as 1, and other dynamic lengths as the user gave them.
sized_inputs size_inputs(const model& source, const options& given, faults& found, notes& remarks);

// The name of the one axis that has no length, if the model may be a stream's, to which no length matters.
std::optional<std::string> open_time_axis(const model& source, const options& given);

// Adds the draft's first layer, and gives each input's part of it.
named_values split_input(const model& source, const sized_inputs& sized, draft& net);

struct joined_output {
    std::vector<port> ports;
    std::vector<value> parts; // one for each port
    std::size_t layer;
};

// Of the floating-point outputs or, if there are none, of the integers and truths. --output overrides that.
joined_output join_outputs(const model& source, const translation& done, draft& net, notes& remarks);

// An output that comes back as an input at the next step.
struct state_pair {
    port input, output;
};
std::vector<state_pair> pair_state(const std::vector<port>& inputs, const std::vector<port>& outputs,
                                   const options& given);

// The outputs that a caller sees, where a stream keeps the state.
std::vector<value> without_state(const joined_output& output, const std::vector<state_pair>& state);

} // namespace ctnn::importer::onnx
