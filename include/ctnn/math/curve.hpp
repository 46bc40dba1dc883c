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

namespace ctnn::meta::inline CTNN_TARGET::members {
CTNN_DETAIL_MEMBER(curve_on);
CTNN_DETAIL_MEMBER(straight);
} // namespace ctnn::meta::inline CTNN_TARGET::members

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
    double bend_per_slope = 0x1p100; ///< If it rises and has no kink, |f''| is at most this times f'.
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

/// With `side` 1 a line below the points (z, f), and with -1 one above. It is about the edge of their convex hull that
/// lies over `focus`, which leaves the least area if that is the middle. Point number `last` is at the upper end.
constexpr line hull_edge(const double* z, const double* f, std::size_t count, std::size_t last, double side,
                         const range& over, double focus) {
    double slope = 0;
    std::size_t pivot = last;
    for (int turn = 0; turn < 3 && over.width() > 0x1p-30 * over.magnitude() + 0x1p-100; ++turn) {
        const std::size_t from = pivot;
        const double sign = turn % 2 == 0 ? side : -side;
        for (std::size_t i = 0; i < count; ++i) {
            if ((z[i] < focus) == (turn % 2 == 0) && absolute(z[i] - z[from]) > 0x1p-200) {
                const double chord = (f[i] - f[from]) / (z[i] - z[from]);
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
        offset = smaller(offset, side * (f[i] - times(slope, z[i])));
    }
    return {slope, side * (offset - times(line_rounding * absolute(slope), over.magnitude()) -
                           times(line_rounding, absolute(offset)))};
}

/// A curve at evenly spaced points of a range, and at its kinks.
template <scalar T>
struct samples {
    static constexpr std::size_t cells = 13;
    static constexpr std::size_t count = cells + 3;

    values<double, count> z, f;
    double stray[count]{}; ///< How far a computed result can lie from the chord to either neighbour.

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
        for (std::size_t i = 0; i < count; ++i) {
            size = larger(size, absolute(f.at[i]));
        }
        const double spacing = step + times(line_rounding, over.magnitude());
        const double bend = times(shape.curvature / 8 * spacing, spacing);
        const double error = error_of<T>(shape, size);
        const double per_rise = smaller(1, shape.bend_per_slope * spacing / 4);
        for (std::size_t i = 0; i < cells; ++i) {
            double own = shape.rising ? smaller(bend, times(per_rise, f.at[i + 1] - f.at[i] + error)) : bend;
            own += error + times(times(2 * shape.error, precision<T>::epsilon) + line_rounding, own) +
                   times(line_rounding, size);
            stray[i] = larger(stray[i], own);
            stray[i + 1] = own;
            for (std::size_t kink = cells + 1; kink < count; ++kink) {
                stray[kink] =
                    z.at[i] <= z.at[kink] && z.at[kink] <= z.at[i + 1] ? larger(stray[kink], own) : stray[kink];
            }
        }
    }

    /// With `side` 1 a line below the curve, and with -1 a line above.
    [[nodiscard]] constexpr line support(double side, const range& over, double focus) const {
        double clear[count]{};
        for (std::size_t i = 0; i < count; ++i) {
            clear[i] = side > 0 ? f.at[i] - stray[i] : f.at[i] + stray[i];
        }
        return hull_edge(z.at, clear, count, cells, side, over, focus);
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
        for (std::size_t i = 0; i < sampled.count; ++i) {
            result = {smaller(result.lower, sampled.f.at[i] - sampled.stray[i]),
                      larger(result.upper, sampled.f.at[i] + sampled.stray[i])};
        }
    }
    // A limit such as 0.1 is what `T` makes of it.
    const auto as_computed = [](double limit) { return precision<T>::fits(limit) ? nearest_to<T>(limit) : limit; };
    result.narrow({as_computed(shape.least), as_computed(shape.most)});
    return interval<T>(result);
}

template <scalar T>
constexpr line_pair curve_lines(const curve& shape, const auto& formula, const range& z, double focus) {
    const detail::samples<T> sampled(shape, formula, z);
    return {sampled.support(1, z, focus), sampled.support(-1, z, focus)};
}

/// The same, closest at the middle of the range.
template <scalar T>
constexpr line_pair curve_lines(const curve& shape, const auto& formula, const range& z) {
    return curve_lines<T>(shape, formula, z, z.middle());
}

/// Whether the activation describes itself as a `Shape`: a `hinge` or a `curve`.
template <class Activation, class Shape>
concept shaped_as = std::is_same_v<decltype(Activation::bounds), const Shape> &&
                    meta::describes_formula<Activation, meta::members::bounds>;

/// Whether it is one product and one sum, whose constants it states as the line `straight`.
template <class Activation>
concept straight =
    requires { Activation::straight.slope; } && meta::describes_formula<Activation, meta::members::straight>;

/// Whether it has no one `curve`, but states one for each range on which its `bounds` are finite.
template <class Activation>
concept locally_curved =
    requires { Activation::curve_on(range{}); } && meta::describes_formula<Activation, meta::members::curve_on>;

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
