// Operators that read or write at listed places. A place that depends on the network's input may be out of range when
// it runs, and then reads zeros.
#include "operators.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ctnn::importer::onnx {
namespace {

std::int64_t place_within(std::int64_t index, std::int64_t length) {
    if (index < -length || index >= length) {
        throw refusal("there is no place {} along an axis of length {}", index, length);
    }
    return index < 0 ? index + length : index;
}

// In the network's precision, whatever their type was.
value as_numbers(const call& op, const value& x) {
    op.net.check_holds_exactly(x);
    return {.type = op.net.floating(), .dims = x.dims, .data = x.data, .layer = x.layer};
}

const value& indices_of(const call& op, std::size_t input) {
    if (!is_integer(op.tensor(input).type)) {
        throw refusal("it has floating-point numbers where integers belong");
    }
    return op.tensor(input);
}

value are_equal(draft& net, const value& a, const value& b) {
    return combined(net, "is_at_least", net.filled({}, 0), applied(net, "abs_", combined(net, "subtract", a, b)));
}

// Truths along `axis`, which has length 1 in `indices`: the one at the place that the index names holds.
value one_hot(const call& op, const value& indices, std::size_t axis, std::int64_t length,
              bool may_be_negative = true) {
    const auto places = [&](std::int64_t first) {
        return op.net.tabulate(op.net.floating(), with(shape(indices.rank(), 1), axis, length),
                               [&](std::int64_t i) { return static_cast<double>(first + i); });
    };
    const value index = as_numbers(op, indices);
    const value from_start = are_equal(op.net, index, places(0));
    return may_be_negative ? combined(op.net, "max_with", from_start, are_equal(op.net, index, places(-length)))
                           : from_start;
}

// Of before x length x 1 x after, by indices that broadcast to before x 1 x count x after.
value selected(const call& op, const value& x, const value& indices) {
    const value masked = combined(op.net, "only_where", x, one_hot(op, indices, 1, x.dims[1]));
    return reduced(op.net, "sum_along", masked, {1});
}

value looked_up(draft& net, const value& table, const value& indices) {
    const shape from = squeezed(indices.dims);
    shape output = from;
    output.push_back(table.dims[1]);
    return net.computed({.kind = "embedding",
                         .sources = {net.layer_of(indices, from)},
                         .output = output,
                         .whole = table.dims,
                         .frozen = !is_floating(table.type),
                         .table = {table.data},
                         .columns = table.dims[1],
                         .stored = table.stored},
                        {indices.size(), table.dims[1]});
}

results gather(const call& op) {
    const value& x = op.tensor(0);
    const value& indices = indices_of(op, 1);
    const std::size_t axis = op.axis(0);
    const std::int64_t before = size_of(x.dims, 0, axis);
    const std::int64_t length = x.dims[axis];
    const std::int64_t after = size_of(x.dims, axis + 1, x.rank());
    shape dims = x.dims;
    dims.insert(dims.erase(dims.begin() + static_cast<std::ptrdiff_t>(axis)), indices.dims.begin(), indices.dims.end());
    if (indices.data) {
        integers places = op.list(1);
        for (std::int64_t& place : places) {
            place = place_within(place, length);
        }
        return reshaped(taken(op.net, x, axis, places), dims);
    }
    if (x.size() == 0) {
        throw refusal("its input is empty");
    }
    if (x.layer) {
        return reshaped(
            selected(op, reshaped(x, {before, length, 1, after}), reshaped(indices, {1, 1, indices.size(), 1})), dims);
    }
    const value rows = transposed(op.net, reshaped(x, {before, length, after}), {1, 0, 2});
    const value found = looked_up(op.net, reshaped(rows, {length, before * after}), indices);
    return reshaped(transposed(op.net, reshaped(found, {indices.size(), before, after}), {1, 0, 2}), dims);
}

// For each index of GatherElements or ScatterElements, its place among all the numbers of the first input.
integers places_of_elements(const call& op) {
    const shape& dims = op.tensor(0).dims;
    const shape& given = op.tensor(1).dims;
    const std::size_t along = op.axis(0);
    integers places = op.list(1);
    if (given.size() != dims.size()) {
        throw refusal("its indices {} do not fit its input {}", shown(given), shown(dims));
    }
    for (std::int64_t i = 0; std::int64_t& place : places) {
        const std::int64_t index = std::exchange(place, 0);
        for (std::size_t axis = 0; axis < dims.size(); ++axis) {
            const std::int64_t own = i / size_of(given, axis + 1, given.size()) % given[axis];
            place = (place * dims[axis]) + place_within(axis == along ? index : own, dims[axis]);
        }
        ++i;
    }
    return places;
}

// The same for GatherND and ScatterND, and the shape of what those places hold.
std::pair<integers, shape> places_of_slices(const call& op) {
    const shape& dims = op.tensor(0).dims;
    shape result = op.tensor(1).dims;
    const integers indices = op.list(1);
    if (result.empty() || result.back() < 1 || result.back() > std::ssize(dims)) {
        throw refusal("its indices {} do not fit its input {}", shown(result), shown(dims));
    }
    const auto named = static_cast<std::size_t>(result.back());
    result.insert(result.erase(result.end() - 1), dims.begin() + static_cast<std::ptrdiff_t>(named), dims.end());
    op.net.charge(size_of(result));
    const std::int64_t each = size_of(dims, named, dims.size());
    integers places;
    for (std::size_t first = 0; first < indices.size(); first += named) {
        std::int64_t slice = 0;
        for (std::size_t axis = 0; axis < named; ++axis) {
            slice = (slice * dims[axis]) + place_within(indices[first + axis], dims[axis]);
        }
        const integers stretch = counting(slice * each, each);
        places.insert(places.end(), stretch.begin(), stretch.end());
    }
    return {places, result};
}

value flat(const value& x) { return reshaped(x, {x.size()}); }

results gather_elements(const call& op) {
    value x = op.tensor(0);
    const value& indices = indices_of(op, 1);
    if (indices.data) {
        return reshaped(taken(op.net, flat(x), 0, places_of_elements(op)), indices.dims);
    }
    const std::size_t along = op.axis(0);
    if (indices.rank() != x.rank() || x.size() == 0) {
        throw refusal("its indices {} do not fit its input {}", shown(indices.dims), shown(x.dims));
    }
    for (std::size_t axis = 0; axis < x.rank(); ++axis) {
        x = axis == along ? x : sliced(op.net, x, axis, 0, indices.dims[axis]);
    }
    const std::int64_t before = size_of(x.dims, 0, along);
    const std::int64_t after = size_of(x.dims, along + 1, x.rank());
    return reshaped(selected(op, reshaped(x, {before, x.dims[along], 1, after}),
                             reshaped(indices, {before, 1, indices.dims[along], after})),
                    indices.dims);
}

results gather_slices(const call& op) {
    const auto [places, dims] = places_of_slices(op);
    return reshaped(taken(op.net, flat(op.tensor(0)), 0, places), dims);
}

// `x` with place i of an axis taken from place `sources[i]` of `updates`, unless that is -1.
value overwritten_along(draft& net, const value& x, const value& updates, std::size_t axis, const integers& sources) {
    std::vector<std::size_t> starts; // of the stretches that come from one side
    for (std::size_t i = 0; i < sources.size(); ++i) {
        if (i == 0 || (sources[i] < 0 ? sources[i - 1] >= 0 : sources[i - 1] < 0 || sources[i] != sources[i - 1] + 1)) {
            starts.push_back(i);
        }
    }
    if (constexpr std::size_t most_stretches = 8; starts.size() > most_stretches) {
        integers places = sources;
        for (std::int64_t i = 0; std::int64_t& place : places) {
            place = place < 0 ? i : x.dims[axis] + place;
            ++i;
        }
        return taken(net, joined(net, {x, updates}, axis), axis, places);
    }
    starts.push_back(sources.size());
    std::vector<value> parts;
    for (std::size_t i = 0; i + 1 < starts.size(); ++i) {
        const std::int64_t source = sources[starts[i]];
        parts.push_back(sliced(net, source < 0 ? x : updates, axis,
                               source < 0 ? static_cast<std::int64_t>(starts[i]) : source,
                               static_cast<std::int64_t>(starts[i + 1] - starts[i])));
    }
    return joined(net, parts, axis);
}

// If the updates fill whole places of an axis, as `y[:, i:j] = z` does, where each of them goes.
std::optional<integers> places_along(const shape& dims, std::size_t axis, const integers& places) {
    const std::int64_t before = size_of(dims, 0, axis);
    const std::int64_t after = size_of(dims, axis + 1, dims.size());
    const std::int64_t count = std::ssize(places) / (before * after);
    integers along;
    for (std::int64_t i = 0; i < count; ++i) {
        along.push_back(places[static_cast<std::size_t>(i * after)] / after % dims[axis]);
    }
    bool fits = count * before * after == std::ssize(places);
    for (std::int64_t i = 0; fits && i < std::ssize(places); ++i) {
        const std::int64_t line = (i / after / count * dims[axis]) + along[static_cast<std::size_t>(i / after % count)];
        fits = places[static_cast<std::size_t>(i)] == (line * after) + (i % after);
    }
    return fits ? std::optional(along) : std::nullopt;
}

value scattered(const call& op, const integers& places, const shape& updated) {
    const value& x = op.tensor(0);
    if (op.tensor(2).dims != updated) {
        throw refusal("its updates are {}, but must be {}", shown(op.tensor(2).dims), shown(updated));
    }
    if (places.empty()) {
        return x;
    }
    value updates = flat(op.tensor(2));
    if (const std::string reduction = op.text("reduction", "none"); reduction != "none") {
        const std::string kind = reduction == "add" ? "add" : reduction == "mul" ? "multiply" : reduction + "_with";
        updates = combined(op.net, kind, taken(op.net, flat(x), 0, places), updates);
    }
    const auto along = [&](const shape& dims, std::size_t axis, const integers& targets) {
        integers sources(static_cast<std::size_t>(dims[axis]), -1);
        for (std::int64_t i = 0; const std::int64_t target : targets) {
            if (std::exchange(sources[static_cast<std::size_t>(target)], i++) >= 0) {
                throw refusal("writing to one place twice is not supported");
            }
        }
        const value parts = reshaped(updates, with(dims, axis, std::ssize(targets)));
        return reshaped(overwritten_along(op.net, reshaped(x, dims), parts, axis, sources), x.dims);
    };
    op.net.charge(x.size());
    for (std::size_t axis = 0; axis < x.rank(); ++axis) {
        if (const std::optional<integers> targets = places_along(x.dims, axis, places)) {
            return along(x.dims, axis, *targets);
        }
    }
    return along({x.size()}, 0, places);
}

results scatter_elements(const call& op) { return scattered(op, places_of_elements(op), op.tensor(1).dims); }

results scatter_slices(const call& op) {
    const auto [places, dims] = places_of_slices(op);
    return scattered(op, places, dims);
}

results triangle(const call& op) {
    const value& x = op.tensor(0);
    const shape matrix{x.dims[axis_among(-2, x.rank())], x.dims.back()};
    const double diagonal = op.real("k", 1, 0);
    const bool is_upper = op.integer("upper", 1) != 0;
    const value kept = op.net.tabulate(element::truth, matrix, [&](std::int64_t i) {
        const std::int64_t row = i / matrix[1];
        const auto above = static_cast<double>((i % matrix[1]) - row);
        return (is_upper ? above >= diagonal : above <= diagonal) ? 1 : 0;
    });
    return combined(op.net, "only_where", x, kept);
}

// A product with a triangle of ones.
results running_sums(const call& op) {
    const value& x = op.tensor(0);
    if (op.constant(1).size() != 1) {
        throw refusal("it needs one axis");
    }
    const std::size_t axis = axis_among(op.list(1)[0], x.rank());
    const std::int64_t length = x.dims[axis];
    const std::int64_t direction = op.integer("reverse", 0) == 0 ? 1 : -1;
    const std::int64_t least = op.integer("exclusive", 0) == 0 ? 0 : 1;
    const value ones = op.net.tabulate(x.type, {length, length}, [&](std::int64_t i) {
        return direction * ((i % length) - (i / length)) >= least ? 1 : 0;
    });
    const value lines =
        flipped(op.net, reshaped(x, {size_of(x.dims, 0, axis), length, size_of(x.dims, axis + 1, x.rank())}));
    const value sums = matrix_product(op.net, lines, ones);
    if (sums.layer) {
        op.net.layers[*sums.layer].frozen = true;
    }
    return reshaped(flipped(op.net, sums), x.dims);
}

value whole_numbers(const call& op, const value& x) { return is_floating(x.type) ? truncated(op.net, x) : x; }

value with_new_axis(value x, std::size_t axis) {
    x.dims.insert(x.dims.begin() + static_cast<std::ptrdiff_t>(axis), 1);
    return x;
}

results one_hot_tensor(const call& op) {
    const std::size_t axis = axis_among(op.integer("axis", -1), op.tensor(0).rank() + 1);
    const auto depth = static_cast<std::int64_t>(std::clamp(op.real("depth", 1, 0), 0.0, 0x1p53));
    const value& levels = op.constant(2);
    if (depth < 1 || levels.size() != 2) {
        throw refusal("it needs a depth of 1 or more, and two values");
    }
    const value truths = one_hot(op, with_new_axis(whole_numbers(op, op.tensor(0)), axis), axis, depth, op.opset >= 11);
    const value both = flat(as_numbers(op, levels));
    value result = both.at(0) == 0 && both.at(1) == 1
                       ? truths
                       : chosen(op.net, truths, picked(op.net, both, 0, 1), picked(op.net, both, 0, 0));
    result.type = levels.type;
    result.bound = largest_size(levels);
    return result;
}

// A category that is not listed gives zeros, also where the model asks for an error.
results one_hot_encoder(const call& op) {
    const value x = with_new_axis(as_numbers(op, whole_numbers(op, op.tensor(0))), op.tensor(0).rank());
    value truths = are_equal(op.net, x, as_numbers(op, op.constant("cats_int64s")));
    truths.type = op.net.floating();
    return truths;
}

// The sum of each value where its key matches, and of the default where none does.
results label_encoder(const call& op) {
    const bool gives_floats = op.has("values_floats");
    const value& listed = op.constant(op.has("keys_floats") ? "keys_floats" : "keys_int64s");
    const value& values = op.constant(gives_floats ? "values_floats" : "values_int64s");
    const double otherwise = gives_floats ? op.real("default_float", -0.0) : op.real("default_int64", -1);
    std::vector<double> keys = *listed.data;
    std::ranges::sort(keys);
    if (keys.empty() || listed.size() != values.size() || std::ranges::adjacent_find(keys) != keys.end()) {
        throw refusal("it needs one value for each key, and keys that differ");
    }
    const value& x = op.tensor(0);
    const value matches = are_equal(op.net, with_new_axis(as_numbers(op, x), x.rank()), as_numbers(op, listed));
    const value found = combined(op.net, "only_where", as_numbers(op, values), matches);
    const value any = reduced(op.net, "max_along", matches, {x.rank()});
    value result = reshaped(
        chosen(op.net, any, reduced(op.net, "sum_along", found, {x.rank()}), op.net.filled({}, otherwise)), x.dims);
    result.type = gives_floats ? op.net.floating() : element::int64;
    result.bound = std::max(largest_size(values), std::abs(otherwise));
    return result;
}

} // namespace

operations indexing_operators() {
    operations all{
        {"CumSum", {2, "exclusive reverse", running_sums}},
        {"Gather", {2, "axis", gather}},
        {"GatherElements", {2, "axis", gather_elements}},
        {"GatherND", {2, "batch_dims=0", gather_slices}},
        {"ScatterElements", {3, "axis reduction=none|add|mul|max|min", scatter_elements}},
        {"ScatterND", {3, "reduction=none|add|mul|max|min", scatter_slices}},
        {"Trilu", {2, "upper", triangle}},
    };
    all.merge(for_any_type({
        {"OneHot", {3, "axis", one_hot_tensor}},
        {"ai.onnx.ml.LabelEncoder",
         {1, "default_float default_int64 default_string keys_floats keys_int64s values_floats values_int64s",
          label_encoder}},
        {"ai.onnx.ml.OneHotEncoder", {1, "cats_int64s zeros", one_hot_encoder}},
    }));
    return all;
}

} // namespace ctnn::importer::onnx
