#include "folding.hpp"

#include <ctnn/layers/functions.hpp>
#include <ctnn/layers/hyperbolic.hpp>
#include <ctnn/layers/trigonometric.hpp>
#include <ctnn/math/exponential.hpp>
#include <ctnn/math/logarithm.hpp>

#include <algorithm>
#include <cmath>
#include <map>

namespace ctnn::importer::onnx {
namespace {

template <class Activation>
double as_in_the_network(double x, const std::vector<double>& /*arguments*/) {
    return math::on_scalars(Activation::forward, x);
}

} // namespace

function_of_one folding_of_activation(const std::string& kind) {
    using list = const std::vector<double>&;
    // ctnn's own exp and log give the same bits on every system, and so the same header.
    static const std::map<std::string, function_of_one> functions{
        {"abs_", [](double x, list) { return std::abs(x); }},
        {"acosh_", as_in_the_network<acosh_>},
        {"asinh_", as_in_the_network<asinh_>},
        {"atan_", as_in_the_network<atan_>},
        {"atanh_", as_in_the_network<atanh_>},
        {"clip", [](double x, list bounds) { return std::clamp(x, bounds[0], bounds[1]); }},
        {"cos_", as_in_the_network<cos_>},
        {"cosh_", as_in_the_network<cosh_>},
        {"elu", [](double x, list alpha) { return x < 0 ? alpha[0] * as_in_the_network<ctnn::elu<>>(x, {}) : x; }},
        {"erf_", as_in_the_network<erf_>},
        {"exp_", [](double x, list) { return math::exp(x); }},
        {"floor_", [](double x, list) { return std::floor(x); }},
        {"gelu", as_in_the_network<ctnn::gelu>},
        {"gelu_tanh", as_in_the_network<gelu_tanh>},
        {"hard_sigmoid", [](double x, list by) { return std::clamp(math::times(x, by[0]) + by[1], 0.0, 1.0); }},
        {"hard_swish", as_in_the_network<hard_swish>},
        {"leaky_relu", [](double x, list slope) { return x < 0 ? x * slope[0] : x; }},
        {"log_", [](double x, list) { return math::log(x); }},
        {"reciprocal", [](double x, list) { return 1 / x; }},
        {"relu", [](double x, list) { return std::max(x, 0.0); }},
        {"round_", [](double x, list) { return std::nearbyint(x); }},
        {"scaled", [](double x, list by) { return math::times(x, by[0]) + (by.size() > 1 ? by[1] : 0); }},
        {"sigmoid", [](double x, list) { return math::sigmoid(x); }},
        {"silu", as_in_the_network<silu>},
        {"sin_", as_in_the_network<sin_>},
        {"sinh_", as_in_the_network<sinh_>},
        {"softplus", as_in_the_network<softplus>},
        {"sqrt_", [](double x, list) { return std::sqrt(x); }},
        {"squared", [](double x, list) { return x * x; }},
        {"tanh_", [](double x, list) { return math::tanh(x); }},
    };
    return functions.at(kind);
}

function_of_two folding_of_combination(const std::string& kind) {
    static const std::map<std::string, function_of_two> functions{
        {"add", [](double a, double b) { return a + b; }},
        {"subtract", [](double a, double b) { return a - b; }},
        {"multiply", [](double a, double b) { return a * b; }},
        {"divide", [](double a, double b) { return a / b; }},
        {"raise_to", [](double a, double b) { return std::pow(a, b); }},
        {"max_with", [](double a, double b) { return std::max(a, b); }},
        {"min_with", [](double a, double b) { return std::min(a, b); }},
        {"is_above", [](double a, double b) { return a > b ? 1.0 : 0.0; }},
        {"is_at_least", [](double a, double b) { return a >= b ? 1.0 : 0.0; }},
        {"only_where", [](double a, double truth) { return truth != 0 ? a : 0; }},
    };
    static const std::map<std::string, std::string> steps{{"sum_along", "add"},
                                                          {"mean_along", "add"},
                                                          {"product_along", "multiply"},
                                                          {"max_along", "max_with"},
                                                          {"min_along", "min_with"}};
    const auto found = functions.find(steps.contains(kind) ? steps.at(kind) : kind);
    return found == functions.end() ? nullptr : found->second;
}

} // namespace ctnn::importer::onnx
