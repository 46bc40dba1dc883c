// A claim: on each of its boxes, a condition holds for every input.
// Technique: a claim is a plain value, so ready-made claims are ordinary functions that build its tree in a loop.
#pragma once

#include <ctnn/meta/sentence.hpp>
#include <ctnn/network/sample.hpp>
#include <ctnn/prove/box.hpp>
#include <ctnn/prove/condition.hpp>
#include <ctnn/prove/extreme_form.hpp>
#include <ctnn/prove/plain_box.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

template <class T, std::size_t Inputs>
struct claim_case {
    plain_box<T, Inputs> box;
    std::size_t root;      ///< The node where its condition begins.
    bool forbids_infinity; ///< NaN is always forbidden.
};

template <class Claim>
constexpr meta::sentence complaint_about(const Claim& claim) {
    for (std::size_t i = 0; i < Claim::case_count; ++i) {
        if (const meta::sentence found = claim.case_at(i).box.complaint(); !found.empty()) {
            return found;
        }
    }
    bool fits = true;
    for (const condition_node& node : claim.trees.nodes) {
        fits = fits && node.constant.magnitude() <= 0x1p200;
    }
    for (const term& one : claim.trees.terms) {
        fits = fits && one.factor.magnitude() <= 0x1p200;
    }
    return meta::require(fits, "the numbers in a claim must be finite, and at most 2^200 in size");
}

template <math::scalar T, std::size_t Inputs, std::size_t Cases, class Condition>
struct basic_claim {
    using value_type = T;
    static constexpr std::size_t input_size = Inputs;
    static constexpr std::size_t case_count = Cases;
    static constexpr extents needs = Condition::needs;
    static constexpr std::size_t largest_tree = needs.nodes;

    claim_case<T, Inputs> cases[Cases];
    Condition trees;

    [[nodiscard]] constexpr const claim_case<T, Inputs>& case_at(std::size_t index) const { return cases[index]; }
    [[nodiscard]] constexpr meta::sentence complaint() const { return detail::complaint_about(*this); }
};

/// A claim of thousands of boxes, as `ctnn-import` writes it. It is an aggregate, which costs the compiler no calls.
template <math::scalar T, std::size_t Inputs, std::size_t Cases, std::size_t Limits, std::size_t LargestTree,
          class Condition>
struct claim_table {
    using value_type = T;
    static constexpr std::size_t input_size = Inputs;
    static constexpr std::size_t case_count = Cases;
    static constexpr extents needs = Condition::needs;
    static constexpr std::size_t largest_tree = LargestTree;

    /// For each case, its root and the end of its limits. An input with none is zero.
    std::uint32_t roots[Cases], ends[Cases];
    std::uint32_t axes[Limits];
    T lower[Limits], upper[Limits];
    Condition trees;

    [[nodiscard]] constexpr claim_case<T, Inputs> case_at(std::size_t index) const {
        claim_case<T, Inputs> one{{}, roots[index], false};
        for (std::size_t k = index == 0 ? 0 : ends[index - 1]; k < ends[index]; ++k) {
            one.box.lower[axes[k]] = lower[k];
            one.box.upper[axes[k]] = upper[k];
        }
        return one;
    }

    [[nodiscard]] constexpr meta::sentence complaint() const { return detail::complaint_about(*this); }
};

template <class Claim>
inline constexpr bool is_claim = false;
template <class T, std::size_t Inputs, std::size_t Cases, class Condition>
inline constexpr bool is_claim<basic_claim<T, Inputs, Cases, Condition>> = true;
template <class T, std::size_t Inputs, std::size_t Cases, std::size_t Limits, std::size_t Largest, class Condition>
inline constexpr bool is_claim<claim_table<T, Inputs, Cases, Limits, Largest, Condition>> = true;

/// Both claims at once.
template <class A, class B>
    requires(is_claim<A> && is_claim<B> && A::input_size == B::input_size &&
             std::is_same_v<typename A::value_type, typename B::value_type>)
constexpr auto operator&&(const A& a, const B& b) {
    constexpr extents needs = A::needs + B::needs;
    constexpr std::size_t cases = A::case_count + B::case_count;
    basic_claim<typename A::value_type, A::input_size, cases,
                condition<needs.nodes, needs.terms, needs.inputs, needs.outputs>>
        both{};
    both.trees.append(a.trees);
    both.trees.append(b.trees);
    for (std::size_t i = 0; i < cases; ++i) {
        both.cases[i] = i < A::case_count ? a.case_at(i) : b.case_at(i - A::case_count);
        both.cases[i].root += i < A::case_count ? 0 : a.trees.node_count;
    }
    return both;
}

