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

/// `Neurons` in `Groups` equal groups that each read a row of their own.
template <class T, class Activation, std::size_t Inputs, std::size_t Neurons, std::size_t Groups, bool PerChannel>
class neurons {
    static constexpr std::size_t per_group = Neurons / Groups;
    static constexpr std::size_t most_inputs = definitions::most_int8_inputs;
    using row = math::values<T, Neurons>;

public:
    static constexpr meta::sentence complaint = meta::require(
        Inputs <= most_inputs, "a neuron has ", Inputs, " inputs, but its 32-bit sum holds at most ", most_inputs);

    /// Whether each neuron can have an encoding of its own.
    static constexpr bool separable = only_saturates<Activation> || Neurons <= most_separate_tables;
    static constexpr std::size_t encodings = PerChannel ? Neurons : 1;
    static constexpr std::size_t tables = only_saturates<Activation> ? 0 : encodings;

    /// Each input's scale goes into its weights, so the inputs need not share one.
    constexpr void convert(const layer_output& output, const auto& table, const auto& source) {
        meta::boxed<rows> room(table.at[Inputs]);
        row& unit = room.value.unit;
        row& at_anchors = room.value.at_anchors;
        row& anchor_sums = room.value.anchor_sums;
        row& whole = room.value.whole;
        for (std::size_t i = 0; i < Inputs; ++i) {
            const meaning input = source(i);
            if (input.scale == 0) { // A huge constant must cancel against the bias before smaller terms are added.
                math::map(at_anchors, add_multiple{static_cast<T>(input.value)}, at_anchors, table.at[i]);
            } else {
                math::map(unit, widened{static_cast<T>(input.scale / 127)}, unit, table.at[i]);
            }
        }

        const std::size_t count = output.layout.count;
        for (std::size_t c = 0; c < count; ++c) {
            const math::range sums = activation_.sums_that_matter(output.seen[c]);
            const double largest_unit = unit.at[count == 1 ? math::index_of_largest(unit.at) : c];
            output.encodings[c] =
                spanning(output.holds_zero && tables == 0 ? with_zero(sums) : sums, largest_unit / rescale::most_ratio);
        }
        for (std::size_t n = 0; n < Neurons; ++n) {
            const double least_unit = output.encodings[n % count].scale * rescale::least_ratio;
            unit.at[n] = math::nearest_to<T>(math::larger(unit.at[n], least_unit));
        }

        for (std::size_t i = 0; i < Inputs; ++i) {
            const meaning input = source(i);
            math::map(whole, in_units{static_cast<T>(input.scale)}, table.at[i], unit);
            for (std::size_t group = 0; group < Groups; ++group) {
                weights_[group].set(i, whole.at + (group * per_group));
            }
            if (input.scale != 0) {
                math::map(at_anchors, add_multiple{static_cast<T>(input.value)}, at_anchors, table.at[i]);
                math::map(anchor_sums, add_multiple{static_cast<T>(input.anchor)}, anchor_sums, whole);
            }
        }
        for (std::size_t n = 0; n < Neurons; ++n) {
            const double offset = at_anchors.at[n] - math::times<double>(unit.at[n], anchor_sums.at[n]);
            rescales_[n] = rescale_to(unit.at[n], offset, output.encodings[n % count]);
        }
        activation_.convert(output, output);
    }

    /// Neuron n of the layer writes `y[n * stride]`.
    [[gnu::always_inline]] constexpr void forward(byte* y, std::size_t stride, const byte* x,
                                                  std::size_t group = 0) const {
        kernels::int8_affine(y, stride, group * per_group, weights_[group], rescales_, x, activation_);
    }

    constexpr void bounds(byte_ranges y, std::size_t stride, byte_ranges x, std::size_t group = 0) const {
        for (std::size_t neuron = 0; neuron < per_group; ++neuron) {
            std::int32_t least = 0;
            std::int32_t most = 0;
            for (std::size_t i = 0; i < Inputs; ++i) {
                const std::int32_t weight = weights_[group].weight(neuron, i);
                least += weight * (weight < 0 ? x.upper : x.lower)[i];
                most += weight * (weight < 0 ? x.lower : x.upper)[i];
            }
            const std::size_t n = (group * per_group) + neuron;
            activation_.bounds(y.lower[n * stride], y.upper[n * stride], kernels::requantize(least, rescales_[n]),
                               kernels::requantize(most, rescales_[n]), n);
        }
    }

    friend constexpr bool operator==(const neurons&, const neurons&) = default;

private:
    /// A number for each neuron, while `convert` runs.
    struct rows {
        row unit{};        ///< What a weight of 1 is worth, where an input's byte rises by 1.
        row at_anchors;    ///< The float neuron's sum where every input is at its anchor,
        row anchor_sums{}; ///< and the integer neuron's.
        row whole{};       ///< The integer weights of one input.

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

    definitions::int8_matrix<Inputs, per_group> weights_[Groups];
    rescale rescales_[Neurons];
    [[no_unique_address]] activation_after_sums<T, Activation, encodings> activation_;
};

} // namespace ctnn::detail::inline CTNN_TARGET::int8
