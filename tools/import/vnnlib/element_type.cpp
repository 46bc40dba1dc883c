#include "element_type.hpp"

#include <bit>
#include <cfenv>
#include <cstdlib>
#include <limits>
#include <string>

namespace ctnn::importer::vnnlib {
namespace {

template <class Number>
Number applied(Number a, char sign, Number b, Number quotient) {
    switch (sign) {
    case '+': return a + b;
    case '-': return a + -b;
    case '*': return a * b;
    default: return quotient;
    }
}

template <class T>
math::range computed_in(double a, char sign, double b) {
    const auto left = static_cast<T>(a);
    const auto right = static_cast<T>(b);
    return math::range::of(applied(left, sign, right, left / right));
}

template <class T>
rounding_error rounding_in() {
    constexpr double epsilon = std::numeric_limits<T>::epsilon();
    constexpr double least = std::numeric_limits<T>::denorm_min();
    return {{1 - epsilon, 1 + epsilon}, {-least, least}};
}

} // namespace

std::optional<element_type> element_type_named(std::string_view word) {
    if (word == "Real" || word == "real") {
        return element_type::real;
    }
    if (word == "float32" || word == "float64") {
        return word == "float32" ? element_type::float32 : element_type::float64;
    }
    return std::nullopt;
}

std::optional<math::range> decimal_number(std::string_view word, element_type type) {
    if (word.empty() || word.find_first_not_of("0123456789+-.eE") != std::string_view::npos) {
        return std::nullopt;
    }
    const std::string text(word);
    char* end = nullptr;
    const auto read = [&](int rounding_of_reals) { // `strtod` follows the rounding mode.
        std::fesetround(type == element_type::real ? rounding_of_reals : FE_TONEAREST);
        const double number =
            type == element_type::float32 ? std::strtof(text.c_str(), &end) : std::strtod(text.c_str(), &end);
        std::fesetround(FE_TONEAREST);
        return number;
    };
    const math::range number{read(FE_DOWNWARD), read(FE_UPWARD)};
    return *end == '\0' ? std::optional(number) : std::nullopt;
}

math::range computed(const math::range& a, char sign, const math::range& b, element_type type) {
    if (type == element_type::real || !a.is_bounded() || !b.is_bounded()) {
        return applied(a, sign, b, a * b.reciprocal());
    }
    return (type == element_type::float32 ? computed_in<float> : computed_in<double>)(a.lower, sign, b.lower);
}

rounding_interval rounding_to(float number) {
    const auto halfway_to = [number](double neighbour) { return (number + neighbour) / 2; };
    return {{halfway_to(math::next_below(number)), halfway_to(math::next_above(number))},
            std::bit_cast<std::uint32_t>(number) % 2 == 0};
}

rounding_error rounding_of(element_type type) {
    if (type == element_type::real) {
        return {};
    }
    return type == element_type::float32 ? rounding_in<float>() : rounding_in<double>();
}

} // namespace ctnn::importer::vnnlib
