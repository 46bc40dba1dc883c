// The part of an int8 network that runs: bytes in, bytes out, and no floating-point code.
// Technique: the float network's nodes serve again, with an integer layer in place of each layer.
#pragma once

#include <ctnn/meta/boxed.hpp>
#include <ctnn/meta/sentence.hpp>
#include <ctnn/meta/walk.hpp>
#include <ctnn/network/effort.hpp>
#include <ctnn/network/workspace.hpp>
#include <ctnn/quantize/encoding.hpp>
#include <ctnn/quantize/encoding_plan.hpp>
#include <ctnn/quantize/integer_memory.hpp>
#include <ctnn/quantize/stored.hpp>

#include <boost/hana/for_each.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

template <class Graph, class Node>
struct layer_slot {
    integer_layer_for<Graph, Node> layer;

    friend constexpr bool operator==(const layer_slot&, const layer_slot&) = default;
};

/// In integers, where a sparse layer has its zeros too.
template <class Graph, class Node>
inline constexpr std::size_t multiply_adds_in = Node::layer::multiply_adds;
template <class Graph, weighs_whole_rows Node>
inline constexpr std::size_t multiply_adds_in<Graph, Node> = row_length<Graph, Node>() * Node::result::size;

/// Not a fold, which Clang stops at 256 layers.
template <class Number>
constexpr Number added_up(std::initializer_list<Number> numbers) {
    Number total = 0;
    for (const Number number : numbers) {
        total += number;
    }
    return total;
}

/// Finds each tensor where the plan puts it. A `Place` is a pointer, or `byte_ranges`.
template <class Graph, bool HoldsEnds, class Input, class Place>
struct planned_places {
    static constexpr auto& plan = integer_plan<Graph, HoldsEnds>;

    Input input;
    Place bytes, output;

    template <class Tensor>
    [[nodiscard]] [[gnu::always_inline]] constexpr auto of() const {
        if constexpr (Tensor::index <= folded_layers<Graph>) {
            return input;
        } else if constexpr (Tensor::index == Graph::depth) {
            return output;
        } else {
            constexpr std::size_t offset = plan.offsets[Tensor::index].result;
            return bytes + offset;
        }
    }
};

/// A `forward` that takes scratch is inlined here, where the optimiser can keep a small one in registers.
template <takes_scratch Layer>
constexpr void forward_alone(const Layer& layer, byte* y, const auto*... x) {
    meta::boxed<typename Layer::scratch_space> room;
    layer.forward(room.value, y, x...);
}

[[gnu::always_inline]] constexpr void forward_alone(const auto& layer, byte* y, const auto*... x) {
    layer.forward(y, x...);
}

template <takes_scratch Layer>
void forward_in(byte* scratch, const Layer& layer, byte* y, const auto*... x) {
    layer.forward(*reinterpret_cast<typename Layer::scratch_space*>(scratch), y, x...);
}

template <class Node, class = typename Node::sources>
struct run_integer_layer;

template <class Node, class... Source>
struct run_integer_layer<Node, tensor_list<Source...>> {
    template <class Graph, class Places>
    [[gnu::always_inline]] static constexpr void on(const layer_slot<Graph, Node>& slot, const Places& at) {
        using layer = integer_layer_for<Graph, Node>;
        if constexpr (Node::index > folded_layers<Graph>) {
            byte* y = at.template of<typename Node::result>();
            if constexpr (planned_bytes<layer> > 0) {
                if (!__builtin_is_constant_evaluated()) {
                    constexpr std::size_t offset = Places::plan.offsets[Node::index].scratch;
                    int8::forward_in(at.bytes + offset, slot.layer, y, at.template of<Source>()...);
                    return;
                }
            }
            forward_alone(slot.layer, y, at.template of<Source>()...);
        }
    }

    template <class Graph>
    static constexpr void bound(const layer_slot<Graph, Node>& slot, const auto& at) {
        const byte_ranges y = at.template of<typename Node::result>();
        if constexpr (requires { slot.layer.bounds(y, at.template of<Source>()...); }) {
            slot.layer.bounds(y, at.template of<Source>()...);
        } else if constexpr (Node::index > folded_layers<Graph>) {
            forward_alone(slot.layer, y.lower, at.template of<Source>().lower...);
            forward_alone(slot.layer, y.upper, at.template of<Source>().upper...);
        }
    }
};

template <class Graph, class Nodes = typename Graph::nodes>
class integer_network;

