// Softmax in integers.
// Technique: a logit lies at most 255 levels below the largest, so its power comes from a table.
#pragma once

#include <ctnn/math/exponential.hpp>
#include <ctnn/math/map.hpp>
#include <ctnn/quantize/layers/integer_layer.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

/// Over `Size` numbers, in lines of `Length` that lie `Stride` apart.
template <class T, std::size_t Size, std::size_t Length, std::size_t Stride>
class integer_softmax : public integer_layer_defaults {
    static constexpr std::size_t most_classes = 65'536;
    static constexpr std::size_t span = Length * Stride;

public:
    static constexpr meta::sentence complaint = meta::require(
        Length <= most_classes, "it has ", Length, " classes, but a 32-bit sum holds at most ", most_classes);

    static constexpr std::size_t tables = 1;

    constexpr void convert(const layer_output& output, const auto& /*table*/, const encoded_tensor& source) {
        const double scale = source.encoding_of(0).scale;
        math::values<T, 256> exact;
        for (int below = 0; below < 256; ++below) {
            exact.at[below] = static_cast<T>(-below * scale);
        }
        math::map(exact, math::exp, exact);
        std::int32_t power = 65'535;
        for (std::size_t below = 0; below < 256; ++below) { // The bounds need a table that never rises.
            const std::int32_t next = nearest(math::times<double>(exact.at[below], 65'535));
            power = next < power ? next : power;
            powers_[below] = static_cast<std::uint16_t>(power);
        }
        output.encodings[0] = {1.0 / 255, -128};
    }

    template <class Field>
    static constexpr void for_each_field(auto& self, Field& field) {
        field(self.levels_, 255, 256);
        field(self.powers_, 0, 65'535);
        if constexpr (Field::reads) {
            Field::require(self.powers_[0] > 0);
            for (std::size_t below = 1; below < 256; ++below) {
                Field::require(self.powers_[below] <= self.powers_[below - 1]);
            }
        }
    }

    constexpr void forward(byte* y, const byte* x) const { forward_over<Size, Stride>(y, x); }

    template <std::size_t Count, std::size_t Apart>
    constexpr void forward_over(byte* y, const byte* x) const {
        for (std::size_t line = 0; line < Count / Length; ++line) {
            const std::size_t first = first_of<Apart>(line);
            const byte top = largest<Apart>(x + first);
            const std::uint32_t total = total_power<Apart>(x + first, top);
            for (std::size_t i = first; i < first + (Length * Apart); i += Apart) {
                y[i] = share(power(x[i], top), total);
            }
        }
    }

    /// A share rises with its own power, and falls with the others'. Each power falls as the largest logit rises.
    constexpr void bounds(byte_ranges y, byte_ranges x) const {
        for (std::size_t line = 0; line < Size / Length; ++line) {
            const std::size_t first = first_of(line);
            const byte lowest_top = largest(x.lower + first);
            const byte highest_top = largest(x.upper + first);
            const std::uint32_t least_total = total_power(x.lower + first, highest_top);
            const std::uint32_t most_total = total_power(x.upper + first, lowest_top);
            for (std::size_t i = first; i < first + span; i += Stride) {
                const std::uint32_t least = power(x.lower[i], highest_top);
                const std::uint32_t most = power(x.upper[i], lowest_top);
                y.lower[i] = least == 0 ? byte{-128} : share(least, most_total - most + least);
                y.upper[i] = most == 0 ? byte{-128} : share(most, least_total - least + most);
            }
        }
    }

    friend constexpr bool operator==(const integer_softmax&, const integer_softmax&) = default;

private:
    template <class, std::size_t>
    friend struct layer_operations;

    template <std::size_t Apart = Stride>
    static constexpr std::size_t first_of(std::size_t line) {
        return (line / Apart * Length * Apart) + (line % Apart);
    }

    template <std::size_t Apart = Stride>
    static constexpr byte largest(const byte* line) {
        byte top = -128;
        for (std::size_t i = 0; i < Length * Apart; i += Apart) {
            top = line[i] > top ? line[i] : top;
        }
        return top;
    }

    [[nodiscard]] constexpr std::uint32_t power(byte logit, byte top) const {
        return powers_[logit < top ? top - logit : 0];
    }

    template <std::size_t Apart = Stride>
    constexpr std::uint32_t total_power(const byte* line, byte top) const {
        std::uint32_t total = 0;
        for (std::size_t i = 0; i < Length * Apart; i += Apart) {
            total += power(line[i], top);
        }
        return total;
    }

    /// `levels_` part / total, rounded.
    [[nodiscard]] constexpr byte share(std::uint32_t part, std::uint32_t total) const {
        return saturated(static_cast<std::int32_t>(((2U * levels_ * part / total) + 1) / 2) - 128);
    }

    std::uint16_t levels_ = 255;        ///< In a probability of 1. TensorFlow Lite has 256.
    std::uint16_t powers_[256]{65'535}; // The first keeps a total above zero, also if calibration failed.
};

} // namespace ctnn::detail::inline CTNN_TARGET::int8
