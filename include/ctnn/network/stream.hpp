// Runs a network over sequences one step a call.
// Technique: the same pack of layers is connected again, to an input of one step. Its tables have the same types, so
// the stream reads the network's own; only the state is new.
#pragma once

#include <ctnn/layers/input.hpp>
#include <ctnn/meta/slot.hpp>
#include <ctnn/network/forward.hpp>
#include <ctnn/network/network.hpp>

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace ctnn {
namespace detail {

/// Every layer that sees the steps must treat them one at a time, or a stream would differ from the sequence.
template <class... Node>
constexpr meta::sentence stream_complaint(hana::basic_tuple<Node...> /*nodes*/) {
    std::array<bool, sizeof...(Node) + 1> has_steps{true};
    meta::sentence complaint;
    const auto check = [&](std::size_t index, const auto& reads, bool stepwise, bool ends_sequence, bool has_state) {
        std::size_t timed = 0;
        for (const std::size_t source : reads) {
            timed += has_steps[source] ? 1U : 0U;
        }
        has_steps[index] = timed > 0 && !ends_sequence;
        if (timed == 0 ? has_state : !(timed == reads.size() && (stepwise || ends_sequence))) {
            complaint = complaint | meta::require(false, "layer ", index,
                                                  " needs the whole sequence at once, so this network cannot stream");
        }
    };
    static_cast<void>(meta::in_turn{(
        check(Node::index, Node::reads, Node::layer::stepwise, Node::layer::ends_sequence, Node::layer::state_size > 0),
        0)...});
    return complaint;
}

template <class Input, tensor_shape Shape>
struct reshaped_input : Input {
    static constexpr tensor_shape shape = Shape;
};

template <class Net>
struct one_step;

template <class T, class Input, class... Layers>
struct one_step<basic_network<T, Input, Layers...>> {
    using whole = typename basic_network<T, Input, Layers...>::graph;

    /// An input of one axis is one step already.
    static constexpr bool has_steps = Input::shape.rank > 1 && Input::shape.along(0) > 1;
    static constexpr meta::sentence complaint =
        has_steps ? stream_complaint(typename whole::nodes{}) : meta::sentence{};
    static constexpr tensor_shape shape = has_steps && complaint.empty() ? Input::shape.with(0, 1) : Input::shape;

    using graph = typename topology<T, reshaped_input<Input, shape>, Layers...>::graph;
};

template <class Node>
using state_slot =
    meta::slot<Node::index, math::values<typename Node::result::values::value_type, Node::layer::state_size>>;

template <std::size_t Index>
struct stateless {};

template <class Nodes>
struct stream_state;

template <class... Node>
struct stream_state<hana::basic_tuple<Node...>>
    : std::conditional_t<(Node::layer::state_size > 0), state_slot<Node>, stateless<Node::index>>... {
    template <class Stateful>
    constexpr auto& of() {
        return static_cast<state_slot<Stateful>&>(*this).value;
    }
};

} // namespace detail

/// `stream live{net};` then `live(x)` for each step. It refers to a named network, and keeps a temporary one.
template <class Net>
class stream {
    using network_type = std::remove_cvref_t<Net>;
    using graph = typename detail::one_step<network_type>::graph;
    static_assert(meta::accepted<detail::one_step<network_type>::complaint>{});

public:
    using value_type = typename network_type::value_type;
    static constexpr std::size_t input_size = graph::first::result::size;
    static constexpr std::size_t output_size = graph::last::result::size;

    constexpr explicit stream(const network_type& net) : net_(net) {}

    /// What the network gives at the last step, for the sequence of all inputs since `reset`.
    constexpr std::array<value_type, output_size> operator()(const detail::checked_input<graph>& input) {
        return detail::run<graph>(static_cast<const typename network_type::tables&>(net_), input, state_);
    }

    /// An array of the right size is read where it lies.
    template <std::same_as<std::array<value_type, input_size>> Input>
    constexpr std::array<value_type, output_size> operator()(const Input& input) {
        return detail::run<graph>(static_cast<const typename network_type::tables&>(net_), input, state_);
    }

    constexpr void reset() { state_ = {}; }

private:
    detail::stream_state<typename graph::nodes>
        state_{}; // First, so that it has the alignment that the stream is given.
    Net net_;
};

template <concepts::network Net>
stream(const Net&) -> stream<const Net&>;
template <concepts::network Net>
stream(const Net&&) -> stream<Net>;

} // namespace ctnn
