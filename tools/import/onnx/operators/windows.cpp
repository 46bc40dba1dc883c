// Convolution and pooling.
#include "onnx/limits.hpp"
#include "operators.hpp"

#include <ctnn/io/spelling.hpp>
#include <ctnn/layers/window.hpp>
#include <ctnn/math/lanes.hpp>

#include <algorithm>
#include <functional>
#include <limits>

namespace ctnn::importer::onnx {
namespace {

// As short as it can be written: nothing if it is the default, and one number if all are equal.
per_axis along_axes(const integers& lengths, const integers& by_default) {
    per_axis result;
    for (const std::int64_t length : lengths) {
        result.at[result.given++] = static_cast<std::size_t>(length);
    }
    if (lengths == by_default) {
        return {};
    }
    return lengths == integers(lengths.size(), lengths[0]) ? per_axis(result.at[0]) : result;
}

// The lengths of the input's axes after the batch and the channels.
shape plane_of(const call& op) {
    const shape& dims = op.tensor(0).dims;
    if (dims.size() < 3 || dims.size() > 2 + per_axis::max_axes || size_of(dims) == 0) {
        throw refusal("its input is {}, but only a batch, channels and 1 to 3 more axes are supported", shown(dims));
    }
    return {dims.begin() + 2, dims.end()};
}

// `further` is padding beyond the attribute's, in its order.
sliding window_of(const call& op, const integers& size, bool pooling, const integers& further = {}) {
    const shape plane = plane_of(op);
    const integers ones(plane.size(), 1);
    const integers strides = checked_lengths(op, "strides", ones, 1);
    const integers dilations = checked_lengths(op, "dilations", ones, 1);
    integers pads = checked_lengths(op, "pads", integers(2 * plane.size(), 0), 0);
    std::ranges::transform(further, pads, pads.begin(), std::plus{});
    integers before(pads.begin(), pads.begin() + std::ssize(plane));
    integers after(pads.begin() + std::ssize(plane), pads.end());

    const std::string rule = op.text("auto_pad", "NOTSET");
    const bool ceil = op.integer("ceil_mode", 0) != 0;
    if (rule != "NOTSET" && (std::ranges::max(pads) > 0 || (ceil && rule == "VALID"))) {
        throw refusal("auto_pad={} together with pads or ceil_mode is not supported", rule);
    }
    for (std::size_t i = 0; rule.starts_with("SAME") && i < plane.size(); ++i) {
        const std::int64_t reach = ((plane[i] - 1) / strides[i] * strides[i]) + ((size[i] - 1) * dilations[i]) + 1;
        const std::int64_t total = std::max<std::int64_t>(reach - plane[i], 0);
        before[i] = rule == "SAME_UPPER" ? total / 2 : total - (total / 2);
        after[i] = total - before[i];
        if (total > 2 * most_window) {
            throw refusal("its padding is past the limit of {}", most_window);
        }
    }
    for (std::size_t i = 0; pooling && i < plane.size(); ++i) {
        op.net.charge(size[i] * (before[i] + after[i])); // The geometry visits each window in the padding.
    }
    return {.size = along_axes(size, {}),
            .stride = along_axes(strides, pooling ? size : ones),
            .padding = along_axes(before, integers(plane.size(), 0)),
            .padding_after = along_axes(after, before),
            .dilation = along_axes(dilations, ones),
            .ceil = ceil && rule == "NOTSET"};
}

// What `unit` gives for a constant.
value folded(draft& net, const layer& unit, const value& x, const ctnn::detail::geometry& window) {
    const bool weighs = unit.kind == "conv";
    const std::int64_t groups = !weighs ? x.dims[0] : unit.last_argument.empty() ? 1 : std::stoi(unit.last_argument);
    const std::int64_t channels = x.dims[0] / groups; // that one output reads
    const auto positions = static_cast<std::int64_t>(window.positions);
    net.charge(size_of({size_of(unit.output), channels * unit.taps}));
    return net.tabulate(x.type, unit.output, [&](std::int64_t i) {
        const std::int64_t filter = i / positions;
        const auto position = static_cast<std::size_t>(i % positions);
        double result = unit.kind == "max_pool" ? -std::numeric_limits<double>::infinity() : 0;
        for (std::int64_t row = 0; row < channels * unit.taps; ++row) {
            const std::size_t place = window.source(position, static_cast<std::size_t>(row % unit.taps));
            if (place == ctnn::detail::geometry::outside) {
                continue;
            }
            const std::int64_t channel = (filter / (unit.output[0] / groups) * channels) + (row / unit.taps);
            const double number = (*x.data)[(static_cast<std::size_t>(channel) * window.plane) + place];
            const double weight =
                weighs ? (*unit.table[0])[static_cast<std::size_t>((row * unit.columns) + filter)] : 1;
            result = unit.kind == "max_pool" ? std::max(result, number) : result + math::times(number, weight);
        }
        const bool counts_padding = unit.last_argument.empty();
        return unit.kind == "average_pool" ? result / static_cast<double>(window.taps_inside(position, counts_padding))
                                           : result;
    });
}

// `unit` over a window on `x`, which is channels and a plane. ctnn's own geometry gives the size of the output.
value slid(draft& net, layer unit, const value& x, const sliding& window, std::int64_t channels) {
    tensor_shape in;
    for (const std::int64_t extent : x.dims) {
        in.extent[in.rank++] = static_cast<std::size_t>(extent);
    }
    const ctnn::detail::geometry fitted(in, window, unit.kind != "conv");
    if (!fitted.complaint.empty()) {
        throw refusal("{}", fitted.complaint.data());
    }
    unit.window = io::spell(window);
    unit.taps = static_cast<std::int64_t>(fitted.taps);
    unit.pads = std::ranges::any_of(fitted.axes, [](const auto& axis) { return axis.before + axis.after > 0; });
    unit.output = {channels};
    for (std::size_t axis = 1; axis < in.rank; ++axis) {
        unit.output.push_back(static_cast<std::int64_t>(fitted.output.extent[axis]));
    }
    if (x.data) {
        return folded(net, unit, x, fitted);
    }
    unit.sources = {net.layer_of(x, x.dims)};
    return net.computed(unit, unit.output);
}

// Takes the zeros that pad layers have put round a sample off it again, for its window to add. Gives their lengths.
// Zeros past the window's reach are there for later layers, and stay a pad, since a stream keeps those.
integers strip_padding(const call& op, const integers& size, value& sample) {
    const std::size_t axes = sample.rank() - 1;
    integers pads(2 * axes, 0);
    const integers own = checked_lengths(op, "pads", pads, 0);
    const integers dilations = checked_lengths(op, "dilations", integers(axes, 1), 1);
    while (sample.layer && op.text("auto_pad", "NOTSET") == "NOTSET") {
        const layer& pad = op.net.layers[*sample.layer];
        if (pad.kind != "pad" || pad.output != sample.dims || !pad.reals.empty() || pad.whole[0] == 0) {
            break;
        }
        const auto axis = static_cast<std::size_t>(pad.whole[0] - 1);
        if (pads[axis] + pads[axes + axis] + pad.whole[1] + pad.whole[2] > most_window ||
            own[axis] + pads[axis] + pad.whole[1] > (size[axis] - 1) * dilations[axis]) {
            break;
        }
        pads[axis] += pad.whole[1];
        pads[axes + axis] += pad.whole[2];
        sample.layer = pad.sources[0];
        sample.dims = op.net.layers[pad.sources[0]].output;
    }
    return pads;
}

results convolution(const call& op) {
    const value& x = op.tensor(0);
    const value& kernels = op.constant(1);
    const shape plane = plane_of(op);
    const std::int64_t groups = op.integer("group", 1);
    if (kernels.rank() != x.rank() || kernels.size() == 0 || groups < 1 || kernels.dims[0] % groups != 0 ||
        size_of({groups, kernels.dims[1]}) != x.dims[1]) {
        throw refusal("its weights {} in {} groups do not fit its input {}", shown(kernels.dims), groups,
                      shown(x.dims));
    }
    const integers size(kernels.dims.begin() + 2, kernels.dims.end());
    if (checked_lengths(op, "kernel_shape", size, 1) != size) {
        throw refusal("its kernel_shape is not that of its weights {}", shown(kernels.dims));
    }
    const std::int64_t filters = kernels.dims[0];
    const value weights = flipped(op.net, reshaped(kernels, {filters, kernels.size() / filters}));
    const layer unit{.kind = "conv",
                     .whole = {filters},
                     .last_argument = groups == 1 ? "" : std::to_string(groups),
                     .table = {weights.data, op.net.filled({filters}, 0).data},
                     .columns = filters,
                     .stored = weights.stored};

    std::vector<value> samples;
    for (std::int64_t i = 0; i < x.dims[0]; ++i) {
        value sample = reshaped(sliced(op.net, x, 0, i), {x.dims.begin() + 1, x.dims.end()});
        const sliding window = window_of(op, size, false, strip_padding(op, size, sample));
        value y = slid(op.net, unit, sample, window, filters);
        if (op.has(2)) {
            y = combined(op.net, "add", y, reshaped(op.tensor(2), with(shape(y.rank(), 1), 0, filters)));
        }
        samples.push_back(reshaped(y, widened(y.dims, x.rank())));
    }
    return joined(op.net, samples, 0);
}

// Channels are pooled apart, so a batch is only more of them.
value pooled(const call& op, const layer& unit) {
    const value& x = op.tensor(0);
    const integers size = checked_lengths(op, "kernel_shape", integers(plane_of(op).size(), 0), 1);
    check_limits(size);
    const shape merged = with({x.dims.begin() + 1, x.dims.end()}, 0, x.dims[0] * x.dims[1]);
    const value y = slid(op.net, unit, reshaped(x, merged), window_of(op, size, true), merged[0]);
    return reshaped(y, with(widened(with(y.dims, 0, x.dims[1]), x.rank()), 0, x.dims[0]));
}

results maximum_pool(const call& op) {
    const value largest = pooled(op, {.kind = "max_pool"});
    return {largest, value{.dims = largest.dims}};
}

results mean_pool(const call& op) {
    return pooled(op,
                  {.kind = "average_pool", .last_argument = op.integer("count_include_pad", 0) == 0 ? "false" : ""});
}

} // namespace

integers checked_lengths(const call& op, const std::string& attribute, const integers& otherwise, std::int64_t least) {
    integers lengths = op.list(attribute, otherwise);
    if (lengths.size() != otherwise.size() || std::ranges::min(lengths) < least ||
        std::ranges::max(lengths) > most_window) {
        throw refusal("its {} is {}, but must be {} numbers from {} to {}", attribute, shown(lengths), otherwise.size(),
                      least, most_window);
    }
    return lengths;
}

operations window_operators() {
    return {
        {"AveragePool",
         {1,
          "auto_pad=NOTSET|SAME_UPPER|SAME_LOWER|VALID ceil_mode count_include_pad dilations kernel_shape pads strides",
          mean_pool}},
        {"Conv",
         {3, "auto_pad=NOTSET|SAME_UPPER|SAME_LOWER|VALID dilations group kernel_shape pads strides", convolution}},
        {"MaxPool",
         {1, "auto_pad=NOTSET|SAME_UPPER|SAME_LOWER|VALID ceil_mode dilations kernel_shape pads storage_order strides",
          maximum_pool}},
    };
}

} // namespace ctnn::importer::onnx
