// A network and a claim, in the form that a proof reads. It stays outside the proof's state, which every stage copies.
// Technique: Clang folds the arms of `__builtin_constant_p(x) ? a : b` by looser rules, which let it compute a NaN.
#pragma once

#include <ctnn/math/range.hpp>
#include <ctnn/meta/sentence.hpp>
#include <ctnn/network/effort.hpp>
#include <ctnn/network/forward.hpp>
#include <ctnn/network/sample.hpp>
#include <ctnn/prove/circuit.hpp>
#include <ctnn/prove/claim.hpp>
#include <ctnn/prove/margin.hpp>
#include <ctnn/prove/strict_floats.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace ctnn::detail::inline CTNN_TARGET {

template <class Net, class Claim>
inline constexpr meta::sentence claim_complaint =
    float_complaint<typename Net::value_type> |
    meta::require(Claim::input_size == Net::input_size, "the claim's box has ",
                  meta::counted{Claim::input_size, "input"}, " but the network takes ", Net::input_size) |
    meta::require(std::is_same_v<typename Claim::value_type, typename Net::value_type>, "the claim's box holds ",
                  scalar_name<typename Claim::value_type>, " but the network computes in ",
                  scalar_name<typename Net::value_type>) |
    meta::require(Claim::needs.inputs <= Net::input_size, "the claim names in<", Claim::needs.inputs - 1,
                  "> but the network has ", meta::counted{Net::input_size, "input"}) |
    meta::require(Claim::needs.outputs <= Net::output_size, "the claim names out<", Claim::needs.outputs - 1,
                  "> but the network has ", meta::counted{Net::output_size, "output"});

template <class Net>
struct lanes_for {
    struct type {};
};

template <concepts::network Net>
struct lanes_for<Net> {
    using type = tables_of<typename Net::graph, true>;
};

template <class Net, class Claim>
class problem {
public:
    using value_type = typename Net::value_type;
    using circuit_type = circuit_of<Net>;
    using claim_type = Claim;
    using input_type = std::array<value_type, Net::input_size>;
    using output_type = std::array<value_type, Net::output_size>;

    static constexpr std::uint64_t call_effort = own_effort<Net> + (3 * multiply_adds_of<Net>()) +
                                                 (10 * circuit_type::total.terms) + (20 * circuit_type::neurons) +
                                                 (100 * Claim::needs.terms) + 300;

    circuit_type circuit;
    Claim claim;

    constexpr problem(const Net& net, const Claim& given) : circuit(net), claim(given) {
        if constexpr (concepts::network<Net>) {
            if (__builtin_is_constant_evaluated()) {
                in_lanes_.assign(net);
            }
        }
    }

    /// The network itself, on one input.
    [[nodiscard]] constexpr output_type call(const input_type& x) const {
        if constexpr (concepts::network<Net>) {
            if (__builtin_is_constant_evaluated()) {
#ifdef __clang__ // It refuses to compute a NaN, except under this condition. And a NaN is a counterexample.
                return __builtin_constant_p(0) ? forward_pass<typename Net::graph>::evaluate(in_lanes_, x)
                                               : output_type{};
#else
                return forward_pass<typename Net::graph>::evaluate(in_lanes_, x);
#endif
            }
        }
        return circuit.net(x);
    }

    /// Zero or less only if this input and its output are certain to break the claim.
    [[nodiscard]] constexpr double margin_at(std::size_t which, const input_type& x, const output_type& y) const {
        for (const value_type number : y) {
            if (math::is_nan(number) || (claim.cases[which].forbids_infinity && !math::is_finite(number))) {
                return -1;
            }
        }
        return margin_of(claim.trees, claim.cases[which].root,
                         [&](std::size_t n) {
                             bool rises = false;
                             bool falls = false;
                             const math::range sum = sum_of(claim.trees, claim.trees.nodes[n], [&](const term& one) {
                                 const value_type number = one.is_output ? y[one.index] : x[one.index];
                                 if (math::is_finite(number)) {
                                     return math::range::of(number);
                                 }
                                 const math::range direction = number > 0 ? one.factor : -one.factor;
                                 rises = rises || direction.upper > 0;
                                 falls = falls || direction.lower < 0;
                                 return math::range{0, 0};
                             });
                             // Infinities outweigh all else, and equal each other.
                             return as_margin(claim.trees.nodes[n],
                                              rises || falls ? (rises - falls) * 0x1p500 : sum.upper);
                         })
            .size;
    }

private:
    typename lanes_for<Net>::type in_lanes_{};
};

} // namespace ctnn::detail::inline CTNN_TARGET
