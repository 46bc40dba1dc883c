// The state of recurrent cells that are written out for one step of a sequence whose length the model leaves open.
// No layer remembers it, so a stream would begin anew at every step. It therefore becomes an input and an output of the
// network, paired as --state pairs them.
#pragma once

#include "model.hpp"
#include "options.hpp"

#include <string>
#include <vector>

namespace ctnn::importer::onnx {

// A value for each such cell: how far its state is from its first state, since a stream begins with zeros.
struct unrolled_state {
    bool may_stream = false;
    std::vector<value> before{}; // empty until the model has been given inputs for them
    std::vector<value> after{};
};

// Gives the model an input and an output for each of `states`, and pairs them. Returns the names of the inputs.
std::vector<std::string> add_state_ports(model& source, options& given, const std::vector<value>& states);

} // namespace ctnn::importer::onnx
