#include "class_labels.hpp"

#include "is_one_of.hpp"

#include <algorithm>

namespace ctnn::importer::onnx {
namespace {

// The earliest layer that is sure to have its largest number in the same place.
std::size_t logits_of(std::size_t scores, const draft& net) {
    const layer& unit = net.layers[scores];
    const bool keeps_order =
        unit.keeps_order || unit.kind == "reshape" ||
        (is_one_of(unit.kind, {"softmax", "log_softmax"}) && unit.output.back() == size_of(unit.output));
    return keeps_order ? logits_of(unit.sources[0], net) : scores;
}

} // namespace

std::optional<value> labels_for(std::span<const value> outputs, const std::optional<class_labels>& labels,
                                const draft& net, notes& remarks) {
    if (!labels) {
        return std::nullopt;
    }
    const auto is_the_output = [&](const std::optional<std::size_t>& scores) {
        const std::optional<std::size_t>& output = outputs[0].layer;
        return scores && output && logits_of(*scores, net) == logits_of(*output, net);
    };
    if (outputs.size() == 1 && outputs[0].size() == labels->names.size() && labels->names.size() > 1 &&
        std::ranges::all_of(labels->scores, is_the_output)) {
        return labels->names;
    }
    remarks.emplace_back("the model's label is not that of the network's largest output, so the header has no labels");
    return std::nullopt;
}

} // namespace ctnn::importer::onnx
