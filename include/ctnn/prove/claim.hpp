// A claim: on each of its boxes, a condition holds for every input.
// Technique: a claim is a plain value, so ready-made claims are ordinary functions that build its tree in a loop.
#pragma once

#include <ctnn/meta/sentence.hpp>
#include <ctnn/network/sample.hpp>
#include <ctnn/prove/box.hpp>
#include <ctnn/prove/condition.hpp>
#include <ctnn/prove/plain_box.hpp>

#include <array>
#include <cstddef>
#include <limits>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

template <class T, std::size_t Inputs>
struct claim_case {
    plain_box<T, Inputs> box;
    std::size_t root;      ///< The node where its condition begins.
    bool forbids_infinity; ///< NaN is always forbidden.
};

template <math::scalar T, std::size_t Inputs, std::size_t Cases, class Condition>
struct basic_claim {
    using value_type = T;
    static constexpr std::size_t input_size = Inputs;
    static constexpr std::size_t case_count = Cases;
    static constexpr extents needs = Condition::needs;

    claim_case<T, Inputs> cases[Cases];
    Condition trees;

    [[nodiscard]] constexpr meta::sentence complaint() const {
        for (const auto& one : cases) {
            if (const meta::sentence found = one.box.complaint(); !found.empty()) {
                return found;
            }
        }
        bool fits = true;
        for (const condition_node& node : trees.nodes) {
            fits = fits && node.constant.magnitude() <= 0x1p200;
        }
        for (const term& one : trees.terms) {
            fits = fits && one.factor.magnitude() <= 0x1p200;
        }
        return meta::require(fits, "the numbers in a claim must be finite, and at most 2^200 in size");
    }
};

template <class Claim>
inline constexpr bool is_claim = false;
template <class T, std::size_t Inputs, std::size_t Cases, class Condition>
inline constexpr bool is_claim<basic_claim<T, Inputs, Cases, Condition>> = true;

/// Both claims at once.
template <class T, std::size_t Inputs, std::size_t CasesA, class A, std::size_t CasesB, class B>
constexpr auto operator&&(const basic_claim<T, Inputs, CasesA, A>& a, const basic_claim<T, Inputs, CasesB, B>& b) {
    constexpr extents needs = A::needs + B::needs;
    basic_claim<T, Inputs, CasesA + CasesB, condition<needs.nodes, needs.terms, needs.inputs, needs.outputs>> both{};
    both.trees.append(a.trees);
    both.trees.append(b.trees);
    for (std::size_t i = 0; i < CasesA + CasesB; ++i) {
        both.cases[i] = i < CasesA ? a.cases[i] : b.cases[i - CasesA];
        both.cases[i].root += i < CasesA ? 0 : a.trees.node_count;
    }
    return both;
}

/// `out<index>`, for an index that is not a constant.
template <std::size_t Outputs>
constexpr linear_form<1, 0, Outputs> output_at(std::size_t index) {
    return {{{true, index, {1, 1}}}, {0, 0}};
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
        const std::size_t chosen = class_of(centre.target);
        auto wins = detail::condition<Outputs, 2 * Outputs, 0, Outputs>::of(detail::node_kind::all);
        for (std::size_t i = 0; i < Outputs; ++i) {
            const auto lead = detail::output_at<Outputs>(chosen) - detail::output_at<Outputs>(i);
            if (i != chosen) {
                wins.adopt(i < chosen ? lead > 0 : lead >= 0);
            }
        }
        return for_all(inputs, wins);
    }
}

} // namespace ctnn
