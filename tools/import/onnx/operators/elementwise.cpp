// Operators that work number by number.
#include "operators.hpp"

#include <ctnn/layers/layer.hpp>

#include <algorithm>
#include <limits>
#include <numbers>

namespace ctnn::importer::onnx {
namespace {

template <layer_name Kind>
results unary(const call& op) {
    return applied(op.net, Kind.text, op.tensor(0));
}

template <layer_name Kind>
results binary(const call& op) {
    return combined(op.net, Kind.text, op.tensor(0), op.tensor(1));
}

template <layer_name Kind>
results mirrored(const call& op) {
    return combined(op.net, Kind.text, op.tensor(1), op.tensor(0));
}

template <layer_name Kind>
results over_all(const call& op) {
    value result = op.tensor(0);
    for (std::size_t i = 1; i < op.inputs.size(); ++i) {
        result = combined(op.net, Kind.text, result, op.tensor(i));
    }
    return result;
}

value by_number(const call& op, const std::string& kind, const value& x, double number) {
    return combined(op.net, kind, x, op.net.filled({}, number));
}

value negative(const call& op, const value& x) { return applied(op.net, "scaled", x, {-1}); }

results clip(const call& op) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    if ((op.has(1) && !op.tensor(1).data) || (op.has(2) && !op.tensor(2).data)) {
        const value raised = op.has(1) ? combined(op.net, "max_with", op.tensor(0), op.tensor(1)) : op.tensor(0);
        return op.has(2) ? combined(op.net, "min_with", raised, op.tensor(2)) : raised;
    }
    const double high = op.real("max", 2, infinity);
    return applied(op.net, "clip", op.tensor(0), {std::min(op.real("min", 1, -infinity), high), high});
}

results prelu(const call& op) {
    const value& x = op.tensor(0);
    const value& slopes = op.tensor(1);
    if (broadcast(x.dims, slopes.dims) != x.dims) {
        throw refusal("its slopes {} do not broadcast to {}", shown(slopes.dims), shown(x.dims));
    }
    if (slopes.stored.levels && !lone_axis(slopes.dims, x.rank())) { // Only the layer has an int8 form.
        const value all = expanded(op.net, slopes, x.dims);
        return reshaped(delegated(op, "PRelu", {reshaped(x, {x.size()}), reshaped(all, {x.size()})})[0], x.dims);
    }
    layer unit{.kind = "shared_prelu", .table = {slopes.data}, .columns = slopes.size(), .stored = slopes.stored};
    const bool has_layer = slopes.data && x.layer;
    if (has_layer && slopes.size() == 1) {
        unit.sources = {op.net.layer_of(x)};
    } else if (const auto axis = has_layer ? lone_axis(slopes.dims, x.rank()) : std::nullopt) {
        const draft::with_axis from = op.net.layer_along(x, *axis);
        unit.kind = "prelu";
        unit.sources = {from.layer};
        unit.whole = {static_cast<std::int64_t>(from.axis)};
    } else {
        const value below = combined(op.net, "multiply", by_number(op, "min_with", x, 0), slopes);
        return combined(op.net, "add", below, applied(op.net, "relu", x));
    }
    unit.output = op.net.layers[unit.sources[0]].output;
    return op.net.computed(unit, x.dims);
}

results leaky_relu(const call& op) { return applied(op.net, "leaky_relu", op.tensor(0), {op.real("alpha", 0.01F)}); }

results elu(const call& op) { return applied(op.net, "elu", op.tensor(0), {op.real("alpha", 1)}); }

results selu(const call& op) {
    const value unit = applied(op.net, "elu", op.tensor(0), {op.real("alpha", 1.67326319217681884765625)});
    return by_number(op, "multiply", unit, op.real("gamma", 1.05070102214813232421875));
}

results celu(const call& op) {
    const double alpha = op.real("alpha", 1);
    if (alpha <= 0) {
        throw refusal("an alpha of {} is not supported", alpha);
    }
    return by_number(op, "multiply", applied(op.net, "elu", by_number(op, "divide", op.tensor(0), alpha), {1}), alpha);
}

results gelu(const call& op) {
    return applied(op.net, op.text("approximate", "none") == "tanh" ? "gelu_tanh" : "gelu", op.tensor(0));
}

results hard_sigmoid(const call& op) {
    return applied(op.net, "hard_sigmoid", op.tensor(0), {op.real("alpha", 0.2F), op.real("beta", 0.5)});
}

results swish(const call& op) {
    const value gate = applied(op.net, "sigmoid", by_number(op, "multiply", op.tensor(0), op.real("alpha", 1)));
    return combined(op.net, "multiply", gate, op.tensor(0));
}

results mish(const call& op) {
    const value gate = applied(op.net, "tanh_", applied(op.net, "softplus", op.tensor(0)));
    return combined(op.net, "multiply", gate, op.tensor(0));
}

results softsign(const call& op) {
    return combined(op.net, "divide", op.tensor(0), by_number(op, "add", applied(op.net, "abs_", op.tensor(0)), 1));
}

results thresholded_relu(const call& op) {
    return combined(op.net, "only_where", op.tensor(0), by_number(op, "is_above", op.tensor(0), op.real("alpha", 1)));
}

// What `one_side` gives for x, less what it gives for -x.
value odd_function(const call& op, const std::function<value(const value&)>& one_side) {
    const value above = one_side(op.tensor(0));
    value both = combined(op.net, "subtract", above, one_side(negative(op, op.tensor(0))));
    both.type = op.tensor(0).type;
    return both;
}

results sign(const call& op) {
    return odd_function(op, [&](const value& x) { return by_number(op, "is_above", x, 0); });
}

results shrink(const call& op) {
    const double threshold = op.real("lambd", 0.5);
    if (threshold < 0) {
        throw refusal("a lambd of {} is not supported", threshold);
    }
    return odd_function(op, [&](const value& x) {
        const value beyond = by_number(op, "is_above", x, threshold);
        return combined(op.net, "only_where", by_number(op, "add", x, -op.real("bias", 0)), beyond);
    });
}

results ceiling(const call& op) { return negative(op, applied(op.net, "floor_", negative(op, op.tensor(0)))); }

results tangent(const call& op) {
    const value sine = applied(op.net, "sin_", op.tensor(0));
    return combined(op.net, "divide", sine, applied(op.net, "cos_", op.tensor(0)));
}

// atan(y / (x + radius)): half the angle of a point on a circle. It has no pole while x is 0 or more.
value half_angle(const call& op, const value& x, const value& y, double radius) {
    return applied(op.net, "atan_", combined(op.net, "divide", y, by_number(op, "add", x, radius)));
}

// The angle of the point (√((1 - x) (1 + x)), x).
results arc_sine(const call& op) {
    const value& x = op.tensor(0);
    const value below = applied(op.net, "scaled", x, {-1, 1});
    const value root = applied(op.net, "sqrt_", combined(op.net, "multiply", below, by_number(op, "add", x, 1)));
    return by_number(op, "multiply", half_angle(op, root, x, 1), 2);
}

// Twice the angle of the point (√(1 + x), √(1 - x)). π / 2 - asin x would cancel near 1.
results arc_cosine(const call& op) {
    const auto root = [&](double sign) {
        return applied(op.net, "sqrt_", applied(op.net, "scaled", op.tensor(0), {sign, 1}));
    };
    const value across = root(1);
    return by_number(op, "multiply", half_angle(op, across, root(-1), std::numbers::sqrt2), 4);
}

results mean(const call& op) {
    return by_number(op, "divide", over_all<"add">(op)[0], static_cast<double>(op.inputs.size()));
}

value equal(const call& op) {
    const value at_least = binary<"is_at_least">(op)[0];
    return combined(op.net, "multiply", at_least, mirrored<"is_at_least">(op)[0]);
}

results is_nan(const call& op) { return negated(op.net, combined(op.net, "is_at_least", op.tensor(0), op.tensor(0))); }

results where(const call& op) { return chosen(op.net, op.tensor(0), op.tensor(1), op.tensor(2)); }

results binarizer(const call& op) {
    value truth = by_number(op, "is_above", op.tensor(0), op.real("threshold", 0));
    truth.type = op.tensor(0).type;
    return truth;
}

} // namespace

