// Operators that change a picture's resolution: Resize, ConvTranspose, and the moves between depth and space.
#include "onnx/limits.hpp"
#include "operators.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace ctnn::importer::onnx {
namespace {

// One axis of a Resize. Places are computed in float, as runtimes do, since a rounding picks the nearest one.
struct resized_axis {
    std::int64_t from, to;
    float scale;

    [[nodiscard]] float source_of(std::int64_t place, const std::string& mode) const {
        const auto at = static_cast<float>(place);
        const auto length = static_cast<float>(from);
        const auto resized = static_cast<float>(to);
        if (mode == "asymmetric") {
            return at / scale;
        }
        if (mode == "align_corners") {
            return to == 1 ? 0 : at * (length - 1) / (resized - 1);
        }
        if (mode == "tf_half_pixel_for_nn") {
            return (at + 0.5F) / scale;
        }
        const float centred = ((at + 0.5F) / scale) - 0.5F;
        if (mode == "half_pixel_symmetric") {
            return (length / 2 * (1 - (resized / (scale * length)))) + centred;
        }
        return mode == "pytorch_half_pixel" && to == 1 ? 0 : centred;
    }
};

double nearest_place(double source, const std::string& mode) {
    return mode == "floor"               ? std::floor(source)
           : mode == "ceil"              ? std::ceil(source)
           : mode == "round_prefer_ceil" ? std::floor(source + 0.5)
                                         : std::ceil(source - 0.5);
}

// The share of a place that lies `distance` from the source. The cubic is Keys's.
double share_at(double distance, bool is_cubic, double a) {
    const double d = std::abs(distance);
    if (!is_cubic) {
        return 1 - d;
    }
    return d <= 1 ? ((((a + 2) * d) - (a + 3)) * d * d) + 1 : a * (((((d - 5) * d) + 8) * d) - 4);
}

value resized_along(const call& op, const value& x, std::size_t axis, const resized_axis& lengths) {
    const bool is_old = op.opset < 11;
    const std::string mode = op.text("mode", "nearest");
    const std::string mapping = op.text("coordinate_transformation_mode", is_old ? "asymmetric" : "half_pixel");
    const auto source = [&](std::int64_t place) { return double{lengths.source_of(place, mapping)}; };
    const auto last = static_cast<double>(lengths.from - 1);
    const auto at_places = [&](const std::function<double(double)>& place_for) {
        integers places = counting(0, size_of({lengths.to}));
        for (std::int64_t& place : places) {
            place = static_cast<std::int64_t>(std::clamp(place_for(source(place)), 0.0, last));
        }
        return taken(op.net, x, axis, places);
    };
    if (mode == "nearest") {
        const std::string rule = op.text("nearest_mode", !is_old             ? "round_prefer_floor"
                                                         : lengths.scale < 1 ? "ceil"
                                                                             : "floor");
        return at_places([&](double at) { return nearest_place(at, rule); });
    }
    if (!is_floating(x.type)) {
        throw refusal("interpolating between integers is not supported");
    }
    const bool is_cubic = mode == "cubic";
    const double a = op.real("cubic_coeff_a", -0.75);
    std::optional<value> sum;
    for (const double tap : is_cubic ? std::vector{-1.0, 0.0, 1.0, 2.0} : std::vector{0.0, 1.0}) {
        const value shares = op.net.tabulate(x.type, with(shape(x.rank(), 1), axis, lengths.to), [&](std::int64_t i) {
            return share_at(source(i) - (std::floor(source(i)) + tap), is_cubic, a);
        });
        const value term = by_fixed_factors(op.net, at_places([&](double at) { return std::floor(at) + tap; }), shares);
        sum = sum ? combined(op.net, "add", *sum, term) : term;
    }
    return *sum;
}

results resize(const call& op) {
    value x = op.tensor(0);
    const std::size_t scales_input = op.opset < 11 ? 1 : 2;
    const bool has_sizes = op.has(3) && op.any(3).size() > 0;
    const value& given = has_sizes          ? op.constant(3)
                         : op.has("scales") ? op.constant("scales")
                                            : op.constant(scales_input);
    const integers axes = op.list("axes", counting(0, std::ssize(x.dims)));
    if (std::ssize(axes_among(axes, x.rank())) != given.size() || x.size() == 0) {
        throw refusal("it has {} scales or sizes for {} axes of {}", given.size(), axes.size(), shown(x.dims));
    }
    for (std::int64_t i = 0; i < given.size(); ++i) {
        const std::size_t axis = axis_among(axes[static_cast<std::size_t>(i)], x.rank());
        const auto from = static_cast<float>(x.dims[axis]);
        const auto number = static_cast<float>(given.at(i));
        const float to = has_sizes ? number : std::floor(from * number);
        if (!(to >= 1 && to <= static_cast<float>(most_numbers))) {
            throw refusal("it would give an axis of length {}", to);
        }
        if (!has_sizes && to != from * number && op.text("coordinate_transformation_mode", "") == "align_corners") {
            throw refusal("runtimes disagree on align_corners where a scale gives no whole length; give sizes");
        }
        if (const float scale = has_sizes ? to / from : number; scale != 1) {
            x = resized_along(op, x, axis, {x.dims[axis], static_cast<std::int64_t>(to), scale});
        }
    }
    return x;
}

// One axis of a transposed convolution. Output q stride + r depends on the inputs up to q through the taps of *phase*
// r alone, so each phase is an ordinary convolution and no product is spent on a zero between inputs (Shi et al.,
// "Is the deconvolution layer the same as a convolutional layer?", 2016).
struct phased_axis {
    std::int64_t input = 1, size = 1, stride = 1, dilation = 1;
    std::int64_t cut = 0; // from the start of the whole output
    std::int64_t output = 1;

