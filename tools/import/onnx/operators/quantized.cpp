// QuantizeLinear and DequantizeLinear, and the operators on quantised tensors. Each of those is its floating-point
// operator between the two, so a model in QOperator form gives the draft of the same model in QDQ form.
#include "onnx/model.hpp"
#include "onnx/quantization.hpp"
#include "operators.hpp"

#include <ctnn/layers/layer.hpp>

namespace ctnn::importer::onnx {
namespace {

// A list with a number for each channel or each block along `axis`, shaped to broadcast.
value along(const call& op, const value& list, const shape& dims, std::int64_t axis) {
    if (list.size() == 1) {
        return reshaped(list, {});
    }
    const std::size_t place = axis_among(axis, dims.size());
    const std::int64_t block = op.integer("block_size", 0);
    if (block <= 0) {
        return reshaped(list, with(shape(dims.size(), 1), place, list.size()));
    }
    integers blocks = counting(0, dims[place]);
    for (std::int64_t& index : blocks) {
        index /= block;
    }
    return taken(op.net, reshaped(list, with(dims, place, (dims[place] + block - 1) / block)), place, blocks);
}

// The scales at an input, and the zero points at the next. `type` is for zero points that are omitted.
quantization quantization_at(const call& op, std::size_t input, const value& x, element type, std::int64_t axis) {
    const value zeros = op.has(input + 1) ? op.constant(input + 1) : value{.type = type, .data = shared({0})};
    return {along(op, op.constant(input), x.dims, axis), along(op, zeros, x.dims, axis)};
}

// An input, which its scales and zero points follow.
value decoded(const call& op, std::size_t input, std::int64_t axis = 1) {
    const value& x = op.tensor(input);
    return dequantized(op.net, x, quantization_at(op, input + 1, x, x.type, axis));
}

value encoded(const call& op, const value& y, std::size_t scale_input) {
    return quantized(op.net, y, quantization_at(op, scale_input, y, op.tensor(0).type, 1));
}

results quantize_linear(const call& op) {
    const std::int64_t wanted = op.integer("output_dtype", 0);
    const element type = wanted == 0 ? element::uint8 : element_of(wanted);
    return quantized(op.net, op.tensor(0), quantization_at(op, 1, op.tensor(0), type, op.integer("axis", 1)));
}

// A bias counts in units of the input's scale times the weights'.
std::optional<value> decoded_bias(const call& op, std::size_t input) {
    if (!op.has(input)) {
        return std::nullopt;
    }
    const value& bias = op.constant(input);
    const value scales = combined(op.net, "multiply", op.constant(1), op.constant(4));
    return dequantized(op.net, bias, {along(op, scales, bias.dims, -1), {.type = bias.type, .data = shared({0})}});
}

results quantized_convolution(const call& op) {
    const value x = decoded(op, 0);
    return encoded(op, delegated(op, "Conv", {x, decoded(op, 3, 0), decoded_bias(op, 8)}, op.attributes)[0], 6);
}

results quantized_product(const call& op) {
    const value a = decoded(op, 0, -2);
    return encoded(op, matrix_product(op.net, a, decoded(op, 3, -1)), 6);
}

results quantized_gemm(const call& op) {
    const value a = decoded(op, 0);
    const value b = decoded(op, 3, op.integer("transB", 0) == 0 ? 1 : 0);
    std::map<std::string, value> attributes = op.attributes;
    attributes["beta"] = real_value(op.real("alpha", 1)); // The bias is added before alpha applies.
    const value y = delegated(op, "Gemm", {a, b, decoded_bias(op, 6)}, attributes)[0];
    return op.has(7) ? encoded(op, y, 7) : y;
}

template <layer_name Kind>
results quantized_unary(const call& op) {
    return encoded(op, delegated(op, Kind.text, {decoded(op, 0)}, op.attributes)[0], 3);
}

template <layer_name Kind>
results quantized_binary(const call& op) {
    const value a = decoded(op, 0);
    return encoded(op, delegated(op, Kind.text, {a, decoded(op, 3)})[0], 6);
}

results quantized_softmax(const call& op) {
    call plain = op;
    plain.inputs = {decoded(op, 0)};
    plain.opset = op.integer("opset");
    plain.attributes.try_emplace("axis", integer_value(-1));
    return encoded(op, onnx_operators().at("Softmax").translate(plain)[0], 3);
}

results quantized_concat(const call& op) {
    std::vector<std::optional<value>> parts{decoded(op, 2)};
    for (std::size_t input = 5; input < op.inputs.size(); input += 3) {
        parts.emplace_back(decoded(op, input));
    }
    const value all = delegated(op, "Concat", parts, op.attributes)[0];
    return quantized(op.net, all, quantization_at(op, 0, all, op.tensor(2).type, 1));
}

} // namespace

operations quantized_operators() {
    const operation quantize{3, "axis block_size output_dtype saturate", quantize_linear};
    const operation dequantize{3, "axis block_size",
                               [](const call& op) -> results { return decoded(op, 0, op.integer("axis", 1)); }};
    return for_any_type({
        {"DequantizeLinear", dequantize},
        {"QLinearConv",
         {9, "auto_pad=NOTSET|SAME_UPPER|SAME_LOWER|VALID dilations group kernel_shape pads strides",
          quantized_convolution}},
        {"QLinearMatMul", {8, "", quantized_product}},
        {"QuantizeLinear", quantize},
        {"com.microsoft.DequantizeLinear", dequantize},
        {"com.microsoft.QGemm", {9, "alpha transA transB", quantized_gemm}},
        {"com.microsoft.QLinearAdd", {8, "", quantized_binary<"Add">}},
        {"com.microsoft.QLinearAveragePool",
         {5,
          "auto_pad=NOTSET|SAME_UPPER|SAME_LOWER|VALID ceil_mode channels_last=0 count_include_pad kernel_shape pads "
          "strides",
          quantized_unary<"AveragePool">}},
        {"com.microsoft.QLinearConcat", {any_number, "axis", quantized_concat}},
        {"com.microsoft.QLinearGlobalAveragePool", {5, "channels_last=0", quantized_unary<"GlobalAveragePool">}},
        {"com.microsoft.QLinearLeakyRelu", {5, "alpha", quantized_unary<"LeakyRelu">}},
        {"com.microsoft.QLinearMul", {8, "", quantized_binary<"Mul">}},
        {"com.microsoft.QLinearSigmoid", {5, "", quantized_unary<"Sigmoid">}},
        {"com.microsoft.QLinearSoftmax", {5, "axis opset", quantized_softmax}},
        {"com.microsoft.QuantizeLinear", quantize},
    });
}

} // namespace ctnn::importer::onnx
