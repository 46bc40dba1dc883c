// Runs a model's nodes on symbolic inputs, so that each operator folds its constants or adds its layers to a draft.
#pragma once

#include "class_labels.hpp"
#include "draft.hpp"
#include "model.hpp"

#include <optional>
#include <vector>

namespace ctnn::importer::onnx {

struct translation {
    std::vector<std::optional<value>> outputs; // nothing only if there are faults
    std::optional<class_labels> labels;
};

// A node that is refused goes to `found`. The nodes after it are still checked, as far as they can be without it.
translation translate(const model& source, const named_values& inputs, draft& net, faults& found);

} // namespace ctnn::importer::onnx
