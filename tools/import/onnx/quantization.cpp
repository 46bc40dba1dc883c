#include "quantization.hpp"

#include "arithmetic.hpp"
#include "movement.hpp"

#include <algorithm>
#include <cmath>

namespace ctnn::importer::onnx {
namespace {

void check_fits(draft& net, const value& x, const quantization& by) {
    if (!by.scales.data || !by.zeros.data || !is_floating(by.scales.type) || !is_integer(by.zeros.type)) {
        throw refusal("its scales must be floating-point constants, and its zero points integer constants");
    }
    if (broadcast(broadcast(x.dims, by.scales.dims), by.zeros.dims) != x.dims) {
        throw refusal("its scales {} and zero points {} do not fit {}", shown(by.scales.dims), shown(by.zeros.dims),
                      shown(x.dims));
    }
    net.charge(by.scales.size() + by.zeros.size());
    for (const double scale : *by.scales.data) {
        if (!(std::isfinite(scale) && (scale > 0 || (scale == 0 && x.data)))) { // Dead filters may have a scale of 0.
            throw refusal("it has a scale of {}, but a scale must be positive", scale);
        }
    }
    for (const double zero : *by.zeros.data) {
        if (!can_hold(by.zeros.type, zero)) {
            throw refusal("it has a zero point of {}, which its type cannot hold", zero);
        }
    }
}

bool can_be_marked(const draft& net, const value& x, const quantization& by) {
    return net.marks_bytes && x.layer && by.scales.size() == 1 && by.zeros.size() == 1 &&
           (by.zeros.type == element::int8 || by.zeros.type == element::uint8);
}

value marked(draft& net, const std::string& kind, const value& x, const quantization& by) {
    return net.computed({.kind = kind,
                         .sources = {*x.layer},
                         .output = net.layers[*x.layer].output,
                         .whole = {by.zeros.type == element::uint8 ? 1 : 0},
                         .reals = {by.scales.at(0), by.zeros.at(0)},
                         .is_activation = true},
                        x.dims);
}

value as_type(value x, element type) {
    x.type = type;
    return x;
}

value rounded_to_levels(draft& net, const value& x, const quantization& by) {
    const element type = by.zeros.type;
    const value nearest = applied(net, "round_", combined(net, "divide", x, by.scales));
    return applied(net, "clip", combined(net, "add", nearest, as_type(by.zeros, net.floating())),
                   {lowest_integer(type), integer_limit(type) - 1});
}

} // namespace

value quantized(draft& net, const value& x, const quantization& by) {
    check_fits(net, x, by);
    if (x.layer && integer_limit(by.zeros.type) > net.exact_integers()) {
        throw refusal("quantising a computed tensor to more than 16 bits is not supported");
    }
    const value real = as_type(x, is_floating(x.type) ? x.type : element::float64);
    value levels = can_be_marked(net, x, by) ? marked(net, "quantize", x, by) : rounded_to_levels(net, real, by);
    levels.type = by.zeros.type;
    levels.bound = largest_integer_size(levels.type);
    return levels;
}

value dequantized(draft& net, const value& levels, const quantization& by) {
    check_fits(net, levels, by);
    if (levels.type != by.zeros.type) {
        throw refusal("its input and its zero points must be integers of one type");
    }
    if (can_be_marked(net, levels, by)) {
        return marked(net, "dequantize", levels, by);
    }
    const element wide = levels.data ? element::float64 : net.floating();
    const value centred = combined(net, "subtract", as_type(levels, wide), as_type(by.zeros, wide));
    value real = combined(net, "multiply", as_type(centred, by.scales.type), by.scales);
    if (real.data) {
        real.stored = {centred.data, expanded(net, by.scales, real.dims).data};
    }
    return real;
}

} // namespace ctnn::importer::onnx