operations elementwise_operators() {
    return {
        {"Abs", {1, "", unary<"abs_">}},
        {"Acos", {1, "", arc_cosine}},
        {"Acosh", {1, "", unary<"acosh_">}},
        {"Add", {2, "", binary<"add">}},
        {"And", {2, "", binary<"multiply">}},
        {"Asin", {1, "", arc_sine}},
        {"Asinh", {1, "", unary<"asinh_">}},
        {"Atan", {1, "", unary<"atan_">}},
        {"Atanh", {1, "", unary<"atanh_">}},
        {"Ceil", {1, "", ceiling}},
        {"Celu", {1, "alpha", celu}},
        {"Clip", {3, "min max", clip}},
        {"Cos", {1, "", unary<"cos_">}},
        {"Cosh", {1, "", unary<"cosh_">}},
        {"Div", {2, "", binary<"divide">}},
        {"Elu", {1, "alpha", elu}},
        {"Equal", {2, "", [](const call& op) -> results { return equal(op); }}},
        {"Erf", {1, "", unary<"erf_">}},
        {"Exp", {1, "", unary<"exp_">}},
        {"Floor", {1, "", unary<"floor_">}},
        {"Gelu", {1, "approximate=none|tanh", gelu}},
        {"Greater", {2, "", binary<"is_above">}},
        {"GreaterOrEqual", {2, "", binary<"is_at_least">}},
        {"HardSigmoid", {1, "alpha beta", hard_sigmoid}},
        {"HardSwish", {1, "", unary<"hard_swish">}},
        {"IsNaN", {1, "", is_nan}},
        {"LeakyRelu", {1, "alpha", leaky_relu}},
        {"Less", {2, "", mirrored<"is_above">}},
        {"LessOrEqual", {2, "", mirrored<"is_at_least">}},
        {"Log", {1, "", unary<"log_">}},
        {"Max", {any_number, "", over_all<"max_with">}},
        {"Mean", {any_number, "", mean}},
        {"Min", {any_number, "", over_all<"min_with">}},
        {"Mish", {1, "", mish}},
        {"Mul", {2, "", binary<"multiply">}},
        {"Neg", {1, "", [](const call& op) -> results { return negative(op, op.tensor(0)); }}},
        {"Not", {1, "", [](const call& op) -> results { return negated(op.net, op.tensor(0)); }}},
        {"Or", {2, "", binary<"max_with">}},
        {"PRelu", {2, "", prelu, 7}},
        {"Pow", {2, "", binary<"raise_to">}},
        {"Reciprocal", {1, "", unary<"reciprocal">}},
        {"Relu", {1, "", unary<"relu">}},
        {"Round", {1, "", unary<"round_">}},
        {"Selu", {1, "alpha gamma", selu, 6}},
        {"Shrink", {1, "bias lambd", shrink}},
        {"Sigmoid", {1, "", unary<"sigmoid">}},
        {"Sign", {1, "", sign}},
        {"Sin", {1, "", unary<"sin_">}},
        {"Sinh", {1, "", unary<"sinh_">}},
        {"Softplus", {1, "", unary<"softplus">}},
        {"Softsign", {1, "", softsign}},
        {"Sqrt", {1, "", unary<"sqrt_">}},
        {"Sub", {2, "", binary<"subtract">}},
        {"Sum", {any_number, "", over_all<"add">}},
        {"Swish", {1, "alpha", swish}},
        {"Tan", {1, "", tangent}},
        {"Tanh", {1, "", unary<"tanh_">}},
        {"ThresholdedRelu", {1, "alpha", thresholded_relu}},
        {"Where", {3, "", where}},
        {"Xor", {2, "", [](const call& op) -> results { return negated(op.net, equal(op)); }}},
        {"ai.onnx.ml.Binarizer", {1, "threshold", binarizer}},
    };
}

} // namespace ctnn::importer::onnx
