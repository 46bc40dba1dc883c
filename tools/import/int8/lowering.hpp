// Turns a draft whose tensors are marked as bytes into an int8 network.
// Each layer is asked for its output in the encoding of the mark after it. What only moves numbers passes the question
// on to its sources. What works on each byte alone becomes a table, and tables in a row become one.
#pragma once

#include "layers.hpp"
#include "onnx/interface.hpp"

namespace ctnn::importer::int8 {

// Whether any layer that the output needs is a mark.
bool is_quantized(const onnx::draft& net, std::size_t output);

// Throws `no_int8_form` unless every layer has one.
network lowered(const onnx::draft& net, const std::vector<onnx::port>& inputs, const std::vector<onnx::value>& outputs,
                file_format format, notes& remarks);

} // namespace ctnn::importer::int8
