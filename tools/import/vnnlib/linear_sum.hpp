// Sums of inputs and outputs with constant factors, and arithmetic on them that encloses what an element type computes.
#pragma once

#include "element_type.hpp"

#include <ctnn/math/range.hpp>

#include <compare>
#include <cstddef>
#include <map>
#include <span>

namespace ctnn::importer::vnnlib {

struct variable {
    bool is_output;
    std::size_t index;

    friend auto operator<=>(const variable&, const variable&) = default;
};

// Numbers are ranges, since most decimals lie between two doubles, and a rounding may go either way.
struct linear_sum {
    std::map<variable, math::range> factors;
    math::range constant{0, 0};

    [[nodiscard]] bool is_constant() const { return factors.empty(); }
    [[nodiscard]] bool is_zero() const { return is_constant() && constant.magnitude() == 0; }
    [[nodiscard]] bool is_exact() const;
};

linear_sum operator-(const linear_sum& sum);

// Adds the terms in that type.
linear_sum sum_of(std::span<const linear_sum> terms, element_type type);

// `sum * number` or `sum / number` in that type, as `sign` says.
linear_sum product_of(const linear_sum& sum, char sign, const math::range& number, element_type type);

} // namespace ctnn::importer::vnnlib
