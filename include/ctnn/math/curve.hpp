// What an activation says about its graph, and the bounds that follow: an interval, and a line on either side.
// Technique: a curve is sampled in one vector operation. Between two samples it strays from their chord by no more than
// its curvature allows, so a line that clears every sample by that much clears the whole curve.
#pragma once

#include <ctnn/math/interval.hpp>
#include <ctnn/math/map.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/math/values.hpp>
#include <ctnn/meta/describes.hpp>

#include <cstddef>
#include <type_traits>

namespace ctnn::math::inline CTNN_TARGET {

/// z above zero, and `slope` z below: ReLU, its leaky forms, and with slope 1 no activation at all.
struct hinge {
    double slope;
};

/// Any continuous function that is smooth between at most two kinks.
struct curve {
    double curvature;        ///< At least |f''|, everywhere but at the kinks.
    bool rising = false;     ///< It never falls.
    double least = -0x1p500; ///< No computed result is smaller.
    double most = 0x1p500;
    double kinks[2]{};
    double error = 16; ///< A computed result is within `error` epsilon (|f| + `error_floor`) of f.
    double error_floor = 1;
    double factor = 0; ///< The formula multiplies z by this, so the product must not overflow though f would not.
};

/// As a curvature, it says that no line is worth finding.
inline constexpr double too_curved = 0x1p100;

struct line {
    double slope, offset;

    [[nodiscard]] constexpr double at(double z) const { return times(slope, z) + offset; }
};

/// On some range of z: below(z) <= computed f(z) <= above(z), in real arithmetic.
struct line_pair {
    line below, above;
};

namespace detail {

/// Covers the few roundings, in double, that place one line.
inline constexpr double line_rounding = 0x1p-48;

template <scalar T>
constexpr double error_of(const curve& shape, double size) {
    // Twice: once for the network's result, and once for the sample that stands in for f.
    return times(2 * shape.error * precision<T>::epsilon, absolute(size) + shape.error_floor) +
           times(4.0, precision<T>::tiny);
}

/// A curve at evenly spaced points of a range, and at its kinks.
template <scalar T>
struct samples {
    static constexpr std::size_t cells = 13;
    static constexpr std::size_t count = cells + 3;

    values<double, count> z, f;
    double stray; ///< How far a computed result can lie from the chord between two neighbours.

    constexpr samples(const curve& shape, const auto& formula, const range& over) {
        const double step = over.width() / cells;
        for (std::size_t i = 0; i < count; ++i) {
            const double place = i < cells    ? over.lower + times(step, static_cast<double>(i))
                                 : i == cells ? over.upper
                                              : shape.kinks[i - cells - 1];
            z.at[i] = smaller(larger(place, over.lower), over.upper);
        }
        map(f, formula, z);

        double size = 0;
        double rise = 0;
        for (std::size_t i = 0; i < count; ++i) {
            size = larger(size, absolute(f.at[i]));
            rise = i < cells ? larger(rise, f.at[i + 1] - f.at[i]) : rise;
        }
        const double spacing = step + times(line_rounding, over.magnitude());
        const double bend = times(shape.curvature / 8 * spacing, spacing);
        stray = shape.rising ? smaller(bend, rise + error_of<T>(shape, size)) : bend;
        stray += error_of<T>(shape, size + stray) + times(line_rounding, size + stray);
    }

