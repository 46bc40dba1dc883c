// Norms and softmax. A norm is translated step by step; fusion then makes one layer of its scale and its shift.
#include "operators.hpp"

#include <ctnn/simplify/fold_limits.hpp>

#include <cmath>

namespace ctnn::importer::onnx {
namespace {

double epsilon_of(const call& op) { return op.real("epsilon", 1e-5F); }

// As a matrix, whose rows run over the axes from `axis` on.
value as_rows(const value& x, std::size_t axis) {
    return reshaped(x, {size_of(x.dims, 0, axis), size_of(x.dims, axis, x.rank())});
}

value root_with_epsilon(const call& op, const value& variance) {
    return applied(op.net, "sqrt_", combined(op.net, "add", variance, op.net.filled({}, epsilon_of(op))));
}

// Each row brought to mean 0 and variance 1.
value standardized(const call& op, const value& rows) {
    if (rows.data) {
        const value centred = combined(op.net, "subtract", rows, reduced(op.net, "mean_along", rows, {1}));
        const value variance = reduced(op.net, "mean_along", applied(op.net, "squared", centred), {1});
        return reshaped(combined(op.net, "divide", centred, root_with_epsilon(op, variance)), op.tensor(0).dims);
    }
    const std::size_t source = op.net.layer_along(rows, 1, true).layer;
    return op.net.computed(plain_layer_norm(op.net, source, epsilon_of(op)), op.tensor(0).dims);
}

// One number for each channel, shaped to broadcast along the input's second axis.
value per_channel(const call& op, const value& list) {
    const shape& dims = op.tensor(0).dims;
    return reshaped(list, dims.size() < 2 ? shape{1} : with(shape(dims.size() - 1, 1), 0, dims[1]));
}

value scaled_and_shifted(const call& op, const value& x, const value& scale, const value& shift) {
    const value product = combined(op.net, "multiply", x, per_channel(op, scale));
    return combined(op.net, "add", product, per_channel(op, shift));
}

// Whether each mean can be part of the shift. A date's, for one, would cancel most of the result's digits there.
bool is_near_zero(const value& mean, const value& deviation) {
    bool all = mean.data && deviation.data && mean.size() == deviation.size();
    for (std::int64_t i = 0; all && i < mean.size(); ++i) {
        all = std::abs(mean.at(i)) <= ctnn::detail::simplify::largest_offset * deviation.at(i);
    }
    return all;
}

results batch_norm(const call& op) {
    if (op.is_read.size() > 1) { // Before opset 14, this is how a model asks for the statistics of the batch.
        throw refusal("the outputs of training are not supported; export the model for inference");
    }
    const value deviation = root_with_epsilon(op, op.tensor(4));
    const value scale = combined(op.net, "divide", op.tensor(1), deviation);
    if (!is_near_zero(op.tensor(3), deviation)) {
        const value centred = combined(op.net, "subtract", op.tensor(0), per_channel(op, op.tensor(3)));
        return scaled_and_shifted(op, centred, scale, op.tensor(2));
    }
    const value shift = combined(op.net, "subtract", op.tensor(2), combined(op.net, "multiply", op.tensor(3), scale));
    return scaled_and_shifted(op, op.tensor(0), scale, shift);
}

// Its further outputs are each row's mean, and the inverse of its deviation.
results layer_norm(const call& op) {
    const value& x = op.tensor(0);
    const value product = combined(op.net, "multiply", standardized(op, as_rows(x, op.axis(-1))), op.tensor(1));
    results outputs = reshaped(op.has(2) ? combined(op.net, "add", product, op.tensor(2)) : product, x.dims);
    if (op.is_read.size() > 1) {
        const auto first = static_cast<std::int64_t>(op.axis(-1));
        const auto axes = axes_among(counting(first, std::ssize(x.dims) - first), x.rank());
        const value mean = reduced(op.net, "mean_along", x, axes);
        const value squares = applied(op.net, "squared", combined(op.net, "subtract", x, mean));
        const value deviation = root_with_epsilon(op, reduced(op.net, "mean_along", squares, axes));
        outputs.insert(outputs.end(), {mean, applied(op.net, "reciprocal", deviation)});
    }
    return outputs;
}

results rms_norm(const call& op) {
    const value rows = as_rows(op.tensor(0), op.axis(-1));
    const value root = root_with_epsilon(op, reduced(op.net, "mean_along", applied(op.net, "squared", rows), {1}));
    return combined(op.net, "multiply", reshaped(combined(op.net, "divide", rows, root), op.tensor(0).dims),
                    op.tensor(1));
}

// An instance norm has a group for each channel.
results group_norm(const call& op) {
    const value& x = op.tensor(0);
    const std::int64_t channels = x.dims[axis_among(1, x.rank())];
    const std::int64_t groups = op.integer("num_groups", channels);
    if (groups < 1 || channels % groups != 0) {
        throw refusal("cannot divide {} channels into {} groups", channels, groups);
    }
    const value grouped = reshaped(x, {x.dims[0], groups, size_of(x.dims, 1, x.rank()) / groups});
    return scaled_and_shifted(op, standardized(op, as_rows(grouped, 2)), op.tensor(1), op.tensor(2));
}

// `measure` is "L1", "L2" or "MAX". A line whose measure is 0 stays as it is.
value normalized(draft& net, const value& x, std::size_t axis, const std::string& measure) {
    const bool is_largest = measure == "MAX"; // with its sign, as ONNX's text has it
    const value terms = applied(net, is_largest ? "linear" : measure == "L2" ? "squared" : "abs_", x);
    const value total = reduced(net, is_largest ? "max_along" : "sum_along", terms, {axis});
    const value is_zero =
        negated(net, combined(net, "is_above", applied(net, is_largest ? "abs_" : "linear", total), net.filled({}, 0)));
    const value length = applied(net, measure == "L2" ? "sqrt_" : "linear", combined(net, "add", total, is_zero));
    const value result = combined(net, "divide", x, length);
    if (result.layer && length.size() == 1 && !is_largest) {
        net.layers[*result.layer].keeps_order = true;
    }
    return result;
}

results lp_norm(const call& op) {
    return normalized(op.net, op.tensor(0), op.axis(-1), op.integer("p", 2) == 2 ? "L2" : "L1");
}

// scikit-learn's operators take integers too, and give floats.
value as_floats(const call& op) {
    return is_floating(op.tensor(0).type) ? op.tensor(0)
                                          : delegated(op, "CastLike", {op.tensor(0), op.net.filled({}, 0)})[0];
}

results normalizer(const call& op) {
    return normalized(op.net, as_floats(op), axis_among(-1, op.tensor(0).rank()), op.text("norm", "MAX"));
}

results imputer(const call& op) {
    const value& x = op.tensor(0);
    const bool has_floats = is_floating(x.type);
    const value& fillings = op.constant(has_floats ? "imputed_value_floats" : "imputed_value_int64s");
    const double missing = op.real(has_floats ? "replaced_value_float" : "replaced_value_int64", 0);
    const value mark{.type = x.type, .data = shared({missing})};
    const value is_missing = (std::isnan(missing) ? delegated(op, "IsNaN", {x}) : delegated(op, "Equal", {x, mark}))[0];
    const value filled = delegated(op, "Where", {is_missing, fillings, x})[0];
    op.net.layers[op.net.layer_of(fillings)].frozen = true; // They describe the data, and were never learned.
    return reshaped(filled, x.dims);
}

// Each input is cut, or filled with zeros, to its stated length.
results feature_vectorizer(const call& op) {
    const integers lengths = op.list("inputdimensions", {});
    if (lengths.empty() || lengths.size() != op.inputs.size()) {
        throw refusal("it needs a length for each input");
    }
    std::vector<value> parts;
    for (std::size_t i = 0; i < lengths.size(); ++i) {
        const value x = delegated(op, "CastLike", {op.tensor(i), op.net.filled({}, 0)})[0];
        const value rows = as_rows(reshaped(x, widened(x.dims, 2)), 1);
        const std::int64_t kept = std::min(size_of({lengths[i]}), rows.dims[1]);
        parts.push_back(padded(op.net, sliced(op.net, rows, 1, 0, kept), 1, 0, lengths[i] - kept, 0));
    }
    return joined(op.net, parts, 1);
}

results scaler(const call& op) {
    const value x = as_floats(op);
    const value centred = op.has("offset") ? combined(op.net, "subtract", x, op.constant("offset")) : x;
    return op.has("scale") ? by_fixed_factors(op.net, centred, op.constant("scale")) : centred;
}

// Before opset 13, all axes from `axis` on count as one.
value softmax_named(const call& op, const std::string& kind) {
    const bool by_rows = op.opset < 13;
    const value x = by_rows ? as_rows(op.tensor(0), op.axis(1)) : op.tensor(0);
    const std::size_t axis = by_rows ? 1 : op.axis(-1);
    if (x.data) {
        const value lowered = combined(op.net, "subtract", x, reduced(op.net, "max_along", x, {axis}));
        const value powers = applied(op.net, "exp_", lowered);
        const value total = reduced(op.net, "sum_along", powers, {axis});
        return reshaped(kind == "softmax" ? combined(op.net, "divide", powers, total)
                                          : combined(op.net, "subtract", lowered, applied(op.net, "log_", total)),
                        op.tensor(0).dims);
    }
    const draft::with_axis from = op.net.layer_along(x, axis);
    layer unit{.kind = kind, .sources = {from.layer}, .output = from.dims};
    if (from.axis + 1 < from.dims.size()) {
        unit.kind += "_along";
        unit.whole = {static_cast<std::int64_t>(from.axis)};
    }
    return op.net.computed(unit, op.tensor(0).dims);
}

} // namespace

operations normalizing_operators() {
    operations all{
        {"BatchNormalization", {5, "epsilon momentum spatial=1 training_mode=0", batch_norm, 7}},
        {"GroupNormalization", {3, "epsilon num_groups stash_type=1|11", group_norm, 21}},
        {"InstanceNormalization", {3, "epsilon", group_norm}},
        {"LayerNormalization", {3, "axis epsilon stash_type=1|11", layer_norm}},
        {"LogSoftmax", {1, "axis", [](const call& op) -> results { return softmax_named(op, "log_softmax"); }}},
        {"LpNormalization", {1, "axis p=1|2", lp_norm}},
        {"RMSNormalization", {2, "axis epsilon stash_type=1|11", rms_norm}},
        {"Softmax", {1, "axis", [](const call& op) -> results { return softmax_named(op, "softmax"); }}},
    };
    all.merge(for_any_type({
        {"ai.onnx.ml.FeatureVectorizer", {any_number, "inputdimensions", feature_vectorizer}},
        {"ai.onnx.ml.Imputer",
         {1, "imputed_value_floats imputed_value_int64s replaced_value_float replaced_value_int64", imputer}},
        {"ai.onnx.ml.Normalizer", {1, "norm=MAX|L1|L2", normalizer}},
        {"ai.onnx.ml.Scaler", {1, "offset scale", scaler}},
    }));
    return all;
}

} // namespace ctnn::importer::onnx
