// Computes with tensors. Constants are folded; anything else gets a layer. Kinds are the names of ctnn's layers.
#pragma once

#include "draft.hpp"

#include <string>
#include <vector>

namespace ctnn::importer::onnx {

// An activation, such as "leaky_relu", with its template arguments.
value applied(draft& net, const std::string& kind, const value& x, std::vector<double> arguments = {});

// A layer of two sources, such as "multiply". The shapes broadcast.
value combined(draft& net, const std::string& kind, const value& a, const value& b);

// A product with constants that were never learned, so that training leaves them alone.
value by_fixed_factors(draft& net, const value& x, const value& factors);

// `yes` where `truth` holds, and elsewhere `no`.
value chosen(draft& net, const value& truth, const value& yes, const value& no);

value negated(draft& net, const value& truth);

// Rounded towards zero.
value truncated(draft& net, const value& x);

// A reduction, such as "mean_along", over ascending axes, each of which stays with length 1.
value reduced(draft& net, const std::string& kind, value x, const std::vector<std::size_t>& axes);

// As NumPy's matmul.
value matrix_product(draft& net, const value& a, const value& b);

// Refuses a constant integer that may have been rounded on reading, as those past 2^53 are.
double exactly_known(element type, double number);

// A layer norm that neither scales nor shifts.
layer plain_layer_norm(draft& net, std::size_t source, double epsilon);

// If the tensor varies along one axis at most when it is broadcast to `rank` axes, that axis.
std::optional<std::size_t> lone_axis(const shape& dims, std::size_t rank);

} // namespace ctnn::importer::onnx
