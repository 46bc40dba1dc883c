// Follows time through a graph, to learn whether it can run one step a call, and along which axis.
// Technique: abstract interpretation. Each tensor is described by where time lies in it and how its steps line up with
// the input's, and each layer's `timing` turns one description into the next.
#pragma once

#include <ctnn/layers/contract.hpp>
#include <ctnn/meta/sentence.hpp>
#include <ctnn/network/graph.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET {

/// A tensor of the network on a whole sequence. At step t a stream holds its step that was complete at t.
struct in_time {
    enum class kind : std::uint8_t { constant, sequence, summary };

    kind is = kind::constant;
    int axis = 0;
    std::size_t start = 0;       ///< The first step of the input at which it has a step of its own.
    std::size_t zeros = 0;       ///< Steps of padding that come before that one.
    std::size_t ahead = 0;       ///< Steps at its end that the next input would change.
    std::size_t looks_ahead = 0; ///< The first layer that added such a step.

    [[nodiscard]] constexpr bool lines_up_with(const in_time& other) const {
        return axis == other.axis && start == other.start && zeros == other.zeros && ahead == other.ahead;
    }
};

/// What a node says of time, as a value.
struct time_facts {
    timing (*along)(const tensor_shape& input, int axis);
    bool is_constant, only_moves, has_state, resumes;
};

template <class Node>
constexpr timing timing_of([[maybe_unused]] const tensor_shape& input, int axis) {
    if constexpr (concepts::follows_time<Node>) {
        return Node::layer::along_time(axis);
    } else if (input.position(axis) == 0 && (concepts::stepwise<Node> || concepts::ends_sequence<Node>)) {
        return {.axis = -static_cast<int>(Node::layer::output.rank), .ends_sequence = concepts::ends_sequence<Node>};
    }
    return {};
}

template <class Node>
inline constexpr time_facts time_facts_of{timing_of<Node>, concepts::has_form<Node, forms::constant>,
                                          concepts::only_moves<Node>, Node::layer::state_size > 0,
                                          concepts::stateful<Node>};

template <std::size_t Count>
struct timeline {
    using enum in_time::kind;

    std::array<in_time, Count> tensors{};
    std::array<timing, Count> steps{}; ///< What each layer that reads a sequence does with it.
    bool remembers = false;            ///< Some layer needs earlier steps.
    std::size_t refused_at = 0;        ///< The layer at fault, if there is one.
    meta::sentence complaint;

    /// With time along one `axis` of the input.
    constexpr timeline(const std::array<node_facts, Count>& nodes, const std::array<time_facts, Count>& said,
                       int axis) {
        tensors[0] = {.is = sequence, .axis = axis};
        for (std::size_t i = 1; i < Count && refused_at == 0; ++i) {
            if (!said[i].is_constant) {
                follow(i, nodes, said[i]);
            }
        }
        if (refused_at == 0) {
            require_causal(tensors[Count - 1], Count - 1);
        }
    }

    /// With the whole input as one step. That is safe unless the input looks like a sequence that nothing remembers.
    constexpr timeline(const std::array<node_facts, Count>& nodes, const std::array<time_facts, Count>& said) {
        const auto is_one_step = [](const tensor_shape& shape) { return shape.before(-1) == 1; };
        for (const time_facts& layer : said) {
            remembers = remembers || layer.has_state;
        }
        tensors[0].is = sequence;
        for (std::size_t i = 1; i < Count; ++i) {
            const std::size_t first = nodes[i].reads[0];
            bool fits = is_one_step(nodes[0].shape) && !nodes[i].slides;
            for (const std::size_t source : nodes[i].reads) {
                tensors[i].is = !said[i].is_constant && tensors[source].is == sequence ? sequence : tensors[i].is;
                fits = fits && (!said[i].has_state || source == first || tensors[source].is == constant);
            }
            const bool splits = said[i].only_moves && nodes[i].size < nodes[first].size;
            require(fits &&
                        (said[i].has_state ? said[i].resumes && is_one_step(nodes[first].shape) : remembers || !splits),
                    i);
        }
    }

private:
    constexpr void require(bool holds, std::size_t layer, const char* fault = " needs the whole sequence at once") {
        if (!holds && refused_at == 0) {
            refused_at = layer;
            complaint = meta::require(false, "layer ", layer, fault, ", so this network cannot stream");
        }
    }

