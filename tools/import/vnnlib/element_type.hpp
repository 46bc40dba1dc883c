// The type in which a comparison is computed. In VNN-LIB 2 it is that of its variables, and its constants and its
// arithmetic follow it: beside a float32, 0.1 is the nearest float, and a sum is rounded.
#pragma once

#include <ctnn/math/range.hpp>

#include <cstdint>
#include <optional>
#include <string_view>

namespace ctnn::importer::vnnlib {

enum class element_type : std::uint8_t { real, float32, float64 };

std::optional<element_type> element_type_named(std::string_view word);

// The nearest number of the type. For a real, the doubles on either side of the decimal, or the one that equals it.
std::optional<math::range> decimal_number(std::string_view word, element_type type);

// `a sign b` for two constants of the type, where the sign is one of + - * /.
math::range computed(const math::range& a, char sign, const math::range& b, element_type type);

// The reals whose nearest float is `number`. A tie goes to the even float, so only that one has its ends.
struct rounding_interval {
    math::range reals;
    bool has_ends;
};
rounding_interval rounding_to(float number);

// One rounding multiplies its result by a number in `factor` and, if that underflows, adds one in `offset`.
struct rounding_error {
    math::range factor{1, 1};
    math::range offset{0, 0};
};
rounding_error rounding_of(element_type type);

} // namespace ctnn::importer::vnnlib