template <class Graph, class... Nodes>
class integer_network<Graph, hana::basic_tuple<Nodes...>> : layer_slot<Graph, Nodes>... {
public:
    using input_type = std::array<byte, Graph::first::result::size>;
    using output_type = std::array<byte, Graph::last::result::size>;

    static constexpr meta::sentence complaint = [] {
        std::size_t index = 0;
        for (const meta::sentence* said : {&integer_layer_for<Graph, Nodes>::complaint...}) {
            if (++index; !said->empty()) {
                return meta::require(false, "layer ", index, ": ", *said);
            }
        }
        return meta::sentence{};
    }();

    static constexpr std::size_t workspace_bytes = integer_plan<Graph, false>.bytes;

    /// The stack beside the workspace on a 32-bit processor: saved and spilled registers, and unplanned scratch. That
    /// counts twice, since an inlined layer keeps its own while another is called.
    static constexpr std::size_t frame_bytes = [] {
        std::size_t scratch = 0;
        for (const std::size_t bytes :
             {(scratch_bytes<integer_layer_for<Graph, Nodes>> - planned_bytes<integer_layer_for<Graph, Nodes>>)...}) {
            scratch = bytes > scratch ? bytes : scratch;
        }
        return 384 + (2 * scratch);
    }();

    /// An upper bound on the stack that one call uses.
    static constexpr std::size_t working_bytes = workspace_bytes + frame_bytes + sizeof(output_type);

    static constexpr std::size_t multiply_adds = added_up({multiply_adds_in<Graph, Nodes>...});

    static constexpr std::size_t tables = added_up({integer_layer_for<Graph, Nodes>::tables...});
    static constexpr std::size_t lookups = added_up({integer_layer_for<Graph, Nodes>::lookups...});
    static constexpr std::uint64_t extra_effort = added_up({integer_layer_for<Graph, Nodes>::extra_effort...});

    /// What finding the places under windows costs the evaluator, beyond the multiply-adds.
    static constexpr std::uint64_t window_effort = added_up({own_effort<typename Nodes::layer>...});

    /// It may be given a `workspace` as its last argument.
    [[nodiscard]] constexpr output_type operator()(const input_type& input, concepts::workspace auto&... memory) const {
        output_type output;
        with_bytes<workspace_bytes>(
            [&](byte* bytes) __attribute__((always_inline)) { run<false>(output.data(), input.data(), bytes); },
            memory...);
        return output;
    }

    /// In the `bytes` of `integer_plan<Graph, HoldsEnds>`.
    template <bool HoldsEnds>
    [[gnu::always_inline]] constexpr void run(byte* y, const byte* x, byte* bytes) const {
        const planned_places<Graph, HoldsEnds, const byte*, byte*> at{x, bytes, y};
        meta::walk<running, typename Graph::nodes>::run(*this, at);
    }

    /// The least and the most of each output, over all inputs within `x`.
    constexpr void bounds(byte_ranges y, byte_ranges x) const {
        struct two_buffers {
            byte lower[workspace_bytes + 1], upper[workspace_bytes + 1];
        };
        meta::boxed<two_buffers> room;
        const planned_places<Graph, false, byte_ranges, byte_ranges> at{x, {room.value.lower, room.value.upper}, y};
        meta::walk<bounding, typename Graph::nodes>::run(*this, at);
    }

    template <class Node>
    constexpr auto& layer() {
        return layer_slot<Graph, Node>::layer;
    }

    template <class Node>
    [[nodiscard]] constexpr const auto& layer() const {
        return layer_slot<Graph, Node>::layer;
    }

    /// Sets each layer from its list.
    constexpr void read(std::initializer_list<std::initializer_list<std::int32_t>> lists) {
        field_reader<std::int32_t>::require(lists.size() == sizeof...(Nodes));
        hana::for_each(typename Graph::nodes{}, [&]<class Node>(Node /*node*/) {
            int8::read_fields(this->template layer<Node>(), lists.begin()[Node::index - 1]);
        });
    }

    friend constexpr bool operator==(const integer_network&, const integer_network&) = default;

private:
    template <class Node>
    struct running {
        [[gnu::always_inline]] static constexpr void run(const integer_network& net, const auto& at) {
            run_integer_layer<Node>::template on<Graph>(net, at);
        }
    };

    template <class Node>
    struct bounding {
        static constexpr void run(const integer_network& net, const auto& at) {
            run_integer_layer<Node>::template bound<Graph>(net, at);
        }
    };
};

} // namespace ctnn::detail::inline CTNN_TARGET::int8
