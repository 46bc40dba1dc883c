// A network and a claim, in the form that a proof reads. It stays outside the proof's state, which every stage copies.
// Technique: Clang folds the arms of `__builtin_constant_p(x) ? a : b` by looser rules, which let it compute a NaN.
#pragma once

#include <ctnn/meta/boxed.hpp>
#include <ctnn/meta/sentence.hpp>
#include <ctnn/network/effort.hpp>
#include <ctnn/network/forward.hpp>
#include <ctnn/network/sample.hpp>
#include <ctnn/prove/claim.hpp>
#include <ctnn/prove/lowering.hpp>
#include <ctnn/prove/problem_view.hpp>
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

/// The evaluator calls a network faster if its tables are vectors. A large one is beyond the compiler anyway.
template <class Net>
concept called_in_lanes = concepts::network<Net> && Net::parameter_count <= 100'000;

template <class Net>
struct lanes_for {
    struct type {};
};

template <called_in_lanes Net>
struct lanes_for<Net> {
    using type = tables_of<typename Net::graph, true>;
};

/// The half of a problem that does not depend on the claim.
template <class Net>
class callable_circuit : public lowered<Net> {
    using T = typename Net::value_type;

public:
    constexpr explicit callable_circuit(const Net& given) : lowered<Net>(given) {
        if constexpr (called_in_lanes<Net>) {
            if (__builtin_is_constant_evaluated()) {
                in_lanes_.assign(given);
            }
        }
    }

    /// The network itself, on one input.
    static constexpr void call(const circuit_owner& owner, T* y, const T* x) {
        meta::boxed<std::array<T, Net::input_size>> input;
        for (T& number : input.value) {
            number = *x++;
        }
        for (const T number : static_cast<const callable_circuit&>(owner).output_for(input.value)) {
            *y++ = number;
        }
    }

private:
    [[nodiscard]] constexpr std::array<T, Net::output_size> output_for(const std::array<T, Net::input_size>& x) const {
        if constexpr (called_in_lanes<Net>) {
            if (__builtin_is_constant_evaluated()) {
#ifdef __clang__ // It refuses to compute a NaN, except under this condition. And a NaN is a counterexample.
                return __builtin_constant_p(0) ? forward_pass<typename Net::graph>::evaluate(in_lanes_, x)
                                               : std::array<T, Net::output_size>{};
#else
                return forward_pass<typename Net::graph>::evaluate(in_lanes_, x);
#endif
            }
        }
        return this->net(x);
    }

    typename lanes_for<Net>::type in_lanes_{};
};

template <class Net, class Claim>
class problem : public callable_circuit<Net> {
    static constexpr circuit_size room = lowered<Net>::room;

public:
    using value_type = typename Net::value_type;

    /// At least those of its view.
    static constexpr proof_sizes sizes = lowered<Net>::sizes_for(Claim::largest_tree);

    Claim claim;

    constexpr problem(const Net& given_net, const Claim& given) : callable_circuit<Net>(given_net), claim(given) {}

    [[nodiscard]] constexpr problem_view<value_type> view() const {
        constexpr std::uint64_t call_effort = own_effort<Net> + (3 * multiply_adds_of<Net>()) + (10 * room.terms) +
                                              (20 * room.neurons) + (200 * Claim::largest_tree) + 300;
        return {lowered<Net>::view(), Claim::case_count, Claim::largest_tree, call_effort, &problem::call, &open_case};
    }

private:
    static constexpr condition_view open_case(const circuit_owner& owner, std::size_t which,
                                              const box_view<value_type>* box) {
        const Claim& held = static_cast<const problem&>(owner).claim;
        const auto& one = held.case_at(which);
        for (std::size_t i = 0; box != nullptr && i < Claim::input_size; ++i) {
            box->lower[i] = one.box.lower[i];
            box->upper[i] = one.box.upper[i];
        }
        return {held.trees.nodes + one.root, held.trees.terms, one.forbids_infinity};
    }
};

} // namespace ctnn::detail::inline CTNN_TARGET
