#include "lowering.hpp"

#include "curves.hpp"
#include "is_one_of.hpp"
#include "onnx/arithmetic.hpp"
#include "onnx/layer_order.hpp"
#include "onnx/quantization.hpp"
#include "onnx/spelling.hpp"

#include <algorithm>

namespace ctnn::importer::int8 {
namespace {

using onnx::is_mark;

// A tensor of the draft, as bytes: what an integer layer gives, looked up in a table that has no layer yet.
struct bytes {
    std::size_t layer;
    byte_table lookup{};
    std::string activation{}; // what the table is, as source code
};

bool copies_bytes(const layer& unit) {
    return is_one_of(unit.kind, {"global_max_pool", "join", "join_along", "last_step", "max_along", "max_pool", "pad",
                                 "pick", "reshape", "reversed", "slice", "take", "transpose"});
}

bool clamps(const layer& unit) { return unit.kind == "relu" || unit.kind == "clip"; }

bool has_weights(const layer& unit) { return unit.kind == "dense" || unit.kind == "conv"; }

double filling_of(const layer& pad) { return pad.reals.empty() ? 0 : pad.reals[0]; }

// What a mark's bytes stand for on its real side, and on its side of integers.
encoding real_side(const layer& mark) {
    return {mark.reals[0], static_cast<std::int32_t>(mark.reals[1] - (128 * static_cast<double>(mark.whole[0])))};
}

encoding integer_side(const layer& mark) { return {1, mark.whole[0] == 1 ? -128 : 0}; }

// A table after another. It keeps a name only while it is one activation.
bytes looked_up(const bytes& x, const byte_table& next, const std::string& activation = "") {
    const bool is_first = x.activation.empty() || x.lookup.changes_nothing();
    return {x.layer, byte_table([&](std::int32_t byte) { return next(x.lookup(byte)); }),
            activation.empty() ? x.activation
            : is_first         ? activation
                               : "ctnn::linear"};
}

class lowering {
public:
    lowering(const onnx::draft& net, const std::vector<onnx::port>& ports, file_format format, notes& remarks)
        : net_(net), ports_(ports), format_(format), remarks_(remarks), port_encodings_(ports.size()) {
        for (const layer& unit : net.layers) {
            own_encodings_.push_back(own_encoding(unit));
        }
        layers_.push_back(bare(net.layers[0]));
    }

    network finished(const std::vector<onnx::value>& outputs) {
        lower_marks(outputs);
        network result;
        integer_layer join{{.kind = "join", .output = {0}}};
        for (const onnx::value& output : outputs) {
            if (!output.layer) {
                throw no_int8_form("one of its outputs is a constant");
            }
            const encoding code = encoding_of(*output.layer);
            const std::size_t part = layer_of(in(*output.layer, code));
            const shape flat{output.size()};
            const bool stays = outputs.size() == 1 || layers_[part].output == flat;
            join.sources.push_back(
                stays ? part : added({{.kind = "reshape", .sources = {part}, .output = flat, .whole = flat}}));
            join.output[0] += output.size();
            result.outputs.push_back({output.size(), code});
        }
        const std::size_t last = outputs.size() == 1 ? join.sources[0] : added(join);
        result.layers = in_order(layers_, last);
        for (std::size_t i = 0; i < ports_.size(); ++i) {
            result.inputs.push_back({size_of(ports_[i].dims), port_encodings_[i].value_or(encoding{})});
        }
        return result;
    }

private:
    [[nodiscard]] const layer& at(std::size_t number) const { return net_.layers[number]; }

    // From the input on, so that no question has to travel further back than the marks before.
    void lower_marks(const std::vector<onnx::value>& outputs) {
        std::vector<bool> is_needed(net_.layers.size());
        for (const onnx::value& output : outputs) {
            is_needed[output.layer.value_or(0)] = true;
        }
        for (std::size_t number = is_needed.size(); number-- > 0;) {
            for (const std::size_t source : at(number).sources) {
                is_needed[source] = is_needed[source] || is_needed[number];
            }
        }
        for (std::size_t number = 0; number < is_needed.size(); ++number) {
            if (is_needed[number] && is_mark(at(number))) {
                in(number, encoding_of(number));
            }
        }
    }

