#include "is_one_of.hpp"
#include "tensors.hpp"

#include <algorithm>

namespace ctnn::importer::tflite {
namespace {

bool only_moves(const std::string& kind) {
    return is_one_of(kind, {"BATCH_TO_SPACE_ND",
                            "BROADCAST_TO",
                            "DEPTH_TO_SPACE",
                            "EXPAND_DIMS",
                            "GATHER",
                            "MIRROR_PAD",
                            "PACK",
                            "PAD",
                            "PADV2",
                            "RESHAPE",
                            "RESIZE_NEAREST_NEIGHBOR",
                            "REVERSE_V2",
                            "SLICE",
                            "SPACE_TO_BATCH_ND",
                            "SPACE_TO_DEPTH",
                            "SPLIT",
                            "SPLIT_V",
                            "SQUEEZE",
                            "STRIDED_SLICE",
                            "TILE",
                            "TRANSPOSE",
                            "UNPACK"});
}

node rounding(const std::string& from, const std::string& to, const byte_encoding& encoding) {
    node mark;
    mark.kind = "ROUND_TO_BYTES";
    mark.name = to;
    mark.inputs = {from};
    mark.outputs = {to};
    mark.attributes = {{"scales", real_value(encoding.scale)},
                       {"zeros", value{.type = encoding.type, .data = shared({encoding.zero})}}};
    return mark;
}

} // namespace

bool keeps_encoding(const std::string& kind) {
    return only_moves(kind) ||
           is_one_of(kind, {"AVERAGE_POOL_2D", "MAX_POOL_2D", "MAXIMUM", "MINIMUM", "REDUCE_MAX", "REDUCE_MIN"});
}

void mark_bytes(graph& body, const declared_tensors& tensors, bool is_main) {
    const auto encoding_of = [&](const std::string& name) {
        return tensors.contains(name) ? tensors.at(name).encoding : std::nullopt;
    };
    // No tensor has such a name, since the reader cuts names short at a zero byte.
    const auto twin_of = [](const std::string& name) { return name + '\0'; };

    std::vector<node> nodes;
    std::set<std::string> rounded_inputs;
    for (const std::string& name : body.inputs) {
        if (const auto encoding = encoding_of(name); is_main && encoding) {
            nodes.push_back(rounding(name, twin_of(name), *encoding));
            rounded_inputs.insert(name);
        }
    }
    for (node& step : body.nodes) {
        for (std::string& name : step.inputs) {
            name = rounded_inputs.contains(name) ? twin_of(name) : name;
        }
        const std::size_t place = nodes.size();
        nodes.push_back(step);
        for (std::size_t i = 0; i < step.outputs.size() && !only_moves(step.kind); ++i) {
            if (const auto encoding = encoding_of(step.outputs[i])) {
                nodes[place].outputs[i] = twin_of(step.outputs[i]);
                nodes.push_back(rounding(twin_of(step.outputs[i]), step.outputs[i], *encoding));
            }
        }
    }
    body.nodes = std::move(nodes);
}

} // namespace ctnn::importer::tflite
