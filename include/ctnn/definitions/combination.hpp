// A sum of multiples of chosen rows: the one operation in which a proof spends its time.
// Technique: dead neurons and zero multipliers are never chosen. Every form adds in the same order, so a proof takes
// the same course wherever it runs.
#pragma once

#include <ctnn/math/lanes.hpp>

#include <cstddef>

namespace ctnn::definitions::inline CTNN_TARGET {

/// Σ factor × row over `picks[first]` to `picks[end - 1]`, whose rows count from `origin`.
template <class Row>
constexpr Row combination(const auto& rows, const auto& picks, std::size_t first, std::size_t end, std::size_t origin) {
    Row total{};
    for (std::size_t k = first; k < end; ++k) {
        for (std::size_t c = 0; c < Row::count; ++c) {
            total.at[c] += math::times(rows[picks[k].row - origin].at[c], picks[k].factor);
        }
    }
    return total;
}

} // namespace ctnn::definitions::inline CTNN_TARGET