    // The encoding that holds a layer's output with no further rounding, if there is one.
    [[nodiscard]] std::optional<encoding> own_encoding(const layer& unit) const {
        if (is_mark(unit)) {
            return unit.kind == "quantize" ? integer_side(unit) : real_side(unit);
        }
        if (unit.kind == "constant") {
            return encoding_of_constant(unit);
        }
        if (!copies_bytes(unit) && unit.kind != "relu") {
            return std::nullopt;
        }
        const std::optional<encoding> code = own_encodings_[unit.sources[0]];
        const bool agree =
            std::ranges::all_of(unit.sources, [&](std::size_t source) { return own_encodings_[source] == code; });
        const auto holds = [&](double number) {
            return static_cast<float>((encoded(number, *code, format_) - code->zero) * code->scale) ==
                   static_cast<float>(number);
        };
        return code && agree && (unit.kind != "pad" || holds(filling_of(unit))) ? code : std::nullopt;
    }

    [[nodiscard]] encoding encoding_of(std::size_t number) const {
        if (!own_encodings_[number]) {
            throw no_int8_form("{} is used without being quantised",
                               number == 0 ? "its input" : "the result of " + net_.operators[number]);
        }
        return *own_encodings_[number];
    }

    std::size_t added(integer_layer unit) {
        layers_.push_back(std::move(unit));
        return layers_.size() - 1;
    }

    bytes added(integer_layer unit, const std::vector<bytes>& sources) {
        for (const bytes& source : sources) {
            unit.sources.push_back(layer_of(source));
        }
        return {added(std::move(unit))};
    }

    // Gives the table its layer. One that changes nothing needs none, but a ReLU that only saturates is still shown.
    std::size_t layer_of(const bytes& x) {
        if (x.lookup.changes_nothing()) {
            if (!x.activation.empty() && has_weights(layers_[x.layer])) {
                layers_[x.layer].activation = "ctnn::relu";
            }
            return x.layer;
        }
        const auto [known, is_new] = table_layers_.try_emplace({x.layer, x.lookup}, layers_.size());
        if (is_new) {
            integer_layer unit{{.kind = "table", .sources = {x.layer}, .output = layers_[x.layer].output}};
            unit.activation = x.activation.empty() ? "ctnn::linear" : x.activation;
            unit.lookup = x.lookup;
            added(unit);
        }
        return known->second;
    }

    bytes in_own_encoding(std::size_t number) { return in(number, encoding_of(number)); }

    // A layer's output in an encoding.
    bytes in(std::size_t number, const encoding& code) {
        if (code.scale < 0x1p-60 || code.scale > 0x1p60) { // So that a float holds the product of two.
            throw no_int8_form("a scale of {:.3g} is too extreme", code.scale);
        }
        if (const auto known = known_.find({number, code}); known != known_.end()) {
            return known->second;
        }
        const deeper level(depth_);
        const std::optional<encoding>& own = own_encodings_[number];
        const bool is_recoded = own && *own != code && at(number).kind != "constant";
        return known_[{number, code}] =
                   is_recoded ? looked_up(in(number, *own), recoding(*own, code)) : computed(number, code);
    }

    [[nodiscard]] byte_table recoding(const encoding& from, const encoding& to) const {
        if (format_ == file_format::tflite) {
            return hinge_table(from, to, from.scale / to.scale, from.scale / to.scale);
        }
        return byte_table([&](std::int32_t byte) { return encoded((byte - from.zero) * from.scale, to, format_); });
    }

    bytes computed(std::size_t number, const encoding& code) {
        const layer& unit = at(number);
        if (number == 0) {
            return input(0, size_of(unit.output), code);
        }
        if (is_mark(unit)) {
            return in(unit.sources[0], unit.kind == "quantize" ? real_side(unit) : integer_side(unit));
        }
        if (unit.kind == "constant") {
            return constant(unit, unit.output, code);
        }
        if (copies_bytes(unit)) {
            return copied(unit, code);
        }
        if (clamps(unit)) {
            const std::int32_t least = encoded(unit.kind == "relu" ? 0 : unit.reals[0], code, format_);
            const std::int32_t most = unit.kind == "relu" ? 127 : encoded(unit.reals[1], code, format_);
            const byte_table held([&](std::int32_t byte) { return std::clamp(byte, least, most); });
            return looked_up(in(unit.sources[0], code), held, spelt(unit, net_.scalar));
        }
        if (has_weights(unit) || (unit.kind == "add_constant" && has_weights(at(unit.sources[0])))) {
            return weighted(unit, code);
        }
        if (is_one_of(unit.kind, {"average_pool", "global_average_pool", "mean_along", "sum_along"})) {
            const std::size_t x = unit.sources[0];
            const std::int64_t count =
                unit.kind == "average_pool" ? unit.taps : size_of(at(x).output) / size_of(unit.output);
            return added(averaging_layer(unit, count, encoding_of(x), code, format_), {in_own_encoding(x)});
        }
        if (unit.kind == "softmax" || unit.kind == "softmax_along") {
            return softmax(unit, code);
        }
        if (unit.kind == "prelu" || unit.kind == "shared_prelu") {
            return sloped(unit, code);
        }
        return number_by_number(number, code);
    }

