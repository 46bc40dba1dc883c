#include "movement.hpp"

#include "limits.hpp"
#include "refusal.hpp"

#include <algorithm>

namespace ctnn::importer::onnx {
namespace {

// The plainest layer that takes these places.
layer taking(const draft::with_axis& from, const integers& places) {
    const auto axis = static_cast<std::int64_t>(from.axis);
    const std::int64_t length = from.dims[from.axis];
    const std::int64_t count = std::ssize(places);
    const std::int64_t step = count > 1 ? places[1] - places[0] : 1;
    layer result{.kind = "take", .sources = {from.layer}, .output = with(from.dims, from.axis, count), .whole = {axis}};
    if (count == 1 && from.dims.size() > 1) {
        result.output.erase(result.output.begin() + axis);
        const bool is_last = axis == 0 && places[0] == length - 1;
        result.kind = is_last ? "last_step" : "pick";
        result.whole = is_last ? integers{} : integers{axis, places[0]};
    } else if (step > 0 && places == counting(places[0], count, step)) {
        result.kind = "slice";
        result.whole = {axis, places[0], places.back() + 1, step};
        result.whole.resize(step == 1 ? 3 : 4);
    } else if (count == length && places == counting(length - 1, length, -1)) {
        result.kind = "reversed";
    } else if (places.size() <= most_places) {
        result.whole.insert(result.whole.end(), places.begin(), places.end());
    } else {
        throw refusal("it takes {} scattered places, and the limit is {}", count, most_places);
    }
    return result;
}

// If `parts` are neighbouring slices of one layer, the slice that is all of them.
std::optional<value> one_slice(draft& net, const std::vector<value>& parts) {
    const layer first = parts[0].layer ? net.layers[*parts[0].layer] : layer{};
    std::int64_t length = 0;
    for (const value& part : parts) {
        const layer* piece = part.layer ? &net.layers[*part.layer] : nullptr;
        if (piece == nullptr || piece->kind != "slice" || piece->sources != first.sources ||
            piece->whole != integers{0, first.whole[1] + length, first.whole[1] + length + piece->output[0]}) {
            return std::nullopt;
        }
        length += piece->output[0];
    }
    const value whole{.type = parts[0].type, .dims = net.layers[first.sources[0]].output, .layer = first.sources[0]};
    return sliced(net, whole, 0, first.whole[1], length);
}

// If these numbers of a join are whole parts of it, those parts. A loop's steps are often joined only to be cut again.
std::optional<value> parts_of_join(draft& net, const value& tensor, std::int64_t first, std::int64_t count) {
    const layer join = net.layers[*tensor.layer];
    if (!lies_end_to_end(join)) {
        return std::nullopt;
    }
    std::vector<value> parts;
    std::int64_t begins = 0;
    std::int64_t found = 0;
    for (const std::size_t source : join.sources) {
        const layer& part = net.layers[source];
        if (begins >= first && begins + size_of(part.output) <= first + count) {
            parts.push_back({.type = tensor.type, .dims = part.output, .layer = source});
            found += size_of(part.output);
        }
        begins += size_of(part.output);
    }
    return found == count ? std::optional(joined(net, parts, 0)) : std::nullopt;
}

value joined_layers(draft& net, const std::vector<value>& parts, std::size_t axis, const shape& dims) {
    const draft::with_axis first = net.layer_along(parts[0], axis);
    layer join{.kind = "join", .output = with(first.dims, first.axis, dims[axis])};
    if (first.axis + 1 < first.dims.size()) {
        join.kind = "join_along";
        join.whole = {static_cast<std::int64_t>(first.axis)};
    }
    for (const value& part : parts) {
        join.sources.push_back(net.layer_of(part, with(first.dims, first.axis, part.dims[axis])));
    }
    return {.type = parts[0].type, .dims = dims, .layer = net.add(join)};
}

value joined_constants(draft& net, const std::vector<value>& parts, std::size_t axis, const shape& dims) {
    const std::int64_t lines = size_of(dims, 0, axis);
    net.charge(size_of(dims));
    std::vector<double> list;
    for (std::int64_t line = 0; line < lines; ++line) {
        for (const value& part : parts) {
            const std::int64_t length = std::ssize(*part.data) / lines;
            list.insert(list.end(), part.data->begin() + (line * length), part.data->begin() + ((line + 1) * length));
        }
    }
    return {.type = parts[0].type, .dims = dims, .data = shared(std::move(list))};
}

} // namespace

value reshaped(value tensor, shape dims) {
    if (size_of(dims) != tensor.size()) {
        throw refusal("cannot reshape {} to {}", shown(tensor.dims), shown(dims));
    }
    tensor.dims = std::move(dims);
    return tensor;
}

value gathered(draft& net, const value& constant, const shape& dims,
               const std::function<std::int64_t(std::int64_t)>& source) {
    const auto moved = [&](element type, const numbers& list) {
        return net.tabulate(type, dims, [&](std::int64_t i) { return list->at(static_cast<std::size_t>(source(i))); });
    };
    value result = moved(constant.type, constant.data);
    if (const auto& [levels, scales] = constant.stored; levels) {
        result.stored = {moved(element::float64, levels).data, moved(element::float64, scales).data};
    }
    return result;
}

value transposed(draft& net, const value& tensor, const integers& order) {
    if (axes_among(order, tensor.rank()).size() != tensor.rank()) {
        throw refusal("{} does not name each axis of {}", shown(order), shown(tensor.dims));
    }
    shape dims;
    integers strides;
    integers moved; // The order among the axes that are longer than 1.
    for (const std::int64_t named : order) {
        const std::size_t axis = axis_among(named, tensor.rank());
        dims.push_back(tensor.dims[axis]);
        strides.push_back(size_of(tensor.dims, axis + 1, tensor.rank()));
        if (tensor.dims[axis] != 1) {
            const auto end = tensor.dims.begin() + static_cast<std::ptrdiff_t>(axis);
            moved.push_back(std::count_if(tensor.dims.begin(), end, [](std::int64_t extent) { return extent != 1; }));
        }
    }
    if (std::ranges::is_sorted(moved)) {
        return reshaped(tensor, dims);
    }
    if (tensor.data) {
        const std::tuple key{tensor.data, tensor.dims, order};
        if (const auto known = net.transposes.find(key);
            known != net.transposes.end() && known->second.type == tensor.type) {
            return known->second;
        }
        return net.transposes[key] = gathered(net, tensor, dims, [&](std::int64_t i) {
                   std::int64_t source = 0;
                   for (std::size_t axis = dims.size(); axis-- > 0; i /= dims[axis]) {
                       source += i % dims[axis] * strides[axis];
                   }
                   return source;
               });
    }
    const std::size_t source = net.layer_of(tensor, squeezed(tensor.dims));
    return {.type = tensor.type,
            .dims = dims,
            .layer = net.add({.kind = "transpose", .sources = {source}, .output = squeezed(dims), .whole = moved})};
}

value flipped(draft& net, const value& matrices) {
    integers order = counting(0, std::ssize(matrices.dims));
    std::swap(order[axis_among(-2, order.size())], order.back());
    return transposed(net, matrices, order);
}

value taken(draft& net, const value& tensor, std::size_t axis, const integers& places) {
    const std::int64_t length = tensor.dims.at(axis);
    const std::int64_t count = std::ssize(places);
    const shape dims = with(tensor.dims, axis, count);
    net.charge(count);
    for (const std::int64_t place : places) {
        if (place < 0 || place >= length) {
            throw refusal("there is no place {} along an axis of length {}", place, length);
        }
    }
    if (count == length && places == counting(0, length)) {
        return tensor;
    }
    if (tensor.data || count == 0) {
        const std::int64_t after = size_of(dims, axis + 1, dims.size());
        return gathered(net, tensor, dims, [&](std::int64_t i) {
            const std::int64_t line = i / after;
            return (((line / count * length) + places[static_cast<std::size_t>(line % count)]) * after) + (i % after);
        });
    }
    if (size_of(dims, 0, axis) == 1 && places == counting(places[0], count)) {
        const std::int64_t each = tensor.size() / length;
        if (std::optional<value> parts = parts_of_join(net, tensor, places[0] * each, count * each)) {
            return reshaped(*parts, dims);
        }
    }
    check_limits(dims);
    return {.type = tensor.type, .dims = dims, .layer = net.add(taking(net.layer_along(tensor, axis), places))};
}

value sliced(draft& net, const value& tensor, std::size_t axis, std::int64_t first, std::int64_t count) {
    return taken(net, tensor, axis, counting(first, count));
}

bool lies_end_to_end(const layer& unit) {
    return unit.kind == "join" ? unit.output.size() == 1 : unit.kind == "join_along" && unit.whole[0] == 0;
}

value picked(draft& net, const value& tensor, std::size_t axis, std::int64_t place) {
    value part = sliced(net, tensor, axis, place);
    part.dims.erase(part.dims.begin() + static_cast<std::ptrdiff_t>(axis));
    part.bound = tensor.bound;
    return part;
}

value stacked(draft& net, std::vector<value> parts, std::int64_t axis) {
    const std::size_t place = axis_among(axis, parts.at(0).rank() + 1);
    const value first = parts[0];
    double bound = 1;
    for (value& part : parts) {
        if (part.dims != first.dims || (!part.data && !part.layer)) {
            throw refusal("cannot stack {} and {}", shown(first.dims), shown(part.dims));
        }
        bound = std::max(bound, largest_size(part));
        part.dims.insert(part.dims.begin() + static_cast<std::ptrdiff_t>(place), 1);
    }
    value all = joined(net, parts, place);
    all.bound = bound;
    return all;
}

value joined(draft& net, std::vector<value> parts, std::size_t axis) {
    const element type = parts.at(0).type;
    shape dims = with(parts[0].dims, axis, 0);
    for (const value& part : parts) {
        if (part.rank() != dims.size() || with(part.dims, axis, dims[axis]) != dims) {
            throw refusal("cannot join {} and {} along axis {}", shown(parts[0].dims), shown(part.dims), axis);
        }
        dims[axis] += part.dims[axis];
    }
    if (size_of(dims) == 0) {
        return {.type = type, .dims = dims, .data = shared({})};
    }
    std::erase_if(parts, [](const value& part) { return part.size() == 0; });
    if (parts.size() == 1) {
        return parts[0];
    }
    if (std::ranges::all_of(parts, [](const value& part) { return part.data != nullptr; })) {
        return joined_constants(net, parts, axis, dims);
    }
    if (parts.size() == 2 && parts[1].layer && all_equal(parts[0].data, 0)) { // A stream knows padding as such.
        return padded(net, parts[1], axis, parts[0].dims[axis], 0, 0);
    }
    const auto is_flat = [&](const value& part) { return part.layer && net.layers[*part.layer].output.size() == 1; };
    if (size_of(dims, 0, axis) > 1 || std::ranges::none_of(parts, is_flat)) {
        return joined_layers(net, parts, axis, dims);
    }
    // The parts lie end to end, so flat ones can stay flat.
    for (value& part : parts) {
        part.dims = {part.size()};
    }
    const std::optional<value> slice = one_slice(net, parts);
    return reshaped(slice ? *slice : joined_layers(net, parts, 0, {size_of(dims)}), dims);
}

value padded(draft& net, const value& tensor, std::size_t axis, std::int64_t before, std::int64_t after,
             double filling) {
    if (tensor.data || before + after == 0) {
        const auto margin = [&](std::int64_t length) {
            return net.tabulate(tensor.type, with(tensor.dims, axis, length), [=](std::int64_t) { return filling; });
        };
        return joined(net, {margin(before), tensor, margin(after)}, axis);
    }
    const std::int64_t length = before + tensor.dims[axis] + after;
    const draft::with_axis from = net.layer_along(tensor, axis);
    return {.type = tensor.type,
            .dims = with(tensor.dims, axis, length),
            .layer = net.add({.kind = "pad",
                              .sources = {from.layer},
                              .output = with(from.dims, from.axis, length),
                              .whole = {static_cast<std::int64_t>(from.axis), before, after},
                              .reals = std::vector(filling == 0 ? 0 : 1, filling)})};
}

value expanded(draft& net, const value& tensor, const shape& dims) {
    if (broadcast(tensor.dims, dims) != dims) {
        throw refusal("the shape {} does not broadcast to {}", shown(tensor.dims), shown(dims));
    }
    value wide = reshaped(tensor, widened(tensor.dims, dims.size()));
    for (std::size_t axis = 0; axis < dims.size(); ++axis) {
        if (wide.dims[axis] != dims[axis]) {
            wide = taken(net, wide, axis, integers(static_cast<std::size_t>(dims[axis]), 0));
        }
    }
    return wide;
}

} // namespace ctnn::importer::onnx
