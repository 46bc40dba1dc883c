// Raises a bound by gradient ascent on what the relaxation leaves free: each neuron's lean, and a Lagrange multiplier
// for each split. These are α-CROWN (Xu et al., 2021) and β-CROWN (Wang et al., 2021).
// Every choice gives a true bound, so nothing here can make a proof false.
// Technique: a bound's gradient is read off at the point where the bound is lowest, so one forward pass gives all of
// it.
#pragma once

#include <ctnn/math/range.hpp>
#include <ctnn/prove/region_bounds.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET {

/// One run of gradient ascent.
struct ascent {
    std::size_t rounds = 0;
    double rate = 0, decay = 0;
    std::size_t patience = 0; ///< From this round on, a run that is too slow to reach zero is given up.
    std::size_t round = 0;
    double first = 0, best = 0; ///< Of its bounds.

    /// Notes this round's bound, and tells whether to take another step.
    constexpr bool goes_on(double bound, bool is_patient) {
        first = round == 0 ? bound : first;
        best = round == 0 ? bound : math::larger(best, bound);
        return round < rounds && (is_patient || round < patience || 2 * (best - first) >= -best);
    }

    constexpr void advance() {
        ++round;
        rate *= decay;
    }

    /// Adam, with sizes in place of squares: steps of about `rate`, which shrink where the gradient keeps changing
    /// sign. `history` holds the running sums of the gradient and of its size.
    constexpr double step(math::line& history, double gradient) const {
        const double kept = round == 0 ? 0 : 0.6;
        history = {math::times(kept, history.slope) + gradient,
                   math::times(kept, history.offset) + __builtin_fabs(gradient)};
        return history.offset > 0x1p-900 ? math::times(rate, history.slope / history.offset) : 0;
    }
};

/// A split neuron counts only through its tuned multiplier, so regions need more rounds where neurons are split.
inline constexpr ascent brief_ascent{.rounds = 5, .rate = 0.3, .decay = 0.85, .patience = 2};
inline constexpr ascent first_ascent{.rounds = 40, .rate = 0.4, .decay = 0.93, .patience = 40};
inline constexpr ascent resumed_ascent{.rounds = 16, .rate = 0.2, .decay = 0.9, .patience = 4};

constexpr double held_between(double x, double least, double most) {
    return math::smaller(math::larger(x, least), most);
}

template <math::scalar T>
class tuning {
public:
    double* usual_input{}; ///< The mean of the last few points, which is a likely counterexample.

    constexpr void take_from(pools& memory, const proof_sizes& sizes) {
        memory.take(usual_input, sizes.inputs);
        memory.take(weighted_, sizes.neurons + most_lanes);
        memory.take(of_lean_, sizes.neurons);
        memory.take(of_split_, sizes.splits());
    }

    /// One step, after a walk that went `everywhere`.
    constexpr void climb(region_bounds<T>& work, const split_list& splits, const ascent& plan) {
        for (std::size_t v = work.visit_count; v-- > 0;) {
            const std::uint32_t index = work.visited[v];
            const block& one = work.net.block_at[index];
            if (work.route_of[index] == route::level) {
                choose_ends(work, one, work.live_end[index], plan.round == 0 ? 1 : 0.2);
            } else {
                find_sums(work, one, work.route_of[index] == route::shortcut);
                follow_lines(work, one, work.live_end[index], plan);
            }
        }
        for (std::size_t k = 0; k < splits.count; ++k) {
            neuron_split& split = splits.at[k];
            const double step = plan.step(of_split_[k], work.never_positive(split).at(weighted_[split.neuron]));
            split.multiplier = held_between(split.multiplier + math::times(split.scale, step), 0, 0x1p100);
        }
        work.effort += 60 * splits.count;
    }

private:
    constexpr void choose_ends(region_bounds<T>& work, const block& one, std::size_t live_end, double weight) {
        for (std::size_t k = one.first; k < live_end; ++k) {
            const neuron_id i = work.live[k];
            const double influence = work.influence[i];
            const double end = influence == 0 ? work.value[i].middle() : work.lines[(2 * i) + (influence < 0)].offset;
            work.point[i] = end;
            if (one.kind == block_kind::inputs) {
                usual_input[i] += math::times(weight, end - usual_input[i]);
            }
        }
        work.effort += 20 * (live_end - one.first);
    }

