// Operators that move numbers, and those that compute with shapes.
#include "onnx/limits.hpp"
#include "operators.hpp"

#include <algorithm>
#include <bit>

namespace ctnn::importer::tflite {
namespace {

constexpr std::int64_t to_the_end = std::int64_t{1} << 53;

template <layer_name Kind>
results as_in_onnx(const call& op) {
    return delegated(op, Kind.text, op.inputs);
}

// Older files have the shape among the settings, and perhaps a second input that is no list.
results reshape(const call& op) {
    const bool is_input = op.has(1) && op.any(1).rank() == 1;
    return delegated(op, "Reshape", {op.tensor(0), list_value(is_input ? op.list(1) : op.list("list", {}))},
                     {{"allowzero", integer_value(1)}});
}

results squeeze(const call& op) { return delegated(op, "Squeeze", {op.tensor(0), list_value(op.list("list", {}))}); }

results transpose(const call& op) {
    const layout order(op.net, {op.tensor(0)});
    return delegated(op, "Transpose", {order.held(op.tensor(0))}, {{"perm", order.axes(op.list(1))}});
}

value joined_along(const call& op, const std::vector<value>& parts, std::int64_t axis) {
    const layout order(op.net, parts);
    std::vector<std::optional<value>> held;
    held.reserve(parts.size());
    for (const value& part : parts) {
        held.emplace_back(order.held(part));
    }
    return order.restored(delegated(op, "Concat", held, {{"axis", integer_value(order.axis(axis))}})[0]);
}

template <bool AlongNewAxis>
results concatenate(const call& op) {
    const std::int64_t axis = op.integer("axis", 0);
    std::vector<value> parts;
    for (std::size_t i = 0; i < std::max<std::size_t>(op.inputs.size(), 1); ++i) {
        parts.push_back(AlongNewAxis ? delegated(op, "Unsqueeze", {op.tensor(i), list_value({axis})})[0]
                                     : op.tensor(i));
    }
    return joined_along(op, parts, axis);
}

results split_along(const call& op, const value& x, std::int64_t axis, const std::optional<value>& lengths) {
    const layout order(op.net, {x});
    if (!lengths && x.dims[axis_among(axis, x.rank())] % std::max<std::int64_t>(std::ssize(op.is_read), 1) != 0) {
        throw refusal("it cannot cut {} into {} equal parts", shown(x.dims), op.is_read.size());
    }
    results parts = delegated(op, "Split", {order.held(x), lengths}, {{"axis", integer_value(order.axis(axis))}},
                              op.is_read.size());
    for (value& part : parts) {
        part = order.restored(part);
    }
    return parts;
}

results split_equally(const call& op) { return split_along(op, op.tensor(1), lone_integer(op, 0), std::nullopt); }

// A length of -1 is what the others leave.
results split_as_listed(const call& op) {
    const value& x = op.tensor(0);
    const std::int64_t axis = lone_integer(op, 2);
    integers lengths = op.list(1);
    if (const auto open = std::ranges::find(lengths, -1); open != lengths.end()) {
        *open = x.dims[axis_among(axis, x.rank())];
        for (const std::int64_t& length : lengths) {
            *open -= &length == &*open ? 0 : size_of({length});
        }
    }
    return split_along(op, x, axis, list_value(lengths));
}

results unpack(const call& op) {
    const std::int64_t axis = op.integer("axis", 0);
    results parts = split_along(op, op.tensor(0), axis, std::nullopt);
    for (value& part : parts) {
        part = delegated(op, "Squeeze", {part, list_value({axis})})[0];
    }
    return parts;
}

// Python's slices, one for each axis.
struct ranges {
    integers starts{}, ends{}, steps{};

