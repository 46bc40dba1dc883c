// The end of a header, which checks the rows of --inputs and --outputs: in the compiler if it can, or else as a
// program.
#pragma once

#include "network_text.hpp"

namespace ctnn::importer::onnx {

// What one call costs a compiler at most, in the units of ctnn/meta/stages.hpp.
std::int64_t call_effort(const std::vector<layer>& layers, bool in_int8);

std::string checks_text(const imported_network& net, const std::string& name, notes& remarks);

} // namespace ctnn::importer::onnx
