// The first weights of a layer.
// Technique: they are drawn in the order in which they lie, which a kernel must keep.
#pragma once

#include <ctnn/math/random.hpp>

#include <cstddef>

namespace ctnn::definitions::inline CTNN_TARGET {

/// Fills the first `rows` rows of a table with numbers between -limit and limit.
constexpr void draw_uniform(auto& table, std::size_t rows, math::random_numbers& random, auto limit) {
    for (std::size_t r = 0; r < rows; ++r) {
        for (auto& weight : table.at[r].at) {
            weight = random.uniform(limit);
        }
    }
}

} // namespace ctnn::definitions::inline CTNN_TARGET
