// What the prover knows about every neuron on one region of inputs, and the rounding that it allows for.
// Technique: each sum has a *slack* that bounds its rounding, so the rest of the prover reasons in real numbers.
//
// A neuron's *weighted sum* is Σ weight × value in real numbers, or the real product, with no bias and no rounding.
#pragma once

#include <ctnn/math/curve.hpp>
#include <ctnn/math/interval.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/prove/circuit.hpp>
#include <ctnn/prove/pools.hpp>
#include <ctnn/prove/relaxation.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET {

/// How a backward walk passes a block.
struct route {
    static constexpr std::uint32_t spreads = 0;  ///< On to its sources.
    static constexpr std::uint32_t shortcut = 1; ///< Straight to the inputs, by its affine form.
    static constexpr std::uint32_t level = 2;    ///< No further: only its ranges are known.
};

/// A product a b is at least, or at most, `along_a` a + `along_b` b + `offset`.
struct plane {
    double along_a, along_b, offset;
};

template <math::scalar T>
struct neuron_bounds {
    using precision = math::precision<T>;

    /// Added to each |value| in a size, so that the relative allowance also covers a denormal that is read as zero.
    static constexpr double flushed_value = 8 * precision::tiny / precision::epsilon;

    circuit<T> net;
    /// The prover's own rounding, relative to the sizes of what it adds, with a wide margin.
    double own_rounding = 0;

    math::range* sum{};
    math::range* value{};
    double* slack{};     ///< The sum is within this of the weighted sum plus the bias.
    math::line* lines{}; ///< Two for each neuron. Its value lies between them, as functions of its weighted sum.
    double* lean{};      ///< From 0 to 1, which of its many valid lines or planes a neuron has.

    /// A block lists its neurons that are not always zero from its own first index up to `live_end`.
    neuron_id* live{};
    std::uint32_t* live_end{};
    std::uint32_t* route_of{};

    /// If few inputs vary, each weighted sum has an affine form: Σ gradient × input, plus a number in `rest`.
    bool has_forms = false;
    std::size_t axis_count = 0;
    neuron_id axes[most_axes]{};
    double* gradient{};
    math::range* rest{};
    double* value_slope{}; ///< The value is this times Σ gradient × input, plus a number in `value_rest`.
    math::range* value_rest{};

    row_pick* picks{};
    double* scratch[4]{};

    bool curves_lean = false; ///< That is slow, so it is kept for bounds on the claim itself.
    bool exact = false;       ///< Also follow the network's own order of operations, which is slow but allows no slack.
    std::uint64_t effort = 0;

    constexpr void take_from(pools& memory, const proof_sizes& sizes) {
        memory.take_each(sizes.neurons, sum, value, slack, lean, live, rest, value_slope, value_rest);
        memory.take_each(sizes.blocks, live_end, route_of);
        memory.take(lines, 2 * sizes.neurons);
        memory.take(gradient, sizes.neurons * sizes.axes());
        memory.take(picks, 3 * sizes.widest); // A walk may pick a sum for its value, and for a split on either side.
        memory.take_each(sizes.widest + most_lanes, scratch[0], scratch[1], scratch[2], scratch[3]);
    }

    /// Whether a hinge is not one line over its range.
    [[nodiscard]] constexpr bool is_unstable(neuron_id i) const {
        return sum[i].lower < 0 && sum[i].upper > 0 && net.hinge[i] != 1;
    }

    /// Whether an activation is not.
    [[nodiscard]] constexpr bool bends(neuron_id i, const block& one) const { return one.curved || is_unstable(i); }

    /// Sets a neuron's slack, given Σ |weight| × the largest |value|, and what flushing may add. False if its sum may
    /// overflow on the way.
    constexpr bool allow_for_rounding(neuron_id i, const block& one, double terms, double flushed) {
        const double size = terms + __builtin_fabs(net.bias[i]);
        slack[i] = math::times(one.relative + own_rounding, size) + flushed + one.noise;
        return (size + slack[i]) * one.headroom <= precision::huge;
    }

    /// What flushing to zero may add to a sum of `terms` terms, whose values' sizes add up to `values`.
    static constexpr double flushing(std::size_t terms, double values) {
        return math::times(4 * precision::tiny, static_cast<double>(terms + 1) + values);
    }

    /// Records that a weighted sum is within `radius` of `centre`.
    constexpr void admit(neuron_id i, double centre, double radius) {
        sum[i].narrow({centre + net.bias[i] - (radius + slack[i]), centre + net.bias[i] + (radius + slack[i])});
    }

