// A weighted mean of a comparison and its *alternatives*, which are the comparisons directly under each `any` above it.
// Wherever an alternative holds, the comparison does not matter. So a positive bound on a blend with no negative share
// settles it, though no one part need hold everywhere.
// Technique: the shares are Lagrange multipliers, and are tuned along with the neurons' leans.
#pragma once

#include <ctnn/math/range.hpp>
#include <ctnn/prove/condition_checker.hpp>
#include <ctnn/prove/region_bounds.hpp>
#include <ctnn/prove/tuning.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET {

template <math::scalar T>
class comparison_blend {
public:
    std::size_t comparison = 0;

    constexpr void take_from(pools& memory, const proof_sizes& sizes) {
        memory.take_each(sizes.nodes, parts_, at_point_, of_share_);
        memory.take(best_factor_, sizes.inputs);
    }

    /// If it `resumes`, the shares start as the larger region left them.
    constexpr void begin(region_bounds<T>& work, condition_checker<T>& checker, std::size_t chosen, bool resumes) {
        const condition_node* const nodes = checker.tree.nodes;
        comparison = chosen;
        best_ = -sure_margin;
        count_ = 0;
        parts_[count_++] = static_cast<std::uint32_t>(chosen);
        for (std::size_t above = 0, next = 0; above != chosen; above = next) {
            for (std::size_t n = above + 1; n < above + nodes[above].size; n += nodes[n].size) {
                next = n <= chosen ? n : next;
                if (nodes[above].kind == node_kind::any && nodes[n].compares() && n != chosen) {
                    parts_[count_++] = static_cast<std::uint32_t>(n);
                }
            }
        }
        for (std::size_t k = 0; !resumes && k < count_; ++k) {
            checker.share[parts_[k]] = 0;
        }
        normalise(checker.share);
        if (work.has_forms && count_ > 1) {
            blend_linear_bounds(work, checker);
        }
    }

    /// Bounds the blend, and leaves each neuron's influence on it in `work`.
    constexpr double walk(region_bounds<T>& work, condition_checker<T>& checker, const split_list& splits) {
        double total = 0;
        for (std::size_t k = 0; k < count_; ++k) {
            total += checker.seed(work, parts_[k], checker.share[parts_[k]]);
        }
        const double least = work.walk_back(total, splits, true);
        checker.improve(work, comparison, least);
        if (least > best_ && constrains(work)) {
            best_ = least;
            for (std::size_t i = 0; i < work.net.inputs; ++i) {
                best_factor_[i] = 0;
            }
            work.for_each_reached_input([&](neuron_id i) { best_factor_[i] = work.influence[i]; });
        }
        return least;
    }

    /// Moves shares to the parts that do best at the point where the bound is lowest.
    constexpr void shift(region_bounds<T>& work, condition_checker<T>& checker, const ascent& plan) {
        if (count_ == 1) {
            return;
        }
        double mean = 0;
        for (std::size_t k = 0; k < count_; ++k) {
            mean += math::times(checker.share[parts_[k]], at_point_[k] = checker.at_point(work, parts_[k]));
        }
        for (std::size_t k = 0; k < count_; ++k) {
            double& share = checker.share[parts_[k]];
            const double stride = math::times(share, 1 - share) + 0.05;
            share = math::larger(0, share + math::times(stride, plan.step(of_share_[k], at_point_[k] - mean)));
        }
        normalise(checker.share);
        work.effort += 150 * count_;
    }

    /// A blend that is really negative at some input can never be proved, however its neurons are split. This moves
    /// shares to the part that does best there, until the blend is well above zero. False if there is no need.
    constexpr bool favour_true_part(condition_checker<T>& checker, const T* x, const T* y) {
        const auto range_of = [&](const term& one) {
            return math::range::of(one.is_output ? y[one.index] : x[one.index]);
        };
        std::size_t best = 0;
        double mean = 0;
        for (std::size_t k = 0; count_ > 1 && k < count_; ++k) {
            at_point_[k] = sum_of(checker.tree, checker.tree.nodes[parts_[k]], range_of).lower;
            best = at_point_[k] > at_point_[best] ? k : best;
            mean += math::times(checker.share[parts_[k]], at_point_[k]);
        }
        if (count_ == 1 || at_point_[best] <= 0x1p-300 || mean >= at_point_[best] / 5) {
            return false;
        }
        move_towards(checker.share, best, ((at_point_[best] / 5) - mean) / (at_point_[best] - mean));
        return true;
    }

