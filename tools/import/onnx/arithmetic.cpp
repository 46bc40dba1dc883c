#include "arithmetic.hpp"

#include "folding.hpp"
#include "is_one_of.hpp"
#include "movement.hpp"
#include "refusal.hpp"

#include <ctnn/math/lanes.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace ctnn::importer::onnx {
namespace {

double as_element(element type, double number) {
    if (is_integer(type) && type != element::int64 && !can_hold(type, std::trunc(number))) {
        throw refusal("its integer result is undefined, or overflows");
    }
    return is_integer(type) ? std::trunc(exactly_known(type, number)) : number;
}

// An operand's shape as a layer needs it: without the axes that the result lacks, and without ones in front.
shape aligned(const shape& dims, const shape& result) {
    const shape wide = widened(dims, result.size());
    shape rest;
    for (std::size_t axis = 0; axis < wide.size(); ++axis) {
        if (result[axis] != 1 && (wide[axis] != 1 || !rest.empty())) {
            rest.push_back(wide[axis]);
        }
    }
    return widened(rest, 1);
}

// The layer of x and the shape of `other` for a layer that combines them. Where it can, x stays as it is.
std::pair<std::size_t, shape> arrange(draft& net, const value& x, const value& other, const shape& dims) {
    if (x.size() == size_of(dims)) {
        const std::size_t source = net.layer_of(x);
        if (other.size() == 1 || other.size() == x.size()) {
            return {source, other.size() == x.size() ? net.layers[source].output : shape{1}};
        }
        if (const auto axis = lone_axis(other.dims, dims.size())) {
            const draft::with_axis from = net.layer_along(reshaped(x, dims), *axis);
            return {from.layer, with(shape(from.dims.size() - from.axis, 1), 0, other.size())};
        }
    }
    return {net.layer_of(x, aligned(x.dims, dims)), aligned(other.dims, dims)};
}

// What spares a `constant` layer, if anything does.
std::optional<value> with_constant(draft& net, const std::string& kind, const value& x, const value& constant,
                                   const shape& dims) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    const bool keeps_size = x.size() == size_of(dims);
    if (kind == "add" || kind == "subtract" || kind == "multiply" || kind == "divide") {
        net.charge(constant.size());
        if (keeps_size && !constant.stored.levels &&
            all_equal(constant.data, kind == "add" || kind == "subtract" ? 0 : 1)) {
            return reshaped(x, dims);
        }
        // Frozen are what was never learned: a mean, a deviation, or a first state of zeros.
        const auto [source, extents] = arrange(net, x, constant, dims);
        return net.computed({.kind = kind + "_constant",
                             .sources = {source},
                             .output = broadcast(net.layers[source].output, extents),
                             .whole = extents,
                             .frozen = kind == "subtract" || kind == "divide" || all_equal(constant.data, 0),
                             .table = {constant.data},
                             .columns = constant.size(),
                             .stored = constant.stored},
                            dims);
    }
    if (constant.size() != 1) {
        return std::nullopt;
    }
    const value wide = reshaped(x, dims);
    const double number = constant.at(0);
    if (kind == "max_with" || kind == "min_with") {
        return applied(net, "clip", wide,
                       kind == "max_with" ? std::vector{number, infinity} : std::vector{-infinity, number});
    }
    static const std::map<double, std::string> powers{
        {-1, "reciprocal"}, {0.5, "sqrt_"}, {1, "linear"}, {2, "squared"}};
    if (kind == "raise_to" && powers.contains(number)) {
        return applied(net, powers.at(number), wide);
    }
    if (kind == "raise_to" && number == 3) {
        return combined(net, "multiply", applied(net, "squared", wide), wide);
    }
    return std::nullopt;
}

value reduced_along(draft& net, const std::string& kind, const value& x, std::size_t axis) {
    const std::int64_t length = x.dims[axis];
    const shape dims = with(x.dims, axis, 1);
    if (length == 0) {
        throw refusal("reducing an empty tensor is not supported");
    }
    if (length == 1) {
        return x;
    }
    if (x.data) {
        net.charge(x.size());
        const function_of_two step = folding_of_combination(kind);
        const std::int64_t after = size_of(dims, axis + 1, dims.size());
        return net.tabulate(x.type, dims, [&](std::int64_t i) {
            const std::int64_t first = (i / after * after * length) + (i % after);
            double result = x.at(first);
            for (std::int64_t k = 1; k < length; ++k) {
                result = step(result, x.at(first + (k * after)));
            }
            return as_element(x.type, kind == "mean_along" ? result / static_cast<double>(length) : result);
        });
    }
    const shape held = net.layers[*x.layer].output;
    if ((kind == "mean_along" || kind == "max_along") && held.size() > 1 && held[0] == size_of(dims, 0, axis) &&
        size_of(held, 1, held.size()) == length) {
        return net.computed({.kind = kind == "mean_along" ? "global_average_pool" : "global_max_pool",
                             .sources = {*x.layer},
                             .output = {held[0]}},
                            dims);
    }
    const draft::with_axis from = net.layer_along(x, axis);
    return net.computed({.kind = kind,
                         .sources = {from.layer},
                         .output = with(from.dims, from.axis, 1),
                         .whole = {static_cast<std::int64_t>(from.axis)}},
                        dims);
}

