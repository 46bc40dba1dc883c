// Turns a whole model into a circuit, and holds the two.
// Technique: only this step knows the model's type. It reads the room that the circuit needs from the layers' types, so
// the arrays have fixed sizes, and the result can be a constant.
#pragma once

#include <ctnn/kernels/picked_rows.hpp>
#include <ctnn/meta/boxed.hpp>
#include <ctnn/meta/limits.hpp>
#include <ctnn/network/effort.hpp>
#include <ctnn/network/network.hpp>
#include <ctnn/prove/circuit.hpp>
#include <ctnn/prove/circuit_builder.hpp>
#include <ctnn/prove/lower_layer.hpp>
#include <ctnn/prove/pools.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

template <class Net>
concept has_own_intervals = requires(const Net& net, math::intervals<typename Net::value_type, Net::output_size>& y) {
    net.bounds(y, math::intervals<typename Net::value_type, Net::input_size>{});
};

/// A model that is made of others, as those of prove/pairs.hpp are.
template <class Net>
concept has_parts = requires { Net::size_of_parts; };

} // namespace detail::inline CTNN_TARGET

namespace concepts {

/// A `basic_network`, or anything that is called like one and has `bounds(y, x)` over intervals.
template <class Net>
concept provable =
    network<Net> || requires(const Net& net, const std::array<typename Net::value_type, Net::input_size>& x) {
        { net(x) } -> std::same_as<std::array<typename Net::value_type, Net::output_size>>;
        requires detail::has_parts<Net> || detail::has_own_intervals<Net>;
    };

} // namespace concepts

namespace detail::inline CTNN_TARGET {

template <class Net>
constexpr std::size_t multiply_adds_of() {
    if constexpr (requires { Net::multiply_adds; }) {
        return Net::multiply_adds;
    } else {
        return sizeof(Net);
    }
}

/// A model that has intervals for its whole self, and perhaps lists its operations too.
template <class Net>
struct lowering {
    using T = typename Net::value_type;
    static constexpr std::size_t inputs = Net::input_size;
    static constexpr std::size_t outputs = Net::output_size;
    static constexpr bool lists_operations = requires { Net::operations; };

    static constexpr circuit_size size = [] {
        const circuit_size rule{.neurons = 1 + outputs, .terms = inputs + (2 * outputs), .widest = outputs};
        if constexpr (lists_operations) {
            return rule + Net::operations;
        } else {
            return rule;
        }
    }();

    /// `Access::in(owner)` finds the model again.
    template <class Access>
    static constexpr void lower(circuit_builder<T>& circuit, const Net& net, neuron_id* y, const neuron_id* x) {
        // It costs at least two calls, one for each end.
        constexpr std::uint64_t by_size = interval_effort * ((multiply_adds_of<Net>() / 4) + outputs + inputs);
        for (std::size_t i = 0; i < inputs; ++i) {
            circuit.add(x[i], 0);
        }
        const std::size_t rule = circuit.begin_rule(
            &own_intervals<Access>, outputs, by_size > 2 * own_effort<Net> ? by_size : 2 * own_effort<Net>, true);
        if constexpr (lists_operations) {
            net.list_operations(circuit, y, x);
        } else {
            for (std::size_t i = 0; i < outputs; ++i) {
                y[i] = circuit.opaque();
            }
        }
        circuit.end_rule(rule, y);
    }

    template <class Access>
    static constexpr bool own_intervals(const circuit_owner& owner, const math::range* values, const neuron_id* sources,
                                        math::range* found) {
        meta::boxed<math::intervals<T, outputs>> y;
        Access::in(owner).bounds(y.value, intervals_of<T, inputs>(values, sources).value);
        return detail::copy_bounded(found, y.value);
    }
};

template <has_parts Net>
struct lowering<Net> {
    static constexpr circuit_size size = Net::size_of_parts;

    template <class Access>
    static constexpr void lower(auto& circuit, const Net& net, neuron_id* y, const neuron_id* x) {
        net.template lower_parts<Access>(circuit, y, x);
    }
};

template <class Net, class Nodes = typename Net::graph::nodes>
struct network_lowering;

template <class Net, class... Nodes>
struct network_lowering<Net, hana::basic_tuple<Nodes...>> {
    using graph = typename Net::graph;

    /// Exact rules take as long to compile as the layers themselves, and in a deep graph they seldom help.
    template <class Node>
    using of = layer_lowering<Node, (graph::depth <= 48)>;

    static constexpr circuit_size size = [] {
        circuit_size total;
        for (const circuit_size& one : {of<Nodes>::size...}) {
            total = total + one;
        }
        return total;
    }();

