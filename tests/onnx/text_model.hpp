// Small models in ONNX's text syntax, and their import.
#pragma once

#include "importing.hpp"

#include <onnx/defs/parser.h>

#include <string>

namespace text_model {

using namespace importing;
using importing::imported;

/// `graph` is "(inputs) => (outputs) <weights> { nodes }", and then any functions.
inline onnx::ModelProto parsed(const std::string& graph, int opset = 17) {
    const std::string text =
        "<ir_version: 8, opset_import: [\"\" : " + std::to_string(opset) + ", \"local\" : 1]> model " + graph;
    onnx::ModelProto model;
    const auto status = onnx::OnnxParser::Parse(model, text.c_str());
    INFO(status.ErrorMessage());
    REQUIRE(status.IsOK());
    return model;
}

inline std::string imported(const onnx::ModelProto& model, const onnx_options& options = {}) {
    return imported(written("model/model.onnx", model.SerializeAsString()), options);
}

} // namespace text_model