// Of two stacks of matrices, each of three axes.
value stacked_product(draft& net, const value& a, const value& b) {
    const std::int64_t rows = a.dims[1];
    const std::int64_t inner = a.dims[2];
    const std::int64_t columns = b.dims[2];
    const shape dims{a.dims[0], rows, columns};
    if (a.data && b.data) {
        net.charge(size_of(dims) * inner);
        return net.tabulate(a.type, dims, [&](std::int64_t i) {
            const std::int64_t row = i / columns;
            double sum = 0;
            for (std::int64_t k = 0; k < inner; ++k) {
                sum +=
                    math::times(a.at((row * inner) + k), b.at((((row / rows * inner) + k) * columns) + (i % columns)));
            }
            return as_element(a.type, sum);
        });
    }
    const auto stack = [](const shape& three) { return shape(three.begin() + (three[0] == 1 ? 1 : 0), three.end()); };
    return net.computed({.kind = "matmul",
                         .sources = {net.layer_of(a, stack(a.dims)), net.layer_of(b, stack(b.dims))},
                         .output = stack(dims)},
                        dims);
}

value dense_product(draft& net, const value& x, const value& weights) {
    const std::int64_t width = weights.dims.back();
    const draft::with_axis from = net.layer_along(x, x.rank() - 1, true);
    return net.computed({.kind = "dense",
                         .sources = {from.layer},
                         .output = with(from.dims, from.axis, width),
                         .whole = {width},
                         .table = {weights.data, net.filled({width}, 0).data},
                         .columns = width,
                         .stored = weights.stored},
                        with(x.dims, x.rank() - 1, width));
}

// Of tensors with two axes or more.
value product_of_matrices(draft& net, const value& a, const value& b) {
    const shape of_a(a.dims.end() - 2, a.dims.end());
    const shape of_b(b.dims.end() - 2, b.dims.end());
    if (of_a[1] != of_b[0]) {
        throw refusal("cannot multiply {} by {}", shown(a.dims), shown(b.dims));
    }
    const shape stack = broadcast({a.dims.begin(), a.dims.end() - 2}, {b.dims.begin(), b.dims.end() - 2});
    const auto stack_of = [&](const shape& matrix) {
        shape dims = stack;
        dims.insert(dims.end(), matrix.begin(), matrix.end());
        return dims;
    };
    const shape dims = stack_of({of_a[0], of_b[1]});
    if (a.layer && b.data && b.size() == size_of(of_b)) {
        return reshaped(dense_product(net, a, b), dims);
    }
    if (b.layer && a.data && a.size() == size_of(of_a)) {
        return reshaped(flipped(net, dense_product(net, flipped(net, b), flipped(net, a))), dims);
    }
    const auto as_stack = [&](const value& x, const shape& matrix) {
        return reshaped(expanded(net, x, stack_of(matrix)), {size_of(stack), matrix[0], matrix[1]});
    };
    const value left = as_stack(a, of_a);
    return reshaped(stacked_product(net, left, as_stack(b, of_b)), dims);
}

} // namespace

double exactly_known(element type, double number) {
    if (is_integer(type) && !(std::abs(number) < 0x1p53)) {
        throw refusal("an integer in it is undefined, or past the limit of 2^53");
    }
    return number;
}

value applied(draft& net, const std::string& kind, const value& x, std::vector<double> arguments) {
    if (kind == "linear") {
        return x;
    }
    if (kind == "clip" && arguments == std::vector{0.0, std::numeric_limits<double>::infinity()}) {
        return applied(net, "relu", x);
    }
    if (x.data) {
        const function_of_one function = folding_of_activation(kind);
        return net.tabulate(x.type, x.dims,
                            [&](std::int64_t i) { return as_element(x.type, function(x.at(i), arguments)); });
    }
    const std::size_t source = net.layer_of(x);
    return net.computed({.kind = kind,
                         .sources = {source},
                         .output = net.layers[source].output,
                         .reals = std::move(arguments),
                         .is_activation = true},
                        x.dims);
}

