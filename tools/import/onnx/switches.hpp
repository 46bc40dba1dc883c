// --fix and --output: the part of a model that its user wants.
#pragma once

#include "model.hpp"
#include "options.hpp"

namespace ctnn::importer::onnx {

// Gives the inputs that --fix names their numbers.
void fix_inputs(model& source, const options& given);

// The constant that has `list` as its numbers, or its one number everywhere.
value fixed_value(const std::string& name, element type, const shape& dims, const std::vector<double>& list);

// Keeps the nodes that the outputs need.
void drop_needless_nodes(graph& main);

// Makes the tensors that --output names the outputs, with those that --state needs, and drops the nodes that none
// needs.
void choose_outputs(model& source, const options& given);

} // namespace ctnn::importer::onnx
