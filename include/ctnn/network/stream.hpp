// Runs a network over sequences one step a call.
// Technique: the same layers are connected again, to an input of one step. Their tables have the same types, so the
// stream reads the network's own; only the state is new.
#pragma once

#include <ctnn/meta/slot.hpp>
#include <ctnn/network/forward.hpp>
#include <ctnn/network/network.hpp>
#include <ctnn/network/one_step.hpp>
#include <ctnn/network/workspace.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <span>
#include <type_traits>

namespace ctnn {

/// Only the specialisations can stream.
template <class Model>
class stream {
    static_assert(meta::accepted<meta::require(sizeof(Model) == 0,
                                               "a stream takes a network in float or double, or a feedback")>{});

public:
    CTNN_PER_TARGET constexpr explicit stream(const auto& /*model*/) {}
};

} // namespace ctnn

namespace ctnn::detail::inline CTNN_TARGET {

/// A named model by address, or a temporary one by value.
template <class Model>
struct held {
    Model model;

    [[gnu::always_inline]] constexpr held(const Model& given) : model(given) {}
    [[gnu::always_inline]] constexpr const Model& operator*() const { return model; }
};

template <class Model>
struct held<Model&> {
    Model* model;

    [[gnu::always_inline]] constexpr held(Model& given) : model(&given) {}
    [[gnu::always_inline]] constexpr const Model& operator*() const { return *model; }
};

/// The calls that every stream has. `Stream` supplies `step(input, memory...)`, where `memory` is a workspace or
/// nothing.
template <class Stream, class T, std::size_t Inputs, std::size_t Outputs>
class stream_calls {
    friend Stream;
    stream_calls() = default;

public:
    using value_type = T;
    using input_type = std::array<T, Inputs>;
    using output_type = std::array<T, Outputs>;
    static constexpr std::size_t input_size = Inputs;
    static constexpr std::size_t output_size = Outputs;

    /// What the network gives at the last step, for the sequence of all inputs since `reset`.
    constexpr output_type operator()(const meta::exactly<T, Inputs, input_wording>& input,
                                     concepts::workspace auto&... memory) {
        return static_cast<Stream&>(*this).step(input, memory...);
    }

    /// An array of the right size is read where it lies.
    template <std::same_as<input_type> Input>
    constexpr output_type operator()(const Input& input, concepts::workspace auto&... memory) {
        return static_cast<Stream&>(*this).step(input, memory...);
    }

    /// A block of steps. Spans of different lengths are refused, and no step is taken.
    constexpr bool predict(std::span<const input_type> inputs, std::span<output_type> outputs,
                           concepts::workspace auto&... memory) {
        for (std::size_t i = 0; inputs.size() == outputs.size() && i < inputs.size(); ++i) {
            outputs[i] = static_cast<Stream&>(*this).step(inputs[i], memory...);
        }
        return inputs.size() == outputs.size();
    }
};

template <class Net>
using one_step_of = one_step<typename std::remove_cvref_t<Net>::graph>;

template <class Net, class Graph = typename one_step_of<Net>::graph>
using network_stream_calls =
    stream_calls<stream<Net>, typename Graph::value_type, Graph::first::result::size, Graph::last::result::size>;

} // namespace ctnn::detail::inline CTNN_TARGET

namespace ctnn {

/// `stream live{net};` then `live(x)` for each step. It refers to a named network, and keeps a temporary one.
template <class Net>
    requires concepts::network<std::remove_cvref_t<Net>>
class stream<Net> : public detail::network_stream_calls<Net> {
    using network_type = std::remove_cvref_t<Net>;
    using one_step = detail::one_step_of<Net>;
    using pass = detail::forward_pass<typename one_step::graph, one_step::template resume_layer>;
    static_assert(meta::accepted<one_step::complaint>{});

public:
    static constexpr std::size_t workspace_bytes = detail::call_plan<typename one_step::graph>.bytes;

    CTNN_PER_TARGET constexpr explicit stream(const network_type& net) : net_(net) {}

    CTNN_PER_TARGET constexpr void reset() { state_.reset(); }

private:
    friend detail::network_stream_calls<Net>;

    CTNN_PER_TARGET constexpr auto step(const typename pass::input_type& input, auto&... memory) {
        const typename network_type::tables& tables = *net_;
        state_.count_step();
        if constexpr (sizeof...(memory) == 0) {
            return pass::call(tables, input, state_);
        } else {
            return pass::call_in(memory..., tables, input, state_);
        }
    }

    typename one_step::state state_{}; // First, so that it has the alignment that the stream is given.
    detail::held<Net> net_;
};

template <class Net>
stream(const Net&) -> stream<const Net&>;
template <class Net>
stream(const Net&&) -> stream<Net>;

} // namespace ctnn
