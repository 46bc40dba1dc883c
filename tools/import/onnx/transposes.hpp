// Keras wraps each convolution in transposes. Delayed past the layers that treat all numbers alike, they meet and
// cancel. No arithmetic changes.
#pragma once

#include "draft.hpp"

#include <vector>

namespace ctnn::importer::onnx {

// The last layer is the output, before and after.
std::vector<layer> with_fewer_transposes(const std::vector<layer>& layers);

} // namespace ctnn::importer::onnx
