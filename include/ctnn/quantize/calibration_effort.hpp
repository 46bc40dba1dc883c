// What the parts of calibration cost the evaluator. These are upper estimates, from counts on both compilers.
// Technique: Clang's limit counts statements, however wide their vectors, and GCC's grows with the lanes. So each part
// is estimated both ways and the larger counts, and what fits one compiler fits the other.
#pragma once

#include <ctnn/network/effort.hpp>
#include <ctnn/quantize/int8_network.hpp>
#include <ctnn/quantize/outliers.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

/// In the units of meta/stages.hpp.
struct calibration_effort {
    std::uint64_t place_fences, convert;
    std::uint64_t survey, observe, compare; ///< For one row.

    /// A comparison never reads fewer rows than this, if there are so many. An extreme row may come on top.
    static constexpr std::size_t fewest_compared = 4;

    /// For `rows` rows that hold no outlier.
    [[nodiscard]] constexpr std::uint64_t least(std::size_t rows) const {
        return (rows < fewest_rows_for_fences ? 0 : place_fences) + (rows * (survey + observe)) + convert +
               ((rows <= fewest_compared ? rows : fewest_compared + 1) * compare);
    }
};

/// The statements of a layer's `forward`. Its arithmetic runs in lanes, so they go into finding places.
template <class Node, class Layer = typename Node::layer>
constexpr std::uint64_t statements_of() {
    constexpr std::uint64_t call = 120;
    if constexpr (own_effort<Layer> != 0) {
        constexpr std::uint64_t arithmetic = 8 * Layer::multiply_adds;
        return call + ((own_effort<Layer> > arithmetic ? own_effort<Layer> - arithmetic : own_effort<Layer>)*7 / 4);
    } else if constexpr (concepts::matrix_only<Node>) {
        return call * (1 + (Layer::multiply_adds / (Node::table::rows * Node::table::columns)));
    } else {
        return call + (16 * Node::result::size) + (4 * Layer::multiply_adds);
    }
}

/// A unit buys `lanes_per_unit` operations on one lane. A chain of stages, in which GCC frees no memory, affords 1.
template <class Net, class... Nodes>
constexpr calibration_effort effort_of(std::uint64_t lanes_per_unit, hana::basic_tuple<Nodes...>* /*nodes*/) {
    using graph = typename Net::graph;
    const auto larger = [=](std::uint64_t statements, std::uint64_t lanes) {
        return statements > lanes / lanes_per_unit ? statements : lanes / lanes_per_unit;
    };
    const std::uint64_t inputs = Net::input_size;
    const std::uint64_t numbers = total_of(graph::facts, &node_facts::size);
    const std::uint64_t forward = added_up({statements_of<Nodes>()...});
    const std::uint64_t tables = integer_network<graph>::tables;
    const std::uint64_t extra = integer_network<graph>::extra_effort;
    return {.place_fences = 10'000 + (100 * inputs),
            .convert =
                larger((150 * inputs) + (100 * numbers) + (4 * Net::parameter_count) + (12'000 * tables) + (16 * extra),
                       sweep_effort<graph>(16)),
            .survey = 60 + (2 * inputs) + (4 * Net::output_size),
            .observe =
                larger(170 + (2 * inputs) + (8 * Net::output_size) + forward, forward_effort<graph> + (8 * numbers)),
            .compare = larger(500 + (2 * forward) + (28 * numbers) + extra,
                              forward_effort<graph> + int8_network<Net>::call_effort)};
}

template <class Net, std::uint64_t LanesPerUnit>
inline constexpr calibration_effort effort_for =
    effort_of<Net>(LanesPerUnit, static_cast<typename Net::graph::nodes*>(nullptr));

} // namespace ctnn::detail::inline CTNN_TARGET::int8
