// What the prover knows about every neuron on one region of inputs, and the rounding that it allows for.
// Technique: each sum has a *slack* that bounds its rounding, so the rest of the prover reasons in real numbers.
//
// The neurons of all layers are numbered in one sequence that begins with the inputs. A neuron has a weighted *sum*,
// which its activation turns into its *value*. Both are what the network computes in floats, not what it would in
// reals.
#pragma once

#include <ctnn/math/curve.hpp>
#include <ctnn/math/interval.hpp>
#include <ctnn/math/range.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET {

/// The parts of the neurons that no region changes, apart from their weights.
template <math::scalar T, std::size_t Neurons>
struct neuron_constants {
    double bias[Neurons];
    double hinge[Neurons]; ///< The slope below zero.
    bool overflows;        ///< Some parameter is not finite.

    constexpr double checked(double parameter) {
        overflows = overflows || !math::precision<T>::fits(parameter);
        return overflows ? 0 : parameter;
    }
};

/// A neuron, and a multiple of it.
struct row_pick {
    std::size_t row;
    double factor;
};

/// The terms of one weighted sum over a region, without its bias.
struct sum_extent {
    double centre, radius;
    double size; ///< Σ |weight| × the largest |value|, on which rounding depends.
};

/// How a layer's sums round.
struct rounding_rule {
    double relative; ///< Times the sum's size.
    double flushed;
    double headroom;
};

/// `Additions` bounds the additions that any one number passes through in the prover's own sums.
template <math::scalar T, std::size_t Neurons, std::size_t Layers, std::size_t Widest, std::size_t Additions>
struct neuron_bounds {
    using value_type = T;
    using precision = math::precision<T>;

    /// The prover's own rounding, relative to the sizes of what it adds, with a wide margin.
    static constexpr double own_rounding = 0x1p-50 * (Additions + 16);

    /// Added to each |value| in a size, so that the relative allowance also covers a denormal that is read as zero.
    static constexpr double flushed_value = 8 * precision::tiny / precision::epsilon;

    math::range sum[Neurons];
    math::range value[Neurons];
    double slack[Neurons];        ///< The sum is within this of Σ weight × value + bias.
    math::line lines[Neurons][2]; ///< The value lies between these two, as functions of Σ weight × value.

    /// A layer lists its neurons that are not always zero from its own first index up to `live_end`.
    std::size_t live[Neurons];
    std::size_t live_end[Layers];

    double multiplier[Neurons]; ///< Of each value, in the expression that a backward walk is bounding.
    double influence[Neurons];  ///< The multiplier that each live neuron had in the last walk.
    double point[Neurons];      ///< Values at one input, for tuning.
    row_pick picks[3 * Widest];
    std::size_t picked;

    bool exact; ///< Also follow the network's own order of operations, which is slow but allows no slack.
    std::uint64_t effort;

    /// For sums of `terms` terms that each pass through `roundings`, of values whose sizes add up to `inputs`.
    static constexpr rounding_rule rounding(std::size_t roundings, std::size_t terms, double inputs, double headroom) {
        const double first_order = static_cast<double>(roundings) * precision::epsilon / 2;
        return {math::times(first_order, 1 + (2 * first_order)) + own_rounding,
                math::times(4 * precision::tiny, static_cast<double>(terms + 1) + inputs), headroom};
    }

    /// Records what a neuron's terms allow. False if its sum may overflow on the way.
    constexpr bool admit(std::size_t neuron, const sum_extent& terms, double bias, const rounding_rule& rule) {
        const double size = terms.size + __builtin_fabs(bias);
        slack[neuron] = math::times(rule.relative, size) + rule.flushed;
        if ((size + slack[neuron]) * rule.headroom > precision::huge) {
            return false;
        }
        const double reach = terms.radius + slack[neuron];
        sum[neuron].narrow({terms.centre + bias - reach, terms.centre + bias + reach});
        return true;
    }

    /// Restates a line over a neuron's sum as one over Σ weight × value. `side` is 1 below the value, and -1 above.
    [[nodiscard]] constexpr math::line folded(const math::line& line, std::size_t neuron, double bias,
                                              double side) const {
        const double error = math::times(__builtin_fabs(line.slope), slack[neuron]) +
                             math::times(own_rounding, __builtin_fabs(line.offset));
        return {line.slope, line.offset + math::times(line.slope, bias) - (side > 0 ? error : -error)};
    }

    template <std::size_t Count>
    constexpr void copy_values(math::intervals<T, Count>& into, std::size_t first) const {
        for (std::size_t i = 0; i < Count; ++i) {
            into.at[i] = math::interval<T>(value[first + i]);
        }
    }

    /// Narrows sums to intervals. False if one of those is unbounded.
    template <std::size_t Count>
    constexpr bool admit(std::size_t first, const math::intervals<T, Count>& found) {
        for (std::size_t i = 0; i < Count; ++i) {
            if (!found.at[i].is_bounded()) {
                return false;
            }
            sum[first + i].narrow(found.at[i]);
        }
        return true;
    }
};

} // namespace ctnn::detail::inline CTNN_TARGET
