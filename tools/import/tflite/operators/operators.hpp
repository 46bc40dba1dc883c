// TFLite's operators. Most are ONNX's, in another layout and with their arguments in other places.
#pragma once

#include "tflite/layout.hpp"

#include <ctnn/layers/layer.hpp>

namespace ctnn::importer::tflite {

const operations& tflite_operators();

// The result after the activation that the operator has fused in.
value activated(const call& op, const value& result);

// An attribute that is 0 unless the file states it.
inline bool is_set(const call& op, const std::string& attribute) { return op.integer(attribute, 0) != 0; }

// An input that is one integer.
std::int64_t lone_integer(const call& op, std::size_t input);

operations arithmetic_operators();
operations movement_operators();
operations sequence_operators();
operations weighted_operators();

} // namespace ctnn::importer::tflite