    constexpr void require_causal(const in_time& tensor, std::size_t layer) {
        if (tensor.ahead > 0 && refused_at == 0) {
            require(false, tensor.looks_ahead, " looks ahead in time");
            refused_at = layer;
        }
    }

    constexpr void follow(std::size_t i, const std::array<node_facts, Count>& nodes, const time_facts& said) {
        std::size_t timed = Count; // A source that is a sequence.
        bool reads_summary = false;
        for (const std::size_t source : nodes[i].reads) {
            reads_summary = reads_summary || tensors[source].is == summary;
            if (tensors[source].is == sequence) {
                // A layer with state steps through its first source, and begins from any other.
                require(timed == Count ? !said.has_state || source == nodes[i].reads[0]
                                       : tensors[source].lines_up_with(tensors[timed]) && nodes[i].reads.size() > 1,
                        i);
                timed = source;
            }
        }
        if (timed == Count) {
            tensors[i].is = reads_summary ? summary : constant;
            return;
        }

        const timing step = steps[i] = said.along(nodes[timed].shape, tensors[timed].axis);
        in_time& out = tensors[i] = tensors[timed];
        out.axis = step.axis;
        out.zeros += step.zeros_before;
        out.looks_ahead = out.ahead == 0 ? i : out.looks_ahead;
        out.ahead += step.added_after;

        // A window or a slice uses up the padding first, and then waits for real steps.
        const std::size_t lost = step.dropped_first + step.span - 1;
        const std::size_t padded = lost < out.zeros ? lost : out.zeros;
        out.zeros -= padded;
        out.start += lost - padded;

        // A stream never sees the padding, so it must stay zeros until a window takes it.
        const bool keeps_zeros = step.copies || (said.only_moves && nodes[i].size <= nodes[timed].size);
        require(step.axis != 0 && !reads_summary && said.has_state == said.resumes && (out.zeros == 0 || keeps_zeros) &&
                    step.dropped_last <= out.ahead,
                i);
        out.ahead -= step.dropped_last < out.ahead ? step.dropped_last : out.ahead;
        if (step.ends_sequence) {
            require_causal(out, i);
            out = {.is = summary};
        }
        remembers = remembers || said.has_state || step.span > 1;
    }
};

/// Time is the axis along which the network remembers. If it remembers nothing, it is the first that has steps.
template <std::size_t Count>
constexpr timeline<Count> find_time(const std::array<node_facts, Count>& nodes,
                                    const std::array<time_facts, Count>& said) {
    const tensor_shape& input = nodes[0].shape;
    constexpr std::size_t remembering = (2 * Count) + 3; // The highest merit.
    const auto merit = [&](const timeline<Count>& line) {
        const int axis = line.tensors[0].axis;
        if (line.refused_at != 0) { // The attempt that gets furthest has the most telling complaint.
            return (2 * line.refused_at) + (line.tensors[line.refused_at].ahead > 0 ? 1 : 0);
        }
        return line.remembers                            ? remembering
               : axis == 0                               ? remembering - 2
               : input.along(axis) > 1 && input.rank > 1 ? remembering - 1
                                                         : 0;
    };
    timeline<Count> best(nodes, said, -static_cast<int>(input.rank));
    for (int axis = 1 - static_cast<int>(input.rank); axis <= 0; ++axis) {
        timeline<Count> other = axis < 0 ? timeline<Count>(nodes, said, axis) : timeline<Count>(nodes, said);
        if (axis < 0 && merit(other) == remembering && merit(best) == remembering) {
            other.complaint = meta::require(false, "axes ", input.position(best.tensors[0].axis), " and ",
                                            input.position(axis), " could both be time, so this network cannot stream");
            return other;
        }
        best = merit(other) > merit(best) ? other : best;
    }
    return best;
}

template <class Graph>
inline constexpr auto timeline_of = hana::unpack(typename Graph::nodes{}, []<class... Node>(Node... /*nodes*/) {
    return find_time(Graph::facts, {time_facts{}, time_facts_of<Node>...});
});

} // namespace ctnn::detail::inline CTNN_TARGET