/// `out<index>`, for an index that is not a constant.
template <std::size_t Outputs>
constexpr linear_form<1, 0, Outputs> output_at(std::size_t index) {
    return {{{true, index, {1, 1}}}, {0, 0}};
}

/// Of the `Classes` outputs from `first` on, number `chosen` is the first of the largest, or leads by `margin` or more.
template <std::size_t Classes, std::size_t Outputs>
constexpr auto wins(std::size_t first, std::size_t chosen, double margin = 0) {
    auto all = condition<Classes, 2 * Classes, 0, Outputs>::of(node_kind::all);
    for (std::size_t i = 0; i < Classes; ++i) {
        const auto lead = output_at<Outputs>(first + chosen) - output_at<Outputs>(first + i);
        if (i != chosen) {
            all.adopt(i < chosen && margin == 0 ? lead > 0 : lead >= margin);
        }
    }
    return all;
}

} // namespace detail::inline CTNN_TARGET

namespace concepts {

template <class Claim>
concept claim = detail::is_claim<Claim>;

} // namespace concepts

template <std::size_t Inputs, math::scalar T, std::size_t Boxes, detail::condition_expression Condition>
    requires(Boxes > 0)
CTNN_PER_TARGET [[nodiscard]] constexpr auto for_all(const std::array<box<Inputs, T>, Boxes>& boxes,
                                                     const Condition& condition) {
    detail::basic_claim<T, Inputs, Boxes, Condition> made{{}, condition};
    for (std::size_t i = 0; i < Boxes; ++i) {
        made.cases[i].box = detail::plain_box<T, Inputs>::of(boxes[i]);
    }
    return made;
}

template <std::size_t Inputs, math::scalar T, detail::condition_expression Condition>
CTNN_PER_TARGET [[nodiscard]] constexpr auto for_all(const box<Inputs, T>& inputs, const Condition& condition) {
    return for_all(std::array<box<Inputs, T>, 1>{inputs}, condition);
}

/// No output is ever a NaN or infinite.
template <std::size_t Inputs, math::scalar T>
CTNN_PER_TARGET [[nodiscard]] constexpr auto stays_finite(const box<Inputs, T>& inputs) {
    auto made = for_all(inputs, detail::condition<1, 0, 0, 0>::of(detail::node_kind::all));
    made.cases[0].forbids_infinity = true;
    return made;
}

/// The first `Outputs` outputs stay within `limits`. An infinite limit leaves that side open.
template <std::size_t Inputs, std::size_t Outputs, math::scalar T>
CTNN_PER_TARGET [[nodiscard]] constexpr auto stays_within(const box<Inputs, T>& inputs, const box<Outputs, T>& limits) {
    constexpr T infinity = math::infinity<T>;
    auto within = detail::condition<(2 * Outputs) + 1, 2 * Outputs, 0, Outputs>::of(detail::node_kind::all);
    for (std::size_t i = 0; i < Outputs; ++i) {
        if (limits.lower[i] != -infinity) {
            within.adopt(detail::output_at<Outputs>(i) >= limits.lower[i]);
        }
        if (limits.upper[i] != infinity) {
            within.adopt(detail::output_at<Outputs>(i) <= limits.upper[i]);
        }
    }
    return for_all(inputs, within);
}

/// Every input within `distance` of the sample gets the class of its target, as `accuracy` counts classes: the first
/// of the largest outputs, or for a lone output the side of `threshold`.
template <std::size_t Inputs, std::size_t Outputs, math::scalar T>
CTNN_PER_TARGET [[nodiscard]] constexpr auto keeps_class(const sample<Inputs, Outputs, T>& centre, double distance,
                                                         double threshold = 0.5) {
    const auto inputs = box_around(centre.input, distance);
    if constexpr (Outputs == 1) {
        const auto above = out<0> > threshold;
        return for_all(inputs, class_of(centre.target) == 1 ? above : !above);
    } else {
        return for_all(inputs, detail::wins<Outputs, Outputs>(0, class_of(centre.target)));
    }
}

} // namespace ctnn