    /// With `side` 1 a line below the curve, and with -1 a line above. It is an edge of the samples' convex hull, the
    /// one over the middle, which leaves the least area.
    [[nodiscard]] constexpr line support(double side, const range& over) const {
        const double middle = over.middle();
        double slope = 0;
        std::size_t pivot = cells;
        for (int turn = 0; turn < 3 && over.width() > 0x1p-30 * over.magnitude() + 0x1p-100; ++turn) {
            const std::size_t from = pivot;
            const double sign = turn % 2 == 0 ? side : -side;
            for (std::size_t i = 0; i < count; ++i) {
                if ((z.at[i] < middle) == (turn % 2 == 0) && absolute(z.at[i] - z.at[from]) > 0x1p-200) {
                    const double chord = (f.at[i] - f.at[from]) / (z.at[i] - z.at[from]);
                    if (pivot == from || sign * chord > sign * slope) {
                        slope = chord;
                        pivot = i;
                    }
                }
            }
        }
        slope = absolute(slope) < 0x1p100 ? slope : 0;
        double offset = range::everything().upper;
        for (std::size_t i = 0; i < count; ++i) {
            offset = smaller(offset, side * (f.at[i] - times(slope, z.at[i])));
        }
        return {slope, side * (offset - stray - times(line_rounding * absolute(slope), over.magnitude()))};
    }
};

} // namespace detail

template <scalar T>
constexpr interval<T> hinge_bounds(const interval<T>& z, T slope) {
    if (z.lower >= 0 || !z.is_bounded()) {
        return z;
    }
    const interval<T> left = interval<T>(z.lower, smaller(z.upper, 0)) * slope;
    return z.upper <= 0 ? left : interval<T>(left.lower, larger(left.upper, z.upper));
}

/// The lines of the exact hinge. The caller allows for the rounding of `slope` z.
constexpr line_pair hinge_lines(const range& z, double slope) {
    if (z.lower >= 0 || z.upper <= 0 || slope == 1) {
        const line same{z.upper <= 0 ? slope : 1, 0};
        return {same, same};
    }
    // The longer arm leaves less area. But a level line ends a backward walk there, which is worth a handicap.
    const line tangent{z.upper > -z.lower * (slope == 0 ? 2 : 1) ? 1 : slope, 0};
    const double chord = (z.upper - times(slope, z.lower)) / z.width();
    const double offset = times(slope - chord, z.lower);
    const double rounding = times(detail::line_rounding * (1 + absolute(slope)), z.width());
    return slope < 1 ? line_pair{tangent, {chord, offset + rounding}} : line_pair{{chord, offset - rounding}, tangent};
}

template <scalar T>
constexpr interval<T> curve_bounds(const curve& shape, const auto& formula, const interval<T>& z) {
    // The samples are in double, and would miss what `T` cannot hold.
    const double factor = absolute(shape.factor);
    if (!z.is_bounded() || !precision<T>::fits(shape.error_floor) ||
        (factor != 0 && (factor < precision<T>::tiny || !precision<T>::fits(factor) ||
                         !precision<T>::fits(factor * z.magnitude() * (1 + (2 * precision<T>::epsilon)))))) {
        return interval<T>::anything();
    }
    range result{};
    if (shape.rising) {
        const auto ends = mapped(formula, values<double, 2>{z.lower, z.upper});
        result = {ends.at[0] - detail::error_of<T>(shape, ends.at[0]),
                  ends.at[1] + detail::error_of<T>(shape, ends.at[1])};
    } else {
        const detail::samples<T> sampled(shape, formula, z);
        result = {sampled.f.at[0], sampled.f.at[0]};
        for (const double f : sampled.f.at) {
            result = {smaller(result.lower, f - sampled.stray), larger(result.upper, f + sampled.stray)};
        }
    }
    // A limit such as 0.1 is what `T` makes of it.
    const auto as_computed = [](double limit) { return precision<T>::fits(limit) ? nearest_to<T>(limit) : limit; };
    result.narrow({as_computed(shape.least), as_computed(shape.most)});
    return interval<T>(result);
}

template <scalar T>
constexpr line_pair curve_lines(const curve& shape, const auto& formula, const range& z) {
    const detail::samples<T> sampled(shape, formula, z);
    return {sampled.support(1, z), sampled.support(-1, z)};
}

/// Whether the activation describes itself as a `Shape`: a `hinge` or a `curve`.
template <class Activation, class Shape>
concept shaped_as = std::is_same_v<decltype(Activation::bounds), const Shape> &&
                    meta::describes_formula<Activation, meta::members::bounds>;

template <class Activation>
concept bounded_activation = shaped_as<Activation, hinge> || shaped_as<Activation, curve> || requires {
    Activation::bounds(interval<float>{});
    requires meta::describes_formula<Activation, meta::members::bounds, interval<float>(const interval<float>&),
                                     interval<float>(interval<float>)>;
};

namespace detail {

/// A formula may overflow or underflow on the way to a result that `T` could hold, which its `hinge` or its `curve`
/// does not tell. So a user's is also computed in `T` across the range, and believed only if that agrees with double.
template <class Activation, scalar T>
constexpr bool holds_up(const interval<T>& z) {
    if constexpr (meta::built_in<Activation>) {
        return true;
    } else {
        constexpr std::size_t count = 16;
        values<T, count> narrow;
        values<double, count> wide;
        for (std::size_t i = 0; i < count; ++i) {
            const double place = z.lower + times(z.width(), static_cast<double>(i) / (count - 1));
            wide.at[i] = narrow.at[i] = nearest_to<T>(smaller(place, z.upper));
        }
#ifdef __clang__ // It computes a NaN only under this condition.
        __builtin_constant_p(0) ? map(narrow, Activation::forward, narrow) : void();
#else
        map(narrow, Activation::forward, narrow);
#endif
        for (const T result : narrow.at) {
            if (!is_finite(result)) {
                return false;
            }
        }
        map(wide, Activation::forward, wide);
        curve shape{};
        if constexpr (shaped_as<Activation, curve>) {
            shape = Activation::bounds;
        }
        for (std::size_t i = 0; i < count; ++i) {
            if (!(absolute(narrow.at[i] - wide.at[i]) <= error_of<T>(shape, wide.at[i]))) {
                return false;
            }
        }
        return true;
    }
}

} // namespace detail

/// What an activation can make of z. Of one that states no bounds, that is anything.
template <class Activation, scalar T>
constexpr interval<T> through(const interval<T>& z) {
    if constexpr (shaped_as<Activation, hinge>) {
        const bool believed = z.is_bounded() && detail::holds_up<Activation>(z);
        return believed ? hinge_bounds(z, static_cast<T>(Activation::bounds.slope)) : interval<T>::anything();
    } else if constexpr (shaped_as<Activation, curve>) {
        const bool believed = z.is_bounded() && detail::holds_up<Activation>(z);
        return believed ? curve_bounds(Activation::bounds, Activation::forward, z) : interval<T>::anything();
    } else if constexpr (bounded_activation<Activation>) {
        return z.is_bounded() ? Activation::bounds(z) : z;
    } else {
        return interval<T>::anything();
    }
}

} // namespace ctnn::math::inline CTNN_TARGET
