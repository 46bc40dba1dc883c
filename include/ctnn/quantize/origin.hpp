// Whether an int8 network was calibrated here, or came with its encodings.
// Technique: a graph's heir carries the answer, so every template that takes the graph can ask.
#pragma once

#include <ctnn/meta/target.hpp>

#include <cstddef>
#include <type_traits>

namespace ctnn {

/// The part of an imported int8 network's type that its topology does not tell. `ctnn-import` writes it.
struct int8_origin {
    /// The tensors that its input and its output are joined from. Each has one encoding, as all its other tensors do.
    std::size_t inputs = 0, outputs = 0;

    /// In each dense layer, all neurons share one ratio.
    bool dense_per_tensor = false;

    /// A neuron or filter may have a ratio of 1/2 or more.
    bool large_ratios = false;
};

namespace detail::inline CTNN_TARGET::int8 {

template <class Graph, int8_origin Origin>
struct imported_graph : Graph {};

template <class Graph, int8_origin Origin>
using graph_from = std::conditional_t<Origin.inputs == 0, Graph, imported_graph<Graph, Origin>>;

template <class Graph>
inline constexpr int8_origin origin_of{};
template <class Graph, int8_origin Origin>
inline constexpr int8_origin origin_of<imported_graph<Graph, Origin>> = Origin;

template <class Graph>
concept imported = origin_of<Graph>.inputs != 0;

} // namespace detail::inline CTNN_TARGET::int8
} // namespace ctnn