    [[nodiscard]] std::int64_t whole_output() const { return ((input - 1) * stride) + ((size - 1) * dilation) + 1; }
    [[nodiscard]] std::int64_t taps() const { return (((size - 1) * dilation) / stride) + 1; }
    [[nodiscard]] std::int64_t first_q() const { return std::min(cut / stride, taps() - 1); }
    [[nodiscard]] std::int64_t last_q() const { return std::max((cut + output - 1) / stride, input - 1); }

    // The place in the model's kernel of a phase's tap, if it has one.
    [[nodiscard]] std::optional<std::int64_t> place_of(std::int64_t phase, std::int64_t tap) const {
        const std::int64_t reach = ((taps() - 1 - tap) * stride) + phase;
        return reach % dilation == 0 && reach / dilation < size ? std::optional(reach / dilation) : std::nullopt;
    }
};

std::vector<phased_axis> phased_axes(const call& op, const shape& plane, const shape& size) {
    const std::size_t rank = plane.size();
    const integers strides = checked_lengths(op, "strides", integers(rank, 1), 1);
    const integers dilations = checked_lengths(op, "dilations", integers(rank, 1), 1);
    const integers pads = checked_lengths(op, "pads", integers(2 * rank, 0), 0);
    const integers extra = checked_lengths(op, "output_padding", integers(rank, 0), 0);
    const integers wanted = op.list("output_shape", {});
    const std::string rule = op.text("auto_pad", "NOTSET");
    if (checked_lengths(op, "kernel_shape", size, 1) != size || (!wanted.empty() && wanted.size() < rank)) {
        throw refusal("its kernel_shape or its output_shape does not fit its weights");
    }
    std::vector<phased_axis> axes;
    for (std::size_t i = 0; i < rank; ++i) {
        phased_axis axis{plane[i], size[i], strides[i], dilations[i], pads[i]};
        const std::int64_t whole = axis.whole_output() + extra[i];
        axis.output = whole - pads[i] - pads[rank + i];
        if (!wanted.empty() || rule.starts_with("SAME")) {
            axis.output = wanted.empty() ? plane[i] * strides[i] : wanted[wanted.size() - rank + i];
            const std::int64_t total = std::max<std::int64_t>(whole - axis.output, 0);
            axis.cut = rule == "SAME_UPPER" ? total / 2 : total - (total / 2);
        }
        if (axis.output < 1 || axis.output > most_computed) {
            throw refusal("it would give an axis of length {}", axis.output);
        }
        axes.push_back(axis);
    }
    return axes;
}

// From channels x filters of a group x size, to the weights of a Conv that has a filter for each phase of each filter.
value phased_kernels(draft& net, const value& kernels, std::int64_t groups, const std::vector<phased_axis>& axes) {
    const shape grouped{groups, kernels.dims[0] / groups, kernels.dims[1],
                        kernels.size() / kernels.dims[0] / kernels.dims[1]};
    value weights = transposed(net, reshaped(kernels, grouped), {0, 2, 1, 3});
    shape dims = kernels.dims;
    dims[0] = groups * kernels.dims[1];
    dims[1] = kernels.dims[0] / groups;
    weights = reshaped(weights, dims);
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const phased_axis& axis = axes[i];
        const shape from = weights.dims;
        const std::int64_t between = size_of(from, 1, 2 + i);
        const std::int64_t after = size_of(from, 3 + i, from.size());
        const auto place = [&](std::int64_t k) {
            return axis.place_of(k / after / axis.taps() / between % axis.stride, k / after % axis.taps());
        };
        dims = with(with(from, 0, from[0] * axis.stride), 2 + i, axis.taps());
        weights = gathered(net, weights, dims, [&](std::int64_t k) {
            const std::int64_t line = k / after / axis.taps();
            const std::int64_t source_line = (line / between / axis.stride * between) + (line % between);
            return (((source_line * axis.size) + place(k).value_or(0)) * after) + (k % after);
        });
        for (numbers* list : {&weights.data, &weights.stored.levels}) {
            const auto unless_missing = [&](std::int64_t k) {
                return place(k) ? (**list)[static_cast<std::size_t>(k)] : 0;
            };
            *list = *list ? net.tabulate(element::float64, dims, unless_missing).data : nullptr;
        }
    }
    return weights;
}

