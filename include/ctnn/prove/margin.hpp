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

/// One case's condition. Its root is node 0.
struct condition_view {
    const condition_node* nodes{};
    const term* terms{};
    bool forbids_infinity = false;
};

/// The margin of a comparison that is known to hold.
inline constexpr double sure_margin = 0x1p1000;

/// `of_comparison(node)` gives the margins of the leaves.
constexpr margin margin_of(const condition_view& trees, std::size_t root, const auto& of_comparison) {
    const condition_node& node = trees.nodes[root];
    if (node.compares()) {
        return {of_comparison(root), root};
    }
    const double sign = node.kind == node_kind::all ? 1 : -1;
    margin found{sign * sure_margin, root};
    for (std::size_t child = root + 1; child < root + node.size; child += trees.nodes[child].size) {
        const margin one = margin_of(trees, child, of_comparison);
        found = sign * one.size < sign * found.size ? one : found;
    }
    return found;
}

/// The sum in a comparison, in real arithmetic. `range_of(term)` gives the range of an input or an output.
constexpr math::range sum_of(const condition_view& trees, const condition_node& node, const auto& range_of) {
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

/// Zero or less only if this input and its output are certain to break the condition.
template <math::scalar T>
constexpr double margin_at(const condition_view& trees, const T* x, const T* y, std::size_t outputs) {
    for (std::size_t i = 0; i < outputs; ++i) {
        if (math::is_nan(y[i]) || (trees.forbids_infinity && !math::is_finite(y[i]))) {
            return -1;
        }
    }
    const auto of_comparison = [&](std::size_t n) {
        bool rises = false;
        bool falls = false;
        const math::range sum = sum_of(trees, trees.nodes[n], [&](const term& one) {
            const T number = one.is_output ? y[one.index] : x[one.index];
            if (math::is_finite(number)) {
                return math::range::of(number);
            }
            const math::range direction = number > 0 ? one.factor : -one.factor;
            rises = rises || direction.upper > 0;
            falls = falls || direction.lower < 0;
            return math::range{0, 0};
        });
        // Infinities outweigh all else, and equal each other.
        return as_margin(trees.nodes[n], rises || falls ? (rises - falls) * 0x1p500 : sum.upper);
    };
    return margin_of(trees, 0, of_comparison).size;
}

} // namespace ctnn::detail::inline CTNN_TARGET
