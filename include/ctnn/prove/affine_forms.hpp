// Where few inputs vary, each neuron is carried forwards as a linear function of them, give or take a range. That
// settles most hinges with no backward walk, ends walks early, and shows which input moves what.
// Technique: affine arithmetic (Comba and Stolfi, 1993), with all the errors of a neuron lumped into one range.
#pragma once

#include <ctnn/math/range.hpp>
#include <ctnn/prove/enclosure.hpp>
#include <ctnn/prove/neuron_bounds.hpp>

#include <cstddef>

namespace ctnn::detail::inline CTNN_TARGET {

/// Σ gradient × input over the region.
struct linear_part {
    double centre = 0, radius = 0;
    double size = 0; ///< At least Σ |gradient| × |input|.
};

template <math::scalar T>
class affine_forms {
public:
    constexpr void begin(const neuron_bounds<T>& work) {
        for (std::size_t a = 0; a < work.axis_count; ++a) {
            const math::range& x = work.sum[work.axes[a]];
            input_[a] = {x.middle(), x.width() / 2, x.magnitude()};
        }
    }

    /// Whether a weighted sum's form leaves so little open that no walk could tighten it.
    [[nodiscard]] static constexpr bool is_tight(const neuron_bounds<T>& work, neuron_id i) {
        const double open = work.rest[i].width();
        return open <= 2 * work.slack[i] ||
               (!work.exact && open <= math::times(0.002, work.sum[i].width()) + math::times(128.0, work.slack[i]));
    }

    /// Finds the forms of a block's weighted sums, and narrows its sums. True if all are tight.
    constexpr bool follow(neuron_bounds<T>& work, const block& one) const {
        if (one.kind == block_kind::matrix) {
            follow_matrix(work, one);
        } else if (one.kind == block_kind::product) {
            work.lean[one.first] = 0.5;
            const plane below = work.plane_of(one, 1);
            const double factors[] = {below.along_a, below.along_b};
            follow_sum(work, one, factors, {below.offset, work.plane_of(one, -1).offset});
        } else {
            follow_sum(work, one, work.net.factors + one.first_source, {0, 0});
        }
        bool all_tight = true;
        for (neuron_id i = one.first; i < one.end; ++i) {
            if (work.sum[i].upper > 0 || work.net.hinge[i] != 0 || one.curved) {
                const linear_part part = part_of(work, i);
                work.admit(i, work.rest[i].middle() + part.centre, (work.rest[i].width() / 2) + part.radius);
                all_tight = all_tight && is_tight(work, i);
                work.effort += 30 + (8 * work.axis_count);
            }
        }
        return all_tight;
    }

    /// Finds the form of a neuron's value, from that of its weighted sum and from its lines.
    constexpr void pass_on(neuron_bounds<T>& work, neuron_id i, const block& one) const {
        math::line below = work.lines[2 * i];
        math::line above = work.lines[(2 * i) + 1];
        if (!one.curved && work.is_unstable(i)) { // Parallel to the chord.
            const double hinge = work.net.hinge[i];
            const double chord = (hinge < 1 ? above : below).slope;
            (hinge < 1 ? below : above) = work.touching_hinge(
                i, math::smaller(math::larger(chord, math::smaller(hinge, 1)), math::larger(hinge, 1)));
        }
        const linear_part part = part_of(work, i);
        const math::range& rest = work.rest[i];
        const double slope = math::times(below.slope + above.slope, 0.5);
        const double steepness = __builtin_fabs(slope);
        const double largest = work.sum[i].magnitude() + __builtin_fabs(work.net.bias[i]) + work.slack[i];
        const double size = math::times(steepness, part.size + rest.magnitude());
        if (!(size < 0x1p210)) {
            keep_range(work, i);
            return;
        }
        // The value less slope × weighted sum, over the range of that.
        const double tilt = math::times(above.slope - below.slope, 0.5);
        const double middle = math::times(tilt, work.sum[i].middle() - work.net.bias[i]);
        const double reach = math::times(__builtin_fabs(tilt), (work.sum[i].width() / 2) + work.slack[i]) +
                             math::times(steepness, rest.width() / 2);
        const double shift = math::times(slope, rest.middle());
        math::range found{below.offset - middle + shift - reach, above.offset + middle + shift + reach};

        const double centre = math::times(slope, part.centre);
        const double radius = math::times(steepness, part.radius);
        found.narrow({work.value[i].lower - centre - radius, work.value[i].upper - centre + radius});
        const double own =
            math::times(work.own_rounding, size + math::times(steepness + __builtin_fabs(tilt), largest) +
                                               work.value[i].magnitude() + __builtin_fabs(below.offset) +
                                               __builtin_fabs(above.offset)) +
            0x1p-400;
        work.value_slope[i] = slope;
        work.value_rest[i] = {found.lower - own, math::larger(found.lower, found.upper) + own};
        work.effort += 120 + (8 * work.axis_count);
    }

