// Operators that work number by number, or reduce along axes.
#include "onnx/quantization.hpp"
#include "operators.hpp"

#include <algorithm>
#include <set>

namespace ctnn::importer::tflite {
namespace {

// `function` of the first input, however that is held and shaped.
value each_number(const call& op, const std::function<value(const value&)>& function) {
    const value& x = op.tensor(0);
    const std::optional<value> held = held_by_channel(op.net, x);
    if (!held) {
        return function(x);
    }
    const value y = function(reshaped(*held, op.net.layers[*held->layer].output));
    return reshaped(layout(op.net, y.rank()).restored(y), x.dims);
}

// One of ONNX's operators on all inputs, which broadcast. Then the fused activation, and perhaps another operator.
value of_all_inputs(const call& op, const std::string& kind, const std::function<value(const value&)>& after = {}) {
    const std::vector<value> inputs = op.tensors(0, op.inputs.size());
    const layout order(op.net, inputs);
    std::vector<std::optional<value>> held;
    held.reserve(inputs.size());
    for (const value& input : inputs) {
        held.emplace_back(order.held(input));
    }
    const value y = activated(op, delegated(op, kind, held)[0]);
    return order.restored(after ? after(y) : y);
}

template <layer_name Kind>
results like(const call& op) {
    return of_all_inputs(op, Kind.text);
}

template <layer_name Kind>
results unary(const call& op) {
    return each_number(op, [&](const value& x) { return delegated(op, Kind.text, {x})[0]; });
}

template <int Low, int High>
results clipped(const call& op) {
    return each_number(
        op, [&](const value& x) { return delegated(op, "Clip", {x, real_value(Low), real_value(High)})[0]; });
}

value square_of(const call& op, const value& x) { return delegated(op, "Pow", {x, real_value(2)})[0]; }

results square(const call& op) {
    return each_number(op, [&](const value& x) { return square_of(op, x); });
}

results squared_difference(const call& op) {
    return of_all_inputs(op, "Sub", [&](const value& y) { return square_of(op, y); });
}

results not_equal(const call& op) {
    return of_all_inputs(op, "Equal", [&](const value& y) { return negated(op.net, y); });
}

results inverse_root(const call& op) {
    return each_number(op,
                       [&](const value& x) { return delegated(op, "Reciprocal", {delegated(op, "Sqrt", {x})[0]})[0]; });
}

results leaky(const call& op) {
    const value slope = real_value(op.real("slope", 0));
    return each_number(op, [&](const value& x) { return delegated(op, "LeakyRelu", {x}, {{"alpha", slope}})[0]; });
}

results gaussian(const call& op) {
    const value form = texts_value({is_set(op, "approximate") ? "tanh" : "none"});
    return each_number(op, [&](const value& x) { return delegated(op, "Gelu", {x}, {{"approximate", form}})[0]; });
}

// The first SELECT chooses whole rows by a list of truths.
results select_rows(const call& op) {
    call wide = op;
    if (const value& truths = op.tensor(0); truths.rank() == 1 && op.tensor(1).rank() > 1) {
        wide.inputs[0] = reshaped(truths, with(shape(op.tensor(1).rank(), 1), 0, truths.size()));
    }
    return of_all_inputs(wide, "Where");
}

results converted(const call& op) { return delegated(op, "CastLike", {op.tensor(0), op.constant("like")}); }

results round_to_bytes(const call& op) {
    const onnx::quantization by{op.constant("scales"), op.constant("zeros")};
    if (!is_floating(op.tensor(0).type)) {
        throw refusal("its operator gives quantised numbers, but computes with integers");
    }
    return each_number(op, [&](const value& x) { return dequantized(op.net, quantized(op.net, x, by), by); });
}

results decode_constant(const call& op) {
    return dequantized(op.net, op.constant("levels"), {op.constant("scales"), op.constant("zeros")});
}

template <layer_name Kind>
results along_channels(const call& op) {
    const layout order(op.net, {op.tensor(0)});
    const value x = order.held(op.tensor(0));
    const double beta = std::string_view(Kind.text) == "Softmax" ? op.real("slope", 0) : 1;
    const value sharpened = delegated(op, "Mul", {x, real_value(beta)})[0];
    return order.restored(delegated(op, Kind.text, {sharpened}, {{"axis", integer_value(order.axis(-1))}})[0]);
}

results unit_length(const call& op) {
    const layout order(op.net, {op.tensor(0)});
    const value x = order.held(op.tensor(0));
    const value length = delegated(op, "ReduceL2", {x, order.axes({-1})})[0];
    const value divisor = delegated(op, "Max", {length, real_value(1e-6F)})[0];
    return order.restored(activated(op, delegated(op, "Div", {x, divisor})[0]));
}

template <layer_name Kind>
results reduction(const call& op) {
    const value& x = op.tensor(0);
    std::set<std::int64_t> axes; // TFLite lets one be named twice.
    for (const std::int64_t axis : op.list(1)) {
        axes.insert(static_cast<std::int64_t>(axis_among(axis, x.rank())));
    }
    if (axes.empty()) {
        return x;
    }
    const layout order(op.net, {x});
    value y = order.restored(delegated(op, Kind.text, {order.held(x), order.axes({axes.begin(), axes.end()})})[0]);
    for (auto axis = axes.rbegin(); axis != axes.rend() && !is_set(op, "keeps_axes"); ++axis) {
        y.dims.erase(y.dims.begin() + *axis);
    }
    return y;
}

template <layer_name Kind>
results place_of_extreme(const call& op) {
    return delegated(op, Kind.text, {op.tensor(0)},
                     {{"axis", integer_value(lone_integer(op, 1))}, {"keepdims", integer_value(0)}});
}

results unchanged(const call& op) { return op.tensor(0); }

} // namespace

operations arithmetic_operators() {
    return {
        {"ABS", {1, "", unary<"Abs">}},
        {"ADD", {2, "activation", like<"Add">}},
        {"ADD_N", {any_number, "", like<"Sum">}},
        {"ARG_MAX", {2, "", place_of_extreme<"ArgMax">}},
        {"ARG_MIN", {2, "", place_of_extreme<"ArgMin">}},
        {"CAST", {1, "like", converted}},
        {"CEIL", {1, "", unary<"Ceil">}},
        {"COS", {1, "", unary<"Cos">}},
        {"DECODE_CONSTANT", {0, "levels scales zeros", decode_constant}},
        {"DEQUANTIZE", {1, "", unchanged}},
        {"DIV", {2, "activation", like<"Div">}},
        {"ELU", {1, "", unary<"Elu">}},
        {"EQUAL", {2, "", like<"Equal">}},
        {"EXP", {1, "", unary<"Exp">}},
        {"FLOOR", {1, "", unary<"Floor">}},
        {"GELU", {1, "approximate", gaussian}},
        {"GREATER", {2, "", like<"Greater">}},
        {"GREATER_EQUAL", {2, "", like<"GreaterOrEqual">}},
        {"HARD_SWISH", {1, "", unary<"HardSwish">}},
        {"L2_NORMALIZATION", {1, "activation", unit_length}},
        {"LEAKY_RELU", {1, "slope", leaky}},
        {"LESS", {2, "", like<"Less">}},
        {"LESS_EQUAL", {2, "", like<"LessOrEqual">}},
        {"LOG", {1, "", unary<"Log">}},
        {"LOGICAL_AND", {2, "", like<"And">}},
        {"LOGICAL_NOT", {1, "", like<"Not">}},
        {"LOGICAL_OR", {2, "", like<"Or">}},
        {"LOGISTIC", {1, "", unary<"Sigmoid">}},
        {"LOG_SOFTMAX", {1, "", along_channels<"LogSoftmax">}},
        {"MAXIMUM", {2, "", like<"Max">}},
        {"MEAN", {2, "keeps_axes", reduction<"ReduceMean">}},
        {"MINIMUM", {2, "", like<"Min">}},
        {"MUL", {2, "activation", like<"Mul">}},
        {"NEG", {1, "", unary<"Neg">}},
        {"NOT_EQUAL", {2, "", not_equal}},
        {"POW", {2, "", like<"Pow">}},
        {"PRELU", {2, "", like<"PRelu">}},
        {"QUANTIZE", {1, "", unchanged}},
        {"REDUCE_ALL", {2, "keeps_axes", reduction<"ReduceMin">}},
        {"REDUCE_ANY", {2, "keeps_axes", reduction<"ReduceMax">}},
        {"REDUCE_MAX", {2, "keeps_axes", reduction<"ReduceMax">}},
        {"REDUCE_MIN", {2, "keeps_axes", reduction<"ReduceMin">}},
        {"REDUCE_PROD", {2, "keeps_axes", reduction<"ReduceProd">}},
        {"RELU", {1, "", unary<"Relu">}},
        {"RELU6", {1, "", clipped<0, 6>}},
        {"RELU_0_TO_1", {1, "", clipped<0, 1>}},
        {"RELU_N1_TO_1", {1, "", clipped<-1, 1>}},
        {"ROUND", {1, "", unary<"Round">}},
        {"ROUND_TO_BYTES", {1, "scales zeros", round_to_bytes}},
        {"RSQRT", {1, "", inverse_root}},
        {"SELECT", {3, "", select_rows}},
        {"SELECT_V2", {3, "", like<"Where">}},
        {"SIGN", {1, "", unary<"Sign">}},
        {"SIN", {1, "", unary<"Sin">}},
        {"SOFTMAX", {1, "slope", along_channels<"Softmax">}},
        {"SQRT", {1, "", unary<"Sqrt">}},
        {"SQUARE", {1, "", square}},
        {"SQUARED_DIFFERENCE", {2, "", squared_difference}},
        {"SUB", {2, "activation", like<"Sub">}},
        {"SUM", {2, "keeps_axes", reduction<"ReduceSum">}},
        {"TANH", {1, "", unary<"Tanh">}},
    };
}

} // namespace ctnn::importer::tflite