    // All that reads a part of one of the model's inputs must ask for the same encoding.
    bytes input(std::int64_t first, std::int64_t end, const encoding& code) {
        for (std::size_t i = 0; i < ports_.size(); ++i) {
            if (ports_[i].first < end && first < ports_[i].first + size_of(ports_[i].dims)) {
                if (port_encodings_[i].value_or(code) != code) {
                    throw no_int8_form("its input {} is quantised in two ways", excerpt(ports_[i].name));
                }
                port_encodings_[i] = code;
            }
        }
        return {0};
    }

    bytes constant(const layer& unit, const shape& dims, const encoding& code) {
        integer_layer result{{.kind = "constant", .output = dims, .whole = dims}};
        for (const double number : *unit.table[0]) {
            result.constants.push_back(encoded(number, code, format_));
        }
        return {added(result)};
    }

    bytes copied(const layer& unit, const encoding& code) {
        integer_layer result = bare(unit);
        if (unit.kind == "pad") {
            result.constants = {encoded(filling_of(unit), code, format_)};
        }
        if (unit.kind == "slice" && unit.sources[0] == 0 && ports_.size() > 1) {
            return added(result, {input(unit.whole[1], unit.whole[2], code)});
        }
        std::vector<bytes> sources;
        sources.reserve(unit.sources.size());
        for (const std::size_t source : unit.sources) {
            sources.push_back(in(source, code));
        }
        return added(result, sources);
    }

    bytes weighted(const layer& last, const encoding& code) {
        const bool has_biases = !has_weights(last);
        const layer& unit = has_biases ? at(last.sources[0]) : last;
        const std::size_t neuron_axis = unit.kind == "conv" ? 0 : unit.output.size() - 1;
        if (has_biases && (last.output != unit.output ||
                           (last.columns > 1 && onnx::lone_axis(last.whole, unit.output.size()) != neuron_axis))) {
            throw no_int8_form("the result of {} is used without being quantised", net_.operators[last.sources[0]]);
        }
        const encoding from = encoding_of(unit.sources[0]);
        return added(weighted_layer(unit, has_biases ? &last : nullptr, from, code, format_, remarks_),
                     {in(unit.sources[0], from)});
    }

    // A factor before it, as TFLite's beta is, goes into the table of powers.
    bytes softmax(const layer& unit, const encoding& code) {
        const layer& before = at(unit.sources[0]);
        const bool sharpens = before.kind == "multiply_constant" && before.columns == 1 && before.table[0]->front() > 0;
        const std::size_t x = sharpens ? before.sources[0] : unit.sources[0];
        const std::int32_t levels = code == encoding{1.0F / 255, -128} ? 255 : 256;
        const double scale = encoding_of(x).scale * (sharpens ? before.table[0]->front() : 1);
        const bytes y = added(softmax_layer(unit, scale, levels), {in_own_encoding(x)});
        return levels == 255 ? y : looked_up(y, recoding({1.0 / 256, -128}, code));
    }

    // The part below zero times the slopes, plus the part above. One of the two is the zero point, so the sum is exact.
    bytes sloped(const layer& unit, const encoding& code) {
        const std::optional<encoding> slopes = encoding_of_constant(unit);
        if (!slopes) {
            throw no_int8_form("the slopes of a prelu layer are not quantised with one scale");
        }
        const encoding from = encoding_of(unit.sources[0]);
        const bytes x = in(unit.sources[0], from);
        const std::size_t axes =
            unit.kind == "prelu" ? unit.output.size() - static_cast<std::size_t>(unit.whole[0]) : 1;
        const bytes below =
            looked_up(x, byte_table([&](std::int32_t byte) { return std::min(byte, from.zero); }), "ctnn::linear");
        const float factor = static_cast<float>(from.scale) / static_cast<float>(code.scale);
        const bytes above = looked_up(x, hinge_table(from, code, factor, 0), "ctnn::relu");
        const bytes leaked =
            combination(combining_layer({.kind = "multiply", .output = unit.output}, from, *slopes, code), below,
                        constant(unit, onnx::with(shape(axes, 1), 0, unit.columns), *slopes));
        return combination(combining_layer({.kind = "add", .output = unit.output}, code, code, code), leaked, above);
    }