    constexpr void find_sums(region_bounds<T>& work, const block& one, bool by_forms) {
        const double* const point = work.point;
        const neuron_id* const sources = work.net.sources + one.first_source;
        if (by_forms) {
            for (neuron_id i = one.first; i < one.end; ++i) {
                weighted_[i] = work.rest[i].middle();
                for (std::size_t a = 0; a < work.axis_count; ++a) {
                    weighted_[i] += math::times(work.gradient[(i * work.axis_count) + a], point[work.axes[a]]);
                }
                weighted_[i] = held_between(weighted_[i], -0x1p420, 0x1p420);
            }
            work.effort += (one.end - one.first) * (10 + (6 * work.axis_count));
        } else if (one.kind == block_kind::matrix) {
            detail::weigh(work, one, weighted_ + one.first, [point](neuron_id i) { return point[i]; });
        } else if (one.kind == block_kind::product) {
            const plane found = work.plane_of(one, work.influence[one.first] < 0 ? -1 : 1);
            weighted_[one.first] = math::times(found.along_a, point[sources[0]]) +
                                   math::times(found.along_b, point[sources[1]]) + found.offset;
        } else {
            double total = 0;
            for (std::size_t k = 0; k < one.source_count; ++k) {
                total += math::times(work.net.factors[one.first_source + k], point[sources[k]]);
            }
            weighted_[one.first] = total;
            work.effort += 40 + (12 * one.source_count);
        }
    }

    /// Turns a block's sums at the point into values, along the lines that the walk took, and leans the free ones.
    constexpr void follow_lines(region_bounds<T>& work, const block& one, std::size_t live_end, const ascent& plan) {
        for (std::size_t k = one.first; k < live_end; ++k) {
            const neuron_id i = work.live[k];
            const double influence = work.influence[i];
            work.point[i] = held_between(work.lines[(2 * i) + (influence < 0)].at(weighted_[i]), -0x1p210, 0x1p210);
            if (work.leans(i, one)) {
                const double step = plan.step(of_lean_[i], math::times(influence, per_lean(work, i, one)));
                if (const double lean = held_between(work.lean[i] + step, 0, 1); lean != work.lean[i]) {
                    work.set_lean(i, one, lean);
                }
                work.effort += 80;
            }
        }
        work.effort += 30 * (live_end - one.first);
    }

    /// How the line or plane that the walk took rises at the point, as the neuron leans further.
    [[nodiscard]] constexpr double per_lean(const region_bounds<T>& work, neuron_id i, const block& one) const {
        const bool is_below = work.influence[i] >= 0;
        if (one.kind == block_kind::product) {
            const neuron_id a = work.net.sources[one.first_source];
            const neuron_id b = work.net.sources[one.first_source + 1];
            const double along_a = math::times(work.value[b].width(), work.point[a] - work.value[a].middle());
            const double along_b = math::times(work.value[a].width(), work.point[b] - work.value[b].middle());
            return is_below ? along_b + along_a : along_b - along_a;
        }
        const double z = weighted_[i] + work.net.bias[i];
        if (one.curved) {
            const double ahead = z - work.sum[i].lower - math::times(work.lean[i], work.sum[i].width());
            return is_below ? ahead : -ahead;
        }
        if (one.capped) {
            return z - (is_below ? work.value[i].lower : work.value[i].upper);
        }
        const double hinge = work.net.hinge[i];
        return is_below != (hinge < 1) ? 0 : hinge < 1 ? z : -z;
    }

    double* weighted_{}; ///< Each visited neuron's weighted sum at the point.
    math::line* of_lean_{};
    math::line* of_split_{};
};

} // namespace ctnn::detail::inline CTNN_TARGET