    /// If the condition can fail only where the blend does, the blend's best bound becomes the region's constraint.
    constexpr void constrain(region_bounds<T>& work, const condition_checker<T>& checker) const {
        const auto truth = [&](std::size_t n) { return checker.settled[n] != 0 || n == comparison ? 1.0 : -1.0; };
        if (constrains(work) && margin_of(checker.tree, 0, truth).size > 0) {
            work.constraint.set(best_, best_factor_, work.value, work.net.inputs, work.own_rounding);
            work.effort += (20 * work.net.inputs) + (20 * checker.size());
        }
    }

private:
    /// Where inputs are cut, clipping the box does nearly as much at less cost, unless curves meet a blend.
    [[nodiscard]] constexpr bool constrains(const region_bounds<T>& work) const {
        return !work.has_forms || (count_ > 1 && work.net.curved);
    }

    /// With nothing to share out, all goes to the comparison itself.
    constexpr void normalise(double* share) const {
        double total = 0;
        for (std::size_t k = 0; k < count_; ++k) {
            total += share[parts_[k]];
        }
        for (std::size_t k = 0; k < count_; ++k) {
            share[parts_[k]] = total > 0x1p-20 ? share[parts_[k]] / total : k == 0;
        }
    }

    constexpr void move_towards(double* share, std::size_t part, double way) const {
        for (std::size_t k = 0; k < count_; ++k) {
            share[parts_[k]] = math::larger(0, mixed(share[parts_[k]], k == part, way));
        }
    }

    static constexpr double mixed(double from, double to, double way) { return from + math::times(way, to - from); }

    /// A linear bound on a box whose axes run from -1 to 1. Its least value is `middle` - Σ |slope|.
    struct centred {
        double middle, slope[most_axes];
    };

    static constexpr centred bound_of(const region_bounds<T>& work, const condition_checker<T>& checker,
                                      std::size_t n) {
        centred found{math::larger(checker.least[n], -0x1p300), {}};
        for (std::size_t a = 0; a < work.axis_count && checker.least[n] > -0x1p300; ++a) {
            const double slope = checker.factor[(n * work.axis_count) + a] * work.value[work.axes[a]].width() / 2;
            found.middle += __builtin_fabs(found.slope[a] = held_between(slope, -0x1p300, 0x1p300));
        }
        return found;
    }

    /// Good shares for the parts' separate linear bounds, by a line search towards one part at a time. The best mix of
    /// two lies where one of its slopes changes sign.
    constexpr void blend_linear_bounds(region_bounds<T>& work, condition_checker<T>& checker) const {
        const std::size_t axes = work.axis_count;
        centred now = bound_of(work, checker, comparison);
        for (std::size_t k = 1; k < count_; ++k) {
            const centred other = bound_of(work, checker, parts_[k]);
            double best = 0;
            double highest = -sure_margin;
            for (std::size_t kink = 0; kink <= axes; ++kink) {
                if (kink == axes || (now.slope[kink] < 0) != (other.slope[kink] < 0)) {
                    const double way = kink == axes ? 0 : now.slope[kink] / (now.slope[kink] - other.slope[kink]);
                    double least = mixed(now.middle, other.middle, way);
                    for (std::size_t a = 0; a < axes; ++a) {
                        least -= __builtin_fabs(mixed(now.slope[a], other.slope[a], way));
                    }
                    best = least > highest ? way : best;
                    highest = math::larger(highest, least);
                }
            }
            now.middle = mixed(now.middle, other.middle, best);
            for (std::size_t a = 0; a < axes; ++a) {
                now.slope[a] = mixed(now.slope[a], other.slope[a], best);
            }
            move_towards(checker.share, k, best);
        }
        work.effort += count_ * (100 + (10 * axes * axes) + (20 * count_));
    }

    std::uint32_t* parts_{};
    std::size_t count_ = 0;
    double* at_point_{};
    math::line* of_share_{};

    double best_ = 0; ///< The best bound so far, and its factor for every input.
    double* best_factor_{};
};

} // namespace ctnn::detail::inline CTNN_TARGET
