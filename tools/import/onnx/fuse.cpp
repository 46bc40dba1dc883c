#include "fuse.hpp"

#include "arithmetic.hpp"
#include "layer_order.hpp"
#include "refusal.hpp"
#include "spelling.hpp"
#include "transposes.hpp"

#include <algorithm>
#include <set>

namespace ctnn::importer::onnx {
namespace {

// Offers `rewrite` each layer that is the only reader of its one source, after that source. It may change both, and
// may name a layer that then stands for the second.
using rewriting = std::function<std::optional<std::size_t>(layer& first, layer& second)>;

void rewrite_pairs(std::vector<layer>& layers, const rewriting& rewrite) {
    std::vector<std::size_t> readers = count_readers(layers);
    std::vector<std::size_t> stand_in;
    for (layer& second : layers) {
        const std::size_t number = stand_in.size();
        for (std::size_t& source : second.sources) {
            source = stand_in[source];
        }
        const bool is_pair = second.sources.size() == 1 && readers[second.sources[0]] == 1;
        stand_in.push_back(is_pair ? rewrite(layers[second.sources[0]], second).value_or(number) : number);
        if (stand_in.back() != number) {
            readers[stand_in.back()] += readers[number] - 1;
        }
    }
    layers = in_order(layers, stand_in.back());
}

// The one axis along which a layer such as `add_constant` varies, unless it stretches its input.
std::optional<std::size_t> axis_of_constant(const layer& first, const layer& second) {
    const bool fits = second.kind.ends_with("_constant") && second.output == first.output;
    return fits ? lone_axis(second.whole, first.output.size()) : std::nullopt;
}

bool has_open_sums(const layer& unit) {
    return (unit.kind == "dense" || unit.kind == "conv") && unit.activation.empty();
}

// The constant of `second`, as a row for the table of `first`, if it has a number for each neuron or one for all.
numbers as_row(draft& net, const layer& first, const layer& second) {
    const auto axis = axis_of_constant(first, second);
    if (axis && second.columns == 1) {
        return net.section(net.filled({first.columns}, second.table[0]->front()).data);
    }
    return axis == (first.kind == "conv" ? 0 : first.output.size() - 1) ? second.table[0] : nullptr;
}

// A table holds weights and biases together, so weights that are used with several biases must keep those apart.
std::set<numbers> weights_with_several_biases(const std::vector<layer>& layers) {
    const std::vector<std::size_t> readers = count_readers(layers);
    std::vector<numbers> added(layers.size());
    for (const layer& unit : layers) {
        if (unit.kind == "add_constant" && readers[unit.sources[0]] == 1) {
            added[unit.sources[0]] = unit.table[0];
        }
    }
    std::map<numbers, numbers> biases;
    std::set<numbers> several;
    for (std::size_t i = 0; i < layers.size(); ++i) {
        if (has_open_sums(layers[i]) && biases.try_emplace(layers[i].table[0], added[i]).first->second != added[i]) {
            several.insert(layers[i].table[0]);
        }
    }
    return several;
}

// Whether `first` now does the work of `second` too.
bool absorb(draft& net, const std::set<numbers>& kept_apart, layer& first, const layer& second) {
    if (second.is_activation && has_open_sums(first)) {
        first.activation = spelt(second, net.scalar);
        return true;
    }
    const bool is_norm = first.kind == "layer_norm";
    if ((is_norm || (has_open_sums(first) && !kept_apart.contains(first.table[0]))) && all_equal(first.table[1], 0)) {
        const bool scales = is_norm && second.kind == "multiply_constant" && all_equal(first.table[0], 1);
        const numbers row = scales || second.kind == "add_constant" ? as_row(net, first, second) : nullptr;
        if (row) {
            first.table[scales ? 0 : 1] = row;
        }
        return row != nullptr;
    }
    if (const auto axis = axis_of_constant(first, second);
        axis && first.kind == "multiply_constant" && second.kind == "add_constant" && first.whole == second.whole &&
        first.columns > 1 && !first.frozen) {
        first.kind = "scale_shift";
        first.whole = {static_cast<std::int64_t>(*axis)};
        first.table.push_back(second.table[0]);
        return true;
    }
    return false;
}

// A lone number is part of a formula, and nothing to learn.
void write_numbers_in_place(layer& unit) {
    if (!unit.kind.ends_with("_constant") || unit.columns != 1 || unit.kind == "divide_constant") {
        return;
    }
    const double number = unit.table[0]->front();
    unit = {.kind = "scaled",
            .sources = unit.sources,
            .output = unit.output,
            .reals = unit.kind == "multiply_constant"
                         ? std::vector{number}
                         : std::vector{1.0, unit.kind == "add_constant" ? number : -number},
            .is_activation = true};
}

} // namespace

std::vector<layer> fused_layers(draft& net, std::size_t output) {
    std::vector<layer> layers = with_fewer_transposes(in_order(net.layers, output));
    const std::set<numbers> kept_apart = weights_with_several_biases(layers);
    rewrite_pairs(layers, [&](layer& first, layer& second) -> std::optional<std::size_t> {
        const bool reshapes_input = first.kind == "input" && second.kind == "reshape";
        if (reshapes_input) {
            first.output = second.output;
        }
        // Scaling that stretches its input is no `scale_shift`, which keeps the shape.
        const bool stretches = first.kind == "multiply_constant" && layers[first.sources[0]].output != first.output;
        return reshapes_input || (!stretches && absorb(net, kept_apart, first, second))
                   ? std::optional(second.sources[0])
                   : std::nullopt;
    });

    layers[0].whole = layers[0].output;
    for (std::size_t i = 1; i < layers.size(); ++i) {
        layer& unit = layers[i];
        write_numbers_in_place(unit);
        if ((unit.kind == "add" || unit.kind == "multiply") && unit.sources[1] == i - 1) {
            std::swap(unit.sources[0], unit.sources[1]);
        }
    }
    if (layers.size() == 1) {
        layers.push_back({.kind = "linear", .sources = {0}, .output = layers[0].output, .is_activation = true});
    }
    check_depth(layers.size());
    return layers;
}

} // namespace ctnn::importer::onnx
