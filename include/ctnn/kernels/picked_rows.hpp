// The sum of multiples of chosen rows, in the compiler and in vector registers.
// Technique: for the evaluator a stretch of a row is one vector. At run time the width is a value, so a recursion over
// the number of registers finds the loop that fits what is left of it.
#pragma once

#include <ctnn/definitions/picked_rows.hpp>
#include <ctnn/kernels/evaluator/rows.hpp>
#include <ctnn/kernels/registers.hpp>
#include <ctnn/kernels/targets.hpp>
#include <ctnn/math/lanes.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::evaluator {

/// Matrices as vectors of `Lanes` columns. All the rows' first vectors come first, then their second ones.
template <std::size_t Lanes, std::size_t Count>
struct rows_in_lanes {
    math::evaluator_lanes<double, Lanes> at[Count];

    constexpr void store(std::size_t index, const double* given) {
        at[index] = evaluator::to_lanes(math::values_view<const double, Lanes>{given});
    }

    /// Writes `Lanes` sums, from the vectors that begin at `first`.
    constexpr void add_picked(double* sums, bool adds, std::size_t first, const row_pick* picks,
                              std::size_t count) const {
        math::evaluator_lanes<double, Lanes> total{};
        const row_pick* one = picks;
        for (; count >= 4; count -= 4, one += 4) { // One expression spares the evaluator three stores of the total.
            total = total + at[first + one[0].row] * one[0].factor + at[first + one[1].row] * one[1].factor +
                    at[first + one[2].row] * one[2].factor + at[first + one[3].row] * one[3].factor;
        }
        for (; count > 0; --count, ++one) {
            total += at[first + one->row] * one->factor;
        }
        if (adds) {
            total += evaluator::to_lanes(math::values_view<const double, Lanes>{sums});
        }
        using whole = padded<double, Lanes>;
        evaluator::scatter(math::values_view<double, Lanes>{sums}, __builtin_bit_cast(whole, total).row,
                           std::make_index_sequence<Lanes>{});
    }
};

} // namespace ctnn::kernels::inline CTNN_TARGET::evaluator

#if CTNN_DETAIL_REGISTER_BYTES > 0
namespace ctnn::kernels::inline CTNN_TARGET::simd {

template <std::size_t Lanes, class T>
[[gnu::always_inline]] inline math::vector<double, Lanes> as_doubles(const T* numbers) {
    using doubles = math::vector<double, Lanes>;
#if defined(__SSE2__) && !defined(__clang__) // GCC 12 would convert them in halves.
    if constexpr (sizeof(T) == 4 && Lanes > 2) {
        doubles wide;
        asm("vcvtps2pd {%1, %0|%0, %1}" : "=v"(wide) : "m"(*reinterpret_cast<const T(*)[Lanes]>(numbers)));
        return doubles(wide);
    }
#endif
    return __builtin_convertvector((load_some<Lanes, Lanes>(numbers)), doubles);
}

template <row_sum Way, std::size_t Lanes, class T>
[[gnu::always_inline]] inline math::processor_lanes<double, Lanes> widened(const T* numbers) {
    const auto wide = math::processor_lanes<double, Lanes>::of(as_doubles<Lanes>(numbers));
    return Way == row_sum::of_sizes ? math::magnitude(wide) : wide;
}

template <row_sum Way, std::size_t Lanes, class T, std::size_t... R>
[[gnu::always_inline]] inline void add_picked_columns(double* sums, const T* rows, std::size_t width,
                                                      const row_pick* picks, std::size_t count,
                                                      std::index_sequence<R...> /*registers*/) {
    using lanes = math::processor_lanes<double, Lanes>;
    lanes totals[] = {lanes(0.0 * R)...};
    for (const row_pick* one = picks; one != picks + count; ++one) {
        const T* row = rows + (one->row * width);
        const lanes factor(one->factor);
        ((totals[R] = totals[R] + simd::widened<Way, Lanes>(row + (R * Lanes)) * factor), ...);
    }
    if constexpr (Way == row_sum::added) {
        ((totals[R] = totals[R] + simd::widened<Way, Lanes>(sums + (R * Lanes))), ...);
    }
    (block<double, Lanes, Lanes>{R * Lanes}.store(sums, totals[R]), ...);
}

/// `Columns` at a time while so many are `left`, and then fewer.
template <row_sum Way, std::size_t Lanes, std::size_t Columns, class T>
[[gnu::always_inline]] inline void add_picked_from(std::size_t left, double* sums, const T* rows, std::size_t width,
                                                   const row_pick* picks, std::size_t count) {
    for (; left >= Columns; left -= Columns, sums += Columns, rows += Columns) {
        simd::add_picked_columns<Way, Lanes>(sums, rows, width, picks, count,
                                             std::make_index_sequence<Columns / Lanes>{});
    }
    if constexpr (Columns > 8) {
        simd::add_picked_from<Way, Lanes, Columns - 8>(left, sums, rows, width, picks, count);
    }
}

template <row_sum Way, math::scalar T>
void add_picked_rows(double* sums, const T* rows, std::size_t width, const row_pick* picks, std::size_t count) {
    with_registers<widest, 64>([=] CTNN_DETAIL_KERNEL(Size) {
        constexpr std::size_t lanes = Size / sizeof(double);
        constexpr std::size_t registers = lanes == 8 || is_fallback(Size) ? 8 : 12; // That hold the totals.
        simd::add_picked_from<Way, lanes, registers * lanes>(width, sums, rows, width, picks, count);
    });
}

} // namespace ctnn::kernels::inline CTNN_TARGET::simd
#endif
