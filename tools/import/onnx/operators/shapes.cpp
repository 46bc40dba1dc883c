// Operators that move numbers and compute nothing.
#include "operators.hpp"

#include <algorithm>

namespace ctnn::importer::onnx {
namespace {

results reshape(const call& op) {
    const value& x = op.any(0);
    shape dims = op.list(1);
    for (std::size_t axis = 0; axis < dims.size(); ++axis) {
        if (dims[axis] == 0 && op.integer("allowzero", 0) == 0) {
            dims[axis] = x.dims[axis_among(static_cast<std::int64_t>(axis), x.rank())];
        }
    }
    if (const auto open = std::ranges::find(dims, -1); open != dims.end()) {
        *open = 1;
        *open = x.size() / std::max<std::int64_t>(size_of(dims), 1);
    }
    return reshaped(x, dims);
}

results flatten(const call& op) {
    const value& x = op.any(0);
    const std::size_t axis = op.integer("axis", 1) == std::ssize(x.dims) ? x.rank() : op.axis(1);
    return reshaped(x, {size_of(x.dims, 0, axis), size_of(x.dims, axis, x.rank())});
}

results squeeze(const call& op) {
    const value& x = op.any(0);
    const auto axes = axes_among(op.list("axes", 1, {}), x.rank());
    shape dims;
    for (std::size_t axis = 0; axis < x.rank(); ++axis) {
        if (axes.empty() ? x.dims[axis] != 1 : !std::ranges::binary_search(axes, axis)) {
            dims.push_back(x.dims[axis]);
        }
    }
    return reshaped(x, dims);
}

results unsqueeze(const call& op) {
    const integers axes = op.list("axes", 1, {});
    shape dims = op.any(0).dims;
    for (const std::size_t axis : axes_among(axes, dims.size() + axes.size())) {
        dims.insert(dims.begin() + static_cast<std::ptrdiff_t>(axis), 1);
        check_limits(dims);
    }
    return reshaped(op.any(0), dims);
}

results transpose(const call& op) {
    const std::int64_t rank = std::ssize(op.tensor(0).dims);
    return transposed(op.net, op.tensor(0), op.list("perm", counting(rank - 1, rank, -1)));
}

results concat(const call& op) { return joined(op.net, op.tensors(0, op.inputs.size()), op.axis(std::nullopt)); }

results split(const call& op) {
    const value& x = op.tensor(0);
    const std::size_t axis = op.axis(0);
    const std::int64_t count = std::ssize(op.is_read);
    const integers lengths = op.list("split", 1, {});
    if (count == 0 || op.integer("num_outputs", count) != count || (!lengths.empty() && std::ssize(lengths) != count)) {
        throw refusal("it has {} outputs, but another number of parts", count);
    }
    results parts;
    std::int64_t first = 0;
    for (std::size_t i = 0; i < op.is_read.size(); ++i) {
        const std::int64_t left = x.dims[axis] - first;
        const std::int64_t length = lengths.empty() ? std::min((x.dims[axis] + count - 1) / count, left) : lengths[i];
        if (length < 0 || length > left || (i + 1 == op.is_read.size() && length != left)) {
            throw refusal("its parts do not add up to the length {}", x.dims[axis]);
        }
        parts.push_back(sliced(op.net, x, axis, first, length));
        first += length;
    }
    return parts;
}

integers places_of_slice(std::int64_t length, std::int64_t start, std::int64_t end, std::int64_t step) {
    if (step == 0) {
        throw refusal("its step is 0");
    }
    const std::int64_t last = step > 0 ? length : length - 1;
    const auto held = [&](std::int64_t place, std::int64_t lowest) {
        return std::min(std::max(place < 0 ? place + length : place, lowest), last);
    };
    const std::int64_t first = held(start, 0);
    const std::int64_t distance = step > 0 ? held(end, 0) - first : first - held(end, -1);
    return counting(first, distance > 0 ? ((distance - 1) / std::abs(step)) + 1 : 0, step);
}

results slice(const call& op) {
    value x = op.tensor(0);
    const integers starts = op.list("starts", 1, {});
    const integers ends = op.list("ends", 2, {});
    const integers axes = op.list("axes", 3, counting(0, std::ssize(starts)));
    const integers steps = op.list("steps", 4, integers(starts.size(), 1));
    if (ends.size() != starts.size() || axes_among(axes, x.rank()).size() != starts.size() ||
        steps.size() != starts.size()) {
        throw refusal("its starts, ends, axes and steps differ in number");
    }
    for (std::size_t i = 0; i < starts.size(); ++i) {
        const std::size_t axis = axis_among(axes[i], x.rank());
        x = taken(op.net, x, axis, places_of_slice(x.dims[axis], starts[i], ends[i], steps[i]));
    }
    return x;
}

// The places `first` up to `end` of an axis that is continued beyond its ends as `mode` says.
integers continued(const std::string& mode, std::int64_t length, std::int64_t first, std::int64_t end) {
    if (length == 0) {
        throw refusal("continuing an empty axis is not supported");
    }
    const bool repeats_edge = mode == "symmetric"; // It is TFLite's, and no mode of ONNX's.
    const std::int64_t period = repeats_edge        ? 2 * length
                                : mode == "reflect" ? std::max<std::int64_t>((2 * length) - 2, 1)
                                                    : length;
    integers places = counting(first, size_of({end - first}));
    for (std::int64_t& place : places) {
        const std::int64_t phase = ((place % period) + period) % period;
        place = mode == "edge"   ? std::clamp<std::int64_t>(place, 0, length - 1)
                : phase < length ? phase
                                 : period - phase - (repeats_edge ? 1 : 0);
    }
    return places;
}

results pad(const call& op) {
    value x = op.tensor(0);
    const integers pads = op.list("pads", 1, {});
    const integers axes = op.list("axes", 3, counting(0, std::ssize(x.dims)));
    if (pads.size() != 2 * axes_among(axes, x.rank()).size()) {
        throw refusal("it has {} pads for {} axes", pads.size(), axes.size());
    }
    const std::string mode = op.text("mode", "constant");
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const std::size_t axis = axis_among(axes[i], x.rank());
        const std::int64_t before = std::max<std::int64_t>(pads[i], 0);
        const std::int64_t after = std::max<std::int64_t>(pads[axes.size() + i], 0);
        // A negative pad cuts.
        const std::int64_t kept = x.dims[axis] - (before - pads[i]) - (after - pads[axes.size() + i]);
        check_limits({kept});
        check_limits(with(x.dims, axis, before + kept + after));
        if (mode == "reflect" && std::max(before, after) >= kept) { // Runtimes disagree on what that gives.
            throw refusal("reflecting further than the length {} of an axis is not supported", kept);
        }
        x = sliced(op.net, x, axis, before - pads[i], kept);
        x = mode == "constant" ? padded(op.net, x, axis, before, after, op.real("value", 2, 0))
                               : taken(op.net, x, axis, continued(mode, kept, -before, kept + after));
    }
    return x;
}

results tile(const call& op) {
    value x = op.tensor(0);
    const integers repeats = op.list(1);
    if (repeats.size() != x.rank()) {
        throw refusal("it has {} repeats for {} axes", repeats.size(), x.rank());
    }
    for (std::size_t axis = 0; axis < x.rank(); ++axis) {
        x = taken(op.net, x, axis, continued("wrap", x.dims[axis], 0, size_of({repeats[axis], x.dims[axis]})));
    }
    return x;
}

results expand(const call& op) { return expanded(op.net, op.tensor(0), broadcast(op.tensor(0).dims, op.list(1))); }

} // namespace

operations shape_operators() {
    return {
        {"Concat", {any_number, "axis", concat}},
        {"Expand", {2, "", expand}},
        {"Flatten", {1, "axis", flatten}},
        {"Pad", {4, "mode=constant|reflect|edge|wrap pads value", pad}},
        {"Reshape", {2, "allowzero", reshape}},
        {"Slice", {5, "axes ends starts", slice}},
        {"Split", {2, "axis num_outputs split", split}},
        {"Squeeze", {2, "axes", squeeze}},
        {"Tile", {2, "", tile, 6}},
        {"Transpose", {1, "perm", transpose}},
        {"Unsqueeze", {2, "axes", unsqueeze}},
    };
}

} // namespace ctnn::importer::onnx
