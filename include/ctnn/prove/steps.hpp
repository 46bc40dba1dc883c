// A layer as the prover holds it: a matrix, a list of terms, or only its intervals. layers/bounds.hpp has the layer's
// side of this. Each kind of step can do three things on a worksheet:
//
//     enclose     finds ranges for its sums from the ranges of what it reads, and is false if they may overflow
//     spread      passes the multipliers of its picked sums on to what it reads
//     evaluate    computes Σ weight × value at the worksheet's point
//
// Technique: the steps share no virtual functions. Each inherits defaults, and hides those that it does otherwise.
#pragma once

#include <ctnn/layers/activations.hpp>
#include <ctnn/layers/bounds.hpp>
#include <ctnn/network/tables.hpp>
#include <ctnn/prove/worksheet.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::detail {

/// A tensor among the neurons.
template <std::size_t Step, std::size_t First, std::size_t Size>
struct neuron_span {
    static constexpr std::size_t step = Step;
    static constexpr std::size_t first = First;
    static constexpr std::size_t size = Size;
};

template <class Layer>
struct activation_in {
    using type = linear;
};

template <class Layer>
    requires requires { typename Layer::activation; }
struct activation_in<Layer> {
    using type = typename Layer::activation;
};

/// What a step that has no weighted sums inherits.
template <class Own>
struct step_defaults : Own {
    using activation = linear;
    static constexpr bool has_sums = false;
    static constexpr bool has_bounds = true;
    static constexpr std::size_t term_count = 0;

    constexpr void prepare(const auto& /*net*/, auto& /*constants*/) {}
    constexpr bool enclose(const auto& /*net*/, const auto& /*constants*/, auto& /*work*/) const { return true; }
    constexpr void spread(auto& /*work*/) const {}
    constexpr void evaluate(auto& /*work*/) const {}
};

/// What one multiply-add on intervals costs the evaluator, in the units of meta/stages.hpp.
inline constexpr std::uint64_t interval_effort = 200;

template <class Node>
using scalar_in = typename Node::result::values::value_type;

template <class Node, class Own, class... Sources>
concept gives_intervals = requires(const typename Node::table& table, math::intervals<scalar_in<Node>, Own::size>& y) {
    Node::layer::bounds(table, y, math::intervals<scalar_in<Node>, Sources::size>{}...);
};

template <class Node, class Own, class... Sources>
struct interval_step : step_defaults<Own> {
    template <class Work>
    constexpr bool enclose(const auto& net, const auto& /*constants*/, Work& work) const {
        math::intervals<typename Work::value_type, Own::size> y;
        Node::layer::bounds(table_in<Node>(net), y, work.template values_from<Sources::size>(Sources::first)...);
        work.effort += interval_effort * (Node::layer::multiply_adds + (4 * Own::size) + (... + Sources::size));
        return work.admit(Own::first, y);
    }
};

template <class Own>
struct unbounded_step : step_defaults<Own> {
    static constexpr bool has_bounds = false;
    constexpr bool enclose(const auto& /*net*/, const auto& /*constants*/, auto& /*work*/) const { return false; }
};

/// The whole of a network that offers only `bounds(y, x)`.
template <class Own, class Source, std::size_t MultiplyAdds>
struct whole_step : step_defaults<Own> {
    template <class Work>
    constexpr bool enclose(const auto& net, const auto& /*constants*/, Work& work) const {
        math::intervals<typename Work::value_type, Own::size> y;
        net.bounds(y, work.template values_from<Source::size>(Source::first));
        work.effort += interval_effort * ((MultiplyAdds / 4) + Own::size + Source::size);
        return work.admit(Own::first, y);
    }
};

} // namespace ctnn::detail
