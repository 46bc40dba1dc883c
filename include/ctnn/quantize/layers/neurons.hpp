// Neurons in integers, as dense and convolution layers have them: each has its own scale for its weights.
// Technique: the inputs' scales and zeros are folded into the weights and biases, so the inner loop multiplies raw
// bytes.
#pragma once

#include <ctnn/kernels/int8.hpp>
#include <ctnn/math/function.hpp>
#include <ctnn/math/map.hpp>
#include <ctnn/meta/boxed.hpp>
#include <ctnn/quantize/layers/activation.hpp>
#include <ctnn/quantize/layers/integer_layer.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

/// `Weights` is a store of weights, as in definitions/int8_affine.hpp, and `Rescaling` a `rescaling` for its neurons.
template <class T, class Activation, class Weights, class Rescaling, bool PerChannel>
class neurons {
    static constexpr std::size_t inputs = Weights::inputs;
    static constexpr std::size_t count = Weights::neurons;
    static constexpr std::size_t most_inputs = definitions::most_int8_inputs;
    using row = math::values<T, count>;

public:
    static constexpr meta::sentence complaint = meta::require(
        inputs <= most_inputs, "a neuron has ", inputs, " inputs, but its 32-bit sum holds at most ", most_inputs);

    /// Whether each neuron can have an encoding of its own.
    static constexpr bool separable = only_saturates<Activation> || count <= most_separate_tables;
    static constexpr std::size_t encodings = PerChannel ? count : 1;
    static constexpr std::size_t tables = only_saturates<Activation> ? 0 : encodings;

    Weights weights;
    Rescaling to_bytes;
    [[no_unique_address]] activation_after_sums<T, Activation, encodings> activation;

    /// Each input's scale goes into its weights, so the inputs need not share one.
    constexpr void convert(const layer_output& output, const auto& table, const auto& source) {
        meta::boxed<rows> room(table.at[inputs]);
        row& unit = room.value.unit;
        row& at_anchors = room.value.at_anchors;
        row& anchor_sums = room.value.anchor_sums;
        for (std::size_t i = 0; i < inputs; ++i) {
            const meaning input = source(i);
            if (input.scale == 0) { // A huge constant must cancel against the bias before smaller terms are added.
                math::map(at_anchors, add_multiple{static_cast<T>(input.value)}, at_anchors, table.at[i]);
            } else {
                math::map(unit, widened{static_cast<T>(input.scale / 127)}, unit, table.at[i]);
            }
        }

        const std::size_t distinct = output.layout.count;
        for (std::size_t c = 0; c < distinct; ++c) {
            const math::range sums = activation.sums_that_matter(output.seen[c]);
            const double largest_unit = unit.at[distinct == 1 ? math::index_of_largest(unit.at) : c];
            output.encodings[c] =
                spanning(output.holds_zero && tables == 0 ? with_zero(sums) : sums, largest_unit / most_ratio);
        }
        for (std::size_t n = 0; n < count; ++n) {
            const double least_unit = output.encodings[n % distinct].scale * least_ratio;
            unit.at[n] = math::nearest_to<T>(math::larger(unit.at[n], least_unit));
        }

        fill_weights(weights, [&](std::size_t i, std::size_t half) -> const T* {
            row& whole = room.value.whole[half];
            if (i >= inputs) {
                math::detail::clear(whole);
                return whole.at;
            }
            const meaning input = source(i);
            math::map(whole, in_units{static_cast<T>(input.scale)}, table.at[i], unit);
            if (input.scale != 0) {
                math::map(at_anchors, add_multiple{static_cast<T>(input.value)}, at_anchors, table.at[i]);
                math::map(anchor_sums, add_multiple{static_cast<T>(input.anchor)}, anchor_sums, whole);
            }
            return whole.at;
        });
        for (std::size_t n = 0; n < count; ++n) {
            const double offset = at_anchors.at[n] - math::times<double>(unit.at[n], anchor_sums.at[n]);
            rescale_to(to_bytes, n, unit.at[n], offset, output.encodings[n % distinct]);
        }
        activation.convert(output, output);
    }

    static constexpr void for_each_field(auto& self, auto& field) {
        field.weights(self.weights);
        rescaling_fields(self.to_bytes, field);
        decltype(activation)::for_each_field(self.activation, field);
    }

    /// Of neuron `n`, where `x` is its inputs.
    constexpr void bounds(byte& lower, byte& upper, std::size_t n, byte_ranges x) const {
        std::int32_t least = 0;
        std::int32_t most = 0;
        for (std::size_t i = 0; i < inputs; ++i) {
            const std::int32_t weight = weights.weight(n, i);
            least += weight * (weight < 0 ? x.upper : x.lower)[i];
            most += weight * (weight < 0 ? x.lower : x.upper)[i];
        }
        activation.bounds(lower, upper, kernels::requantize(least, to_bytes, n), kernels::requantize(most, to_bytes, n),
                          n);
    }

    friend constexpr bool operator==(const neurons&, const neurons&) = default;

private:
    /// A number for each neuron, while `convert` runs.
    struct rows {
        row unit{};        ///< What a weight of 1 is worth, where an input's byte rises by 1.
        row at_anchors;    ///< The float neuron's sum where every input is at its anchor,
        row anchor_sums{}; ///< and the integer neuron's.
        row whole[2]{};    ///< The integer weights of two inputs.

        constexpr explicit rows(const row& biases) : at_anchors(biases) {}
    };

    /// The unit that one more weight needs too.
    struct widened {
        T share;

        constexpr auto operator()(const auto& unit, const auto& weight) const {
            const auto needed = math::magnitude(weight * share);
            return math::where(needed > unit, needed, unit);
        }
    };

    /// A weight as the nearest whole number of units.
    struct in_units {
        T input_scale;

        constexpr auto operator()(const auto& weight, const auto& unit) const {
            constexpr T rounder = math::detail::format<T>::rounder;
            return weight * input_scale / unit + rounder - rounder;
        }
    };

    struct add_multiple {
        T factor;
        constexpr auto operator()(const auto& sum, const auto& term) const { return sum + term * factor; }
    };
};

} // namespace ctnn::detail::inline CTNN_TARGET::int8
