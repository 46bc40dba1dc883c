// Decides a condition on one region, or at least narrows down where it may fail.
// Technique: each comparison gets a lower bound that is linear in the inputs. It can fail only where that bound is not
// positive, which clips the box. `any` fails only where all its parts do, so their clips accumulate, and often leave
// nothing although no part holds on the whole region.
#pragma once

#include <ctnn/math/range.hpp>
#include <ctnn/prove/margin.hpp>
#include <ctnn/prove/plain_box.hpp>
#include <ctnn/prove/region_bounds.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET {

template <math::scalar T>
class condition_checker {
public:
    condition_view tree;
    /// For each comparison: whether it is settled on the whole region, and so on every part of it,
    std::uint32_t* settled{};
    double* share{}; ///< and its share in a blend (prove/blend.hpp).
    /// It, or its blend, is at least `least` + Σ |factor| × the distance from the corner where that is reached.
    double* least{};
    double* factor{};

    constexpr void take_from(pools& memory, const proof_sizes& sizes) {
        memory.take_each(sizes.nodes, settled, share, is_top_, margin_, least);
        memory.take(factor, sizes.nodes * sizes.axes());
    }

    [[nodiscard]] constexpr std::size_t size() const { return tree.nodes[0].size; }

    /// Starts on a new case, and marks the blocks that it depends on.
    constexpr void forget(region_bounds<T>& work) {
        terms_ = size();
        for (std::size_t n = 0; n < size(); ++n) {
            terms_ += tree.nodes[n].term_count;
            settled[n] = false;
            share[n] = 0;
            const condition_node& node = tree.nodes[n];
            const bool by_logits = compares_order(work, node);
            is_top_[n] = by_logits && must_beat_all(work, n);
            for (std::size_t t = node.first_term; t < node.first_term + node.term_count; ++t) {
                work.needed[work.net.block_of[neuron_of(work, tree.terms[t], by_logits)]] = true;
            }
        }
        work.pass_needs_back();
    }

    /// Bounds one node of the condition, if it is a comparison that is still open.
    constexpr void examine(region_bounds<T>& work, std::size_t n) {
        const condition_node& node = tree.nodes[n];
        least[n] = margin_[n] = -sure_margin;
        if (!node.compares() || settled[n] != 0) {
            return;
        }
        const math::range sum = sum_of(tree, node, [&](const term& one) { return work.value[neuron_of(work, one)]; });
        work.effort += 100 * node.term_count;
        margin_[n] = as_margin(node, sum.lower);
        settled[n] = margin_[n] > 0;
        if (settled[n] == 0) {
            improve(work, n, work.walk_back(seed(work, n, 1)));
        }
    }

    [[nodiscard]] constexpr margin weakest() const {
        return margin_of(tree, 0, [this](std::size_t n) { return settled[n] != 0 ? sure_margin : margin_[n]; });
    }

    /// Adds `weight` times a comparison's terms to the multipliers, and returns that of its constant.
    constexpr double seed(region_bounds<T>& work, std::size_t n, double weight) const {
        const condition_node& node = tree.nodes[n];
        const double rounding = work.own_rounding + math::times(0x1p-50, static_cast<double>(terms_));
        const math::range lead = lead_needed(work, n);
        double total = lead.is_bounded() ? -lead.upper : node.constant.lower;
        total -= math::times(rounding, __builtin_fabs(total));
        for (std::size_t t = node.first_term; t < node.first_term + node.term_count; ++t) {
            const term& one = tree.terms[t];
            const neuron_id neuron = neuron_of(work, one, lead.is_bounded());
            const double doubt = one.factor.width() + math::times(rounding, one.factor.magnitude());
            work.seed(neuron, math::times(weight, one.factor.lower));
            total -= math::times(doubt * (1 + rounding), work.value[neuron].magnitude());
        }
        work.effort += 60 * node.term_count;
        return math::times(weight, total);
    }

    /// Keeps the bound of the last walk if it is the best so far.
    constexpr void improve(const region_bounds<T>& work, std::size_t n, double found) {
        if (found > least[n]) {
            least[n] = found;
            for (std::size_t a = 0; a < work.axis_count; ++a) {
                factor[(n * work.axis_count) + a] =
                    found > math::range::everything().lower ? work.influence[work.axes[a]] : 0;
            }
            margin_[n] = math::larger(margin_[n], found);
            settled[n] = margin_[n] > 0;
        }
    }

