// The products of a layer with many inputs, while it learns in the compiler. Pixels, one-hot features and the outputs
// of a ReLU are often zero, and each zero that is skipped spares four operations on a whole row.
// Technique: a product with zero changes no bit of a sum, as long as no weight is -0 and every number is finite. Plain
// descent keeps that so, since only -0 + -0 is -0, and modest steps cannot add up to an overflow.
#pragma once

#include <ctnn/kernels/evaluator/affine.hpp>
#include <ctnn/kernels/evaluator/rows.hpp>
#include <ctnn/math/function.hpp>
#include <ctnn/math/lanes.hpp>
#include <ctnn/math/order.hpp>

#include <cstddef>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::evaluator {

/// In a smaller table, looking for zeros costs more than it spares.
template <std::size_t Inputs, class Row>
inline constexpr bool skipping_pays = (Inputs > math::group_size) && (Inputs * sizeof(Row) >= 1024);

/// Whether the product of two such numbers can be added 2^40 times with no overflow.
template <math::lanes V>
constexpr bool is_modest(V x) {
    return math::detail::in_every_lane((x < math::detail::spread<V, 0x1p40>)&(x > math::detail::spread<V, -0x1p40>));
}

/// Whether zeros may be skipped as a `lane_table` begins to learn.
template <class Table, class Row = typename Table::row>
constexpr bool allows_skipping(const Table& table) {
    if constexpr (skipping_pays<Table::rows - 1, Row>) {
        for (const Row& row : table.at) {
            if (!is_modest(row) ||
                !math::detail::in_every_lane(math::bits_of<Row>(row) != math::detail::bits<Row, -0.0>)) {
                return false;
            }
        }
    }
    return true;
}

/// The search for zeros ends for good after so many looks in a row that found none.
inline constexpr int most_vain_looks = 32;

/// Whether there are zeros to skip. An input that is not modest ends the search too.
template <math::lanes V>
constexpr bool has_zeros_to_skip(V x, int& looks_left) {
    looks_left = !is_modest(x) ? 0 : (math::detail::in_every_lane(x != V{}) ? looks_left - 1 : most_vain_looks);
    return looks_left == most_vain_looks;
}

/// The places `I` are no argument of the class, or GCC would go through them all at each mention of a member.
template <class T, class Factor, std::size_t Count>
struct many_inputs {
    const T (&numbers)[Count];
    const Factor (&factors)[Count]; ///< The same, in the form that multiplies a row.
    bool skips;

    /// Σ rows[i] x[i], in ctnn's order.
    template <class Row, std::size_t... I>
    constexpr Row weighted_sum(const Row (&rows)[Count + 1], std::index_sequence<I...> /*places*/) const {
        if (!skips) {
            return folded<Count>::template weighted_sum<0>(rows, factors);
        }
        Row none = -Row{}; // Adding to -0 changes nothing.
        Row group = none;
        Row total = none;
        static_cast<void>(
            all_at_once{(numbers[I] != 0 ? (group += rows[I] * factors[I], 0) : 0,
                         (Count - 1 - I) % math::group_size == 0 ? (total += group, group = none, 0) : 0)...});
        return total;
    }

    /// rows[i] += x[i] delta, and the last row += delta.
    template <class Row, std::size_t... I>
    constexpr void add_to(Row (&rows)[Count + 1], Row delta, int& looks_left, std::index_sequence<I...> places) const {
        if (skipping_pays<Count, Row> && looks_left != 0 && !is_modest(delta)) {
            looks_left = 0;
        }
        if (skips && looks_left != 0) {
            static_cast<void>(all_at_once{(numbers[I] != 0 ? (rows[I] += delta * factors[I], 0) : 0)...});
            rows[Count] += delta;
        } else {
            add_multiples<0, Count>(rows, factors, delta, places);
        }
    }
};

} // namespace ctnn::kernels::inline CTNN_TARGET::evaluator
