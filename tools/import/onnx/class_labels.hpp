// A classifier's labels, and whether they fit the network's output.
#pragma once

#include "draft.hpp"
#include "refusal.hpp"

#include <optional>
#include <span>
#include <vector>

namespace ctnn::importer::onnx {

struct class_labels {
    value names;
    // The layers whose largest number picks the name. Nothing where the model picks it in some other way.
    std::vector<std::optional<std::size_t>> scores{};
};

// The names, if `names[class_of(y)]` is the model's label for the `outputs` that make up y. Otherwise a note.
std::optional<value> labels_for(std::span<const value> outputs, const std::optional<class_labels>& labels,
                                const draft& net, notes& remarks);

} // namespace ctnn::importer::onnx
