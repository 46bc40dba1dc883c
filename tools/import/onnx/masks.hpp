// Attention masks its scores with minus infinity, which a constant expression cannot compute with. A stand-in takes
// its place, so far below any score that its exponential is exactly 0. That is the same wherever it ends in a softmax.
#pragma once

#include "draft.hpp"

namespace ctnn::importer::onnx {

// Puts stand-ins into a new layer's constant, and notes whether its output may hold any.
// Refuses a layer that would treat them otherwise than it treats minus infinity.
void follow_stand_ins(layer& added, const std::vector<layer>& earlier);

void refuse_stand_ins(const layer& output);

} // namespace ctnn::importer::onnx
