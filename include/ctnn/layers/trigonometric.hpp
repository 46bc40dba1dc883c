// Sine, cosine and arc tangent, as activations.
// Technique: π is subtracted in parts whose multiples are exact (Cody and Waite), and what is left is small enough for
// a short series.
#pragma once

#include <ctnn/layers/functions.hpp>
#include <ctnn/math/lanes.hpp>
#include <ctnn/math/logarithm.hpp>

#include <array>
#include <limits>
#include <numbers>

namespace ctnn {
namespace detail {

/// π in parts. All but the last are so short that their multiples are exact, for any angle up to `widest_angle`.
template <class T>
inline constexpr std::array<T, 4> parts_of_pi{0x1.92p+1F, 0x1.fcp-11F, -0x1.58p-20F, 0x1.10b462p-29F};
template <>
inline constexpr std::array<double, 4> parts_of_pi<double>{0x1.921fb58p+1, -0x1.dde974p-26, 0x1.1a6263p-53,
                                                           0x1.8a2e03707344ap-80};

template <class T>
inline constexpr double widest_angle = sizeof(T) == 4 ? 1e5 : 1e8;

/// sin(z + Shift π), or NaN beyond the widest angle.
template <double Shift, class V>
constexpr V shifted_sine(const V& z) {
    using T = math::element_of<V>;
    const V angle = math::clamp<-widest_angle<T>, widest_angle<T>>(z);
    const V half_turns = round_::forward(angle * math::number<V, std::numbers::inv_pi> + math::number<V, Shift>);
    V rest = angle;
    for (const T part : parts_of_pi<T>) {
        rest = rest - (half_turns - math::number<V, Shift>)*part;
    }
    V series = math::all<V, 1>();
    for (int n = sizeof(T) == 4 ? 12 : 22; n > 0; n -= 2) {
        const auto divisor = static_cast<T>(n * (n + 1));
        series = 1 - rest * rest * series / divisor;
    }
    const V turns = half_turns * math::number<V, 0.5>;
    const V sine = math::where(turns > floor_::forward(turns), -(rest * series), rest * series);
    return math::where(math::magnitude(z) > math::number<V, widest_angle<T>>,
                       math::all<V, std::numeric_limits<T>::quiet_NaN()>(), sine);
}

template <class T>
constexpr math::interval<T> wave_bounds(const auto& formula, const math::interval<T>& z) {
    constexpr math::curve wave{.curvature = 1, .least = -1.0001, .most = 1.0001};
    return z.magnitude() <= widest_angle<T> ? math::curve_bounds(wave, formula, z) : math::interval<T>::anything();
}

} // namespace detail

struct sin_ {
    static constexpr auto forward = [](const auto& z) { return detail::shifted_sine<0.0>(z); };
    static constexpr auto backward = [](const auto& dy, const auto& z) { return dy * detail::shifted_sine<0.5>(z); };

    template <class T>
    static constexpr math::interval<T> bounds(const math::interval<T>& z) {
        return detail::wave_bounds(forward, z);
    }
    using bounded = sin_;
};

struct cos_ {
    static constexpr auto forward = [](const auto& z) { return detail::shifted_sine<0.5>(z); };
    static constexpr auto backward = [](const auto& dy, const auto& z) { return -(dy * sin_::forward(z)); };

    template <class T>
    static constexpr math::interval<T> bounds(const math::interval<T>& z) {
        return detail::wave_bounds(forward, z);
    }
    using bounded = cos_;
};

struct atan_ {
    static constexpr auto forward = []<class V>(const V& z) {
        using T = math::element_of<V>;
        // Halved three times, the angle is small enough for the series t - t³/3 + t⁵/5 ...
        V t = math::clamp<-1e18, 1e18>(z);
        for (int halving = 0; halving < 3; ++halving) {
            t = t / (1 + math::sqrt(1 + t * t));
        }
        V series{};
        for (int n = sizeof(T) == 4 ? 9 : 23; n > 0; n -= 2) {
            const T term = T(1) / static_cast<T>(n);
            series = term - t * t * series;
        }
        return t * series * 8;
    };
    static constexpr auto backward = [](const auto& dy, const auto& z) { return dy / (1 + z * z); };
    static constexpr math::curve bounds{.curvature = 0.65, .rising = true};
    using bounded = atan_;
};

} // namespace ctnn
