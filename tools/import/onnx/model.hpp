// A model as plain data, in the terms of ONNX. Only the readers know protobuf and FlatBuffers.
#pragma once

#include "faults.hpp"
#include "value.hpp"

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace ctnn::importer::onnx {

// A number is a tensor of no axes, and a list a tensor of one. Nothing stands for what was refused.
using named_values = std::map<std::string, std::optional<value>>;

// Why a part of the file could not be read. It matters only if the network needs that part.
struct unreadable {
    std::string cause, place;
};

struct graph;

struct node {
    std::string kind; // the operator or function, after its domain unless that is ONNX's own: "ai.onnx.ml.Scaler"
    std::string name;
    std::vector<std::string> inputs, outputs; // an empty name is an omitted one
    named_values attributes;
    std::map<std::string, std::string> references;              // attributes that are those of the function's caller
    std::map<std::string, std::shared_ptr<const graph>> bodies; // attributes that are graphs, as If and Loop have
    std::set<std::string> read_by_bodies;                       // They see the tensors of the graphs around them.
    std::vector<unreadable> unreadable_attributes;
};

// The main graph, a model-local function, or the body of a node.
struct graph {
    std::vector<std::string> inputs, outputs;
    std::vector<node> nodes;
    named_values weights;
    std::map<std::string, unreadable> unreadable_weights;
    named_values default_attributes;
    std::int64_t opset = 0;
};

// The names that its nodes, their bodies and its outputs read.
inline std::set<std::string> tensors_read_by(const graph& body) {
    std::set<std::string> read(body.outputs.begin(), body.outputs.end());
    for (const node& step : body.nodes) {
        read.insert(step.inputs.begin(), step.inputs.end());
        read.insert(step.read_by_bodies.begin(), step.read_by_bodies.end());
    }
    read.erase("");
    return read;
}

struct dimension {
    std::optional<std::int64_t> length; // nothing if it is dynamic
    std::string name;
};

struct declared_input {
    std::string name;
    element type;
    std::vector<dimension> dims;
    std::optional<std::vector<double>> fixed{}; // by --fix: all of its numbers, or one for all
};

struct operation;

enum class file_format : std::uint8_t { onnx, tflite };

struct model {
    file_format format = file_format::onnx;
    const std::map<std::string, operation>* operators = nullptr; // that the format has, by kind
    graph main;
    std::vector<declared_input> inputs;         // without the weights, and without those that were refused
    std::set<std::string> floating_outputs;     // as declared
    std::set<std::string> chosen_outputs;       // by --output, and so given whatever their type
    std::set<std::string> inputs_with_defaults; // which are among the weights
    std::map<std::string, graph> functions;
    std::set<std::filesystem::path> external_files; // that hold weights
    std::int64_t stored_numbers = 0;
    bool computes_in_half = false; // Its 16-bit floats are read as floats.
};

// Throws if the file is no model. What is wrong with a part of it goes to `found`.
model read_model(const std::filesystem::path& file, faults& found);

// The type that ONNX numbers so. Refuses, by name, one that is not supported.
element element_of(std::int64_t data_type);

} // namespace ctnn::importer::onnx
