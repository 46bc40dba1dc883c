// Decides a condition on one region, or at least narrows down where it may fail.
// Technique: each comparison gets a lower bound that is linear in the inputs. It can fail only where that bound is not
// positive, which clips the box. `any` fails only where all its parts do, so their clips accumulate, and often leave
// nothing although no part holds on the whole region.
#pragma once

#include <ctnn/math/range.hpp>
#include <ctnn/prove/box.hpp>
#include <ctnn/prove/crown.hpp>
#include <ctnn/prove/margin.hpp>
#include <ctnn/prove/tuning.hpp>

#include <cstddef>

namespace ctnn::detail::inline CTNN_TARGET {

template <class Problem>
class condition_checker {
    using T = typename Problem::value_type;
    using circuit_type = typename Problem::circuit_type;
    using work_type = crown<circuit_type>;
    static constexpr std::size_t inputs = circuit_type::inputs;
    static constexpr std::size_t nodes = Problem::claim_type::needs.nodes;

public:
    using box_type = plain_box<T, inputs>;

    /// A comparison's sum is at least `least` + Σ |factor| × the distance from the corner where that is reached.
    struct linear_bound {
        double least;
        double factor[inputs];
    };

    /// The comparisons that hold on the whole region, and so on every part of it.
    struct settled_nodes {
        bool at[nodes];
    };

    settled_nodes settled;
    comparison_blend<nodes> blend;

    /// Bounds one node of the condition, if it is a comparison that is still open.
    constexpr void examine(const Problem& problem, work_type& work, std::size_t n) {
        const condition_node& node = problem.claim.trees.nodes[n];
        bounds_[n].least = margin_[n] = -0x1p1000;
        if (!node.compares() || settled.at[n]) {
            return;
        }
        const math::range sum =
            sum_of(problem.claim.trees, node, [&](const term& one) { return work.value[neuron_of(one)]; });
        work.effort += 100 * node.term_count;
        margin_[n] = as_margin(node, sum.lower);
        settled.at[n] = margin_[n] > 0;
        if (!settled.at[n]) {
            improve(work, n, work.walk_back(problem.circuit, circuit_type::layer_count, seed(problem, work, n, 1)));
        }
    }

    /// Chooses what `walk_blend` bounds: a comparison, and any others that would do in its place. If a blend of them
    /// with no negative share is positive then so is one of them, though it need not be the same one everywhere.
    constexpr void begin_blend(const Problem& problem, std::size_t root, std::size_t comparison) {
        const condition_node* tree = problem.claim.trees.nodes;
        std::size_t parent = comparison;
        while (parent > root && (parent == comparison || parent + tree[parent].size <= comparison)) {
            --parent;
        }
        blend.node = tree[parent].kind == node_kind::any ? parent : comparison;
        blend.count = 0;
        for (std::size_t n = tree[blend.node].compares() ? blend.node : blend.node + 1;
             n < blend.node + tree[blend.node].size; n += tree[n].size) {
            if (tree[n].compares()) {
                blend.parts[blend.count++] = {n, n == comparison ? 1.0 : 0.0, 0};
            }
        }
    }

    /// Bounds the blend, and leaves each neuron's influence on it in `work`.
    constexpr void walk_blend(const Problem& problem, work_type& work, const auto& splits) {
        double total = 0;
        for (std::size_t k = 0; k < blend.count; ++k) {
            total += seed(problem, work, blend.parts[k].node, blend.parts[k].share);
        }
        improve(work, blend.node, work.walk_back(problem.circuit, circuit_type::layer_count, total, splits));
    }

    /// Notes what each part of the blend comes to at the point where the bound is lowest.
    constexpr void measure_blend(const Problem& problem, const work_type& work) {
        for (std::size_t k = 0; k < blend.count; ++k) {
            const condition_node& node = problem.claim.trees.nodes[blend.parts[k].node];
            blend.parts[k].at_point = node.constant.lower;
            for (std::size_t t = node.first_term; t < node.first_term + node.term_count; ++t) {
                const term& one = problem.claim.trees.terms[t];
                blend.parts[k].at_point += math::times(one.factor.lower, work.point[neuron_of(one)]);
            }
        }
    }

    [[nodiscard]] constexpr double blend_margin() const { return margin_[blend.node]; }

    [[nodiscard]] constexpr margin weakest(const Problem& problem, std::size_t root) const {
        return margin_of(problem.claim.trees, root, [&](std::size_t n) { return margin_[n]; }, settled.at);
    }

