// What ctnn's layers compute, on one number at a time, for inputs that are known at import.
#pragma once

#include <string>
#include <vector>

namespace ctnn::importer::onnx {

using function_of_one = double (*)(double x, const std::vector<double>& arguments);
using function_of_two = double (*)(double a, double b);

function_of_one folding_of_activation(const std::string& kind);

// For a reduction, the step from one number to the next. Null for a layer of another sort.
function_of_two folding_of_combination(const std::string& kind);

} // namespace ctnn::importer::onnx