    template <class Access>
    static constexpr void lower(circuit_builder<typename Net::value_type>& circuit, const Net& net, neuron_id* y,
                                const neuron_id* x) {
        meta::boxed<neuron_tensors<graph>> room;
        neuron_tensors<graph>& tensors = room.value;
        for (std::size_t i = 0; i < Net::input_size; ++i) {
            tensors.of(0)[i] = x[i];
        }
        // Only a layer with a rule is told of `Access`, whose name spells the whole network, and is slow to mangle.
        const int in_order[] = {(of<Nodes>::template lower_in<std::conditional_t<of<Nodes>::has_rule, Access, void>>(
                                     circuit, detail::table_in<Nodes>(net), tensors.of(0), tensors.starts.data()),
                                 0)...};
        static_cast<void>(in_order);
        for (std::size_t i = 0; i < Net::output_size; ++i) {
            y[i] = tensors.of(graph::depth)[i];
        }
    }
};

template <concepts::network Net>
struct lowering<Net> : network_lowering<Net> {};

inline constexpr meta::sentence too_large_to_lower = meta::require(
    false, "this network is too large to prove in the compiler: call prove at run time, or use ctnn_verify()");

/// It also keeps a compiler from trying for seconds to make a constant of a call that need not be one.
template <class Net>
constexpr void require_fit_for_compiler() {
    meta::require_short<too_large_to_lower>(lowering<Net>::size.weights + lowering<Net>::size.terms,
                                            {.statements = 4, .operations = 80});
}

/// A model, with its circuit.
template <class Net>
class lowered : public circuit_owner {
    using T = typename Net::value_type;

public:
    /// One more neuron is the constant zero.
    static constexpr circuit_size room = lowering<Net>::size + circuit_size{.neurons = Net::input_size + 1, .terms = 1};

    /// At least what the prover's arrays must hold, for conditions of so many nodes.
    static constexpr proof_sizes sizes_for(std::size_t nodes) {
        return {
            Net::input_size, Net::output_size, room.neurons, room.neurons, room.widest < 8 ? 8 : room.widest, nodes};
    }

    Net net;

    constexpr explicit lowered(const Net& given) : net(given) {
        circuit_builder<T> builder({room, this, blocks_, block_of_, bias_, hinge_, sources_, factors_, reads_, weights_,
                                    wide_weights_, &store_in_lanes},
                                   Net::input_size, __builtin_is_constant_evaluated() && fits_in_lanes ? lanes : 0,
                                   is_wide);
        meta::boxed<std::array<neuron_id, Net::input_size>> inputs;
        for (neuron_id i = 0; i < Net::input_size; ++i) {
            inputs.value[i] = i;
        }
        lowering<Net>::template lower<access>(builder, net, outputs_, inputs.value.data());
        facts_ = builder.facts;
        facts_.outputs = Net::output_size;
    }

    [[nodiscard]] constexpr circuit<T> view() const {
        return {facts_,   this,   blocks_,  block_of_, bias_,         hinge_,       sources_,
                factors_, reads_, outputs_, weights_,  wide_weights_, &add_in_lanes};
    }

private:
    struct access {
        static constexpr const Net& in(const circuit_owner& owner) { return static_cast<const lowered&>(owner).net; }
    };

    static constexpr bool is_wide = room.weights <= 80'000;

    /// A larger network is beyond the compiler in any form.
    static constexpr bool fits_in_lanes = kernels::evaluates_in_lanes && room.weights <= 200'000;
    static constexpr std::size_t lanes = room.lanes < few_lanes || !fits_in_lanes ? few_lanes
                                         : room.lanes > most_lanes                ? most_lanes
                                                                                  : room.lanes;

    static constexpr void store_in_lanes(circuit_owner& owner, bool is_narrow, std::size_t index,
                                         const double* numbers) {
        if (__builtin_is_constant_evaluated()) {
            auto& self = static_cast<lowered&>(owner);
            is_narrow ? self.in_few_lanes_.store(index, numbers) : self.in_lanes_.store(index, numbers);
        }
    }

    static constexpr void add_in_lanes(const circuit_owner& owner, double* sums, bool is_narrow, bool adds,
                                       std::size_t first, const row_pick* picks, std::size_t count) {
        if (__builtin_is_constant_evaluated()) {
            const auto& self = static_cast<const lowered&>(owner);
            is_narrow ? self.in_few_lanes_.add_picked(sums, adds, first, picks, count)
                      : self.in_lanes_.add_picked(sums, adds, first, picks, count);
        }
    }

    circuit_facts facts_;
    block blocks_[room.neurons]{};
    std::uint32_t block_of_[room.neurons]{};
    double bias_[room.neurons]{};
    double hinge_[room.neurons]{};
    neuron_id sources_[room.terms]{};
    double factors_[room.terms]{};
    std::uint32_t reads_[room.terms]{};
    neuron_id outputs_[Net::output_size]{};
    alignas(32) T weights_[is_wide ? 1 : room.weights]{};
    alignas(64) double wide_weights_[is_wide ? room.weights + 1 : 1]{};
    kernels::evaluator::rows_in_lanes<lanes, fits_in_lanes ? (2 * room.weights / lanes) + (2 * room.sides) + 1 : 1>
        in_lanes_{};
    kernels::evaluator::rows_in_lanes<few_lanes, fits_in_lanes ? (2 * room.sides) + 1 : 1> in_few_lanes_{};
};

} // namespace detail::inline CTNN_TARGET
} // namespace ctnn
