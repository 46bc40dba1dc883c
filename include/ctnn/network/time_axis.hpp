// Finds which axis of a network's input is time.
// Technique: every axis is tried, and the timelines are ranked. If all are refused, the best has the complaint.
#pragma once

#include <ctnn/network/graph.hpp>
#include <ctnn/network/timeline.hpp>

#include <boost/hana/unpack.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET {

/// Why a timeline may be the one that was meant, from the weakest reason to the strongest.
enum class evidence : std::uint8_t {
    none,
    refused,            ///< The attempt that gets furthest has the most telling complaint.
    delays,             ///< Slices make any axis look like that.
    lone_step,          ///< The network remembers from one whole input to the next.
    whole_input,        ///< It remembers nothing, and its input is one step.
    has_steps,          ///< It remembers nothing, and treats the steps along this axis alike.
    remembers_shifted,  ///< It remembers along this axis, if delays or computed padding are allowed for.
    remembers_unpadded, ///< Its windows slide along this axis,
    remembers           ///< and are padded to be causal, or it is recurrent.
};

template <std::size_t Count>
constexpr evidence evidence_for(const timeline<Count>& line, const tensor_shape& input) {
    const in_time& first = line.tensors[0];
    if (first.is == in_time::kind::lone_step) {
        return line.refused_at == 0 && line.remembers && input.before(-1) == 1 ? evidence::lone_step : evidence::none;
    }
    if (line.refused_at != 0) {
        return evidence::refused;
    }
    if (line.remembers) {
        return line.delays || line.is_primed       ? evidence::remembers_shifted
               : line.tensors[Count - 1].first > 0 ? evidence::remembers_unpadded
                                                   : evidence::remembers;
    }
    if (first.axis == 0) {
        return evidence::whole_input;
    }
    const bool has_steps = input.along(first.axis) > 1 && input.rank > 1;
    return !has_steps ? evidence::none : line.delays || line.is_primed ? evidence::delays : evidence::has_steps;
}

/// The first layer that reverses a sequence of one step, or 0. That moves nothing, and only says which way time runs.
template <std::size_t Count>
constexpr std::size_t lone_reversal(const std::array<node_facts, Count>& nodes,
                                    const std::array<time_facts, Count>& said) {
    for (std::size_t i = 1; i < Count; ++i) {
        const tensor_shape& shape = nodes[i].shape;
        if (said[i].only_moves && !said[i].reshapes && shape == nodes[nodes[i].reads[0]].shape && shape.rank > 1 &&
            shape.along(0) == 1 && said[i].along(shape, -static_cast<int>(shape.rank)).axis == 0 &&
            said[i].along(shape, -1).axis != 0) {
            return i;
        }
    }
    return 0;
}

template <std::size_t Count>
constexpr timeline<Count> find_time(const std::array<node_facts, Count>& nodes,
                                    const std::array<time_facts, Count>& said) {
    const tensor_shape& input = nodes[0].shape;
    const auto merit = [&](const timeline<Count>& line) {
        const evidence kind = evidence_for(line, input);
        const std::size_t reach = kind == evidence::refused ? (2 * line.refused_at) + (line.names_cause ? 1 : 0) : 0;
        return (static_cast<std::size_t>(kind) * 2 * Count) + reach;
    };
    timeline<Count> best(nodes, said, -static_cast<int>(input.rank));
    int rival = 0; // An axis along which the network remembers just as well.
    const auto consider = [&](const timeline<Count>& other) {
        if (merit(other) > merit(best)) {
            best = other;
            rival = 0;
        } else if (merit(other) == merit(best) && other.refused_at == 0 && other.remembers && rival == 0) {
            const int axis = other.tensors[0].axis;
            rival = input.along(axis) * input.along(best.tensors[0].axis) > 1 ? axis : 0; // Or a step is the same.
        }
    };
    for (int axis = 1 - static_cast<int>(input.rank); axis < 0; ++axis) {
        consider(timeline<Count>(nodes, said, axis));
    }
    if (evidence_for(best, input) < evidence::remembers_shifted) {
        consider(timeline<Count>(nodes, said));
        consider(timeline<Count>(nodes, said, 0));
    }
    if (rival != 0) {
        best.complaint = meta::require(false, "axes ", input.position(best.tensors[0].axis), " and ",
                                       input.position(rival), " could both be time, so this network cannot stream");
    }
    if (const std::size_t layer = lone_reversal(nodes, said); layer != 0) {
        best.complaint = meta::require(false, "layer ", layer, " looks ahead in time, so this network cannot stream");
    }
    return best;
}

template <class Graph>
inline constexpr auto timeline_of = hana::unpack(typename Graph::nodes{}, []<class... Node>(Node... /*nodes*/) {
    return find_time(Graph::facts, {time_facts{}, time_facts_of<Node>...});
});

} // namespace ctnn::detail::inline CTNN_TARGET
