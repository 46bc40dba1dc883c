// The weighted sums of a layer in integers, and how its weights lie in memory.
// Technique: integer sums are exact, so a kernel may add in any order. The weights lie as kernels/int8_product.hpp
// wants them on every target, which keeps a network's bytes the same under any flags.
#pragma once

#include <ctnn/definitions/int8.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::definitions::inline CTNN_TARGET {

/// Weights lie within 127 of zero, so that this many products stay within `largest_sum`.
inline constexpr std::size_t most_int8_inputs = 32'768;

/// A kernel may sum the halves of a matrix as they lie. 256 A + B must then be taken apart after so many inputs.
inline constexpr std::size_t longest_mixed_run = 512;

/// Any store of weights has `inputs`, `neurons` and `weight(neuron, input)`. It is filled two inputs at a time, by
/// `set_pair` for each of its `pairs`, and `input_of` says which inputs those are.
template <std::size_t Inputs, std::size_t Neurons>
struct int8_matrix {
    static constexpr std::size_t inputs = Inputs;
    static constexpr std::size_t neurons = Neurons;
    static constexpr std::size_t columns = (Neurons + 1) / 2;
    static constexpr std::size_t pairs = 2 * ((Inputs + 3) / 4);

    /// Each 16-bit half is 256 a + b. In column c, b is a weight of neuron c, and a of neuron `columns + c`.
    /// Of each four inputs, the first row holds 0 and 2 in its two halves, and the second 1 and 3.
    std::int32_t words[pairs * columns]{};

    static constexpr std::size_t row_of(std::size_t input) { return ((input / 4 * 2) + (input % 2)) * columns; }

    /// It may be past the last input, and then its weights are 0.
    static constexpr std::size_t input_of(std::size_t pair, std::size_t half) {
        return (pair / 2 * 4) + (pair % 2) + (2 * half);
    }

    /// `low` and `high` hold a whole number for each neuron.
    constexpr void set_pair(std::size_t pair, const auto* low, const auto* high) {
        using word = std::int32_t;
        std::int32_t* row = words + (pair * columns);
        for (std::size_t b = 0, a = columns; b < columns; ++b, ++a) { // One statement, since Clang counts those.
            row[b] = (static_cast<word>(a < Neurons ? (256 * low[a]) + low[b] : low[b]) & 0xFFFF) |
                     (static_cast<word>(a < Neurons ? (256 * high[a]) + high[b] : high[b]) << 16);
        }
    }

    [[nodiscard]] constexpr std::int32_t weight(std::size_t neuron, std::size_t input) const {
        const auto half =
            static_cast<std::int16_t>(words[row_of(input) + (neuron % columns)] >> (input % 4 >= 2 ? 16 : 0));
        return neuron < columns ? static_cast<std::int8_t>(half) : (half - static_cast<std::int8_t>(half)) >> 8;
    }

    friend constexpr bool operator==(const int8_matrix&, const int8_matrix&) = default;
};

/// Σ weight(neuron, i) x[i]
template <class Weights>
constexpr std::int32_t int8_sum(const Weights& weights, std::size_t neuron, const std::int8_t* x) {
    std::int32_t sum = 0;
    for (std::size_t i = 0; i < Weights::inputs; ++i) {
        sum += weights.weight(neuron, i) * x[i];
    }
    return sum;
}

template <std::size_t Inputs, std::size_t Neurons>
constexpr void int8_dense(std::int8_t* y, const int8_matrix<Inputs, Neurons>& weights, const auto& by,
                          const std::int8_t* x) {
    for (std::size_t n = 0; n < Neurons; ++n) {
        y[n] = requantize(int8_sum(weights, n, x), by, n);
    }
}

} // namespace ctnn::definitions::inline CTNN_TARGET
