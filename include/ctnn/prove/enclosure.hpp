// A first range for each sum of a block, from the ranges of what it reads, and the slack for its rounding.
// Technique: ranges as centres and radii turn interval arithmetic into two matrix products, of W and of |W|.
#pragma once

#include <ctnn/math/interval.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/prove/neuron_bounds.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET {

/// For each neuron of a matrix, Σ weight × `factor(source)`.
template <row_sum Way = row_sum::stored, class T>
constexpr void weigh(neuron_bounds<T>& work, const block& one, double* sums, const auto& factor) {
    const neuron_id* const sources = work.net.sources + one.first_source;
    row_pick* const picks = work.picks;
    std::size_t count = 0;
    if (__builtin_is_constant_evaluated() && one.contiguous && one.end_read == one.first_read + 1) {
        const std::uint32_t from = work.net.reads[one.first_read]; // Only here is it cheaper to skip the dead.
        for (std::size_t k = work.net.block_at[from].first, end = work.live_end[from]; k < end; ++k) {
            if (const neuron_id i = work.live[k]; i - sources[0] < one.source_count) {
                count += (picks[count] = {i - sources[0], factor(i)}).factor != 0;
            }
        }
    } else {
        for (std::uint32_t k = 0, end = one.source_count; k < end; ++k) {
            const double found = factor(sources[k]);
            picks[count] = {k, found};
            count += found != 0;
        }
    }
    work.net.template forwards<Way>(sums, one, picks, count);
    work.effort += work.net.rows_effort(count, one.end - one.first) + (12 * one.source_count);
}

template <class T>
constexpr bool enclose_matrix(neuron_bounds<T>& work, const block& one) {
    const math::range* const value = work.value;
    double* const centres = work.scratch[0];
    double* const radii = work.scratch[1];
    double* const sizes = work.scratch[2];
    double total = 0;
    detail::weigh(work, one, centres,
                  [value](neuron_id i) { return math::times(value[i].lower + value[i].upper, 0.5); });
    detail::weigh<row_sum::of_sizes>(work, one, radii,
                                     [value](neuron_id i) { return (value[i].upper - value[i].lower) / 2; });
    detail::weigh<row_sum::of_sizes>(work, one, sizes, [value, &total](neuron_id i) {
        const double size = value[i].magnitude();
        total += size;
        return size == 0 ? 0 : size + neuron_bounds<T>::flushed_value;
    });
    const double flushed = work.flushing(one.source_count, total);
    for (neuron_id i = one.first; i < one.end; ++i) {
        if (!work.allow_for_rounding(i, one, sizes[i - one.first], flushed)) {
            return false;
        }
        work.admit(i, centres[i - one.first], radii[i - one.first]);
    }
    work.effort += 30 * (one.end - one.first);
    return true;
}

/// Each end allows only for the rounding of its own terms, so that a sum of squares does not reach far below zero.
template <class T>
constexpr bool enclose_sum(neuron_bounds<T>& work, const block& one) {
    const neuron_id i = one.first;
    const neuron_id* const sources = work.net.sources + one.first_source;
    const double* const factors = work.net.factors + one.first_source;
    const double bias = work.net.bias[i];
    math::range ends{bias, bias};
    math::range sizes{0, 0};
    double size = 0;
    double total = 0;
    double weights = 0;
    for (std::size_t k = 0; k < one.source_count; ++k) {
        const math::range& x = work.value[sources[k]];
        const math::range term = factors[k] < 0
                                     ? math::range{math::times(factors[k], x.upper), math::times(factors[k], x.lower)}
                                     : math::range{math::times(factors[k], x.lower), math::times(factors[k], x.upper)};
        ends = {ends.lower + term.lower, ends.upper + term.upper};
        sizes = {sizes.lower + __builtin_fabs(term.lower), sizes.upper + __builtin_fabs(term.upper)};
        size += term.magnitude();
        total += x.magnitude();
        weights += __builtin_fabs(factors[k]);
    }
    work.effort += 60 + (40 * one.source_count);
    const double flushed = work.flushing(one.source_count, total + math::times(2.0, weights));
    if (!work.allow_for_rounding(i, one, size, flushed)) {
        return false;
    }
    const double relative = one.relative + work.own_rounding;
    const double fixed = math::times(relative, __builtin_fabs(bias)) + flushed + one.noise;
    work.sum[i].narrow({ends.lower - math::times(relative, sizes.lower) - fixed,
                        ends.upper + math::times(relative, sizes.upper) + fixed});

    if (one.kind == block_kind::extreme) {
        const math::range& a = work.value[sources[0]];
        const math::range& b = work.value[sources[2]];
        work.sum[i].narrow(factors[1] > 0
                               ? math::range{math::larger(a.lower, b.lower), math::larger(a.upper, b.upper)}
                               : math::range{math::smaller(a.lower, b.lower), math::smaller(a.upper, b.upper)});
    } else if (one.noise == 0 && total == 0 &&
               (bias == 0 || (one.relative == 0 && __builtin_fabs(bias) > work.flushed_value))) {
        work.sum[i].narrow({bias, bias});
    } else if (one.noise == 0 && one.relative == 0 && one.source_count == 1 && factors[0] == 1 && bias == 0) {
        work.sum[i].narrow(work.value[sources[0]]);
    }
    return true;
}

template <class T>
constexpr bool enclose_product(neuron_bounds<T>& work, const block& one) {
    const math::interval<T> a(work.value[work.net.sources[one.first_source]]);
    const math::interval<T> b(work.value[work.net.sources[one.first_source + 1]]);
    const double size = math::times(a.magnitude(), b.magnitude());
    work.effort += 300;
    if (!work.allow_for_rounding(one.first, one, size, work.flushing(1, a.magnitude() + b.magnitude()))) {
        return false;
    }
    // A product that is rounded once is what intervals compute. A quotient is not.
    const math::range rounded = a * b;
    const double more = one.relative < math::precision<T>::epsilon ? 0 : 2 * work.slack[one.first];
    work.sum[one.first].narrow({rounded.lower - more, rounded.upper + more});
    return true;
}

/// False if a sum may overflow.
template <class T>
constexpr bool enclose(neuron_bounds<T>& work, const block& one) {
    return one.kind == block_kind::matrix    ? detail::enclose_matrix(work, one)
           : one.kind == block_kind::product ? detail::enclose_product(work, one)
                                             : detail::enclose_sum(work, one);
}

} // namespace ctnn::detail::inline CTNN_TARGET
