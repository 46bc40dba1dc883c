// A layer's outputs as sums of terms, which is how the prover and the quantiser read most layers.
// Technique: a layer that only moves numbers is run on inputs that hold their own numbers, which shows where each goes.
#pragma once

#include <ctnn/layers/contract.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/meta/boxed.hpp>
#include <ctnn/meta/slot.hpp>

#include <array>
#include <cstddef>
#include <utility>

namespace ctnn::meta::inline CTNN_TARGET::members {
CTNN_DETAIL_MEMBER(operations);
} // namespace ctnn::meta::inline CTNN_TARGET::members

namespace ctnn::concepts {

/// It restates `forward` as sums, products and activations, by `list_operations(table, circuit, y, x...)`.
template <class Node>
concept lists_operations = requires { requires Node::layer::operations.neurons > 0; } &&
                           detail::states_constant<Node, meta::members::operations>;

} // namespace ctnn::concepts

namespace ctnn::detail::inline CTNN_TARGET {

/// A list of the prover's neurons for every tensor of a graph.
template <class Graph>
class neuron_tensors {
public:
    /// Where each tensor's list begins.
    static constexpr auto starts = [] {
        std::array<std::size_t, Graph::depth + 2> found{};
        for (std::size_t i = 0; i <= Graph::depth; ++i) {
            found[i + 1] = found[i] + Graph::facts[i].size;
        }
        return found;
    }();

    constexpr neuron_id* of(std::size_t tensor) { return neurons_ + starts[tensor]; }

private:
    neuron_id neurons_[starts.back()];
};

template <class Node>
concept has_terms = concepts::only_moves<Node> || concepts::lists_terms<Node>;

template <class Node, class = typename Node::sources, class = std::make_index_sequence<Node::reads.size()>>
struct terms_of;

template <has_terms Node, class... Source, std::size_t... Position>
struct terms_of<Node, tensor_list<Source...>, std::index_sequence<Position...>> {
    /// The most that one output has, and the most roundings that one passes through.
    static constexpr std::size_t terms = [] {
        if constexpr (concepts::only_moves<Node>) {
            return 1;
        } else {
            return Node::layer::terms;
        }
    }();
    static constexpr std::size_t roundings = [] {
        if constexpr (concepts::only_moves<Node>) {
            return 0;
        } else {
            return Node::layer::roundings;
        }
    }();

    /// Calls `sums.add` and its kin, as layers/bounds.hpp describes them.
    static constexpr void list(const auto& table, auto& sums) {
        if constexpr (concepts::only_moves<Node>) {
            list_moves(table, sums);
        } else {
            Node::layer::list_terms(table, sums);
        }
    }

private:
    using T = typename Node::result::values::value_type;
    static constexpr std::size_t sizes[sizeof...(Source)] = {Source::size...};

    template <std::size_t Index, class Tensor>
    using slot = meta::slot<Index, typename Tensor::values>;

    struct trial : slot<Position, Source>... {
        typename Node::result::values moved;

        /// The sources count on from `step`, as if they lay end to end.
        constexpr trial(const auto& table, T step) {
            static_assert((Source::size + ...) < 1U << 24U, "a float counts no further");
            T last = 0;
            const auto number = [&](auto& source) {
                for (T& one : source.at) {
                    one = last += step;
                }
            };
            (number(static_cast<slot<Position, Source>&>(*this).value), ...);
            Node::layer::forward(table, moved, std::as_const(static_cast<slot<Position, Source>&>(*this).value)...);
        }
    };

    /// What ignores the sign of the inputs is a constant.
    static constexpr void list_moves(const auto& table, auto& sums) {
        const meta::boxed<trial> counted(table, T(1));
        const meta::boxed<trial> negated(table, T(-1));
        for (std::size_t i = 0; i < Node::result::size; ++i) {
            const T moved = counted.value.moved.at[i];
            if (!math::is_finite(moved) || moved == negated.value.moved.at[i]) {
                sums.set_bias(i, moved);
                continue;
            }
            std::size_t source = 0;
            std::size_t index = static_cast<std::size_t>(moved) - 1;
            for (; index >= sizes[source]; ++source) {
                index -= sizes[source];
            }
            sums.add(i, source, index, 1);
        }
    }
};

} // namespace ctnn::detail::inline CTNN_TARGET
