#include "operators.hpp"

#include "integers.hpp"
#include "onnx/limits.hpp"

namespace ctnn::importer::onnx {

operations for_any_type(operations family) {
    for (auto& [kind, known] : family) {
        known.takes_any_type = true;
    }
    return family;
}

const operations& onnx_operators() {
    static const operations supported = [] {
        operations all;
        for (const auto family :
             {constant_operators, control_flow_operators, elementwise_operators, indexing_operators, label_operators,
              linear_operators, normalizing_operators, quantized_operators, recurrent_operators, reducing_operators,
              resizing_operators, shape_operators, window_operators}) {
            all.merge(family());
        }
        return all;
    }();
    return supported;
}

results delegated(const call& op, const std::string& kind, std::vector<std::optional<value>> inputs,
                  std::map<std::string, value> attributes, std::size_t outputs) {
    const call inner{
        op.net, op.labels, newest_opset, std::move(inputs), std::move(attributes), std::vector(outputs, true)};
    return by_element_type(kind, onnx_operators().at(kind), inner);
}

} // namespace ctnn::importer::onnx