results transposed_convolution(const call& op) {
    const value& x = op.tensor(0);
    const value& kernels = op.constant(1);
    const std::int64_t groups = op.integer("group", 1);
    if (x.rank() < 3 || kernels.rank() != x.rank() || kernels.size() == 0 || kernels.dims[0] != x.dims[1] ||
        groups < 1 || x.dims[1] % groups != 0) {
        throw refusal("its weights {} in {} groups do not fit its input {}", shown(kernels.dims), groups,
                      shown(x.dims));
    }
    const auto axes =
        phased_axes(op, {x.dims.begin() + 2, x.dims.end()}, {kernels.dims.begin() + 2, kernels.dims.end()});
    const value weights = phased_kernels(op.net, kernels, groups, axes);
    const std::int64_t filters = groups * kernels.dims[1];

    integers pads(2 * axes.size());
    for (std::size_t i = 0; i < axes.size(); ++i) {
        pads[i] = axes[i].taps() - 1 - axes[i].first_q();
        pads[axes.size() + i] = axes[i].last_q() - (axes[i].input - 1);
    }
    std::optional<value> biases;
    if (op.has(2)) {
        biases = expanded(op.net, reshaped(op.tensor(2), {filters, 1}), {filters, weights.dims[0] / filters});
    }
    value y =
        delegated(op, "Conv", {x, weights, biases}, {{"group", integer_value(groups)}, {"pads", list_value(pads)}})[0];

    // The phases lie along the channels, the last axis's innermost. Each goes behind its axis.
    for (std::size_t i = axes.size(); i-- > 0;) {
        const shape dims = y.dims;
        const std::int64_t stride = axes[i].stride;
        const shape parts{dims[0] * dims[1] / stride, stride, size_of(dims, 2, 3 + i),
                          size_of(dims, 3 + i, dims.size())};
        y = reshaped(transposed(op.net, reshaped(y, parts), {0, 2, 1, 3}),
                     with(with(dims, 1, dims[1] / stride), 2 + i, dims[2 + i] * stride));
        y = sliced(op.net, y, 2 + i, axes[i].cut - (axes[i].first_q() * stride), axes[i].output);
    }
    return y;
}

// Batch, channels, rows and columns, and the block's length.
std::array<std::int64_t, 5> picture_and_block(const call& op) {
    const shape& dims = op.tensor(0).dims;
    const std::int64_t block = op.integer("blocksize");
    if (dims.size() != 4 || block < 1 || block > most_window) {
        throw refusal("blocks of {} do not fit its input {}", block, shown(dims));
    }
    return {dims[0], dims[1], dims[2], dims[3], block};
}

results depth_to_space(const call& op) {
    const auto [n, c, h, w, b] = picture_and_block(op);
    const std::int64_t depth = c / (b * b);
    const value y = op.text("mode", "DCR") == "DCR"
                        ? transposed(op.net, reshaped(op.tensor(0), {n, b, b, depth, h, w}), {0, 3, 4, 1, 5, 2})
                        : transposed(op.net, reshaped(op.tensor(0), {n, depth, b, b, h, w}), {0, 1, 4, 2, 5, 3});
    return reshaped(y, {n, depth, h * b, w * b});
}

results space_to_depth(const call& op) {
    const auto [n, c, h, w, b] = picture_and_block(op);
    const value y = transposed(op.net, reshaped(op.tensor(0), {n, c, h / b, b, w / b, b}), {0, 3, 5, 1, 2, 4});
    return reshaped(y, {n, c * b * b, h / b, w / b});
}

} // namespace

operations resizing_operators() {
    return {
        {"ConvTranspose",
         {3,
          "auto_pad=NOTSET|SAME_UPPER|SAME_LOWER|VALID dilations group kernel_shape output_padding output_shape pads "
          "strides",
          transposed_convolution}},
        {"DepthToSpace", {1, "blocksize mode=DCR|CRD", depth_to_space}},
        {"Resize",
         {4,
          "antialias=0 axes cubic_coeff_a exclude_outside=0 extrapolation_value keep_aspect_ratio_policy=stretch "
          "coordinate_transformation_mode=half_pixel|half_pixel_symmetric|pytorch_half_pixel|align_corners|asymmetric|"
          "tf_half_pixel_for_nn mode=nearest|linear|cubic nearest_mode=round_prefer_floor|round_prefer_ceil|floor|ceil",
          resize}},
        {"SpaceToDepth", {1, "blocksize", space_to_depth}},
        {"Upsample", {2, "mode=nearest|linear scales", resize, 7}},
    };
}

} // namespace ctnn::importer::onnx
