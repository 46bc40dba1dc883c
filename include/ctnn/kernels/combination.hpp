// Rows in the form that their combination is fastest in, and that combination.
// Technique: each row is one vector for the evaluator, and at run time is read a few registers at a time.
#pragma once

#include <ctnn/definitions/combination.hpp>
#include <ctnn/kernels/evaluator/rows.hpp>
#include <ctnn/kernels/registers.hpp>
#include <ctnn/kernels/targets.hpp>
#include <ctnn/math/lanes.hpp>
#include <ctnn/math/values.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::evaluator {

template <class Row>
constexpr Row combination(const auto& rows, const auto& picks, std::size_t first, std::size_t end, std::size_t origin) {
    math::evaluator_lanes<double, Row::count> total{};
    std::size_t k = first;
    for (; k + 4 <= end; k += 4) { // One expression spares the evaluator three stores of the total.
        total = total + rows[picks[k].row - origin] * picks[k].factor +
                rows[picks[k + 1].row - origin] * picks[k + 1].factor +
                rows[picks[k + 2].row - origin] * picks[k + 2].factor +
                rows[picks[k + 3].row - origin] * picks[k + 3].factor;
    }
    for (; k < end; ++k) {
        total += rows[picks[k].row - origin] * picks[k].factor;
    }
    return __builtin_bit_cast(padded<double, Row::count>, total).row;
}

} // namespace ctnn::kernels::inline CTNN_TARGET::evaluator

namespace ctnn::kernels::inline CTNN_TARGET::simd {

template <std::size_t Lanes, std::size_t... R>
[[gnu::always_inline]] inline void combine_columns(double* sums, std::size_t column, const auto& rows,
                                                   const auto* first, const auto* end, std::size_t origin,
                                                   std::index_sequence<R...> /*registers*/) {
    using part = block<double, Lanes>;
    typename part::lanes totals[] = {typename part::lanes(0.0 * R)...};
    for (const auto* one = first; one != end; ++one) {
        const auto* row = reinterpret_cast<const double*>(&rows[one->row - origin]) + column;
        const typename part::lanes factor(one->factor);
        ((totals[R] = totals[R] + part{R * Lanes}.load(row) * factor), ...);
    }
    (part{R * Lanes}.store(sums + column, totals[R]), ...);
}

template <class Row>
Row combination(const auto& rows, const auto& picks, std::size_t first, std::size_t end, std::size_t origin) {
    constexpr std::size_t lanes = math::processor_width<double, Row::count>;
    constexpr std::size_t registers = parts_of(Row::count, lanes);
    constexpr std::size_t at_once = 13; // With a factor and a product, they fill 16 registers.
    constexpr std::size_t rest = ((registers - 1) % at_once) + 1;
    double sums[registers * lanes];
    for (std::size_t column = 0; column != (registers - rest) * lanes; column += at_once * lanes) {
        combine_columns<lanes>(sums, column, rows, picks + first, picks + end, origin,
                               std::make_index_sequence<at_once>{});
    }
    combine_columns<lanes>(sums, (registers - rest) * lanes, rows, picks + first, picks + end, origin,
                           std::make_index_sequence<rest>{});
    Row total;
    __builtin_memcpy(&total, sums, sizeof total);
    return total;
}

} // namespace ctnn::kernels::inline CTNN_TARGET::simd

/// The rows are vectors here too, which the definition cannot read. The same loop runs on registers of one lane.
namespace ctnn::kernels::inline CTNN_TARGET::scalar_core {
using simd::combination;
}

namespace ctnn::kernels::inline CTNN_TARGET {

template <std::size_t Rows, std::size_t Columns>
struct combinable_rows {
    static constexpr std::size_t width = Columns < 2 ? 2 : Columns; // The narrowest register holds two.
    using numbers = math::values<double, width>;

    std::conditional_t<evaluates_in_lanes, math::evaluator_lanes<double, width>, numbers> at[Rows];

    constexpr void set(std::size_t row, const numbers& given) {
        if constexpr (!evaluates_in_lanes) {
            at[row] = given;
        } else if (__builtin_is_constant_evaluated()) {
            at[row] = evaluator::to_lanes(given);
        } else {
            __builtin_memcpy(&at[row], &given, sizeof given);
        }
    }

    [[nodiscard]] [[gnu::always_inline]] constexpr numbers combined(const auto& picks, std::size_t first,
                                                                    std::size_t end, std::size_t origin) const {
        return __builtin_is_constant_evaluated() ? in_compiler::combination<numbers>(at, picks, first, end, origin)
                                                 : on_processor::combination<numbers>(at, picks, first, end, origin);
    }
};

} // namespace ctnn::kernels::inline CTNN_TARGET