    /// What a comparison comes to at the tuner's point.
    [[nodiscard]] constexpr double at_point(const region_bounds<T>& work, std::size_t n) const {
        const condition_node& node = tree.nodes[n];
        const bool by_logits = lead_needed(work, n).is_bounded();
        double total = node.constant.lower;
        for (std::size_t t = node.first_term; t < node.first_term + node.term_count; ++t) {
            total += math::times(tree.terms[t].factor.lower, work.point[neuron_of(work, tree.terms[t], by_logits)]);
        }
        return total;
    }

    /// Calls `visit` with each open comparison that must hold besides this one, under the same `all`.
    constexpr void for_each_partner(std::size_t comparison, const auto& visit) const {
        const std::size_t parent = parent_of(comparison);
        for (std::size_t n = parent + 1;
             tree.nodes[parent].kind == node_kind::all && n < parent + tree.nodes[parent].size; ++n) {
            if (n != comparison && tree.nodes[n].compares() && settled[n] == 0) {
                visit(n);
            }
        }
    }

    /// True if the condition holds throughout `box`. Otherwise `box` shrinks, but keeps every input where it may fail.
    constexpr bool holds(region_bounds<T>& work, const box_view<T>& box) const {
        axis_limits left{};
        for (std::size_t a = 0; a < work.axis_count; ++a) {
            left.lower[a] = box.lower[work.axes[a]];
            left.upper[a] = box.upper[work.axes[a]];
        }
        // Twice, since a later comparison's clip can let an earlier one finish the job.
        if (holds(work, 0, left) || (work.has_forms && holds(work, 0, left))) {
            return true;
        }
        for (std::size_t a = 0; a < work.axis_count; ++a) {
            box.lower[work.axes[a]] = left.lower[a];
            box.upper[work.axes[a]] = left.upper[a];
        }
        return false;
    }

private:
    using axis_limits = plain_box<T, most_axes>;

    static constexpr neuron_id neuron_of(const region_bounds<T>& work, const term& one, bool by_logits = false) {
        const neuron_id named = one.is_output ? work.net.output_at[one.index] : static_cast<neuron_id>(one.index);
        return by_logits ? work.net.block_at[work.net.block_of[named]].logit : named;
    }

    /// Whether it says that one output of a softmax beats another.
    [[nodiscard]] constexpr bool compares_order(const region_bounds<T>& work, const condition_node& node) const {
        const term* terms = tree.terms + node.first_term;
        const auto ordering = [&](const term& one) {
            const bool is_unit = one.factor.width() == 0 && one.factor.magnitude() == 1;
            return is_unit ? work.net.block_at[work.net.block_of[neuron_of(work, one)]].ordering : 0;
        };
        return node.term_count == 2 && node.constant.magnitude() == 0 &&
               terms[0].factor.lower != terms[1].factor.lower && ordering(terms[0]) != 0 &&
               ordering(terms[0]) == ordering(terms[1]);
    }

    /// The winner's neuron, and the loser's.
    [[nodiscard]] constexpr std::array<neuron_id, 2> rivals(const region_bounds<T>& work,
                                                            const condition_node& node) const {
        const term* terms = tree.terms + node.first_term;
        const std::size_t winner = terms[0].factor.lower > 0 ? 0 : 1;
        return {neuron_of(work, terms[winner]), neuron_of(work, terms[1 - winner])};
    }

    [[nodiscard]] constexpr std::size_t parent_of(std::size_t n) const {
        std::size_t parent = n;
        while (parent > 0 && (parent == n || parent + tree.nodes[parent].size <= n)) {
            --parent;
        }
        return parent;
    }

