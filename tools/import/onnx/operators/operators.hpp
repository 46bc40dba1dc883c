// The supported operators. Each file in this folder translates one family.
#pragma once

#include "onnx/arithmetic.hpp"
#include "onnx/call.hpp"
#include "onnx/movement.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ctnn::importer::onnx {

inline constexpr std::size_t any_number = ~std::size_t{0};

struct operation {
    std::size_t most_inputs;
    // Every supported attribute, each with its supported values unless all are: "alpha mode=edge|wrap".
    std::string_view attributes;
    results (*translate)(const call&);
    std::int64_t first_opset = 1; // Before it, the operator meant something else.
    bool takes_any_type = false;  // It sees to integers itself, or leaves them to the operators that it calls.
};

using operations = std::map<std::string, operation>;

// The same, but each takes any type.
operations for_any_type(operations family);

// All of ONNX's.
const operations& onnx_operators();

// What one of ONNX's operators gives, for an operator that is defined by way of it.
results delegated(const call& op, const std::string& kind, std::vector<std::optional<value>> inputs,
                  std::map<std::string, value> attributes = {}, std::size_t outputs = 1);

// A window's attribute, with as many lengths as `otherwise`, from `least` up to the limit.
integers checked_lengths(const call& op, const std::string& attribute, const integers& otherwise, std::int64_t least);

operations constant_operators();
operations control_flow_operators();
operations elementwise_operators();
operations indexing_operators();
operations label_operators();
operations linear_operators();
operations normalizing_operators();
operations quantized_operators();
operations recurrent_operators();
operations reducing_operators();
operations resizing_operators();
operations shape_operators();
operations window_operators();

} // namespace ctnn::importer::onnx
