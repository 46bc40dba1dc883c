// From a marked draft to the type and the constants of a `ctnn::int8_network`, as a header spells them.
#pragma once

#include "lowering.hpp"
#include "onnx/network_text.hpp"

namespace ctnn::importer::int8 {

// With its constant channels dropped, and each table in the layer before it where that has room for one.
network tidied(network net);

onnx::definition definition_of(const network& net);

} // namespace ctnn::importer::int8