value combined(draft& net, const std::string& kind, const value& a, const value& b) {
    const shape dims = broadcast(a.dims, b.dims);
    const bool compares = kind.starts_with("is_");
    if (a.data && b.data) {
        const element type = compares ? element::truth : a.type;
        const function_of_two function = folding_of_combination(kind);
        const value left = expanded(net, a, dims);
        const value right = expanded(net, b, dims);
        const bool only_chooses = compares || is_one_of(kind, {"max_with", "min_with", "only_where"});
        return net.tabulate(type, dims, [&](std::int64_t i) {
            // A huge integer, such as the one for "to the end", is still ordered rightly against an exact one.
            const auto [nearer, further] = std::minmax({std::abs(left.at(i)), std::abs(right.at(i))});
            exactly_known(a.type, only_chooses ? nearer : further);
            return as_element(type, function(left.at(i), right.at(i)));
        });
    }
    if (a.data && (kind == "add" || kind == "multiply" || kind == "max_with" || kind == "min_with")) {
        return combined(net, kind, b, a);
    }
    if (a.data && !a.stored.levels && kind == "subtract") {
        return a.size() == 1 ? applied(net, "scaled", reshaped(b, dims), {-1, a.at(0)})
                             : combined(net, "add", applied(net, "scaled", b, {-1}), a);
    }

    std::optional<value> result = b.data ? with_constant(net, kind, a, b, dims) : std::nullopt;
    if (!result) {
        const auto [left, extents] = arrange(net, a, b, dims);
        const std::size_t right = net.layer_of(b, extents);
        result = net.computed(
            {.kind = kind, .sources = {left, right}, .output = broadcast(net.layers[left].output, extents)}, dims);
    }
    result->type = compares ? element::truth : a.type;
    return *result;
}

value by_fixed_factors(draft& net, const value& x, const value& factors) {
    const value product = combined(net, "multiply", x, factors);
    if (product.layer && product.layer != x.layer) {
        net.layers[*product.layer].frozen = true;
    }
    return product;
}

value negated(draft& net, const value& truth) {
    value opposite = applied(net, "scaled", truth, {-1, 1});
    opposite.type = element::truth;
    return opposite;
}

value chosen(draft& net, const value& truth, const value& yes, const value& no) {
    const value first = combined(net, "only_where", yes, truth);
    return combined(net, "add", first, combined(net, "only_where", no, negated(net, truth)));
}

value truncated(draft& net, const value& x) {
    const auto whole_part = [&](const value& side) { return applied(net, "floor_", applied(net, "relu", side)); };
    const value above = whole_part(x);
    return combined(net, "subtract", above, whole_part(applied(net, "scaled", x, {-1})));
}

value reduced(draft& net, const std::string& kind, value x, const std::vector<std::size_t>& axes) {
    // Neighbouring axes are reduced as one.
    for (std::size_t first = 0, last = 0; first < axes.size(); first = ++last) {
        while (last + 1 < axes.size() && axes[last + 1] == axes[last] + 1) {
            ++last;
        }
        shape dims = x.dims;
        for (std::size_t i = first; i <= last; ++i) {
            dims[axes[i]] = 1;
        }
        const shape merged = with(dims, axes[last], size_of(x.dims, axes[first], axes[last] + 1));
        x = reduced_along(net, kind, reshaped(x, merged), axes[last]);
    }
    return x;
}

value matrix_product(draft& net, const value& a, const value& b) {
    if (a.rank() == 0 || b.rank() == 0) {
        throw refusal("cannot multiply {} by {}", shown(a.dims), shown(b.dims));
    }
    value product =
        product_of_matrices(net, reshaped(a, widened(a.dims, 2)), b.rank() == 1 ? reshaped(b, {b.dims[0], 1}) : b);
    if (a.rank() == 1) {
        product.dims.erase(product.dims.end() - 2);
    }
    if (b.rank() == 1) {
        product.dims.pop_back();
    }
    return product;
}

layer plain_layer_norm(draft& net, std::size_t source, double epsilon) {
    const shape dims = net.layers[source].output;
    const auto row_of = [&](double number) { return net.section(net.filled({dims.back()}, number).data); };
    return {.kind = "layer_norm",
            .sources = {source},
            .output = dims,
            .reals = {epsilon},
            .table = {row_of(1), row_of(0)},
            .columns = dims.back()};
}

std::optional<std::size_t> lone_axis(const shape& dims, std::size_t rank) {
    const shape wide = widened(dims, rank);
    const auto longest = std::ranges::max_element(wide);
    return *longest == size_of(wide) ? std::optional(static_cast<std::size_t>(longest - wide.begin())) : std::nullopt;
}

} // namespace ctnn::importer::onnx
