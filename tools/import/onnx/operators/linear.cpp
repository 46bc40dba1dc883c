// Matrix products.
#include "operators.hpp"

namespace ctnn::importer::onnx {
namespace {

results gemm(const call& op) {
    const auto matrix = [&](std::size_t input, const std::string& flag) {
        const value& given = op.tensor(input);
        if (given.rank() != 2) {
            throw refusal("its input {} is {}, but must be a matrix", input + 1, shown(given.dims));
        }
        return op.integer(flag, 0) == 0 ? given : flipped(op.net, given);
    };
    const auto times = [&](const value& x, const std::string& factor) {
        return op.real(factor, 1) == 1 ? x : combined(op.net, "multiply", x, op.net.filled({}, op.real(factor, 1)));
    };
    const value left = matrix(0, "transA");
    const value product = times(matrix_product(op.net, left, matrix(1, "transB")), "alpha");
    return op.has(2) ? reshaped(combined(op.net, "add", product, times(op.tensor(2), "beta")), product.dims) : product;
}

results linear_regressor(const call& op) {
    const value x = reshaped(op.tensor(0), widened(op.tensor(0).dims, 2));
    const value weights = reshaped(op.constant("coefficients"), {op.integer("targets", 1), x.dims.back()});
    const value product = matrix_product(op.net, x, flipped(op.net, weights));
    return op.has("intercepts") ? combined(op.net, "add", product, op.constant("intercepts")) : product;
}

} // namespace

operations linear_operators() {
    return {
        {"Gemm", {3, "alpha beta transA transB", gemm}},
        {"MatMul",
         {2, "", [](const call& op) -> results { return matrix_product(op.net, op.tensor(0), op.tensor(1)); }}},
        {"ai.onnx.ml.LinearRegressor", {1, "coefficients intercepts post_transform=NONE targets", linear_regressor}},
    };
}

} // namespace ctnn::importer::onnx
