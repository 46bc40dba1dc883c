// Writes a dense layer with only the weights that matter: as a narrower dense layer, or as a sparse one.
// Technique: bits computed from the weights expand into a pack of template arguments, which names the new layer.
#pragma once

#include <ctnn/layers/dense.hpp>
#include <ctnn/layers/sparse.hpp>
#include <ctnn/simplify/dead_neurons.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <utility>

namespace ctnn::detail::inline CTNN_TARGET::simplify {

/// Fetching a block's input costs about as much as this many weights. It is the same for every processor, since the
/// layer that it selects decides the order of the sums.
inline constexpr std::size_t block_overhead = 8;

/// The neurons that stay, by their old numbers.
template <std::size_t Width>
struct selection {
    std::size_t at[Width]{};
    std::size_t count = 0;

    /// Neurons go only a whole band at a time, since any other gap would shift later blocks off their weights.
    constexpr selection(const neuron_set<Width>& used, std::size_t block) {
        for (std::size_t neuron = 0; neuron < Width; ++neuron) {
            if (used.has(neuron - (neuron % block), block)) {
                at[count++] = neuron;
            }
        }
    }

    constexpr selection() : count(Width) {
        for (std::size_t neuron = 0; neuron < Width; ++neuron) {
            at[neuron] = neuron;
        }
    }
};

/// How many blocks of this size hold a weight that matters.
constexpr std::size_t blocks_in(const auto& layer, std::size_t block) {
    const auto first_of_each = static_cast<std::uint32_t>(0xFFFF'FFFFU / ((std::uint32_t{1} << block) - 1));
    std::size_t count = 0;
    for (const auto& readers : layer.readers) {
        for (std::uint32_t bits : readers.words) {
            for (std::size_t reach = 1; reach < block; reach *= 2) {
                bits |= bits >> reach;
            }
            count += static_cast<std::size_t>(__builtin_popcountl(bits & first_of_each));
        }
    }
    return count;
}

/// The size of block at which the layer is cheapest, or 0 if it is cheapest dense.
constexpr std::size_t cheapest_block(const auto& layer, std::size_t inputs) {
    std::size_t best = 0;
    std::size_t least = (inputs + 1) * selection(layer.used, 1).count;
    for (const std::size_t block : {16U, 8U, 4U, 2U, 1U}) {
        const std::size_t blocks = blocks_in(layer, block);
        const std::size_t cost =
            ((blocks == 0 ? 1 : blocks) * (block + block_overhead)) + selection(layer.used, block).count;
        if (cost < least) {
            best = block;
            least = cost;
        }
    }
    return best;
}

template <const auto& Net, std::size_t Index>
class packed {
    static constexpr const auto& old = living<Net, Index>::value;
    static constexpr std::size_t earlier = merging_of<Net>::plan.fates[Index].fed_by;
    using activation = typename merging_of<Net>::template activation<Index>;

    static constexpr auto inputs = [] {
        if constexpr (earlier != 0) {
            return packed<Net, earlier>::neurons;
        } else {
            return selection<old.inputs>{};
        }
    }();
    static constexpr std::size_t block = cheapest_block(old, inputs.count);

public:
    static constexpr selection neurons{old.used, block == 0 ? 1 : block};

private:
    static constexpr std::size_t bands = block == 0 ? 0 : (neurons.count + block - 1) / block;

    static constexpr auto pattern = [] {
        neuron_set<(bands == 0 ? 1 : bands * inputs.count)> kept;
        for (std::size_t band = 0; band < bands; ++band) {
            for (std::size_t input = 0; input < inputs.count; ++input) {
                if (old.readers[inputs.at[input]].has(neurons.at[band * block], block)) {
                    kept.add((band * inputs.count) + input);
                }
            }
        }
        if (kept.empty()) {
            kept.add(0);
        }
        return kept;
    }();

    template <std::size_t... Word>
    static auto cheapest(std::index_sequence<Word...> /*words*/) {
        if constexpr (block == 0) {
            return dense<neurons.count, activation>{};
        } else {
            return sparse<neurons.count, kept_blocks<block, pattern.words[Word]...>, activation>{};
        }
    }

public:
    using type = decltype(cheapest(std::make_index_sequence<pattern.word_count>{}));

    /// The table of `type`, as the layer `Node` of the new network.
    template <class Node>
    static constexpr typename Node::table table() {
        typename Node::table result{};
        const auto copy = [&](std::size_t to, std::size_t from, std::size_t first_neuron) {
            for (std::size_t c = 0; c < result.columns && first_neuron + c < neurons.count; ++c) {
                result.at[to].at[c] = old.table.at[from].at[neurons.at[first_neuron + c]];
            }
        };
        if constexpr (block == 0) {
            for (std::size_t input = 0; input < inputs.count; ++input) {
                copy(input, inputs.at[input], 0);
            }
            copy(inputs.count, old.inputs, 0);
        } else {
            Node::layer::lists.for_each(
                [&](std::size_t k, std::size_t band, std::size_t input) { copy(k, inputs.at[input], band * block); });
            for (std::size_t band = 0; band < bands; ++band) {
                copy(Node::layer::blocks + band, old.inputs, band * block);
            }
        }
        return result;
    }
};

} // namespace ctnn::detail::inline CTNN_TARGET::simplify
