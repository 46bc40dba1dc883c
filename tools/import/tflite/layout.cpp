#include "layout.hpp"

#include <algorithm>

namespace ctnn::importer::tflite {
namespace {

// The order that moves the axis at `first` to the front, and keeps the others in a ring.
integers rotation(std::size_t rank, std::size_t first) {
    integers order = counting(0, static_cast<std::int64_t>(rank));
    std::ranges::rotate(order, order.begin() + static_cast<std::ptrdiff_t>(first));
    return order;
}

std::optional<value> held_with_last_axis_first(const draft& net, const value& tensor) {
    const std::optional<value> held = held_by_channel(net, tensor);
    return held && held->dims[0] == tensor.dims.back() ? held : std::nullopt;
}

} // namespace

std::optional<value> held_by_channel(const draft& net, const value& tensor) {
    if (!tensor.layer || !is_floating(tensor.type)) {
        return std::nullopt;
    }
    const layer& unit = net.layers[*tensor.layer];
    if (unit.kind != "transpose" || unit.whole != rotation(unit.whole.size(), 1)) {
        return std::nullopt;
    }
    const std::int64_t channels = unit.output.back();
    return value{.type = tensor.type, .dims = {channels, tensor.size() / channels}, .layer = unit.sources[0]};
}

layout::layout(draft& net, const std::vector<value>& tensors) : net_(net) {
    for (const value& tensor : tensors) {
        rank_ = std::max(rank_, tensor.rank());
        is_rotated_ |= held_with_last_axis_first(net, tensor).has_value();
    }
}

value layout::held(const value& tensor) const {
    if (!is_rotated_) {
        return tensor;
    }
    const value wide = reshaped(tensor, widened(tensor.dims, rank_));
    if (const std::optional<value> held = held_with_last_axis_first(net_, wide)) {
        shape dims = wide.dims;
        std::ranges::rotate(dims, dims.end() - 1);
        return reshaped(*held, dims);
    }
    value turned = transposed(net_, wide, rotation(rank_, rank_ - 1));
    turned.bound = tensor.bound;
    return turned;
}

value layout::restored(const value& result) const {
    value turned = is_rotated_ ? transposed(net_, result, rotation(rank_, 1)) : result;
    turned.bound = result.bound;
    return turned;
}

std::int64_t layout::axis(std::int64_t named) const {
    return static_cast<std::int64_t>((axis_among(named, rank_) + (is_rotated_ ? 1 : 0)) % rank_);
}

value layout::axes(integers named) const {
    for (std::int64_t& place : named) {
        place = axis(place);
    }
    return list_value(named);
}

} // namespace ctnn::importer::tflite