    /// Whether it lies under an `all` by which its winner beats each of the other outputs, in their order. Where that
    /// fails, some logit is not led by `lead_of_top`: otherwise the winner would be the largest, and beat them all.
    [[nodiscard]] constexpr bool must_beat_all(const region_bounds<T>& work, std::size_t comparison) const {
        const std::size_t parent = parent_of(comparison);
        const neuron_id winner = rivals(work, tree.nodes[comparison])[0];
        neuron_id last_loser = 0;
        std::size_t beaten = 0;
        for (std::size_t n = parent + 1; n < parent + tree.nodes[parent].size; n += tree.nodes[n].size) {
            if (compares_order(work, tree.nodes[n])) {
                if (const auto [first, loser] = rivals(work, tree.nodes[n]);
                    first == winner && loser != winner && loser > last_loser) {
                    last_loser = loser;
                    ++beaten;
                }
            }
        }
        const block& one = work.net.block_at[work.net.block_of[winner]];
        return tree.nodes[parent].kind == node_kind::all && one.lead_of_top != 0 && beaten + 1 == one.ordered_count;
    }

    /// For such a comparison it is enough that one logit leads the other by this much. Otherwise this is unbounded.
    [[nodiscard]] constexpr math::range lead_needed(const region_bounds<T>& work, std::size_t n) const {
        if (!compares_order(work, tree.nodes[n])) {
            return math::range::everything();
        }
        const auto [winner, loser] = rivals(work, tree.nodes[n]);
        const block& one = work.net.block_at[work.net.block_of[winner]];
        if (work.is_skipped(one.logit) || work.is_skipped(work.net.block_at[work.net.block_of[loser]].logit)) {
            return math::range::everything();
        }
        return is_top_[n] != 0 ? math::range::of(one.lead_of_top)
                               : one.order_margin(work.value[winner], work.value[loser]);
    }

    constexpr bool holds(region_bounds<T>& work, std::size_t root, axis_limits& box) const {
        const condition_node& node = tree.nodes[root];
        if (node.compares()) {
            return settled[root] != 0 || (work.has_forms && least[root] > -sure_margin && clip(work, root, box));
        }
        if (node.kind == node_kind::any) {
            for (std::size_t child = root + 1; child < root + node.size; child += tree.nodes[child].size) {
                if (holds(work, child, box)) {
                    return true;
                }
            }
            return false;
        }
        const axis_limits whole = box;
        bool all_hold = true;
        for (std::size_t child = root + 1; child < root + node.size; child += tree.nodes[child].size) {
            axis_limits part = whole;
            if (!holds(work, child, part)) {
                for (std::size_t a = 0; a < work.axis_count; ++a) {
                    box.lower[a] = all_hold || part.lower[a] < box.lower[a] ? part.lower[a] : box.lower[a];
                    box.upper[a] = all_hold || part.upper[a] > box.upper[a] ? part.upper[a] : box.upper[a];
                }
                all_hold = false;
            }
        }
        return all_hold;
    }

    /// Removes from a part of the region what a comparison's bound settles. True if nothing is left.
    constexpr bool clip(region_bounds<T>& work, std::size_t n, axis_limits& box) const {
        work.effort += 60 * work.axis_count;
        const double* const slope = factor + (n * work.axis_count);
        const double margin = work.own_rounding;
        double gained = 0; // By the part's corner lying inside the region's.
        for (std::size_t a = 0; a < work.axis_count; ++a) {
            const math::range x = box.along(a);
            const math::range& whole = work.value[work.axes[a]];
            gained += math::times(slope[a], slope[a] > 0 ? x.lower - whole.lower : x.upper - whole.upper);
        }
        const double deficit = math::times(-least[n], 1 + margin) - math::times(gained, 1 - margin);
        for (std::size_t a = 0; deficit > 0 && a < work.axis_count; ++a) {
            const math::range x = box.along(a);
            const double size = __builtin_fabs(slope[a]);
            if (size * x.width() > deficit) {
                const double reach = math::times(deficit / size, 1 + margin) + math::times(margin, x.magnitude());
                const double end = slope[a] > 0 ? x.lower + reach : x.upper - reach;
                if (!x.contains(end) || __builtin_fabs(end) < 2 * math::precision<T>::tiny) {
                    continue;
                }
                if (slope[a] > 0) {
                    box.upper[a] = box.nearest(a, math::rounded_down<T>(end));
                } else {
                    box.lower[a] = box.nearest(a, math::rounded_up<T>(end));
                }
            }
        }
        return deficit < 0;
    }

    std::uint32_t* is_top_{};
    double* margin_{};
    std::size_t terms_ = 0; ///< The most additions in seeding a blend.
};

} // namespace ctnn::detail::inline CTNN_TARGET
