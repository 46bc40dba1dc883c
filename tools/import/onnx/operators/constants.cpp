// Operators that make constants, or only change a tensor's type.
#include "operators.hpp"

#include <algorithm>
#include <cmath>

namespace ctnn::importer::onnx {
namespace {

results literal(const call& op) {
    if (op.attributes.size() != 1) {
        throw refusal("it has {} values, but needs one", op.attributes.size());
    }
    const auto& [name, tensor] = *op.attributes.begin();
    return name == "value_string" ? reshaped(tensor, {}) : tensor;
}

results constant_of_shape(const call& op) {
    const double number = op.real("value", 0);
    const element type = op.has("value") ? op.constant("value").type : element::float32;
    return op.net.tabulate(type, op.list(0), [number](std::int64_t) { return number; });
}

results shape_of_input(const call& op) {
    const shape& dims = op.any(0).dims;
    const std::int64_t rank = std::ssize(dims);
    const auto place = [&](std::int64_t axis) {
        return std::clamp<std::int64_t>(axis < 0 ? axis + rank : axis, 0, rank);
    };
    const std::int64_t start = place(op.integer("start", 0));
    return op.net.tabulate(
        element::int64, {std::max(start, place(op.integer("end", rank))) - start},
        [&](std::int64_t i) { return static_cast<double>(dims[static_cast<std::size_t>(start + i)]); });
}

results size_of_input(const call& op) { return value{.data = shared({static_cast<double>(op.any(0).size())})}; }

results range(const call& op) {
    const double start = op.real("start", 0, 0);
    const double step = op.real("delta", 2, 0);
    const double count = std::ceil((op.real("limit", 1, 0) - start) / step);
    if (!std::isfinite(count)) {
        throw refusal("its range has no end");
    }
    return op.net.tabulate(op.any(0).type, {static_cast<std::int64_t>(std::clamp(count, 0.0, 0x1p53))},
                           [&](std::int64_t i) { return std::fma(static_cast<double>(i), step, start); });
}

results remainder(const call& op) {
    const shape dims = broadcast(op.constant(0).dims, op.constant(1).dims);
    const value a = expanded(op.net, op.constant(0), dims);
    const value b = expanded(op.net, op.constant(1), dims);
    const bool has_sign_of_divisor = op.integer("fmod", 0) == 0;
    return op.net.tabulate(a.type, dims, [&](std::int64_t i) {
        const double rest = std::fmod(exactly_known(a.type, a.at(i)), exactly_known(b.type, b.at(i)));
        return has_sign_of_divisor && rest != 0 && (rest < 0) != (b.at(i) < 0) ? rest + b.at(i) : rest;
    });
}

// An integer wraps round to a narrower one. A float that is out of range gives what the processor likes.
double as_integer(element from, element to, double number) {
    const double whole = std::trunc(number);
    if (can_hold(to, whole)) {
        return whole;
    }
    if (is_floating(from)) {
        throw refusal("its result is undefined, since {} is out of the integer type's range", number);
    }
    const double period = integer_limit(to) - lowest_integer(to);
    const double rest = std::fmod(exactly_known(from, number), period);
    return rest >= integer_limit(to) ? rest - period : rest < lowest_integer(to) ? rest + period : rest;
}

value computed_as_integer(const call& op, value x, element type) {
    if (is_floating(x.type)) {
        x = truncated(op.net, x); // Exact at any size, but too large to compute with unless it is clipped.
        x.bound = integer_limit(type);
    } else if (const bool narrows = integer_limit(type) < integer_limit(x.type);
               (narrows && x.bound >= integer_limit(type)) ||
               (lowest_integer(type) == 0 && lowest_integer(x.type) < 0)) {
        x.layer = std::nullopt; // It might wrap round.
    }
    x.type = type;
    return x;
}

value cast(const call& op, element type) {
    value x = op.any(0);
    if (x.type == type) {
        return x;
    }
    if (x.type == element::text || type == element::text) {
        throw refusal("a cast to or from the type string is not supported");
    }
    if (x.data) {
        return op.net.tabulate(type, x.dims, [&](std::int64_t i) {
            if (type == element::truth) {
                return x.at(i) != 0 ? 1.0 : 0.0;
            }
            return is_integer(type) ? as_integer(x.type, type, x.at(i)) : x.at(i);
        });
    }
    if (x.layer && type == element::truth) {
        const value is_zero = combined(op.net, "is_at_least", op.net.filled({}, 0), applied(op.net, "abs_", x));
        return negated(op.net, is_zero); // So a NaN is true.
    }
    if (x.layer && is_integer(type)) {
        return computed_as_integer(op, x, type);
    }
    if (x.layer && is_floating(type) && type != op.net.floating() && !op.net.ignores_precision) {
        throw refusal(
            "a cast between float and double is not supported; pass --double to compute in double throughout");
    }
    return {.type = type, .dims = x.dims, .layer = x.layer};
}

results dropout(const call& op) {
    if (op.real("training_mode", 2, 0) != 0) {
        throw refusal("training_mode is not supported; export the model for inference");
    }
    const value& x = op.tensor(0);
    if (op.is_read.size() > 1 && op.is_read[1]) {
        return {x, op.net.tabulate(element::truth, x.dims, [](std::int64_t) { return 1; })};
    }
    return x;
}

} // namespace

operations constant_operators() {
    return {
        {"Cast",
         {1, "to saturate round_mode",
          [](const call& op) -> results { return cast(op, element_of(op.integer("to"))); }}},
        {"CastLike", {2, "saturate round_mode", [](const call& op) -> results { return cast(op, op.any(1).type); }}},
        {"Constant", {0, "value value_float value_floats value_int value_ints value_string value_strings", literal}},
        {"ConstantOfShape", {1, "value", constant_of_shape}},
        {"Dropout", {3, "ratio seed", dropout, 7}},
        {"Identity", {1, "", [](const call& op) -> results { return op.any(0); }}},
        {"Mod", {2, "fmod=0|1", remainder}},
        {"Range", {3, "", range}},
        {"Shape", {1, "start end", shape_of_input}},
        {"Size", {1, "", size_of_input}},
    };
}

} // namespace ctnn::importer::onnx
