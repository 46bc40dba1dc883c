#include "integers.hpp"

#include "is_one_of.hpp"
#include "onnx/limits.hpp"
#include "onnx/model.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ctnn::importer::onnx {
namespace {

constexpr double may_be_rounded = std::numeric_limits<double>::infinity(); // as a bound

// The largest size that an input can have, or 0 if it is omitted.
double bound_of(const call& op, std::size_t input) { return op.has(input) ? largest_size(op.tensor(input)) : 0; }

// Each of these bounds the output `y`, and every number on the way to it.
using bounding = double (*)(const call&, const value& y);

double as_first(const call& op, const value& /*y*/) { return bound_of(op, 0); }

double as_largest(const call& op, const value& /*y*/) {
    double most = 0;
    for (std::size_t i = 0; i < op.inputs.size(); ++i) {
        most = std::max(most, bound_of(op, i));
    }
    return most;
}

double as_limits(const call& op, const value& y) {
    return op.has(1) && op.has(2) ? std::max(bound_of(op, 1), bound_of(op, 2)) : as_largest(op, y);
}

double as_first_and_last(const call& op, const value& /*y*/) {
    if (op.text("reduction", "none") != "none") {
        throw refusal("a reduction of integers is not supported here");
    }
    return std::max(bound_of(op, 0), bound_of(op, 2));
}

double as_running_total(const call& op, const value& y) {
    return static_cast<double>(y.dims[axis_among(op.list(1).at(0), y.rank())]) * bound_of(op, 0);
}

double as_one(const call& /*op*/, const value& /*y*/) { return 1; }
double as_sum(const call& op, const value& /*y*/) { return bound_of(op, 0) + bound_of(op, 1); }
double as_product(const call& op, const value& /*y*/) { return bound_of(op, 0) * bound_of(op, 1); }
double as_power(const call& op, const value& /*y*/) { return std::pow(bound_of(op, 0), bound_of(op, 1)); }

double as_matrix_product(const call& op, const value& y) {
    return static_cast<double>(op.tensor(0).dims.back()) * as_product(op, y);
}

// How many numbers a reduction takes together.
double terms_in(const call& op, const value& y) {
    return static_cast<double>(op.tensor(0).size()) / static_cast<double>(y.size());
}

double as_total(const call& op, const value& y) { return terms_in(op, y) * bound_of(op, 0); }
double as_total_of_squares(const call& op, const value& y) { return as_total(op, y) * bound_of(op, 0); }
double as_product_of_all(const call& op, const value& y) { return std::pow(bound_of(op, 0), terms_in(op, y)); }

// While the dividend is exact, its quotient is never rounded up to the next integer.
value quotient(const call& op) {
    if (op.tensor(1).data && std::ranges::count(*op.tensor(1).data, 0) != 0) {
        throw refusal("it divides an integer by zero");
    }
    return combined(op.net, "divide", op.tensor(0), op.tensor(1));
}

results integer_quotient(const call& op) { return truncated(op.net, quotient(op)); }

results integer_remainder(const call& op) {
    const bool has_sign_of_divisor = op.integer("fmod", 0) == 0;
    const value whole = has_sign_of_divisor ? applied(op.net, "floor_", quotient(op)) : truncated(op.net, quotient(op));
    return combined(op.net, "subtract", op.tensor(0), combined(op.net, "multiply", whole, op.tensor(1)));
}

// By products, since a power by way of exp and log is not exact.
results integer_power(const call& op) {
    constexpr int highest = 52; // Beyond it, not even a power of 2 is exact.
    const double exponent = op.real("exponent", 1, 0);
    if (exponent < 1 || exponent > highest || exponent != std::floor(exponent)) {
        throw refusal("an integer that depends on the network's input may only be raised to a power from 1 to {}",
                      highest);
    }
    value power = op.tensor(0);
    for (int factors = 1; factors < exponent; ++factors) {
        power = combined(op.net, "multiply", power, op.tensor(0));
    }
    return reshaped(power, broadcast(power.dims, op.tensor(1).dims));
}

results integer_mean(const call& op) {
    const value sum = reducing_operators().at("ReduceSum").translate(op)[0];
    return truncated(op.net, combined(op.net, "divide", sum, op.net.filled({}, terms_in(op, sum))));
}

struct integer_rule {
    bounding bound;
    bool is_arithmetic = false;                  // It makes new numbers, which floating point may round.
    results (*translate)(const call&) = nullptr; // where that differs from floating point's
};

integer_rule rule_for(const std::string& kind) {
    if (is_one_of(kind, {"Abs",
                         "DepthToSpace",
                         "Expand",
                         "Flatten",
                         "Gather",
                         "GatherElements",
                         "GatherND",
                         "Identity",
                         "MaxPool",
                         "Neg",
                         "ReduceMax",
                         "ReduceMin",
                         "Relu",
                         "Reshape",
                         "Resize",
                         "Slice",
                         "SpaceToDepth",
                         "Split",
                         "Squeeze",
                         "Tile",
                         "Transpose",
                         "Unsqueeze",
                         "ai.onnx.ml.ArrayFeatureExtractor"})) {
        return {as_first};
    }
    static const std::map<std::string, integer_rule> rules{
        {"Add", {as_sum, true}},
        {"Clip", {as_limits}},
        {"Concat", {as_largest}},
        {"CumSum", {as_running_total, true}},
        {"Div", {as_first, true, integer_quotient}},
        {"MatMul", {as_matrix_product, true}},
        {"Max", {as_largest}},
        {"Min", {as_largest}},
        {"Mod", {as_sum, true, integer_remainder}},
        {"Mul", {as_product, true}},
        {"Pad", {as_largest}},
        {"Pow", {as_power, true, integer_power}},
        {"ReduceL1", {as_total, true}},
        {"ReduceMean", {as_total, true, integer_mean}},
        {"ReduceProd", {as_product_of_all, true}},
        {"ReduceSum", {as_total, true}},
        {"ReduceSumSquare", {as_total_of_squares, true}},
        {"ScatterElements", {as_first_and_last}},
        {"ScatterND", {as_first_and_last}},
        {"Sign", {as_one}},
        {"Sub", {as_sum, true}},
        {"Trilu", {as_first}},
        {"Where", {as_largest}},
    };
    if (!rules.contains(kind)) {
        throw refusal("integers that depend on the network's input are not supported here");
    }
    return rules.at(kind);
}

void check_constants(const call& op) {
    for (const std::optional<value>& input : op.inputs) {
        if (input) {
            op.net.check_holds_exactly(*input);
        }
    }
}

// Keras adds a table's length to negative indices that it has cast from floats. The sum is rounded only where it is far
// beyond any table, so it may still serve as an index.
bool shifts_a_cast(const call& op, element type) {
    const auto is_shifted = [&](std::size_t side) {
        return op.tensor(side).layer && op.tensor(side).bound == integer_limit(type) && op.tensor(1 - side).data &&
               bound_of(op, 1 - side) <= static_cast<double>(most_numbers) / 2;
    };
    return is_shifted(0) || is_shifted(1);
}

void check_only_indexes(const std::string& kind, const call& op) {
    const bool passes_on =
        is_one_of(kind, {"Gather", "Identity", "Reshape", "Shape", "Squeeze", "Unsqueeze", "Where"}) ||
        (kind == "Cast" && element_of(op.integer("to")) == element::int64);
    for (const std::optional<value>& input : op.inputs) {
        if (input && !passes_on) {
            check_is_not_rounded(*input);
        }
    }
}

results integer_results(const std::string& kind, const operation& known, const call& op, element type) {
    const integer_rule rule = rule_for(kind);
    if (lowest_integer(type) == 0 && (kind == "Sub" || kind == "Neg")) {
        throw refusal("unsigned integers that might wrap round are not supported");
    }
    results outputs = (rule.translate != nullptr ? rule.translate : known.translate)(op);
    op.net.check_holds_exactly(op.any(0));
    if (rule.bound != as_first) { // Other inputs are then numbers too, and not places or lengths.
        check_constants(op);
    }
    const double limit = std::min(op.net.exact_integers(), integer_limit(type));
    if (kind == "MaxPool") { // Its second output is places.
        outputs.resize(1);
    }
    for (value& y : outputs) {
        y.type = type;
        y.bound = rule.bound(op, y);
        if (kind == "Add" && shifts_a_cast(op, type)) {
            y.bound = may_be_rounded;
        } else if (rule.is_arithmetic && !(y.bound < limit)) {
            throw refusal("its integers may reach {:.3g}, but the network computes them exactly only below {:.0f}{}",
                          y.bound, limit, y.bound < std::min(0x1p53, integer_limit(type)) ? "; pass --double" : "");
        }
    }
    return outputs;
}

} // namespace

