// Runs an int8 network over sequences, one step a call. Its past is bytes.
// Technique: the float network's timeline serves again, with each integer layer on one step in place of each layer.
#pragma once

#include <ctnn/network/stream.hpp>
#include <ctnn/quantize/int8_network.hpp>
#include <ctnn/quantize/int8_steps.hpp>

#include <boost/hana/unpack.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

template <class Model>
struct stream_walk;

template <class Net, int8_origin Origin>
struct stream_walk<int8_network<Net, Origin>> {
    using whole = typename Net::graph;
    using floats = stream_layers<one_step<whole>>;
    using graph = typename floats::graph;

    template <class Node>
    using steps_of = layer_in_steps<whole, Origin, Node::index>;

    static constexpr meta::sentence complaint =
        hana::unpack(typename graph::nodes{}, []<class... Node>(Node... /*nodes*/) {
            if constexpr (floats::is_accepted) {
                constexpr bool can_stream[] = {true, steps_of<Node>::can_stream...};
                for (std::size_t i = 1; i <= graph::depth; ++i) {
                    if (!can_stream[i]) {
                        return meta::require(false, "layer ", i,
                                             " keeps no past in int8, so this network cannot stream");
                    }
                }
            }
            return one_step<whole>::complaint;
        });

    static constexpr auto plan = plan_between_ends<graph>(1, {}, kernels::may_have_vectors ? 16 : 4);

    template <class Node>
    static constexpr bool carries_past = complaint.empty() && floats::template carries_state<Node>;

    template <class Node, bool = carries_past<Node>>
    struct past_slot {};

    template <class Node>
    struct past_slot<Node, true> {
        typename decltype(steps_of<Node>::past_type())::type past;
    };

    template <class Nodes>
    struct slots;

    template <class... Node>
    struct slots<hana::basic_tuple<Node...>> : past_slot<Node>... {};

    struct state : slots<typename graph::nodes>, floats::timer {};

    static constexpr void reset(const auto& integers, state& all) {
        all.clock = 0;
        meta::walk<emptying, typename graph::nodes>::run(integers, all);
    }

    static constexpr void step(const auto& integers, state& all, byte* y, const byte* x, byte* bytes) {
        const places at{x, bytes, y};
        meta::walk<stepping, typename graph::nodes>::run(integers, all, at);
        all.count(1);
    }

private:
    struct places {
        const byte* input;
        byte* bytes;
        byte* output;

        template <std::size_t Tensor>
        [[nodiscard]] [[gnu::always_inline]] constexpr auto* of() const {
            if constexpr (Tensor == 0) {
                return input;
            } else {
                constexpr std::size_t offset = plan.offsets[Tensor].result;
                return Tensor == graph::depth ? output : bytes + offset;
            }
        }
    };

    template <std::size_t Index>
    static constexpr const auto& layer_of(const auto& integers) {
        return integers.template layer<typename whole::template node<Index>>();
    }

    /// What a tensor holds before its first step: the byte of the layer that padded it.
    template <std::size_t Tensor>
    static constexpr byte padding_of([[maybe_unused]] const auto& integers) {
        if constexpr (floats::time.roles[Tensor].pads && floats::time.tensors[Tensor].repeated_by == 0) {
            return layer_of<Tensor>(integers).constant;
        } else if constexpr (floats::time.tensors[Tensor].zeros > 0) {
            return padding_of<whole::facts[Tensor].reads[0]>(integers);
        } else {
            return 0;
        }
    }

    template <class Node>
    struct emptying {
        static constexpr void run([[maybe_unused]] const auto& integers, [[maybe_unused]] state& all) {
            if constexpr (carries_past<Node>) {
                const byte given = padding_of<Node::reads[0]>(integers);
                static_cast<past_slot<Node>&>(all).past.fill([&](std::size_t i) {
                    return steps_of<Node>::own_padding(layer_of<Node::index>(integers), i, given);
                });
            }
        }
    };

    template <class Node, class = typename Node::sources>
    struct stepping;

