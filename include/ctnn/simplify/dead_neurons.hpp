// Which weights of a dense layer still matter.
// A neuron with no weights is a constant, which the next layer's biases take in: that news travels forwards.
// A neuron that no weight reads is of no use, and then neither are its own weights: that travels backwards.
// Technique: each layer's result is a static member that names its neighbour's, so instantiation orders the two passes
// and computes each once.
#pragma once

#include <ctnn/math/lanes.hpp>
#include <ctnn/simplify/folding.hpp>
#include <ctnn/simplify/merging.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET::simplify {

/// A set of neurons. The evaluator handles a word of them for the price of one.
template <std::size_t Width>
struct neuron_set {
    static constexpr std::size_t word_count = (Width + 31) / 32;
    std::uint32_t words[word_count]{};

    constexpr void add(std::size_t neuron) { words[neuron / 32] |= std::uint32_t{1} << (neuron % 32); }

    /// Whether it has any of `count` neurons from `first` on. `count` is a power of two below 32 that divides `first`.
    [[nodiscard]] constexpr bool has(std::size_t first, std::size_t count = 1) const {
        return ((words[first / 32] >> (first % 32)) & ((std::uint32_t{1} << count) - 1)) != 0;
    }

    [[nodiscard]] constexpr bool empty() const {
        std::uint32_t any = 0;
        for (const std::uint32_t part : words) {
            any |= part;
        }
        return any == 0;
    }
};

/// A dense layer's table, and for each input the neurons that give it a weight.
template <class Table>
struct wired_table {
    static constexpr std::size_t inputs = Table::rows - 1;
    static constexpr std::size_t width = Table::columns;
    using neurons = neuron_set<width>;

    Table table;
    neurons readers[inputs]{};
    neurons varying{}; ///< Those that have a weight.
    neurons used{};    ///< Those that the next layer needs.

    constexpr explicit wired_table(const Table& given) : table(given) {}

    constexpr void find_readers(std::size_t input) {
        std::uint32_t* const words = readers[input].words;
        const auto* const weights = table.at[input].at;
        for (std::size_t n = 0; n < width; ++n) {
            words[n / 32] |= std::uint32_t{weights[n] != 0} << (n % 32);
        }
        for (std::size_t w = 0; w < neurons::word_count; ++w) {
            varying.words[w] |= words[w];
        }
    }

    constexpr void forget_unused() {
        for (neurons& of_input : readers) {
            for (std::size_t w = 0; w < neurons::word_count; ++w) {
                of_input.words[w] &= used.words[w];
            }
        }
    }
};

/// After the news that travels forwards.
template <const auto& Net, std::size_t Index>
struct settled {
    static constexpr auto value = [] {
        constexpr std::size_t earlier = merging_of<Net>::plan.fates[Index].fed_by;
        wired_table layer(merging_of<Net>::template table<Index>());
        for (std::size_t input = 0; input < layer.inputs; ++input) {
            if constexpr (earlier != 0) {
                if (const auto& source = settled<Net, earlier>::value; !source.varying.has(input)) {
                    using activation = typename merging_of<Net>::template activation<earlier>;
                    const auto bias = source.table.at[source.inputs].at[input];
                    shift_input(layer.table, input, math::on_scalars(activation::forward, bias));
                    layer.table.at[input] = {};
                }
            }
            layer.find_readers(input);
        }
        return layer;
    }();
};

/// After the news that travels backwards as well.
template <const auto& Net, std::size_t Index>
struct living {
    static constexpr auto value = [] {
        constexpr std::size_t later = merging_of<Net>::plan.fates[Index].feeds;
        auto layer = settled<Net, Index>::value;
        for (std::size_t neuron = 0; neuron < layer.width; ++neuron) {
            if constexpr (later != 0) {
                if (living<Net, later>::value.readers[neuron].empty()) {
                    continue;
                }
            }
            layer.used.add(neuron);
        }
        if (layer.used.empty()) { // No layer can have a width of 0.
            layer.used.add(0);
        }
        layer.forget_unused();
        return layer;
    }();
};

} // namespace ctnn::detail::inline CTNN_TARGET::simplify
