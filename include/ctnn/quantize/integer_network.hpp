// The part of an int8 network that runs: bytes in, bytes out, and no floating-point code.
// Technique: the float network's nodes and buffer plan serve again, with a step in place of each layer.
#pragma once

#include <ctnn/meta/sentence.hpp>
#include <ctnn/meta/slot.hpp>
#include <ctnn/network/buffers.hpp>
#include <ctnn/network/effort.hpp>
#include <ctnn/quantize/encoding.hpp>
#include <ctnn/quantize/encoding_plan.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

namespace ctnn::detail::int8 {

template <class Graph, class Nodes = typename Graph::nodes>
class integer_network;

template <class Graph, class Node>
struct step_slot {
    step_for<Graph, Node> step;

    friend constexpr bool operator==(const step_slot&, const step_slot&) = default;
};

template <class Layer>
inline constexpr std::size_t multiply_adds_in = Layer::multiply_adds;
template <is_sparse Layer>
inline constexpr std::size_t multiply_adds_in<Layer> = Layer::as_dense::multiply_adds;

/// Not a fold, which Clang stops at 256 layers.
template <class Number>
constexpr Number added_up(std::initializer_list<Number> numbers) {
    Number total = 0;
    for (const Number number : numbers) {
        total += number;
    }
    return total;
}

/// The registers that the calls save and spill, on a 32-bit processor.
inline constexpr std::size_t frame_bytes = 384;

template <class Graph, class... Nodes>
class integer_network<Graph, hana::basic_tuple<Nodes...>> : step_slot<Graph, Nodes>... {
    static constexpr buffer_plan<Graph> plan{};
    static constexpr std::size_t buffer_bytes = plan.size == 0 ? 1 : plan.size;

public:
    using input_type = std::array<byte, Graph::first::result::size>;
    using output_type = std::array<byte, Graph::last::result::size>;

    static constexpr meta::sentence complaint = [] {
        std::size_t index = 0;
        for (const meta::sentence* said : {&step_for<Graph, Nodes>::complaint...}) {
            if (++index; !said->empty()) {
                return meta::require(false, "layer ", index, ": ", *said);
            }
        }
        return meta::sentence{};
    }();

    /// An upper bound on the stack that one call uses. An inlined step keeps its scratch while another is called.
    static constexpr std::size_t working_bytes = [] {
        std::size_t scratch = 0;
        for (const std::size_t bytes : {step_for<Graph, Nodes>::scratch_bytes...}) {
            scratch = bytes > scratch ? bytes : scratch;
        }
        return buffer_bytes + (2 * scratch) + sizeof(output_type) + frame_bytes;
    }();

    static constexpr std::size_t multiply_adds = added_up({multiply_adds_in<typename Nodes::layer>...});

    static constexpr std::size_t tables = added_up({step_for<Graph, Nodes>::tables...});
    static constexpr std::size_t lookups = added_up({step_for<Graph, Nodes>::lookups...});

    /// What finding the places under windows costs the evaluator, beyond the multiply-adds.
    static constexpr std::uint64_t window_effort = added_up({own_effort<typename Nodes::layer>...});

    [[nodiscard]] constexpr output_type operator()(const input_type& input) const {
        output_type output;
        byte buffer[buffer_bytes];
        const tensors<const byte*, byte*> at{input.data(), buffer, output.data()};
        static_cast<void>(meta::in_turn{(run<Nodes>(at, typename Nodes::sources{}), 0)...});
        return output;
    }

    /// The least and the most of each output, over all inputs between `lower` and `upper`.
    [[nodiscard]] constexpr two<output_type> bounds(input_type lower, input_type upper) const {
        two<output_type> output;
        byte buffers[2][buffer_bytes];
        const tensors<byte_ranges, byte_ranges> at{
            {lower.data(), upper.data()}, {buffers[0], buffers[1]}, {output.first.data(), output.second.data()}};
        static_cast<void>(meta::in_turn{(bound<Nodes>(at, typename Nodes::sources{}), 0)...});
        return output;
    }

    template <class Node>
    constexpr auto& step() {
        return step_slot<Graph, Node>::step;
    }

    friend constexpr bool operator==(const integer_network&, const integer_network&) = default;

private:
    /// Finds each tensor where the float network's plan puts it, at a byte a number.
    template <class Input, class Place>
    struct tensors {
        Input input;
        Place buffer, output;

        template <class Tensor>
        [[nodiscard]] [[gnu::always_inline]] constexpr auto of() const {
            if constexpr (Tensor::index <= (folds_its_scaling<Graph> ? 1 : 0)) {
                return input;
            } else if constexpr (Tensor::index == Graph::depth) {
                return output;
            } else {
                constexpr std::size_t offset = plan.offset[Tensor::index];
                return buffer + offset;
            }
        }
    };

    template <class Node>
    static constexpr bool is_folded = std::is_same_v<step_for<Graph, Node>, folded_step>;

    template <class Node, class... Source>
    [[gnu::always_inline]] constexpr void run(const auto& at, tensor_list<Source...> /*sources*/) const {
        if constexpr (!is_folded<Node>) {
            step_slot<Graph, Node>::step.forward(at.template of<typename Node::result>(), at.template of<Source>()...);
        }
    }

    template <class Node, class... Source>
    constexpr void bound(const auto& at, tensor_list<Source...> /*sources*/) const {
        const auto& step = step_slot<Graph, Node>::step;
        const byte_ranges y = at.template of<typename Node::result>();
        if constexpr (requires { step.bounds(y, at.template of<Source>()...); }) {
            step.bounds(y, at.template of<Source>()...);
        } else if constexpr (!is_folded<Node>) {
            step.forward(y.lower, at.template of<Source>().lower...);
            step.forward(y.upper, at.template of<Source>().upper...);
        }
    }
};

} // namespace ctnn::detail::int8
