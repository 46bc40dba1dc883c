// Dense layers, and the operators on pictures: convolutions, pooling and resizing.
#include "operators.hpp"

#include <algorithm>

namespace ctnn::importer::tflite {
namespace {

using attribute_list = std::map<std::string, value>;

std::optional<value> if_given(const call& op, std::size_t input) {
    return op.has(input) ? std::optional(op.tensor(input)) : std::nullopt;
}

// A picture is flattened as it is held, and the weights take that order instead.
results fully_connected(const call& op) {
    value x = op.tensor(0);
    value weights = op.tensor(1);
    if (weights.rank() != 2 || weights.size() == 0 || x.size() % weights.dims[1] != 0 ||
        (is_set(op, "keeps_axes") && (x.rank() == 0 || x.dims.back() != weights.dims[1]))) {
        throw refusal("its weights {} do not fit its input {}", shown(weights.dims), shown(x.dims));
    }
    const std::int64_t neurons = weights.dims[0];
    const std::int64_t inputs = weights.dims[1];
    const shape dims =
        is_set(op, "keeps_axes") ? with(x.dims, x.rank() - 1, neurons) : shape{x.size() / inputs, neurons};
    if (const auto held = held_by_channel(op.net, x); held && weights.data && x.size() == inputs) {
        x = *held;
        weights = reshaped(flipped(op.net, reshaped(weights, {neurons, x.dims[1], x.dims[0]})), weights.dims);
    }
    value y = delegated(op, "MatMul", {reshaped(x, {x.size() / inputs, inputs}), flipped(op.net, weights)})[0];
    if (op.has(2)) {
        y = delegated(op, "Add", {y, reshaped(op.tensor(2), {neurons})})[0];
    }
    return reshaped(activated(op, y), dims);
}

results batch_product(const call& op) {
    const auto side = [&](std::size_t input, const char* flag) {
        const layout order(op.net, {op.tensor(input)});
        integers axes = counting(0, std::ssize(op.tensor(input).dims));
        std::swap(axes[axis_among(-2, axes.size())], axes.back());
        return is_set(op, flag)
                   ? delegated(op, "Transpose", {order.held(op.tensor(input))}, {{"perm", order.axes(axes)}})[0]
                   : op.tensor(input);
    };
    const value left = side(0, "flips_left");
    return delegated(op, "MatMul", {left, side(1, "flips_right")});
}

value with_four_axes(value tensor) {
    if (tensor.rank() != 4 || tensor.size() == 0) {
        throw refusal("it has a tensor of {} where one of four axes belongs", shown(tensor.dims));
    }
    return tensor;
}

// `function` of a picture as ONNX has it, with the channels after the batch.
value on_planes(const call& op, const value& picture, const std::function<value(const value&)>& function) {
    const layout order(op.net, 4);
    if (!is_floating(with_four_axes(picture).type)) {
        throw refusal("its input holds integers that are not quantised");
    }
    const value y = activated(op, function(transposed(op.net, order.held(picture), {1, 0, 2, 3})));
    return order.restored(transposed(op.net, y, {1, 0, 2, 3}));
}

integers rows_and_columns(const call& op, const std::string& name, std::int64_t otherwise) {
    return {op.integer(name + "_y", otherwise), op.integer(name + "_x", otherwise)};
}

// The converter makes a picture of a signal, by an axis of length 1. The network does without it.
value slid(const call& op, const std::string& kind, value x, std::optional<value> kernels, attribute_list attributes) {
    const integers size = kernels ? integers{kernels->dims[2], kernels->dims[3]} : rows_and_columns(op, "size", 0);
    std::map<std::string, integers> window{{"kernel_shape", size},
                                           {"strides", rows_and_columns(op, "stride", 0)},
                                           {"dilations", rows_and_columns(op, "dilation", 1)},
                                           {"pads", op.list("pads", integers(4, 0))}};
    const auto is_idle = [&](std::size_t axis) {
        return x.dims[2 + axis] == 1 && size[axis] == 1 && window["pads"][axis] == 0 && window["pads"][2 + axis] == 0;
    };
    const std::optional<std::ptrdiff_t> idle = is_idle(0) ? 0 : is_idle(1) ? std::optional(1) : std::nullopt;
    if (idle) {
        window["pads"].erase(window["pads"].begin() + 2 + *idle);
        for (auto& [name, lengths] : window) {
            lengths.erase(lengths.begin() + *idle);
        }
        x.dims.erase(x.dims.begin() + 2 + *idle);
        if (kernels) {
            kernels->dims.erase(kernels->dims.begin() + 2 + *idle);
        }
    }
    for (const auto& [name, lengths] : window) {
        attributes[name] = list_value(lengths);
    }
    attributes["auto_pad"] = texts_value({is_set(op, "valid") ? "NOTSET" : "SAME_UPPER"});
    value y = delegated(op, kind, {x, kernels, if_given(op, 2)}, attributes)[0];
    if (idle) {
        y.dims.insert(y.dims.begin() + 2 + *idle, 1);
    }
    return y;
}

// merge_windows.cpp sets the attributes pads, added_axis and drops_axis.
template <bool Depthwise>
results convolve(const call& op) {
    value picture = op.tensor(0);
    if (is_set(op, "added_axis")) {
        picture = delegated(op, "Unsqueeze", {picture, op.constant("added_axis")})[0];
    }
    const value kernels =
        transposed(op.net, with_four_axes(op.constant(1)), Depthwise ? integers{3, 0, 1, 2} : integers{0, 3, 1, 2});
    const value y = on_planes(op, picture, [&](const value& x) {
        return slid(op, "Conv", x, kernels, {{"group", integer_value(x.dims[1] / kernels.dims[1])}});
    });
    return is_set(op, "drops_axis") ? delegated(op, "Squeeze", {y, op.constant("drops_axis")})[0] : y;
}

template <layer_name Kind>
results pool(const call& op) {
    return on_planes(op, op.tensor(0), [&](const value& x) { return slid(op, Kind.text, x, std::nullopt, {}); });
}

// The padding is that of the convolution which leads from the output's shape to the input's.
results transposed_convolution(const call& op) {
    const integers wanted = op.list(0);
    const value kernels = transposed(op.net, with_four_axes(op.constant(1)), {3, 0, 1, 2});
    const integers strides = rows_and_columns(op, "stride", 0);
    if (wanted.size() != 4 || std::ranges::min(strides) < 1) {
        throw refusal("its output's shape {} or its strides {} are not valid", shown(wanted), shown(strides));
    }
    return on_planes(op, op.tensor(2), [&](const value& x) {
        for (std::size_t i = 0; i < 2; ++i) {
            const std::int64_t starts = wanted[1 + i] - (is_set(op, "valid") ? kernels.dims[2 + i] : 1);
            if (starts < 0 || (starts / strides[i]) + 1 != x.dims[2 + i]) {
                throw refusal("its output's shape {} does not fit its input", shown(wanted));
            }
        }
        return delegated(op, "ConvTranspose", {x, kernels, if_given(op, 3)},
                         {{"auto_pad", texts_value({"SAME_UPPER"})},
                          {"output_shape", list_value({wanted[1], wanted[2]})},
                          {"strides", list_value(strides)}})[0];
    });
}

template <bool Nearest>
results resize(const call& op) {
    const bool aligns = is_set(op, "aligns_corners");
    const bool halves = is_set(op, "half_pixels");
    if (aligns && halves) {
        throw refusal("align_corners together with half_pixel_centers is not supported");
    }
    const char* const mapping = aligns    ? "align_corners"
                                : !halves ? "asymmetric"
                                : Nearest ? "tf_half_pixel_for_nn"
                                          : "half_pixel";
    return on_planes(op, op.tensor(0), [&](const value& x) {
        return delegated(op, "Resize", {x, std::nullopt, std::nullopt, op.constant(1)},
                         {{"axes", list_value({2, 3})},
                          {"coordinate_transformation_mode", texts_value({mapping})},
                          {"mode", texts_value({Nearest ? "nearest" : "linear"})},
                          {"nearest_mode", texts_value({aligns ? "round_prefer_ceil" : "floor"})}})[0];
    });
}

template <layer_name Kind>
results by_blocks(const call& op) {
    return on_planes(op, op.tensor(0), [&](const value& x) {
        return delegated(op, Kind.text, {x}, {{"blocksize", op.constant("block")}})[0];
    });
}

} // namespace

operations weighted_operators() {
    constexpr std::string_view of_convolution =
        "activation added_axis dilation_x dilation_y drops_axis multiplier pads stride_x stride_y valid=0|1";
    constexpr std::string_view of_pooling = "activation size_x size_y stride_x stride_y valid=0|1";
    return {
        {"AVERAGE_POOL_2D", {1, of_pooling, pool<"AveragePool">}},
        {"BATCH_MATMUL", {2, "flips_left flips_right", batch_product}},
        {"CONV_2D", {3, of_convolution, convolve<false>}},
        {"DEPTHWISE_CONV_2D", {3, of_convolution, convolve<true>}},
        {"DEPTH_TO_SPACE", {1, "block", by_blocks<"DepthToSpace">}},
        {"FULLY_CONNECTED", {3, "activation keeps_axes shuffled=0", fully_connected}},
        {"MAX_POOL_2D", {1, of_pooling, pool<"MaxPool">}},
        {"RESIZE_BILINEAR", {2, "aligns_corners columns half_pixels rows", resize<false>}},
        {"RESIZE_NEAREST_NEIGHBOR", {2, "aligns_corners half_pixels", resize<true>}},
        {"SPACE_TO_DEPTH", {1, "block", by_blocks<"SpaceToDepth">}},
        {"TRANSPOSE_CONV", {4, "activation stride_x stride_y valid=0|1", transposed_convolution}},
    };
}

} // namespace ctnn::importer::tflite
