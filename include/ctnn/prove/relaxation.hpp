// An activation over a range of sums: the range of its results, and a line on either side of them.
// Technique: with a line on either side of each bend, a network is a chain of linear inequalities.
#pragma once

#include <ctnn/math/curve.hpp>
#include <ctnn/math/interval.hpp>
#include <ctnn/math/range.hpp>

#include <cstddef>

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

constexpr double focus_of(const math::range& z, double lean) {
    return z.middle() + math::times(0.96 * lean, z.width());
}

template <class Activation>
constexpr math::curve curve_of(const math::range& z) {
    if constexpr (math::locally_curved<Activation>) {
        return Activation::curve_on(z);
    } else {
        return Activation::bounds;
    }
}

/// For a hinge, `slope` is the neuron's own. For a curve it says where the lines are to be closest: from -1/2 at the
/// lower end of the range to 1/2 at the upper.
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
        if constexpr (math::shaped_as<Activation, math::curve> || math::locally_curved<Activation>) {
            const math::curve shape = value.is_bounded() ? curve_of<Activation>(z) : math::curve{math::too_curved};
            if (shape.curvature < math::too_curved) { // Where the curve is nearly level, its range may be closer.
                const double focus = focus_of(z, slope);
                const math::line_pair sloped = math::curve_lines<T>(shape, Activation::forward, z, focus);
                lines.below = sloped.below.at(focus) > value.lower ? sloped.below : lines.below;
                lines.above = sloped.above.at(focus) < value.upper ? sloped.above : lines.above;
            }
        }
        return {value, lines};
    }
}

/// The same for a table of at most 256 entries, whose index is the sum.
constexpr relaxation relaxed_table(const double* entries, std::size_t count, const math::range& sums, double lean) {
    const auto last = static_cast<double>(count - 1);
    const auto end = static_cast<std::size_t>(math::smaller(math::larger(sums.upper, 0), last)) + 1;
    auto first = static_cast<std::size_t>(math::smaller(math::larger(sums.lower, 0), last));
    first += static_cast<double>(first) < sums.lower && first + 1 < end ? 1 : 0;
    double places[256]{};
    math::range value{entries[first], entries[first]};
    for (std::size_t i = first; i < end; ++i) {
        places[i - first] = static_cast<double>(i);
        value = {math::smaller(value.lower, entries[i]), math::larger(value.upper, entries[i])};
    }
    const math::range over{places[0], places[end - first - 1]};
    const auto edge = [&](double side) {
        return math::detail::hull_edge(places, entries + first, end - first, end - first - 1, side, over,
                                       focus_of(over, lean));
    };
    return {value, {edge(1), edge(-1)}};
}

/// Roughly the slope of a table at z, for the falsifier.
constexpr math::line touching_table(const double* entries, std::size_t count, double z) {
    const auto at = static_cast<std::size_t>(math::smaller(math::larger(z + 0.5, 0), static_cast<double>(count - 1)));
    const std::size_t before = at < 8 ? 0 : at - 8;
    const std::size_t after = at + 8 < count ? at + 8 : count - 1;
    const double slope = (entries[after] - entries[before]) / static_cast<double>(after - before);
    return {slope, entries[at] - math::times(slope, static_cast<double>(at))};
}

/// Roughly the tangent at z, for the falsifier. It is level at zero where the activation may not be defined.
template <class Activation>
constexpr math::line touching_line(double z) {
    const double step = math::times(0x1p-20, 1 + math::absolute(z));
    if constexpr (!math::shaped_as<Activation, math::curve>) {
        if (!math::through<Activation>(math::interval<double>(z - step, z + step)).is_bounded()) {
            return {0, 0};
        }
    }
    const auto ends = math::mapped(Activation::forward, math::values<double, 2>{z - step, z + step});
    if (!math::is_within(ends.at[0], 0x1p200) || !math::is_within(ends.at[1], 0x1p200)) {
        return {0, 0};
    }
    const double slope = (ends.at[1] - ends.at[0]) / (2 * step);
    return {slope, ends.at[0] - math::times(slope, z - step)};
}

} // namespace ctnn::detail::inline CTNN_TARGET
