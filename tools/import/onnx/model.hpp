// An ONNX model as plain data. Only read_model.cpp knows protobuf.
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

struct node {
    std::string kind; // the operator or function, after its domain unless that is ONNX's own: "ai.onnx.ml.Scaler"
    std::string name;
    std::vector<std::string> inputs, outputs; // an empty name is an omitted one
    named_values attributes;
    std::map<std::string, std::string> references; // attributes that are those of the function's caller
};

// The main graph, or a model-local function.
struct graph {
    std::vector<std::string> inputs, outputs;
    std::vector<node> nodes;
    named_values default_attributes;
    std::int64_t opset = 0;
};

struct dimension {
    std::optional<std::int64_t> length; // nothing if it is dynamic
    std::string name;
};

struct declared_input {
    std::string name;
    element type;
    std::vector<dimension> dims;
};

struct model {
    graph main;
    std::vector<declared_input> inputs;     // without the weights, and without those that were refused
    std::set<std::string> floating_outputs; // as declared
    std::vector<std::string> added_outputs; // that give the state of unrolled cells, after the graph's own
    named_values weights;
    std::map<std::string, graph> functions;
    std::set<std::filesystem::path> external_files; // that hold weights
    std::int64_t stored_numbers = 0;
};

// Throws if the file is no model. What is wrong with a part of it goes to `found`.
model read_model(const std::filesystem::path& file, faults& found);

// The type that ONNX numbers so. Refuses, by name, one that is not supported.
element element_of(std::int64_t data_type);

} // namespace ctnn::importer::onnx