    void add(std::int64_t start, std::int64_t end, std::int64_t step = 1) {
        starts.push_back(start);
        ends.push_back(end);
        steps.push_back(step);
    }
};

value cut(const call& op, const ranges& kept) {
    const layout order(op.net, {op.tensor(0)});
    return order.restored(delegated(op, "Slice",
                                    {order.held(op.tensor(0)), list_value(kept.starts), list_value(kept.ends),
                                     order.all_axes(), list_value(kept.steps)})[0]);
}

results slice(const call& op) {
    const shape& dims = op.tensor(0).dims;
    const integers starts = op.list(1);
    const integers lengths = op.list(2);
    if (starts.size() != dims.size() || lengths.size() != dims.size()) {
        throw refusal("it needs a start and a length for each axis of {}", shown(dims));
    }
    ranges kept;
    for (std::size_t i = 0; i < dims.size(); ++i) {
        const std::int64_t end = lengths[i] == -1 ? dims[i] : starts[i] + lengths[i];
        if (starts[i] < 0 || end < starts[i] || end > dims[i]) {
            throw refusal("its starts {} and lengths {} do not fit {}", shown(starts), shown(lengths), shown(dims));
        }
        kept.add(starts[i], end);
    }
    return cut(op, kept);
}

// NumPy's indexing. Bit i of each mask says what entry i is: `:` at either end, `...`, `None`, or one index.
results strided_slice(const call& op) {
    const shape& dims = op.tensor(0).dims;
    const integers starts = op.list(1);
    const integers ends = op.list(2);
    const integers steps = op.list(3);
    if (ends.size() != starts.size() || steps.size() != starts.size() || starts.size() > 2 * onnx::most_axes) {
        throw refusal("its starts, ends and strides differ in number, or are too many");
    }
    const auto has_bit = [&](const char* mask, std::size_t i) { return ((op.integer(mask, 0) >> i) & 1) != 0; };
    std::size_t named = 0;
    for (std::size_t i = 0; i < starts.size(); ++i) {
        named += has_bit("ellipses", i) || has_bit("new_axes", i) ? 0U : 1U;
    }
    if (named > dims.size() || std::popcount(static_cast<std::uint64_t>(op.integer("ellipses", 0))) > 1) {
        throw refusal("it indexes more axes than {} has", shown(dims));
    }

    ranges kept;
    std::vector<std::optional<std::size_t>> shown_axes; // nothing for a new one
    const auto keep_whole = [&](std::size_t count) {
        for (; count > 0; --count) {
            shown_axes.emplace_back(kept.starts.size());
            kept.add(0, to_the_end);
        }
    };
    for (std::size_t i = 0; i < starts.size(); ++i) {
        if (has_bit("ellipses", i)) {
            keep_whole(dims.size() - named);
            continue;
        }
        if (has_bit("new_axes", i)) {
            shown_axes.emplace_back();
            continue;
        }
        const std::int64_t length = dims[kept.starts.size()];
        const std::int64_t furthest = steps[i] > 0 ? to_the_end : -to_the_end;
        const std::int64_t start = has_bit("open_starts", i) ? (steps[i] > 0 ? 0 : -1) : starts[i];
        if (has_bit("dropped_axes", i)) {
            if (start < -length || start >= length) {
                throw refusal("there is no place {} along an axis of length {}", start, length);
            }
            kept.add(start, start == -1 ? to_the_end : start + 1);
            continue;
        }
        shown_axes.emplace_back(kept.starts.size());
        const bool is_empty = steps[i] < 0 && start < -length; // ONNX's Slice would begin at the first place.
        kept.add(start, is_empty ? 0 : has_bit("open_ends", i) ? furthest : ends[i], steps[i]);
    }
    keep_whole(dims.size() - kept.starts.size());

    const value part = cut(op, kept);
    shape result;
    for (const std::optional<std::size_t>& axis : shown_axes) {
        result.push_back(axis ? part.dims[*axis] : 1);
    }
    return reshaped(part, result);
}

results reverse(const call& op) {
    const std::size_t rank = op.tensor(0).rank();
    const auto axes = onnx::axes_among(op.list(1), rank);
    ranges kept;
    for (std::size_t axis = 0; axis < rank; ++axis) {
        const bool backwards = std::ranges::binary_search(axes, axis);
        kept.add(backwards ? -1 : 0, backwards ? -to_the_end : to_the_end, backwards ? -1 : 1);
    }
    return cut(op, kept);
}

// The lengths before and after come in pairs, and ONNX has all those before first.
value padded_as(const call& op, const std::string& mode, const std::optional<value>& filling) {
    const integers pairs = op.list(1);
    if (pairs.size() != 2 * op.tensor(0).rank() || std::ranges::any_of(pairs, [](auto length) { return length < 0; })) {
        throw refusal("its paddings {} do not fit {}", shown(pairs), shown(op.tensor(0).dims));
    }
    integers pads(pairs.size());
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        pads[(i % 2 * pairs.size() / 2) + (i / 2)] = pairs[i];
    }
    const layout order(op.net, {op.tensor(0)});
    return order.restored(delegated(op, "Pad", {order.held(op.tensor(0)), list_value(pads), filling, order.all_axes()},
                                    {{"mode", texts_value({mode})}})[0]);
}

results pad(const call& op) { return padded_as(op, "constant", op.has(2) ? op.inputs[2] : std::nullopt); }

results mirror_pad(const call& op) {
    return padded_as(op, is_set(op, "repeats_edge") ? "symmetric" : "reflect", std::nullopt);
}

results tile(const call& op) {
    const layout order(op.net, {op.tensor(0)});
    const integers given = op.list(1);
    integers repeats(given.size());
    for (std::int64_t axis = 0; given.size() == op.tensor(0).rank() && axis < std::ssize(given); ++axis) {
        repeats[static_cast<std::size_t>(order.axis(axis))] = given[static_cast<std::size_t>(axis)];
    }
    return order.restored(delegated(op, "Tile", {order.held(op.tensor(0)), list_value(repeats)})[0]);
}

results gather(const call& op) {
    return delegated(op, "Gather", {op.tensor(0), op.tensor(1)}, {{"axis", integer_value(op.integer("axis", 0))}});
}

results embedding_lookup(const call& op) { return delegated(op, "Gather", {op.tensor(1), op.tensor(0)}); }

results fill(const call& op) { return delegated(op, "Expand", {op.tensor(1), op.constant(0)}); }

results zeros_like(const call& op) {
    return op.net.tabulate(op.tensor(0).type, op.tensor(0).dims, [](std::int64_t) { return 0; });
}

results rank_of(const call& op) { return integer_value(std::ssize(op.tensor(0).dims)); }

results shapes_broadcast(const call& op) { return list_value(onnx::broadcast(op.list(0), op.list(1))); }

} // namespace