    /// True if the condition holds throughout `box`. Otherwise `box` shrinks, but keeps every input where it may fail.
    constexpr bool holds(const Problem& problem, work_type& work, std::size_t root, box_type& box) const {
        const auto& trees = problem.claim.trees;
        const condition_node& node = trees.nodes[root];
        if (settled.at[root] || (bounds_[root].least > -0x1p1000 && clip(work, bounds_[root], box))) {
            return true;
        }
        if (node.kind != node_kind::all) {
            for (std::size_t child = root + 1; child < root + node.size; child += trees.nodes[child].size) {
                if (holds(problem, work, child, box)) {
                    return true;
                }
            }
            return false;
        }
        const box_type whole = box;
        bool all_hold = true;
        for (std::size_t child = root + 1; child < root + node.size; child += trees.nodes[child].size) {
            box_type part = whole;
            if (!holds(problem, work, child, part)) {
                for (std::size_t i = 0; i < inputs; ++i) {
                    box.lower[i] = all_hold || part.lower[i] < box.lower[i] ? part.lower[i] : box.lower[i];
                    box.upper[i] = all_hold || part.upper[i] > box.upper[i] ? part.upper[i] : box.upper[i];
                }
                all_hold = false;
            }
        }
        return all_hold;
    }

private:
    static constexpr std::size_t neuron_of(const term& one, std::size_t first_output = circuit_type::first_output) {
        return one.is_output ? first_output + one.index : one.index;
    }

    /// Adds `share` of a comparison's terms to the multipliers, and returns that of its constant.
    static constexpr double seed(const Problem& problem, work_type& work, std::size_t n, double share) {
        const condition_node& node = problem.claim.trees.nodes[n];
        const term* terms = problem.claim.trees.terms + node.first_term;
        constexpr double rounding = work_type::own_rounding + (0x1p-50 * (Problem::claim_type::needs.terms + nodes));
        double total = node.constant.lower;
        const std::size_t first_output = past_ordering_layer(work, node, terms, total);
        total -= math::times(rounding, __builtin_fabs(total));
        for (std::size_t t = 0; t < node.term_count; ++t) {
            const std::size_t neuron = neuron_of(terms[t], first_output);
            const double doubt = terms[t].factor.width() + math::times(rounding, terms[t].factor.magnitude());
            work.multiplier[neuron] += math::times(share, terms[t].factor.lower);
            total -= math::times(doubt * (1 + rounding), work.value[neuron].magnitude());
        }
        work.effort += 40 * node.term_count;
        return math::times(share, total);
    }

    /// Keeps the bound of the last walk if it is the best so far.
    constexpr void improve(const work_type& work, std::size_t n, double least) {
        if (least > bounds_[n].least) {
            bounds_[n].least = least;
            for (std::size_t i = 0; i < inputs; ++i) {
                bounds_[n].factor[i] = least > math::range::everything().lower ? work.influence[i] : 0;
            }
            margin_[n] = math::larger(margin_[n], least);
            settled.at[n] = margin_[n] > 0;
        }
    }

    /// For "one output beats another" after a softmax, it is enough that one logit leads the other by a margin. Returns
    /// where the tensor to compare begins, and takes any such margin from `total`.
    static constexpr std::size_t past_ordering_layer(const work_type& work, const condition_node& node,
                                                     const term* terms, double& total) {
        using net = typename circuit_type::network_type;
        if constexpr (requires { requires concepts::keeps_order<typename net::graph::last>; }) {
            const auto is_unit = [](const term& one) {
                return one.is_output && one.factor.width() == 0 && one.factor.magnitude() == 1;
            };
            if (node.term_count == 2 && node.constant.magnitude() == 0 && is_unit(terms[0]) && is_unit(terms[1]) &&
                terms[0].factor.lower != terms[1].factor.lower) {
                const std::size_t winner = terms[0].factor.lower > 0 ? 0 : 1;
                const math::range lead = net::graph::last::layer::order_margin(
                    work.value[neuron_of(terms[winner])], work.value[neuron_of(terms[1 - winner])]);
                if (lead.is_bounded()) {
                    total = -lead.upper;
                    return circuit_type::facts[net::graph::last::reads[0]].first;
                }
            }
        }
        return circuit_type::first_output;
    }

    /// Removes from a part of the region what the bound settles. True if nothing is left.
    static constexpr bool clip(work_type& work, const linear_bound& bound, box_type& box) {
        work.effort += 60 * inputs;
        constexpr double margin = work_type::own_rounding;
        double gained = 0; // By the part's corner lying inside the region's.
        for (std::size_t i = 0; i < inputs; ++i) {
            const math::range x = box.along(i);
            gained += math::times(bound.factor[i],
                                  bound.factor[i] > 0 ? x.lower - work.value[i].lower : x.upper - work.value[i].upper);
        }
        const double deficit = math::times(-bound.least, 1 + margin) - math::times(gained, 1 - margin);
        for (std::size_t i = 0; deficit > 0 && i < inputs; ++i) {
            const math::range x = box.along(i);
            const double size = __builtin_fabs(bound.factor[i]);
            if (size * x.width() > deficit) {
                const double reach = math::times(deficit / size, 1 + margin) + math::times(margin, x.magnitude());
                const double end = bound.factor[i] > 0 ? x.lower + reach : x.upper - reach;
                if (!x.contains(end) || __builtin_fabs(end) < 2 * work_type::precision::tiny) {
                    continue;
                }
                if (bound.factor[i] > 0) {
                    box.upper[i] = box.nearest(i, math::rounded_down<T>(end));
                } else {
                    box.lower[i] = box.nearest(i, math::rounded_up<T>(end));
                }
            }
        }
        return deficit < 0;
    }

    linear_bound bounds_[nodes];
    double margin_[nodes];
};

} // namespace ctnn::detail::inline CTNN_TARGET