    // It is a table if both sides come from the same bytes, or one is a lone number.
    bytes combination(const integer_layer& unit, const bytes& left, const bytes& right) {
        const auto is_lone = [&](const bytes& side) {
            return layers_[side.layer].kind == "constant" && layers_[side.layer].constants.size() == 1;
        };
        const bytes& varying = is_lone(left) ? right : left;
        const auto follows = [&](const bytes& side) { return is_lone(side) || side.layer == varying.layer; };
        if (!follows(left) || !follows(right) || layers_[varying.layer].output != unit.output) {
            return added(unit, {left, right});
        }
        const auto byte_of = [&](const bytes& side, std::int32_t byte) {
            return side.lookup(is_lone(side) ? layers_[side.layer].constants[0] : byte);
        };
        const byte_table both(
            [&](std::int32_t byte) { return combined_byte(unit, byte_of(left, byte), byte_of(right, byte)); });
        return {varying.layer, both, "ctnn::linear"};
    }

    // In TFLite's integer arithmetic, where it has some and the sources are bytes.
    std::optional<bytes> in_integers(const layer& unit, const encoding& code) {
        if (!std::ranges::all_of(unit.sources,
                                 [&](std::size_t source) { return own_encodings_[source].has_value(); })) {
            return std::nullopt;
        }
        const encoding from = encoding_of(unit.sources[0]);
        const bytes x = in(unit.sources[0], from);
        if (is_one_of(unit.kind, {"add", "subtract", "multiply"})) {
            return combination(combining_layer(unit, from, encoding_of(unit.sources[1]), code), x,
                               in_own_encoding(unit.sources[1]));
        }
        if (const auto right = encoding_of_constant(unit);
            right && is_one_of(unit.kind, {"add_constant", "subtract_constant", "multiply_constant"})) {
            return combination(combining_layer(unit, from, *right, code), x, constant(unit, unit.whole, *right));
        }
        if (unit.kind == "hard_swish") {
            return looked_up(x, hard_swish_table(from, code), spelt(unit, net_.scalar));
        }
        if (unit.kind == "leaky_relu") {
            const auto in_scale = static_cast<float>(from.scale);
            const auto out_scale = static_cast<float>(code.scale);
            const float below = in_scale * static_cast<float>(unit.reals[0]) / out_scale;
            return looked_up(x, hinge_table(from, code, in_scale / out_scale, below), spelt(unit, net_.scalar));
        }
        return std::nullopt;
    }

    // ONNX defines each operator in floating point, so a table is closest to it. TFLite has its own arithmetic.
    bytes number_by_number(std::size_t number, const encoding& code) {
        const layer& unit = at(number);
        const std::optional<curve>& path = curves_.at(number);
        if (const auto exact = path && format_ == file_format::onnx ? std::nullopt : in_integers(unit, code)) {
            return *exact;
        }
        if (!path) {
            throw no_int8_form("its {} has no int8 form, or reads what is not quantised", net_.operators[number]);
        }
        const byte_table rounded([&](std::int32_t byte) {
            return encoded(path->heights[static_cast<std::uint8_t>(byte + 128)], code, format_);
        });
        const bool is_alone = unit.is_activation && own_encodings_[unit.sources[0]] &&
                              in_own_encoding(unit.sources[0]).lookup.changes_nothing();
        return {path->layer, rounded, is_alone ? spelt(unit, net_.scalar) : "ctnn::linear"};
    }

    std::optional<curve> decoded(std::size_t number) {
        if (!own_encodings_[number]) {
            return std::nullopt;
        }
        const encoding code = encoding_of(number);
        const bytes x = in(number, code);
        curve path{x.layer, at(number).output, {}};
        for (std::int32_t byte = -128; byte < 128; ++byte) {
            path.heights.push_back(static_cast<float>((x.lookup(byte) - code.zero) * code.scale));
        }
        return path;
    }

    const onnx::draft& net_;
    const std::vector<onnx::port>& ports_;
    file_format format_;
    notes& remarks_;
    std::vector<std::optional<encoding>> port_encodings_;
    std::vector<std::optional<encoding>> own_encodings_; // for each layer of the draft
    std::vector<integer_layer> layers_;
    std::map<std::pair<std::size_t, encoding>, bytes> known_;
    curve_finder curves_{net_, [this](std::size_t number) { return decoded(number); }};
    std::map<std::pair<std::size_t, byte_table>, std::size_t> table_layers_;
    int depth_ = 0;
};

} // namespace

bool is_quantized(const onnx::draft& net, std::size_t output) {
    return std::ranges::any_of(net.layers, is_mark) && std::ranges::any_of(in_order(net.layers, output), is_mark);
}

network lowered(const onnx::draft& net, const std::vector<onnx::port>& inputs, const std::vector<onnx::value>& outputs,
                file_format format, notes& remarks) {
    return lowering(net, inputs, format, remarks).finished(outputs);
}

} // namespace ctnn::importer::int8
