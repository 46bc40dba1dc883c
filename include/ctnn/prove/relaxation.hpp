// An activation over a range of sums: the range of its results, and a line on either side of them.
// Technique: with a line on either side of each bend, a network is a chain of linear inequalities.
#pragma once

#include <ctnn/math/curve.hpp>
#include <ctnn/math/interval.hpp>
#include <ctnn/math/range.hpp>

namespace ctnn::detail::inline CTNN_TARGET {

struct relaxation {
    math::range value;
    math::line_pair lines;
};

constexpr math::line_pair level_lines(const math::range& value) { return {{0, value.lower}, {0, value.upper}}; }

/// How far the computed `slope` z can be from the real one.
template <math::scalar T>
constexpr double hinge_error(const math::range& z, double slope) {
    using precision = math::precision<T>;
    if (slope == 0 || slope == 1 || z.lower >= 0) {
        return 0;
    }
    const double size = __builtin_fabs(slope);
    return math::times(precision::epsilon * size, -z.lower) + math::times(2 * precision::tiny, 1 + size - z.lower);
}

template <math::scalar T>
constexpr relaxation relaxed_hinge(const math::range& sums, double slope) {
    const math::interval<T> z(sums);
    relaxation found{z, math::hinge_lines(z, slope)};
    if (slope == 0 && z.is_bounded()) { // The usual case, which needs no arithmetic.
        found.value = {z.lower < 0 ? 0 : z.lower, z.upper < 0 ? 0 : z.upper};
    } else if (slope != 1) {
        found.value = math::hinge_bounds(z, static_cast<T>(slope));
        found.lines.below.offset -= hinge_error<T>(z, slope);
        found.lines.above.offset += hinge_error<T>(z, slope);
    }
    return found;
}

/// `slope` is the neuron's own, where the activation is a hinge.
template <math::scalar T, class Activation>
constexpr relaxation relaxed(const math::range& sums, double slope) {
    if constexpr (math::shaped_as<Activation, math::hinge>) {
        if constexpr (!meta::built_in<Activation>) {
            if (!math::through<Activation>(math::interval<T>(sums)).is_bounded()) {
                return {math::range::everything(), {}};
            }
        }
        return relaxed_hinge<T>(sums, slope);
    } else {
        const math::interval<T> z(sums);
        const math::range value = math::through<Activation>(z);
        math::line_pair lines = level_lines(value);
        if constexpr (math::shaped_as<Activation, math::curve>) {
            if (value.is_bounded()) { // Where the curve is nearly level, its range may be the closer bound.
                const math::line_pair sloped = math::curve_lines<T>(Activation::bounds, Activation::forward, z);
                lines.below = sloped.below.at(z.middle()) > value.lower ? sloped.below : lines.below;
                lines.above = sloped.above.at(z.middle()) < value.upper ? sloped.above : lines.above;
            }
        }
        return {value, lines};
    }
}

} // namespace ctnn::detail::inline CTNN_TARGET
