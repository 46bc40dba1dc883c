#include "linear_sum.hpp"

#include <algorithm>
#include <cmath>

namespace ctnn::importer::vnnlib {
namespace {

using math::range;

linear_sum scaled(linear_sum sum, const range& factor) {
    for (auto& [name, one] : sum.factors) {
        one = one * factor;
    }
    sum.constant = sum.constant * factor;
    return sum;
}

void add(linear_sum& total, const linear_sum& more) {
    for (const auto& [name, factor] : more.factors) {
        range& one = total.factors[name];
        one = one + factor;
        if (one.magnitude() == 0) {
            total.factors.erase(name);
        }
    }
    total.constant = total.constant + more.constant;
}

bool is_power_of_two(const range& number) {
    int exponent = 0;
    return number.width() == 0 && std::frexp(number.magnitude(), &exponent) == 0.5;
}

} // namespace

bool linear_sum::is_exact() const {
    return constant.width() == 0 &&
           std::ranges::all_of(factors, [](const auto& one) { return one.second.width() == 0; });
}

linear_sum operator-(const linear_sum& sum) { return scaled(sum, {-1, -1}); }

linear_sum sum_of(std::span<const linear_sum> terms, element_type type) {
    linear_sum total;
    if (std::ranges::all_of(terms, &linear_sum::is_constant)) {
        for (const linear_sum& term : terms) {
            total.constant = computed(total.constant, '+', term.constant, type);
        }
        return total;
    }
    // In whatever order they are added, a term passes through one rounding at most for each of the others.
    range error{1, 1};
    for (auto others = std::ssize(terms) - std::ranges::count_if(terms, &linear_sum::is_zero); others > 1; --others) {
        error = error * rounding_of(type).factor;
    }
    for (const linear_sum& term : terms) {
        add(total, scaled(term, error));
    }
    return total;
}

linear_sum product_of(const linear_sum& sum, char sign, const range& number, element_type type) {
    if (sum.is_constant()) {
        return {{}, computed(sum.constant, sign, number, type)};
    }
    const range factor = sign == '*' ? number : number.reciprocal();
    const rounding_error error = rounding_of(type);
    linear_sum product = scaled(sum, is_power_of_two(factor) ? factor : factor * error.factor);
    if (factor.width() != 0 || factor.lower != std::trunc(factor.lower)) { // A whole multiple cannot underflow.
        product.constant = product.constant + error.offset;
    }
    return product;
}

} // namespace ctnn::importer::vnnlib
