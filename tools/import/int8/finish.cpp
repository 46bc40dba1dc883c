#include "finish.hpp"

#include "constant_channels.hpp"
#include "onnx/checks_text.hpp"
#include "onnx/layer_order.hpp"

#include <algorithm>

namespace ctnn::importer::int8 {
namespace {

// Whether `first` now does the work of `second`, which is its only reader.
bool absorb(integer_layer& first, const integer_layer& second) {
    if (first.kind == "input" && second.kind == "reshape") {
        first.output = second.output;
        return true;
    }
    // With either of these names, a dense layer or a convolution has no table.
    const bool is_named = second.activation != "ctnn::linear" && second.activation != "ctnn::relu";
    if (second.kind == "table" && is_named && (first.kind == "dense" || first.kind == "conv") && !first.lookup) {
        first.activation = second.activation;
        first.lookup = second.lookup;
        return true;
    }
    return false;
}

bool has_one_ratio(const integer_layer& unit) {
    return std::ranges::count(unit.sums->ratios, unit.sums->ratios[0]) == std::ssize(unit.sums->ratios);
}

// The list of one layer, with each of its parts on lines of its own.
class list_text {
public:
    void add(const words& list, std::size_t per_row = 0) {
        constexpr std::size_t longest_line = 110;
        for (std::size_t i = 0; i < list.size(); ++i) {
            if (i == 0 || (per_row > 1 && i % per_row == 0) || text_.size() - line_start_ > longest_line) {
                text_ += text_.empty() ? "" : ",\n      ";
                line_start_ = text_.size();
            } else {
                text_ += ", ";
            }
            text_ += std::to_string(list[i]);
        }
    }

    [[nodiscard]] const std::string& text() const { return text_; }

private:
    std::string text_;
    std::size_t line_start_ = 0;
};

std::string constants_text(const integer_layer& unit, bool dense_per_tensor) {
    list_text list;
    list.add(unit.constants, static_cast<std::size_t>(unit.columns));
    if (unit.sums) {
        words multipliers;
        words exponents;
        for (std::size_t i = 0; i < (unit.kind == "dense" && dense_per_tensor ? 1 : unit.sums->ratios.size()); ++i) {
            multipliers.push_back(unit.sums->ratios[i].multiplier);
            exponents.push_back(unit.sums->ratios[i].exponent);
        }
        for (const words& part : {unit.sums->biases, multipliers, exponents, words{unit.sums->zero}}) {
            list.add(part);
        }
    }
    words entries;
    for (std::int32_t byte = -128; unit.lookup && byte < 128; ++byte) {
        entries.push_back((*unit.lookup)(byte));
    }
    list.add(entries);
    list.add(unit.padding ? words{*unit.padding} : words{});
    return list.text();
}

std::vector<model_ends::encoded_part> parts_of(const std::vector<encoded_port>& ports) {
    std::vector<model_ends::encoded_part> parts;
    parts.reserve(ports.size());
    for (const auto& [size, code] : ports) {
        parts.push_back({size, code.scale, code.zero});
    }
    return parts;
}

} // namespace

network tidied(network net) {
    std::vector<integer_layer>& layers = net.layers;
    drop_constant_channels(layers);
    const std::vector<std::size_t> readers = count_readers(layers);
    std::vector<std::size_t> stand_in;
    for (integer_layer& second : layers) {
        const bool is_pair = second.sources.size() == 1 && readers[second.sources[0]] == 1;
        for (std::size_t& source : second.sources) {
            source = stand_in[source];
        }
        stand_in.push_back(is_pair && absorb(layers[second.sources[0]], second) ? second.sources[0] : stand_in.size());
    }
    layers = in_order(layers, stand_in.back());
    layers[0].whole = layers[0].output;
    if (layers.size() == 1) {
        const shape flat{size_of(layers[0].output)};
        layers.push_back({{.kind = "reshape", .sources = {0}, .output = flat, .whole = flat}});
    }
    onnx::check_depth(layers.size());
    return net;
}

onnx::definition definition_of(const network& net) {
    const bool dense_per_tensor = std::ranges::all_of(
        net.layers, [](const integer_layer& unit) { return unit.kind != "dense" || has_one_ratio(unit); });
    const bool large_ratios = std::ranges::any_of(net.layers, [](const integer_layer& unit) {
        return (unit.kind == "dense" || unit.kind == "conv") &&
               std::ranges::any_of(unit.sums->ratios, [](const ratio& by) { return by.exponent >= 0; });
    });
    std::size_t weights = 0;
    for (const integer_layer& unit : net.layers) {
        weights += unit.constants.size();
    }
    if (weights > onnx::most_int8_weights) {
        throw refusal("the network has {} weights, and the limit in int8 is {}", weights, onnx::most_int8_weights);
    }

    std::string text = "    ctnn::stored_int8{},\n    // The size, the scale and the zero point of each input, then of "
                       "each output.\n    {";
    for (const auto* ports : {&net.inputs, &net.outputs}) {
        for (const auto& [size, code] : *ports) {
            text += fmt::format("{}{}, {}, {}", text.ends_with('{') ? "" : ",\n     ", size,
                                io::number_literal(code.scale), code.zero);
        }
    }
    text += "},\n    {\n";
    for (std::size_t i = 1; i < net.layers.size(); ++i) {
        text += fmt::format("     // Layer {}: {}\n     {{{}}},\n", i, net.layers[i].kind,
                            constants_text(net.layers[i], dense_per_tensor));
    }
    return {
        .type = fmt::format(
            "ctnn::int8_network<{},\n    ctnn::int8_origin{{.inputs = {}, .outputs = {}, .dense_per_tensor = {}{}}}>",
            onnx::topology_text({net.layers.begin(), net.layers.end()}, scalar_type::float32), net.inputs.size(),
            net.outputs.size(), dense_per_tensor, large_ratios ? ", .large_ratios = true" : ""),
        .arguments = text + "    }\n",
        .legend = "Each layer lists its weights, biases, multipliers, exponents and zero point.",
        .scalar = scalar_type::float32,
        .effort = onnx::call_effort({net.layers.begin(), net.layers.end()}, true),
        .one_level =
            std::ranges::max(net.outputs, {}, [](const encoded_port& port) { return port.code.scale; }).code.scale,
        .input_parts = parts_of(net.inputs),
        .output_parts = parts_of(net.outputs)};
}

} // namespace ctnn::importer::int8
