#include "curves.hpp"

#include "onnx/folding.hpp"

namespace ctnn::importer::int8 {

const std::optional<curve>& curve_finder::at(std::size_t number) {
    if (!known_.contains(number)) {
        const deeper level(depth_);
        const layer& unit = net_.layers[number];
        std::optional<curve> path = decoded_(number);
        if (!path) {
            path = continued(unit);
        }
        known_[number] = path && path->dims == unit.output ? std::move(path) : std::nullopt;
    }
    return known_.at(number);
}

// One side of an operation, if it is a lone number or a curve. Curves must all have the bytes of `followed`.
std::optional<std::vector<double>> curve_finder::heights_of(const layer& unit, std::size_t side,
                                                            std::optional<curve>& followed) {
    const bool is_own = side == unit.sources.size();
    if (const layer& source = is_own ? unit : net_.layers[unit.sources[side]]; is_own || source.kind == "constant") {
        return source.columns == 1 ? std::optional(std::vector(256, source.table[0]->front())) : std::nullopt;
    }
    const std::optional<curve>& path = at(unit.sources[side]);
    if (!path || (followed && followed->layer != path->layer)) {
        return std::nullopt;
    }
    followed = path;
    return path->heights;
}

std::optional<curve> curve_finder::continued(const layer& unit) {
    const bool has_constant = unit.kind.ends_with("_constant");
    const onnx::function_of_two both =
        onnx::folding_of_combination(has_constant ? unit.kind.substr(0, unit.kind.find('_')) : unit.kind);
    if (!unit.is_activation && (both == nullptr || (!has_constant && unit.sources.size() != 2))) {
        return std::nullopt;
    }
    std::optional<curve> path;
    const auto left = heights_of(unit, 0, path);
    const auto right = unit.is_activation ? left : heights_of(unit, 1, path);
    if (!left || !right || !path) {
        return std::nullopt;
    }
    for (std::size_t i = 0; i < left->size(); ++i) {
        path->heights[i] = unit.is_activation ? onnx::folding_of_activation(unit.kind)((*left)[i], unit.reals)
                                              : both((*left)[i], (*right)[i]);
    }
    return path;
}

} // namespace ctnn::importer::int8
