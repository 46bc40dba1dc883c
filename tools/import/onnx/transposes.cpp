#include "transposes.hpp"

#include "arithmetic.hpp"
#include "folding.hpp"
#include "layer_order.hpp"

#include <algorithm>

namespace ctnn::importer::onnx {
namespace {

// A layer of the old list, as one of the new and a transpose that is still to be done.
struct owed {
    std::size_t layer;
    integers order{}; // empty if there is none
};

// If the layer can work on sources that are yet to be transposed so, the layer that does.
std::optional<layer> before_transpose(layer unit, const shape& source, const integers& order) {
    const auto held_axis = [&](auto axis) { return order[static_cast<std::size_t>(axis)]; };
    if (unit.kind.ends_with("_constant")) {
        const std::optional<std::size_t> axis = lone_axis(unit.whole, source.size());
        if (!axis || unit.output != source) {
            return std::nullopt;
        }
        if (unit.columns > 1) {
            unit.whole = with(shape(source.size() - static_cast<std::size_t>(held_axis(*axis)), 1), 0, unit.columns);
        }
    } else if (unit.kind == "pad" || unit.kind == "join_along") {
        unit.whole[0] = held_axis(unit.whole[0]);
    } else if (unit.kind == "join") {
        unit.kind = "join_along";
        unit.whole = {order.back()};
    } else if (!unit.is_activation && (unit.sources.size() != 2 || folding_of_combination(unit.kind) == nullptr)) {
        return std::nullopt;
    }
    const shape output = unit.output;
    for (std::size_t axis = 0; axis < output.size(); ++axis) {
        unit.output[static_cast<std::size_t>(held_axis(axis))] = output[axis];
    }
    return unit;
}

std::vector<layer> delayed(const std::vector<layer>& layers, bool past_forks) {
    const std::vector<std::size_t> readers = count_readers(layers);
    std::vector<layer> result;
    std::vector<owed> places;
    std::map<std::size_t, std::size_t> settled;
    const auto settle = [&](std::size_t old) {
        const auto& [held, order] = places[old];
        if (!order.empty() && settled.try_emplace(old, result.size()).second) {
            result.push_back({.kind = "transpose", .sources = {held}, .output = layers[old].output, .whole = order});
        }
        return order.empty() ? held : settled.at(old);
    };
    const auto place_of = [&](std::size_t old) {
        return past_forks || readers[old] == 1 ? places[old] : owed{settle(old)};
    };

    for (layer unit : layers) {
        const owed first = unit.sources.empty() ? owed{} : place_of(unit.sources[0]);
        if (unit.kind == "transpose") {
            for (std::int64_t& axis : unit.whole) {
                axis = first.order.empty() ? axis : first.order[static_cast<std::size_t>(axis)];
            }
            places.push_back({first.layer, std::ranges::is_sorted(unit.whole) ? integers{} : unit.whole});
            continue;
        }
        const auto owes_the_same = [&](std::size_t old) { return place_of(old).order == first.order; };
        const std::optional<layer> early = !first.order.empty() && std::ranges::all_of(unit.sources, owes_the_same)
                                               ? before_transpose(unit, layers[unit.sources[0]].output, first.order)
                                               : std::nullopt;
        unit = early.value_or(unit);
        for (std::size_t& source : unit.sources) {
            source = early ? places[source].layer : settle(source);
        }
        places.push_back({result.size(), early ? first.order : integers{}});
        result.push_back(std::move(unit));
    }
    const std::size_t output = settle(layers.size() - 1);
    return in_order(result, output);
}

} // namespace

// Past a fork, each branch may need a transpose of its own. So both ways are tried.
std::vector<layer> with_fewer_transposes(const std::vector<layer>& layers) {
    return std::min(delayed(layers, false), delayed(layers, true),
                    [](const auto& a, const auto& b) { return a.size() < b.size(); });
}

} // namespace ctnn::importer::onnx
