// The weighted sums of a layer in integers, and how its weights are stored.
// Technique: integer sums are exact, so a kernel may add in any order. The weights lie as kernels/int8_product.hpp
// wants them on every target, which keeps a network's bytes the same under any flags.
#pragma once

#include <ctnn/definitions/int8.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::definitions::inline CTNN_TARGET {

/// Weights lie within 127 of zero, so that this many products stay within `rescale::largest_sum`.
inline constexpr std::size_t most_int8_inputs = 32'768;

template <std::size_t Inputs, std::size_t Neurons>
struct int8_matrix {
    static constexpr std::size_t columns = (Neurons + 1) / 2;

    /// Each 16-bit half is 256 a + b. In column c, b is a weight of neuron c, and a of neuron `columns + c`.
    /// Of each four inputs, the first row holds 0 and 2 in its two halves, and the second 1 and 3.
    std::int32_t words[2 * ((Inputs + 3) / 4) * columns]{};

    static constexpr std::size_t row_of(std::size_t input) { return ((input / 4 * 2) + (input % 2)) * columns; }

    /// Sets every neuron's weight for one input. `weights` holds whole numbers.
    constexpr void set(std::size_t input, const auto* weights) {
        std::int32_t* row = words + row_of(input);
        const bool upper = input % 4 >= 2;
        for (std::size_t c = 0; c < columns; ++c) {
            const auto half = static_cast<std::int32_t>(weights[c]) +
                              (columns + c < Neurons ? 256 * static_cast<std::int32_t>(weights[columns + c]) : 0);
            row[c] = upper ? (row[c] & 0xFFFF) | (half << 16) : (row[c] & ~0xFFFF) | (half & 0xFFFF);
        }
    }

    [[nodiscard]] constexpr std::int32_t weight(std::size_t neuron, std::size_t input) const {
        const auto half =
            static_cast<std::int16_t>(words[row_of(input) + (neuron % columns)] >> (input % 4 >= 2 ? 16 : 0));
        return neuron < columns ? static_cast<std::int8_t>(half) : (half - static_cast<std::int8_t>(half)) >> 8;
    }

    friend constexpr bool operator==(const int8_matrix&, const int8_matrix&) = default;
};

/// y[n stride] = finish(requantize(Σ weight(n, i) x[i]), n), where the matrix holds the neurons from n = `first` on.
/// A `finish` that gives back its byte says `is_identity`.
template <std::size_t Inputs, std::size_t Neurons>
constexpr void int8_affine(std::int8_t* y, std::size_t stride, std::size_t first,
                           const int8_matrix<Inputs, Neurons>& weights, const rescale* rescales, const std::int8_t* x,
                           const auto& finish) {
    for (std::size_t n = first; n < first + Neurons; ++n) {
        std::int32_t sum = 0;
        for (std::size_t i = 0; i < Inputs; ++i) {
            sum += weights.weight(n - first, i) * x[i];
        }
        y[n * stride] = finish(requantize(sum, rescales[n]), n);
    }
}

} // namespace ctnn::definitions::inline CTNN_TARGET
