#include "operators.hpp"

namespace ctnn::importer::tflite {

const operations& tflite_operators() {
    static const operations supported = [] {
        operations all;
        for (const auto family : {arithmetic_operators, movement_operators, sequence_operators, weighted_operators}) {
            all.merge(for_any_type(family()));
        }
        for (auto& [kind, known] : all) {
            known.first_opset = 0; // TFLite has no opsets.
        }
        return all;
    }();
    return supported;
}

value activated(const call& op, const value& result) {
    switch (op.integer("activation", 0)) {
    case 0: return result;
    case 1: return delegated(op, "Relu", {result})[0];
    case 2: return delegated(op, "Clip", {result, real_value(-1), real_value(1)})[0];
    case 3: return delegated(op, "Clip", {result, real_value(0), real_value(6)})[0];
    default: throw refusal("its fused activation is not supported; those are RELU, RELU_N1_TO_1 and RELU6");
    }
}

std::int64_t lone_integer(const call& op, std::size_t input) {
    const integers list = op.list(input);
    if (list.size() != 1) {
        throw refusal("its input {} has {} numbers, but must have one", input + 1, list.size());
    }
    return list[0];
}

} // namespace ctnn::importer::tflite
