// Follows time through a graph, to learn whether it can run one step a call along a given axis.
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
    enum class kind : std::uint8_t {
        constant,
        summary,   ///< It describes the last step.
        lone_step, ///< A sequence of one step that has lost its axis. Any axis of length 1 can be time again.
        sequence,
        end_to_end ///< Flattened sequences, which only the network's output may join.
    };

    kind is = kind::constant;
    int axis = 0;
    std::ptrdiff_t first = 0;    ///< When its first step is complete. Padding comes before the input's step 0.
    std::size_t zeros = 0;       ///< How many steps from that one on are padding.
    std::size_t repeated_by = 0; ///< The layer that made those copies of the first step, if one did.
    std::size_t ahead = 0;       ///< Steps at its end that the next input would change.
    std::size_t looks_ahead = 0; ///< The first layer that added such a step, or flattened a sequence.
    tensor_shape step{};         ///< The shape of what a stream holds.
};

/// What a layer does in a stream.
struct role_in_time {
    int axis = 0;          ///< Of time in what it reads, or 0 if it takes that whole.
    bool resumes = false;  ///< If it has state, that passes from call to call.
    bool copies = false;   ///< It passes each step on,
    std::size_t delay = 0; ///< so many steps later,
    bool pads = false;     ///< and perhaps after steps that are all `padding`.
    double padding = 0;
    bool repeats_first = false; ///< Its past begins as copies of its first input.
};

/// What a node says of time, as a value.
struct time_facts {
    timing (*along)(const tensor_shape& input, int axis);
    bool is_constant, only_moves, reshapes, has_state, resumes;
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
inline constexpr time_facts time_facts_of{timing_of<Node>,
                                          concepts::has_form<Node, forms::constant>,
                                          concepts::only_moves<Node>,
                                          concepts::has_form<Node, forms::reshape>,
                                          Node::layer::state_size > 0,
                                          concepts::stateful<Node>};

template <std::size_t Count>
struct timeline {
    using enum in_time::kind;
    using all_nodes = std::array<node_facts, Count>;
    using all_said = std::array<time_facts, Count>;

    /// Past this, a layer's ring or the priming of a stream would be out of all proportion.
    static constexpr std::size_t longest_reach = (1U << 24U) - 1;

    std::array<in_time, Count> tensors{};
    std::array<role_in_time, Count> roles{};
    bool remembers = false; ///< Some layer computes with earlier steps.
    bool delays = false;    ///< Some layer cuts off real steps at the end, and so gives older ones.
    /// A window's past begins as zeros, which is all that most padding needs. But if layers compute on padding, a
    /// stream must run through it before its first step.
    bool is_primed = false;
    std::size_t refused_at = 0; ///< The layer at fault, if there is one.
    bool names_cause = false;   ///< It could take this axis as time, but for what the complaint says.
    meta::sentence complaint;

    /// With time along one `axis` of the input. With 0, the input is a lone step.
    constexpr timeline(const all_nodes& nodes, const all_said& said, int axis) {
        for (std::size_t i = 0; i < Count; ++i) {
            tensors[i].step = nodes[i].shape;
        }
        tensors[0].is = axis == 0 ? lone_step : sequence;
        tensors[0].axis = axis;
        tensors[0].step = axis == 0 ? nodes[0].shape : nodes[0].shape.with(axis, 1);
        for (std::size_t i = 1; i < Count && refused_at == 0; ++i) {
            if (!said[i].is_constant) {
                follow(i, nodes, said[i]);
            }
        }
        const in_time& output = tensors[Count - 1];
        require(output.is != end_to_end || (remembers && nodes[Count - 1].reads.size() > 1), output.looks_ahead);
        require_causal(output, Count - 1);
        for (const in_time& tensor : tensors) {
            if (is_primed && tensor.repeated_by != 0 && refused_at == 0) {
                require(false, tensor.repeated_by);
                refused_at = Count - 1; // It has come further than any other axis.
            }
        }
    }

    /// With the whole input as one step. That is safe unless the input looks like a sequence that nothing remembers.
    constexpr timeline(const all_nodes& nodes, const all_said& said) {
        const auto is_one_step = [](const tensor_shape& shape) { return shape.before(-1) == 1; };
        for (const time_facts& layer : said) {
            remembers = remembers || layer.has_state;
        }
        tensors[0] = {.is = sequence, .step = nodes[0].shape};
        for (std::size_t i = 1; i < Count; ++i) {
            const std::size_t first = nodes[i].reads[0];
            bool fits = is_one_step(nodes[0].shape) && !nodes[i].slides;
            for (const std::size_t source : nodes[i].reads) {
                tensors[i].is = !said[i].is_constant && tensors[source].is == sequence ? sequence : tensors[i].is;
                fits = fits && (!said[i].has_state || source == first || tensors[source].is == constant);
            }
            tensors[i].step = nodes[i].shape;
            roles[i].resumes = tensors[first].is == sequence;
            const bool splits = said[i].only_moves && nodes[i].size < nodes[first].size;
            require(fits &&
                        (said[i].has_state ? said[i].resumes && is_one_step(nodes[first].shape) : remembers || !splits),
                    i);
        }
    }

