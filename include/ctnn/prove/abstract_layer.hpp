// An abstract layer: a layer as the prover holds it, which is a matrix, a list of terms, or only its intervals.
// layers/bounds.hpp has the layer's side of this. Each kind can do three things to the `neuron_bounds`:
//
//     enclose     finds ranges for its sums from the ranges of what it reads, and is false if they may overflow
//     spread      passes the multipliers of its picked sums on to what it reads
//     evaluate    computes Σ weight × value at one point
//
// Technique: the kinds share no virtual functions. Each inherits defaults, and hides those that it does otherwise.
#pragma once

#include <ctnn/layers/activations.hpp>
#include <ctnn/layers/bounds.hpp>
#include <ctnn/meta/boxed.hpp>
#include <ctnn/network/effort.hpp>
#include <ctnn/network/tables.hpp>
#include <ctnn/prove/neuron_bounds.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET {

/// A tensor among the neurons.
template <std::size_t Position, std::size_t First, std::size_t Size>
struct neuron_span {
    static constexpr std::size_t position = Position; ///< Of its layer. The input is 0.
    static constexpr std::size_t first = First;
    static constexpr std::size_t size = Size;
};

/// What a layer that has no weighted sums inherits.
template <class Own>
struct abstract_layer : Own {
    using activation = linear;
    static constexpr bool has_sums = false;
    static constexpr bool has_bounds = true;
    static constexpr std::size_t term_count = 0;
    /// Of `enclose`, which cannot pause. A layer whose cost is always small leaves it at 0.
    static constexpr std::uint64_t effort = 0;

    constexpr void prepare(const auto& /*net*/, auto& /*constants*/) {}
    constexpr bool enclose(const auto& /*net*/, const auto& /*constants*/, auto& /*work*/) const { return true; }
    constexpr void spread(auto& /*work*/) const {}
    constexpr void evaluate(auto& /*work*/) const {}
};

/// The ranges of a tensor's values, as intervals.
template <class Span, class Work>
struct values_of : meta::boxed<math::intervals<typename Work::value_type, Span::size>> {
    constexpr explicit values_of(const Work& work) { work.copy_values(this->value, Span::first); }
};

/// What one multiply-add on intervals costs the evaluator, in the units of meta/stages.hpp.
inline constexpr std::uint64_t interval_effort = 200;

template <class Node, class Own, class... Sources>
struct abstract_intervals : abstract_layer<Own> {
    static constexpr std::uint64_t effort =
        interval_effort * (Node::layer::multiply_adds + (4 * Own::size) + (... + Sources::size));

    template <class Work>
    constexpr bool enclose(const auto& net, const auto& /*constants*/, Work& work) const {
        meta::boxed<math::intervals<typename Work::value_type, Own::size>> y;
        Node::layer::bounds(detail::table_in<Node>(net), y.value, values_of<Sources, Work>(work).value...);
        work.effort += effort;
        return work.admit(Own::first, y.value);
    }
};

template <class Own>
struct no_abstraction : abstract_layer<Own> {
    static constexpr bool has_bounds = false;
    constexpr bool enclose(const auto& /*net*/, const auto& /*constants*/, auto& /*work*/) const { return false; }
};

template <class Net>
constexpr std::size_t multiply_adds_of() {
    if constexpr (requires { Net::multiply_adds; }) {
        return Net::multiply_adds;
    } else {
        return sizeof(Net);
    }
}

/// The whole of a network that offers only `bounds(y, x)`. That costs at least two calls, one for each end.
template <class Own, class Source, class Net>
struct abstract_network : abstract_layer<Own> {
    static constexpr std::uint64_t by_size =
        interval_effort * ((multiply_adds_of<Net>() / 4) + Own::size + Source::size);
    static constexpr std::uint64_t effort = by_size > 2 * own_effort<Net> ? by_size : 2 * own_effort<Net>;

    template <class Work>
    constexpr bool enclose(const auto& net, const auto& /*constants*/, Work& work) const {
        meta::boxed<math::intervals<typename Work::value_type, Own::size>> y;
        net.bounds(y.value, values_of<Source, Work>(work).value);
        work.effort += effort;
        return work.admit(Own::first, y.value);
    }
};

} // namespace ctnn::detail::inline CTNN_TARGET
