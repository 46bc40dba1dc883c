// Integers that depend on the network's input. Layers hold them in floating point, which is exact for small ones. So
// each carries a bound on its size, and an operator is refused unless it is known to give ONNX's result within that.
#pragma once

#include "operators.hpp"

#include <string>

namespace ctnn::importer::onnx {

// Refuses integers that are only good enough to be indices.
void check_is_not_rounded(const value& tensor);

// The operator's outputs: as `known` translates them, but by integer rules where it computes integers.
results by_element_type(const std::string& kind, const operation& known, const call& op);

} // namespace ctnn::importer::onnx