    /// The steps that a stream takes before its first input.
    [[nodiscard]] constexpr std::size_t priming() const {
        std::ptrdiff_t earliest = 0;
        for (const in_time& tensor : tensors) {
            earliest = is_primed && tensor.first < earliest ? tensor.first : earliest;
        }
        return static_cast<std::size_t>(-earliest);
    }

    /// After how many steps of a stream, with those, a tensor holds its own. Until then it is no part of the sequence.
    [[nodiscard]] constexpr std::size_t begin_of(std::size_t tensor, std::size_t primed_steps) const {
        const auto offset = static_cast<std::ptrdiff_t>(is_primed ? primed_steps : tensors[tensor].zeros);
        return static_cast<std::size_t>(tensors[tensor].first + offset);
    }

private:
    constexpr void require(bool holds, std::size_t layer, const char* fault = " needs the whole sequence at once") {
        if (!holds && refused_at == 0) {
            refused_at = layer;
            complaint = meta::require(false, "layer ", layer, fault, ", so this network cannot stream");
        }
    }

    constexpr void require_of_time(bool holds, std::size_t layer, const char* fault) {
        names_cause = names_cause || (!holds && refused_at == 0);
        require(holds, layer, fault);
    }

    constexpr void require_causal(const in_time& tensor, std::size_t layer) {
        if (tensor.ahead > 0 && refused_at == 0) {
            require_of_time(false, tensor.looks_ahead, " looks ahead in time");
            refused_at = layer;
        }
    }

    constexpr void follow(std::size_t i, const all_nodes& nodes, const time_facts& said) {
        std::size_t timed = nodes[i].reads[0]; // The source that has most of time in it.
        bool is_mixed = false;
        for (const std::size_t source : nodes[i].reads) {
            timed = tensors[source].is > tensors[timed].is ? source : timed;
        }
        for (const std::size_t source : nodes[i].reads) {
            is_mixed = is_mixed || (tensors[source].is != constant && tensors[source].is != tensors[timed].is);
            // A layer with state steps through its first source, and begins from any other.
            require(!said.has_state || tensors[timed].is <= summary || tensors[source].is == constant ||
                        (source == nodes[i].reads[0] && source == timed),
                    i);
        }
        const in_time& in = tensors[timed];
        const tensor_shape& shape = nodes[timed].shape;
        const bool is_long = in.is == end_to_end || (in.is == sequence && shape.along(in.axis) > 1);
        if (is_long && joins_flat(i, nodes, said)) {
            lay_end_to_end(i, nodes);
        } else if (in.is == end_to_end) {
            require(false, in.looks_ahead);
        } else if (in.is == sequence && !is_mixed) {
            const int other = is_long ? 0 : remembered_axis(shape, said, in.axis);
            const bool is_twin = other != 0 && shape.after(other) == shape.after(in.axis); // As in a shape of 1x1.
            take_steps(i, nodes, said, timed, is_twin ? other : in.axis);
        } else if (const int axis = in.is == lone_step ? remembered_axis(shape, said, 0) : 0; axis != 0) {
            take_steps(i, nodes, said, timed, axis);
        } else { // Each source is its newest step, and the layer takes them as they are.
            require(!is_long && !(in.is == lone_step && lengthens(i, nodes, said, shape)), i);
            require_causal(in, i);
            tensors[i].is = in.is == sequence ? lone_step : in.is;
            tensors[i].first = in.first;
            is_primed = is_primed || in.zeros > 0;
        }
    }

    /// The axis of length 1 along which a layer would look back, or 0. Of several it is `preferred`, or the first.
    static constexpr int remembered_axis(const tensor_shape& shape, const time_facts& said, int preferred) {
        int found = 0;
        for (int axis = -static_cast<int>(shape.rank); axis < 0; ++axis) {
            const timing step = shape.along(axis) == 1 ? said.along(shape, axis) : timing{};
            const bool looks_back = step.axis != 0 && (said.has_state || step.span > 1 || step.zeros_before > 0);
            found = looks_back && (found == 0 || axis == preferred) ? axis : found;
        }
        return found;
    }

    /// Whether a layer makes more steps of a lone one by other means than padding, as a join does.
    static constexpr bool lengthens(std::size_t i, const all_nodes& nodes, const time_facts& said,
                                    const tensor_shape& shape) {
        bool found = false;
        for (int axis = -static_cast<int>(shape.rank); axis < 0; ++axis) {
            found = found || (shape.along(axis) == 1 && nodes[i].shape.along(axis) > 1);
        }
        return found && said.only_moves && nodes[i].size > shape.size() && shape.rank > 1 &&
               nodes[i].shape.rank == shape.rank && i + 1 < Count;
    }

