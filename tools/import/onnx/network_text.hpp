// An imported network as a header: its topology, its weights, its labels, and then its checks.
#pragma once

#include "c_library.hpp"
#include "interface.hpp"
#include "samples.hpp"

#include <optional>
#include <string>
#include <vector>

namespace ctnn::importer::onnx {

// The object that a header defines.
struct definition {
    std::string type;
    std::string arguments; // of its constructor
    std::string legend;    // a sentence that says how to read them
    scalar_type scalar;
    std::int64_t effort;  // of one call, for the compiler
    double one_level = 0; // of an int8 network's outputs
    std::vector<model_ends::encoded_part> input_parts{}, output_parts{};
};

// `ctnn::basic_network<...>`
std::string topology_text(const std::vector<layer>& layers, scalar_type scalar);

definition float_definition(const std::vector<layer>& layers, scalar_type scalar);

struct imported_network {
    definition object;
    std::vector<port> inputs, outputs;
    std::vector<state_pair> state;
    std::optional<value> labels;
    samples checks;
};

std::string network_text(const imported_network& net, const std::string& name, notes& remarks);

} // namespace ctnn::importer::onnx