void check_is_not_rounded(const value& tensor) {
    if (tensor.layer && is_integer(tensor.type) && tensor.bound == may_be_rounded) {
        throw refusal("an integer that is cast from a float has no bound, so a sum with it may only be an index; clip "
                      "it first");
    }
}

results by_element_type(const std::string& kind, const operation& known, const call& op) {
    if (!known.takes_any_type) {
        check_only_indexes(kind, op);
    }
    const std::size_t typed_input = kind == "Where" ? 1 : 0;
    const element type = op.has(typed_input) ? op.any(typed_input).type : op.net.floating();
    const bool chooses_its_type =
        known.takes_any_type || is_one_of(kind, {"ArgMax", "ArgMin", "Cast", "CastLike", "Shape", "Size"});
    const bool looks_up_labels = kind == "ai.onnx.ml.ArrayFeatureExtractor" && !op.any(1).data;
    if (is_floating(type) || type == element::text || chooses_its_type || looks_up_labels) {
        return known.translate(op);
    }
    const auto is_computed = [](const std::optional<value>& x) { return x && x->layer; };
    const bool compares = is_one_of(kind, {"Equal", "Greater", "GreaterOrEqual", "Less", "LessOrEqual"});
    if (std::ranges::any_of(op.inputs, is_computed)) {
        if (is_integer(type) && !compares) {
            return integer_results(kind, known, op, type);
        }
        check_constants(op);
    }
    results outputs = known.translate(op);
    for (value& y : outputs) {
        if (y.layer && is_integer(type) && !compares) { // An operator that is not folded took constant integers.
            throw refusal("integer inputs are not supported");
        }
        y.type = y.layer ? element::truth : y.type;
    }
    return outputs;
}

} // namespace ctnn::importer::onnx
