// Runs a network over sequences, one step a call or a block of them.
// Technique: the same layers are connected again, to an input of one step. Their tables have the same types, so the
// stream reads the network's own; only the state is new.
#pragma once

#include <ctnn/network/forward.hpp>
#include <ctnn/network/network.hpp>
#include <ctnn/network/one_step.hpp>
#include <ctnn/network/stream_block.hpp>
#include <ctnn/network/stream_state.hpp>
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
    static_assert(
        meta::accepted<meta::require(sizeof(Model) == 0, "a stream takes a network, an int8 network or a feedback")>{});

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

/// The workspace of a call that was given none. It lies on the stack or, if it is too large for that, in the stream,
/// which so never allocates.
template <std::size_t Bytes>
struct spare_workspace {
    [[gnu::always_inline]] static void lend(const auto& call) {
        basic_workspace<Bytes> memory;
        call(memory);
    }
};

template <std::size_t Bytes>
    requires(sizeof(own_workspace<Bytes>) < Bytes)
struct spare_workspace<Bytes> {
    basic_workspace<Bytes> memory{};

    [[gnu::always_inline]] void lend(const auto& call) { call(memory); }
};

/// The calls that every stream has. `Stream` supplies `step(input, memory...)`, where `memory` is a workspace or
/// nothing, and may supply `block(inputs, outputs, steps, memory...)`, which returns false if it took no step.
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
        if (inputs.size() != outputs.size()) {
            return false;
        }
        auto& self = static_cast<Stream&>(*this);
        if (__builtin_is_constant_evaluated() || !self.block(inputs.data(), outputs.data(), inputs.size(), memory...)) {
            for (std::size_t i = 0; i < inputs.size(); ++i) {
                outputs[i] = self.step(inputs[i], memory...);
            }
        }
        return true;
    }

private:
    static bool block(const input_type* /*inputs*/, output_type* /*outputs*/, std::size_t /*steps*/,
                      auto&... /*memory*/) {
        return false;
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
    using layers = detail::stream_layers<one_step>;
    using pass = detail::forward_pass<typename one_step::graph, layers::template resume_layer>;
    using blocks = detail::block_pass<layers>;
    using T = typename network_type::value_type;
    static_assert(meta::accepted<one_step::complaint>{});

    static constexpr std::size_t step_bytes = detail::call_plan<typename one_step::graph>.bytes;

public:
    /// What it carries from step to step.
    static constexpr std::size_t state_bytes = sizeof(typename layers::state);
    static constexpr std::size_t workspace_bytes =
        blocks::workspace_bytes > step_bytes ? blocks::workspace_bytes : step_bytes;

    CTNN_PER_TARGET constexpr explicit stream(const network_type& net) : net_(net) { prime(); }

    CTNN_PER_TARGET constexpr void reset() {
        math::detail::clear(state_);
        prime();
    }

private:
    friend detail::network_stream_calls<Net>;

    CTNN_PER_TARGET constexpr void prime() {
        if constexpr (layers::priming > 0) {
            const typename pass::input_type unread{};
            for (std::size_t i = 0; i < layers::priming; ++i) {
                step(unread);
            }
        }
    }

    CTNN_PER_TARGET constexpr auto step(const typename pass::input_type& input, auto&... memory) {
        const typename network_type::tables& tables = *net_;
        typename pass::output_type output;
        const auto run = [&](auto& room) __attribute__((always_inline)) {
            if constexpr (has_small_layers) {
                run_inlined(tables, input.data(), detail::bytes_of<step_bytes>(room), output.data());
            } else {
                pass::run(tables, input.data(), detail::bytes_of<step_bytes>(room), output.data(), state_);
            }
        };
        if (__builtin_is_constant_evaluated()) {
            [&] { output = pass::evaluate(tables, input, state_); }(); // In a frame that no processor ever has.
        } else if constexpr (sizeof...(memory) == 0) {
            spare_.lend(run);
        } else {
            run(memory...);
        }
        state_.count(1);
        return output;
    }

    /// Small layers wait mostly for each other's results, which in one function pass in registers.
    static constexpr bool has_small_layers =
        math::register_bytes > 0 && !math::prefers_small_code &&
        detail::total_of(one_step::graph::facts, &detail::node_facts::multiply_adds) < 50'000;

    CTNN_PER_TARGET [[gnu::flatten]] void run_inlined(const auto& tables, const T* input, unsigned char* workspace,
                                                      T* output) {
        pass::run(tables, input, workspace, output, state_);
    }

    /// A workspace that serves only single steps gets those.
    template <class... Memory>
    CTNN_PER_TARGET bool block(const typename pass::input_type* inputs, typename pass::output_type* outputs,
                               std::size_t steps, Memory&... memory) {
        if constexpr (math::register_bytes > 0 && blocks::most_steps > 1 &&
                      ((Memory::size >= blocks::workspace_bytes) && ...)) {
            const auto run = [&](auto& room) {
                blocks::run(static_cast<const typename network_type::tables&>(*net_), state_,
                            reinterpret_cast<const T*>(inputs), room.bytes, reinterpret_cast<T*>(outputs), steps);
            };
            if (steps > 1) {
                if constexpr (sizeof...(memory) == 0) {
                    detail::spare_workspace<blocks::workspace_bytes>::lend(run);
                } else {
                    run(memory...);
                }
                return true;
            }
        }
        return false;
    }

    typename layers::state state_{}; // First, so that it has the alignment that the stream is given.
    detail::held<Net> net_;
    detail::spare_workspace<step_bytes> spare_;
};

template <class Net>
stream(const Net&) -> stream<const Net&>;
template <class Net>
stream(const Net&&) -> stream<Net>;

} // namespace ctnn
