// Sorts an unsafe set into boxes of inputs, each with what else must be true there.
#pragma once

#include "../cpp_literal.hpp"
#include "../refusal.hpp"
#include "query.hpp"

#include <cstddef>
#include <vector>

namespace ctnn::importer::vnnlib {

struct unsafe_box {
    std::vector<double> lower, upper; // Numbers of the scalar type.
    std::vector<const formula*> conditions;
};

inline constexpr std::size_t most_boxes = 100'000;
// Of the limits and conditions of all the boxes, once each "or" between limits is multiplied out.
inline constexpr std::size_t most_expanded = 20'000'000;

// The result points into `given`.
std::vector<unsafe_box> unsafe_boxes(const query& given, scalar_type scalar, notes& remarks);

} // namespace ctnn::importer::vnnlib
