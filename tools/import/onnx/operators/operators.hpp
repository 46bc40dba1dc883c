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
};

using operations = std::map<std::string, operation>;

operations constant_operators();
operations control_flow_operators();
operations elementwise_operators();
operations label_operators();
operations linear_operators();
operations normalizing_operators();
operations recurrent_operators();
operations reducing_operators();
operations shape_operators();
operations window_operators();

} // namespace ctnn::importer::onnx