    static constexpr bool joins_flat(std::size_t i, const all_nodes& nodes, const time_facts& said) {
        std::size_t total = 0;
        for (const std::size_t source : nodes[i].reads) {
            total += nodes[source].size;
        }
        return said.only_moves && nodes[i].reads.size() > 1 && nodes[i].shape.rank == 1 && nodes[i].size == total;
    }

    /// A model with several outputs gives the newest step of each.
    constexpr void lay_end_to_end(std::size_t i, const all_nodes& nodes) {
        in_time& out = tensors[i] = {.is = end_to_end, .looks_ahead = i, .step = {1, {0}}};
        for (const std::size_t source : nodes[i].reads) {
            require_causal(tensors[source], i);
            out.step.extent[0] += tensors[source].step.size();
        }
    }

    /// Padding that repeats the first step cannot be primed, so it must go straight into the past of a window.
    constexpr void follow_copies(std::size_t i, const in_time& in, const timing& step, const time_facts& said) {
        const bool reads_copies = in.zeros > 0 && in.repeated_by != 0;
        require(!(reads_copies && (step.zeros_before > 0 || said.has_state)) && !(step.repeats_first && in.zeros > 0),
                i);
        roles[i].repeats_first = reads_copies && (step.span > 1 || roles[i].delay > 0);
        tensors[i].repeated_by = step.repeats_first ? i : reads_copies ? in.repeated_by : 0;
    }

    constexpr void take_steps(std::size_t i, const all_nodes& nodes, const time_facts& said, std::size_t timed,
                              int axis) {
        const in_time& in = tensors[timed];
        for (const std::size_t source : nodes[i].reads) {
            const in_time& other = tensors[source];
            if (other.is == sequence && other.ahead != in.ahead) {
                require_causal(other.ahead > in.ahead ? other : in, i);
            }
            require(other.is != sequence || (other.axis == in.axis && other.first == in.first), i);
            is_primed = is_primed || (other.zeros > 0 && nodes[i].reads.size() > 1);
        }
        const timing step = said.along(nodes[timed].shape, axis);
        if (step.axis == 0 && said.reshapes && nodes[i].shape.rank == 1) {
            roles[i] = {.axis = axis, .copies = true};
            lay_end_to_end(i, nodes);
            return;
        }
        require_of_time(!step.changes_rate, i, " changes the rate");
        require(step.axis != 0 && said.has_state == said.resumes && (step.copies || step.zeros_before < step.span), i);

        in_time& out = tensors[i] = in;
        out.is = sequence;
        out.axis = step.axis;
        out.step = nodes[i].shape.with(step.axis, 1);
        out.looks_ahead = out.ahead == 0 ? i : out.looks_ahead;
        out.ahead += step.added_after;

        // A slice cuts off the future first. If it cuts off more, its newest step is an older one.
        const std::size_t delay = step.dropped_last > out.ahead ? step.dropped_last - out.ahead : 0;
        out.ahead -= step.dropped_last - delay;
        require(delay == 0 || (step.copies && !step.ends_sequence), i);

        // A window or a slice uses up the padding first, and then waits for real steps.
        const std::size_t lost = step.dropped_first + delay + step.span - 1;
        require_of_time(lost <= longest_reach && step.zeros_before <= longest_reach, i,
                        " reaches back over 16777215 steps");
        out.first += static_cast<std::ptrdiff_t>(lost) - static_cast<std::ptrdiff_t>(step.zeros_before);
        out.zeros = in.zeros + step.zeros_before > lost ? in.zeros + step.zeros_before - lost : 0;

        const bool keeps_zeros = step.copies || (said.only_moves && nodes[i].size <= nodes[timed].size);
        const bool pads = step.copies && step.zeros_before > 0;
        is_primed = is_primed || (out.zeros > 0 && !keeps_zeros) || (pads && step.padding != 0);
        remembers = remembers || said.has_state || step.span > 1;
        delays = delays || delay > 0;
        roles[i] = {axis, true, step.copies, delay, pads, step.padding};
        follow_copies(i, in, step, said);

        if (step.ends_sequence) {
            require_causal(out, i);
            // If one step was all that there was to keep, nothing has been summed up.
            const std::size_t length = nodes[timed].shape.along(axis);
            const bool is_lone = said.reshapes || (length > 1 && length == step.dropped_last + 1);
            out = {.is = is_lone ? lone_step : summary,
                   .first = out.first + static_cast<std::ptrdiff_t>(out.zeros),
                   .step = nodes[i].shape};
        }
    }
};

} // namespace ctnn::detail::inline CTNN_TARGET