operations movement_operators() {
    return {
        {"BROADCAST_ARGS", {2, "", shapes_broadcast}},
        {"BROADCAST_TO", {2, "", as_in_onnx<"Expand">}},
        {"CONCATENATION", {any_number, "activation=0 axis", concatenate<false>}},
        {"EMBEDDING_LOOKUP", {2, "", embedding_lookup}},
        {"EXPAND_DIMS", {2, "", as_in_onnx<"Unsqueeze">}},
        {"FILL", {2, "", fill}},
        {"GATHER", {2, "axis batch_axes=0", gather}},
        {"MIRROR_PAD", {2, "repeats_edge", mirror_pad}},
        {"PACK", {any_number, "axis count", concatenate<true>}},
        {"PAD", {2, "", pad}},
        {"PADV2", {3, "", pad}},
        {"RANGE", {3, "", as_in_onnx<"Range">}},
        {"RANK", {1, "", rank_of}},
        {"RESHAPE", {2, "list", reshape}},
        {"REVERSE_V2", {2, "", reverse}},
        {"SHAPE", {1, "", as_in_onnx<"Shape">}},
        {"SLICE", {3, "", slice}},
        {"SPLIT", {2, "", split_equally}},
        {"SPLIT_V", {3, "", split_as_listed}},
        {"SQUEEZE", {1, "list", squeeze}},
        {"STRIDED_SLICE", {4, "dropped_axes ellipses new_axes open_ends open_starts relative=0", strided_slice}},
        {"TILE", {2, "", tile}},
        {"TRANSPOSE", {2, "", transpose}},
        {"UNPACK", {1, "axis count", unpack}},
        {"ZEROS_LIKE", {1, "", zeros_like}},
    };
}

} // namespace ctnn::importer::tflite