    /// Restates a line over a neuron's sum as one over its weighted sum. `side` is 1 below the value, and -1 above.
    [[nodiscard]] constexpr math::line folded(const math::line& line, neuron_id i, double side) const {
        const double error =
            math::times(__builtin_fabs(line.slope), slack[i]) + math::times(own_rounding, __builtin_fabs(line.offset));
        return {line.slope, line.offset + math::times(line.slope, net.bias[i]) - (side > 0 ? error : -error)};
    }

    /// The line through a hinge's corner with that slope, which must lie between the hinge's two.
    [[nodiscard]] constexpr math::line touching_hinge(neuron_id i, double slope) const {
        const double hinge = net.hinge[i];
        const double side = hinge < 1 ? 1 : -1;
        return folded({slope, hinge == 0 ? 0 : -side * hinge_error<T>(sum[i], hinge)}, i, side);
    }

    /// Whether `set_lean` has anything to choose.
    [[nodiscard]] constexpr bool leans(neuron_id i, const block& one) const {
        return one.capped || one.kind == block_kind::product || (one.curved ? curves_lean : is_unstable(i));
    }

    /// A hinge's touching line turns from one arm to the other. A capped neuron goes from its range to its sum. A
    /// product's planes are found when they are needed.
    constexpr void set_lean(neuron_id i, const block& one, double chosen) {
        lean[i] = chosen;
        if (one.capped && one.kind != block_kind::product) {
            const double error = math::times(0x1p-50, sum[i].magnitude());
            lines[2 * std::size_t{i}] = folded({chosen, math::times(1 - chosen, value[i].lower) - error}, i, 1);
            lines[(2 * i) + 1] = folded({chosen, math::times(1 - chosen, value[i].upper) + error}, i, -1);
        } else if (one.curved) {
            const math::line_pair found = net.relax(one, sum[i], chosen - 0.5).lines;
            lines[2 * std::size_t{i}] = folded(found.below, i, 1);
            lines[(2 * i) + 1] = folded(found.above, i, -1);
            effort += 4000;
        } else if (const double hinge = net.hinge[i]; hinge != 1) {
            const double slope = hinge + math::times(chosen, 1 - hinge);
            lines[(2 * i) + (hinge < 1 ? 0 : 1)] =
                touching_hinge(i, hinge < 1 ? math::smaller(slope, 1) : math::larger(slope, 1));
        }
    }

    /// Between the two planes of McCormick (1976) on that side: `side` is 1 below the product, and -1 above.
    [[nodiscard]] constexpr plane plane_of(const block& product, double side) const {
        const math::range& a = value[net.sources[product.first_source]];
        const math::range& b = value[net.sources[product.first_source + 1]];
        const double turn = lean[product.first] - 0.5;
        const double at_a = a.middle() + math::times(turn, a.width());
        const double at_b = b.middle() + math::times(side * turn, b.width());
        const double corner = math::times((0.25 - math::times(turn, turn)) * a.width(), side * b.width());
        return {at_b, at_a, -math::times(at_a, at_b) - corner};
    }

    /// Finds a neuron's value and lines from the range of its sum. False if the value is unbounded.
    constexpr bool relax(neuron_id i, const block& one) {
        const double hinge = net.hinge[i];
        const relaxation found = net.relax(one, sum[i], hinge);
        value[i] = found.value;
        lines[2 * std::size_t{i}] = folded(found.lines.below, i, 1);
        lines[(2 * i) + 1] = folded(found.lines.above, i, -1);
        const bool on_upper_arm = (hinge < 1 ? found.lines.below : found.lines.above).slope == 1;
        lean[i] = one.kind == block_kind::product || one.curved ? 0.5 : on_upper_arm ? 1 : 0;
        effort += one.curved ? 4000 : 120;
        return found.value.is_bounded();
    }

    /// The same for a neuron of which only the range is used.
    constexpr bool level_off(neuron_id i) {
        value[i] = math::interval<T>(sum[i]);
        slack[i] = 0;
        lines[2 * std::size_t{i}] = folded({0, value[i].lower}, i, 1);
        lines[(2 * i) + 1] = folded({0, value[i].upper}, i, -1);
        effort += 60;
        return value[i].is_bounded();
    }
};

} // namespace ctnn::detail::inline CTNN_TARGET