    template <class Node, class... Source>
    struct stepping<Node, tensor_list<Source...>> {
        static constexpr void run(const auto& integers, state& all, const places& at) {
            if constexpr (complaint.empty()) {
                byte* const y = at.template of<Node::index>();
                const auto& layer = layer_of<Node::index>(integers);
                if (floats::template waits<Node>(all, y, Node::result::size, padding_of<Node::index>(integers))) {
                    return;
                }
                if constexpr (carries_past<Node>) {
                    auto& past = static_cast<past_slot<Node>&>(all).past;
                    if (floats::template repeats_first<Node> && all.clock == floats::template wait<Node>) {
                        past.fill([&](std::size_t i) { return at.template of<Node::reads[0]>()[i]; });
                    }
                    steps_of<Node>::run(layer, y, {at.template of<Source::index>()...}, past);
                } else {
                    steps_of<Node>::run(layer, y, {at.template of<Source::index>()...});
                }
            }
        }
    };
};

template <class Model>
inline constexpr bool is_int8_network = false;
template <class Net, int8_origin Origin>
inline constexpr bool is_int8_network<int8_network<Net, Origin>> = true;

template <class Model, class Graph = typename stream_walk<std::remove_cvref_t<Model>>::graph>
using int8_stream_calls =
    stream_calls<stream<Model>, typename Graph::value_type, Graph::first::result::size, Graph::last::result::size>;

} // namespace ctnn::detail::inline CTNN_TARGET::int8

namespace ctnn {

/// After an input that is a NaN, every output is one until `reset`.
template <class Model>
    requires detail::int8::is_int8_network<std::remove_cvref_t<Model>>
class stream<Model> : public detail::int8::int8_stream_calls<Model> {
    using model_type = std::remove_cvref_t<Model>;
    using calls = detail::int8::int8_stream_calls<Model>;
    using walk = detail::int8::stream_walk<model_type>;
    using T = typename model_type::value_type;
    static_assert(meta::accepted<walk::complaint>{});

    static constexpr auto& input_places = detail::int8::newest_places<typename walk::whole, 0>;
    static constexpr auto& output_places = detail::int8::newest_places<typename walk::whole, walk::graph::depth>;

public:
    using input_bytes = std::array<std::int8_t, calls::input_size>;
    using output_bytes = std::array<std::int8_t, calls::output_size>;

    static constexpr std::size_t state_bytes = sizeof(typename walk::state);
    static constexpr std::size_t workspace_bytes = walk::plan.bytes;

    CTNN_PER_TARGET constexpr explicit stream(const model_type& net) : net_(net) { reset(); }

    CTNN_PER_TARGET constexpr void reset() {
        all_numbers_ = true;
        walk::reset((*net_).integers, state_);
        if constexpr (walk::floats::priming > 0) {
            for (std::size_t i = 0; i < walk::floats::priming; ++i) {
                integers({});
            }
        }
    }

    /// One step from bytes to bytes, with no floating-point code.
    CTNN_PER_TARGET constexpr output_bytes integers(const input_bytes& input, concepts::workspace auto&... memory) {
        output_bytes output{};
        const auto run = [&](auto&... room) {
            detail::int8::with_bytes<workspace_bytes>(
                [&](std::int8_t* bytes) { walk::step((*net_).integers, state_, output.data(), input.data(), bytes); },
                room...);
        };
        if (sizeof...(memory) > 0 || __builtin_is_constant_evaluated()) {
            run(memory...);
        } else {
            spare_.lend(run);
        }
        return output;
    }

    /// Of number `index` of a step.
    CTNN_PER_TARGET [[nodiscard]] constexpr int8_encoding input_encoding(std::size_t index) const {
        return (*net_).input_encoding(input_places[index]);
    }

    CTNN_PER_TARGET [[nodiscard]] constexpr int8_encoding output_encoding(std::size_t index) const {
        return (*net_).output_encoding(output_places[index]);
    }

private:
    friend calls;

    CTNN_PER_TARGET constexpr auto step(const typename calls::input_type& input, auto&... memory) {
        const auto& codec = (*net_).ends();
        input_bytes x;
        for (std::size_t i = 0; i < x.size(); ++i) {
            x[i] = codec.encoder_for(input_places[i])(input[i], all_numbers_);
        }
        const output_bytes y = integers(x, memory...);
        const bool is_usable = all_numbers_ && static_cast<bool>(*net_);
        typename calls::output_type output;
        for (std::size_t i = 0; i < y.size(); ++i) {
            output[i] = is_usable ? codec.decoded(y[i], output_places[i]) : std::numeric_limits<T>::quiet_NaN();
        }
        return output;
    }

    typename walk::state state_{};
    detail::held<Model> net_;
    bool all_numbers_ = true;
    detail::spare_workspace<workspace_bytes> spare_;
};

} // namespace ctnn