    /// The form of a value that follows no input.
    static constexpr void keep_range(neuron_bounds<T>& work, neuron_id i) {
        const double own = math::times(work.own_rounding, work.value[i].magnitude());
        work.value_slope[i] = 0;
        work.value_rest[i] = {work.value[i].lower - own, work.value[i].upper + own};
    }

    /// The same for the input on one axis.
    static constexpr void follow_axis(neuron_bounds<T>& work, std::size_t axis) {
        const neuron_id i = work.axes[axis];
        for (std::size_t a = 0; a < work.axis_count; ++a) {
            work.gradient[(i * work.axis_count) + a] = a == axis ? 1 : 0;
        }
        const double own = math::times(work.own_rounding, work.value[i].magnitude());
        work.value_slope[i] = 1;
        work.value_rest[i] = {-own, own};
    }

private:
    [[nodiscard]] constexpr linear_part part_of(const neuron_bounds<T>& work, neuron_id i) const {
        const double* const gradient = work.gradient + (i * work.axis_count);
        linear_part part;
        for (std::size_t a = 0; a < work.axis_count; ++a) {
            const double steepness = __builtin_fabs(gradient[a]);
            part = {part.centre + math::times(gradient[a], input_[a].centre),
                    part.radius + math::times(steepness, input_[a].radius),
                    part.size + math::times(steepness, input_[a].size + 0x1p-100)};
        }
        return part;
    }

    static constexpr void follow_matrix(neuron_bounds<T>& work, const block& one) {
        const math::range* const rest = work.value_rest;
        const double* const slope = work.value_slope;
        const std::size_t axes = work.axis_count;
        double* const centres = work.scratch[0];
        double* const radii = work.scratch[1];
        detail::weigh(work, one, centres,
                      [rest](neuron_id i) { return math::times(rest[i].lower + rest[i].upper, 0.5); });
        detail::weigh<row_sum::of_sizes>(work, one, radii,
                                         [rest](neuron_id i) { return (rest[i].upper - rest[i].lower) / 2; });
        for (neuron_id n = 0, count = one.end - one.first; n < count; ++n) {
            work.rest[one.first + n] = {centres[n] - radii[n], centres[n] + radii[n]};
        }
        for (std::size_t a = 0; a < axes; ++a) {
            double* const gradient = work.gradient + a;
            detail::weigh(work, one, centres, [=](neuron_id i) { return slope[i] * gradient[i * axes]; });
            for (neuron_id i = one.first; i < one.end; ++i) {
                gradient[i * axes] = centres[i - one.first];
            }
        }
    }

    static constexpr void follow_sum(neuron_bounds<T>& work, const block& one, const double* factors,
                                     math::range rest) {
        const std::size_t axes = work.axis_count;
        double gradient[most_axes]{};
        for (std::size_t k = 0; k < one.source_count; ++k) {
            const neuron_id source = work.net.sources[one.first_source + k];
            const double at_lower = math::times(factors[k], work.value_rest[source].lower);
            const double at_upper = math::times(factors[k], work.value_rest[source].upper);
            rest = {rest.lower + math::smaller(at_lower, at_upper), rest.upper + math::larger(at_lower, at_upper)};
            const double slope = factors[k] * work.value_slope[source];
            for (std::size_t a = 0; slope != 0 && a < axes; ++a) {
                gradient[a] += math::times(slope, work.gradient[(source * axes) + a]);
            }
        }
        work.rest[one.first] = rest;
        for (std::size_t a = 0; a < axes; ++a) {
            work.gradient[(one.first * axes) + a] = gradient[a];
        }
        work.effort += (one.source_count + 1) * (20 + (6 * axes));
    }

    linear_part input_[most_axes]{};
};

} // namespace ctnn::detail::inline CTNN_TARGET
