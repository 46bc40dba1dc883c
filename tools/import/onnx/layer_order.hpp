// A list of layers as a graph: which of them an output needs, in what order, and how many read each.
#pragma once

#include "draft.hpp"
#include "limits.hpp"

#include <algorithm>
#include <concepts>
#include <map>
#include <vector>

namespace ctnn::importer::onnx {

// Without the layers that the output does not need. Each follows its sources, the deepest first, which keeps a layer
// near its readers and so spares most names.
template <std::derived_from<layer> Layer>
std::vector<Layer> in_order(const std::vector<Layer>& layers, std::size_t output) {
    std::vector<std::size_t> depth(layers.size());
    for (std::size_t number = 0; number < layers.size(); ++number) {
        for (const std::size_t source : layers[number].sources) {
            depth[number] = std::max(depth[number], depth[source] + 1);
        }
    }
    std::vector<Layer> ordered{layers[0]};
    std::map<std::size_t, std::size_t> place{{0, 0}};
    for (std::vector<std::size_t> open{output}; !open.empty();) {
        const std::size_t number = open.back();
        std::vector<std::size_t> missing = layers[number].sources;
        std::erase_if(missing, [&](std::size_t source) { return place.contains(source); });
        if (!missing.empty()) {
            open.push_back(std::ranges::max(missing, {}, [&](std::size_t source) { return depth[source]; }));
            continue;
        }
        open.pop_back();
        if (place.emplace(number, ordered.size()).second) {
            for (std::size_t& source : ordered.emplace_back(layers[number]).sources) {
                source = place.at(source);
            }
        }
    }
    return ordered;
}

template <std::derived_from<layer> Layer>
std::vector<std::size_t> count_readers(const std::vector<Layer>& layers) {
    std::vector<std::size_t> readers(layers.size());
    for (const layer& unit : layers) {
        for (const std::size_t source : unit.sources) {
            ++readers[source];
        }
    }
    return readers;
}

// `count` includes the input.
inline void check_depth(std::size_t count) {
    if (count > most_layers + 1) {
        throw refusal("the network has {} layers, and the limit is {}", count - 1, most_layers);
    }
}

} // namespace ctnn::importer::onnx
