// Carries out magnitude pruning: shares the kept weights out among the layers, and removes each layer's weakest.
// Technique: a heap in a fixed array finds the weakest few blocks without sorting them all.
#pragma once

#include <ctnn/math/lanes.hpp>
#include <ctnn/math/map.hpp>
#include <ctnn/meta/boxed.hpp>
#include <ctnn/network/effort.hpp>
#include <ctnn/network/tables.hpp>
#include <ctnn/train/pruning.hpp>

#include <boost/hana/unpack.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET {

/// Layers whose table is a row for each input and then the biases.
template <class Node>
inline constexpr bool is_prunable = Node::owns_table && Node::learns && concepts::matrix<Node>;

struct weight_matrix {
    std::size_t weights = 0; ///< 0 for a layer that is not pruned.
    std::size_t sides = 0;   ///< Its inputs plus its neurons.
};

template <class Graph>
inline constexpr auto weight_matrices = boost::hana::unpack(typename Graph::nodes{}, []<class... Node>(Node...) {
    return std::array<weight_matrix, Graph::depth + 1>{
        weight_matrix{}, (is_prunable<Node> ? weight_matrix{(Node::table::rows - 1) * Node::table::columns,
                                                            Node::table::rows - 1 + Node::table::columns}
                                            : weight_matrix{})...};
});

template <class Graph>
inline constexpr std::size_t prunable_weights = [] {
    std::size_t count = 0;
    for (const weight_matrix& matrix : weight_matrices<Graph>) {
        count += matrix.weights;
    }
    return count;
}();

/// The weights that a layer may keep for each of its inputs and neurons, if the network is to lose `share` of them all.
/// So small layers, which have the fewest to spare, stay densest. One that cannot use its part leaves it to the others.
template <class Graph>
constexpr double allowance(double share) {
    const double kept = math::times(1 - share, static_cast<double>(prunable_weights<Graph>));
    double each = 0;
    for (;;) {
        std::size_t in_whole_layers = 0;
        std::size_t sides = 0;
        for (const weight_matrix& matrix : weight_matrices<Graph>) {
            const bool is_whole =
                math::times(each, static_cast<double>(matrix.sides)) >= static_cast<double>(matrix.weights);
            in_whole_layers += is_whole ? matrix.weights : 0;
            sides += is_whole ? 0 : matrix.sides;
        }
        const double next =
            sides == 0 ? 0 : math::quotient(kept - static_cast<double>(in_whole_layers), static_cast<double>(sides));
        if (next <= each) {
            return each;
        }
        each = next;
    }
}

/// A heap with the weakest block on top.
template <std::size_t Capacity>
struct weakest_first {
    struct block {
        double strength;
        std::size_t number;
    };
    block at[Capacity];
    std::size_t size = 0;

    constexpr void arrange() {
        for (std::size_t i = size / 2; i > 0; --i) {
            sink(at[i - 1], i - 1);
        }
    }

    constexpr std::size_t take() {
        const std::size_t weakest = at[0].number;
        --size;
        sink(at[size], 0);
        return weakest;
    }

private:
    constexpr void sink(const block moved, std::size_t place) {
        for (std::size_t child = 0; (child = (2 * place) + 1) < size; place = child) {
            child += child + 1 < size && at[child + 1].strength < at[child].strength ? 1 : 0;
            if (!(at[child].strength < moved.strength)) {
                break;
            }
            at[place] = at[child];
        }
        at[place] = moved;
    }
};

/// Remembers which weights are gone.
template <class Graph, bool InLanes, std::size_t Block>
class pruner {
    using T = typename Graph::value_type;
    using tables = tables_of<Graph, InLanes>;

public:
    /// Of one call to `prune`, and of one to `silence`.
    static constexpr std::uint64_t pruning_effort = prunable_weights<Graph> * (8 + (120 / Block));
    static constexpr std::uint64_t silencing_effort = sweep_effort<Graph>(6);

    constexpr pruner() {} // Not defaulted, because GCC 12 then leaves the zeros unevaluated.

    /// Removes the weakest blocks until `share` of the weights are gone, or a layer is down to its last block.
    constexpr void prune(tables& weights, double share) {
        const double each = allowance<Graph>(share);
        const auto thin = [&]<class Node>(Node /*node*/, const auto& table, auto& gone) {
            if constexpr (is_prunable<Node>) {
                constexpr weight_matrix matrix = weight_matrices<Graph>[Node::index];
                // The nudge keeps rounding from taking a weight of a layer that is to stay whole.
                const auto kept = static_cast<std::size_t>(math::times(each, static_cast<double>(matrix.sides)) + 1e-6);
                if (matrix.weights - removed_[Node::index] > kept) {
                    remove_until(table, gone, removed_[Node::index], matrix.weights - kept);
                }
            }
        };
        tables::for_each_table(thin, weights, gone_);
        silence(weights);
    }

    /// Sets the numbers of pruned weights to zero.
    constexpr void silence(tables& numbers) const {
        const auto clear = []<class Node>(Node /*node*/, auto& table, const auto& gone) {
            if constexpr (is_prunable<Node>) {
                math::map_rows(table, unless_marked, table, gone);
            }
        };
        tables::for_each_table(clear, numbers, gone_);
    }

private:
    static constexpr auto unless_marked = []<class V>(const V& number, const V& mark) {
        return math::where(mark > 0, V{}, number);
    };

    template <class Table>
    static constexpr void remove_until(const Table& table, Table& gone, std::size_t& removed, std::size_t wanted) {
        constexpr std::size_t width = Table::columns;
        constexpr std::size_t bands = ((width - 1) / Block) + 1;
        const auto end_of = [](std::size_t band) { return band + 1 < bands ? (band + 1) * Block : width; };

        meta::boxed<weakest_first<(Table::rows - 1) * bands>> room;
        auto& blocks = room.value;
        math::values<T, width> sizes;
        math::values<T, width> marks;
        for (std::size_t r = 0; r + 1 < Table::rows; ++r) {
            math::map(sizes, [](const auto& weight) { return math::magnitude(weight); }, table.at[r]);
            math::map(marks, math::unchanged, gone.at[r]);
            for (std::size_t band = 0; band < bands; ++band) {
                if (marks.at[band * Block] == 0) {
                    double sum = 0;
                    const std::size_t end = end_of(band);
                    for (std::size_t c = band * Block; c < end; ++c) {
                        sum += sizes.at[c];
                    }
                    blocks.at[blocks.size++] = {math::quotient(sum, static_cast<double>(end - (band * Block))),
                                                (r * bands) + band};
                }
            }
        }

        for (blocks.arrange(); removed < wanted && blocks.size > 1;) {
            const std::size_t number = blocks.take();
            math::map(marks, math::unchanged, gone.at[number / bands]);
            for (std::size_t c = number % bands * Block, end = end_of(number % bands); c < end; ++c, ++removed) {
                marks.at[c] = 1;
            }
            math::map(gone.at[number / bands], math::unchanged, marks);
        }
    }

    tables gone_; ///< 1 for a pruned weight.
    std::size_t removed_[Graph::depth + 1]{};
};

template <class Graph, bool InLanes, class Pruning>
struct pruner_for {
    using type = no_pruning;
};

template <class Graph, bool InLanes, std::size_t Block>
struct pruner_for<Graph, InLanes, magnitude_pruning<Block>> {
    using type = pruner<Graph, InLanes, Block>;
};

} // namespace ctnn::detail::inline CTNN_TARGET
