// How near a condition is to failing: the least margin under `all`, and the greatest under `any`.
// Technique: truth as a number. With `min` for "and" and `max` for "or", a search has a slope to follow.
#pragma once

#include <ctnn/math/range.hpp>
#include <ctnn/prove/condition.hpp>

#include <cstddef>

namespace ctnn::detail::inline CTNN_TARGET {

/// Positive where the condition holds. `node` is the comparison that decides it.
struct margin {
    double size;
    std::size_t node;
};

/// `of_comparison(node)` gives the margins of the leaves. Nodes that are `settled` are known to hold.
constexpr margin margin_of(const auto& trees, std::size_t root, const auto& of_comparison, const auto&... settled) {
    if ((settled[root] || ...)) {
        return {0x1p1000, root};
    }
    const condition_node& node = trees.nodes[root];
    if (node.compares()) {
        return {of_comparison(root), root};
    }
    const double sign = node.kind == node_kind::all ? 1 : -1;
    margin found{sign * 0x1p1000, root};
    for (std::size_t child = root + 1; child < root + node.size; child += trees.nodes[child].size) {
        const margin one = margin_of(trees, child, of_comparison, settled...);
        found = sign * one.size < sign * found.size ? one : found;
    }
    return found;
}

/// The sum in a comparison, in real arithmetic. `range_of(term)` gives the range of an input or an output.
constexpr math::range sum_of(const auto& trees, const condition_node& node, const auto& range_of) {
    math::range total = node.constant;
    for (std::size_t t = node.first_term; t < node.first_term + node.term_count; ++t) {
        total = total + (trees.terms[t].factor * range_of(trees.terms[t]));
    }
    return total;
}

/// A sum as a margin: zero is enough for "not negative".
constexpr double as_margin(const condition_node& node, double sum) {
    return sum == 0 && node.kind == node_kind::not_negative ? 0x1p-1000 : sum;
}

} // namespace ctnn::detail::inline CTNN_TARGET
