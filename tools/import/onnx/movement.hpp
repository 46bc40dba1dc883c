// Moves the numbers of tensors. Constants are folded; anything else gets a layer, unless no number really moves.
#pragma once

#include "draft.hpp"

#include <vector>

namespace ctnn::importer::onnx {

value reshaped(value tensor, shape dims);

// A constant whose element i is element `source(i)` of another.
value gathered(draft& net, const value& constant, const shape& dims,
               const std::function<std::int64_t(std::int64_t)>& source);

// Axis i of the result is axis `order[i]` of the tensor.
value transposed(draft& net, const value& tensor, const integers& order);

// With the last two axes exchanged.
value flipped(draft& net, const value& matrices);

value taken(draft& net, const value& tensor, std::size_t axis, const integers& places);
value sliced(draft& net, const value& tensor, std::size_t axis, std::int64_t first, std::int64_t count = 1);
// One place of an axis, without that axis.
value picked(draft& net, const value& tensor, std::size_t axis, std::int64_t place);

// Tensors of one shape, along a new axis.
value stacked(draft& net, std::vector<value> parts, std::int64_t axis);

// Whether the layer is a join that puts all of each source after all of the one before.
bool lies_end_to_end(const layer& unit);

value joined(draft& net, std::vector<value> parts, std::size_t axis);
value padded(draft& net, const value& tensor, std::size_t axis, std::int64_t before, std::int64_t after,
             double filling);

// Broadcast to `dims`, which it must fit.
value expanded(draft& net, const value& tensor, const shape& dims);

} // namespace ctnn::importer::onnx
