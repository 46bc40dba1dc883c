// A sum of multiples of chosen rows: the one operation in which a proof spends its time.
// Technique: dead neurons and zero multipliers are never chosen. Every form adds in the same order, so a proof takes
// the same course wherever it runs.
#pragma once

#include <ctnn/math/lanes.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::definitions::inline CTNN_TARGET {

/// A row, and a multiple of it.
struct row_pick {
    std::uint32_t row;
    double factor;
};

enum class row_sum : std::uint8_t {
    stored,
    added,   ///< To what the sums were.
    of_sizes ///< Stored, and of |row|.
};

/// Σ factor × row, in double. `width` is a multiple of 8.
template <row_sum Way, math::scalar T>
constexpr void add_picked_rows(double* sums, const T* rows, std::size_t width, const row_pick* picks,
                               std::size_t count) {
    for (std::size_t c = 0; c < width; ++c) {
        double total = 0;
        for (std::size_t k = 0; k < count; ++k) {
            const double weight = rows[(picks[k].row * width) + c];
            total += math::times(Way == row_sum::of_sizes ? __builtin_fabs(weight) : weight, picks[k].factor);
        }
        sums[c] = Way == row_sum::added ? sums[c] + total : total;
    }
}

} // namespace ctnn::definitions::inline CTNN_TARGET
