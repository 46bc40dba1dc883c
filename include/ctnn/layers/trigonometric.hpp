// Sine, cosine and arc tangent, as activations.
// Technique: π is subtracted in parts whose multiples are exact (Cody and Waite), and what is left is small enough for
// a short series. A huge angle is instead multiplied by 1 / π digit by digit, and whole turns drop out (Payne and
// Hanek).
#pragma once

#include <ctnn/layers/functions.hpp>
#include <ctnn/math/lanes.hpp>
#include <ctnn/math/logarithm.hpp>

#include <array>
#include <limits>
#include <numbers>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

/// π in parts. All but the last are so short that their multiples are exact, for any angle up to `widest_angle`.
template <class T>
inline constexpr std::array<T, 4> parts_of_pi{0x1.92p+1F, 0x1.fcp-11F, -0x1.58p-20F, 0x1.10b462p-29F};
template <>
inline constexpr std::array<double, 4> parts_of_pi<double>{0x1.921fb58p+1, -0x1.dde974p-26, 0x1.1a6263p-53,
                                                           0x1.8a2e03707344ap-80};

template <class T>
inline constexpr double widest_angle = sizeof(T) == 4 ? 1e5 : 1e8;

/// 1 / π in digits of half the mantissa's length, so that a digit times half a number is exact.
template <class T>
inline constexpr std::array<unsigned, 14> digits_of_inverse_pi{0x517, 0xcc1, 0xb72, 0x722, 0xa9,  0x4fe, 0x13a,
                                                               0xbe8, 0xfa9, 0xa6e, 0xe06, 0xdb1, 0x4ac, 0xc9e};
template <>
inline constexpr std::array<unsigned, 43> digits_of_inverse_pi<double>{
    0x145f306, 0x3727220, 0x2a53f84, 0x3abe8fa, 0x269bb81, 0x2db14ac, 0x3278872, 0x20ff28,  0x2c757bd,
    0x1de2b0d, 0x2e48dc7, 0x12126e9, 0x1c00c92, 0x177504e, 0x232439f, 0x30ef58e, 0x162534e, 0x1f74411,
    0x2bea5d7, 0x1a24274, 0x338e04d, 0x1a2fbf2, 0x27323a,  0x31cc1a9, 0x273e939, 0x22fc5d,  0x3bf2507,
    0x18ffc4b, 0x3ffbc0b, 0xc07f79,  0x1e2316b, 0x105368f, 0x2da6cfd, 0x2793e58, 0x136e9e8, 0x31fb34f,
    0xbfd45a,  0x3a93dd6, 0xfd7cbe,  0xbd9e83,  0x273ef14, 0x2949753, 0x17f6bf6};

/// z less a whole number of turns, in half turns: `rounded`, and what the rounding `lost`. z must be finite.
template <class V>
struct reduced_angle {
    V rounded{}, lost{};

    constexpr explicit reduced_angle(const V& z) {
        using T = math::element_of<V>;
        constexpr unsigned digit_bits = sizeof(T) == 4 ? 12 : 26;
        constexpr unsigned low_bits = sizeof(T) == 4 ? 12 : 27;
        const V high = V(math::bits_of<V>(z) >> low_bits << low_bits);
        for (V part : std::array{high, z - high}) {
            for (const unsigned digit : digits_of_inverse_pi<T>) {
                part = part * math::number<V, 1.0 / (1U << digit_bits)>;
                add(part * static_cast<T>(digit));
            }
        }
    }

private:
    /// Knuth's two-sum finds exactly what an addition loses.
    constexpr void add(const V& half_turns) {
        const V term = half_turns - round_::forward(half_turns * math::number<V, 0.5>) * 2;
        const V sum = rounded + term;
        const V added = sum - rounded;
        lost = lost + ((rounded - (sum - added)) + (term - added));
        rounded = sum;
    }
};

template <class V>
constexpr bool has_huge_angle(const V& z) {
    using T = math::element_of<V>;
    struct alignas(V) unpacked { // A vector may end in padding, which is no lane.
        T at[math::detail::lane_traits<V>::width];
    };
    const auto angles = __builtin_bit_cast(unpacked, z);
    bool found = false;
    for (const T angle : angles.at) {
        found |= !math::is_within(angle, T(widest_angle<T>));
    }
    return found;
}

/// sin(z + Shift π)
template <double Shift, class V>
constexpr V shifted_sine(const V& z) {
    using T = math::element_of<V>;
    constexpr double largest = (std::numeric_limits<T>::max)();
    const V angle = math::clamp<-widest_angle<T>, widest_angle<T>>(z);
    V half_turns = round_::forward(angle * math::number<V, std::numbers::inv_pi> + math::number<V, Shift>);
    V rest = angle;
    for (const T part : parts_of_pi<T>) {
        rest = rest - (half_turns - math::number<V, Shift>)*part;
    }
    if (has_huge_angle(z)) { // Only to save time: it changes no other lane.
        const reduced_angle<V> huge(math::clamp<-largest, largest>(z));
        const auto is_huge = math::magnitude(z) > math::number<V, widest_angle<T>>;
        half_turns = math::where(is_huge, round_::forward(huge.rounded + math::number<V, Shift>), half_turns);
        const V fraction = huge.rounded - (half_turns - math::number<V, Shift>)+huge.lost;
        rest = math::where(is_huge, fraction * math::number<V, std::numbers::pi>, rest);
    }
    V series = math::all<V, 1>();
    for (int n = sizeof(T) == 4 ? 12 : 22; n > 0; n -= 2) {
        const auto divisor = static_cast<T>(n * (n + 1));
        series = 1 - rest * rest * series / divisor;
    }
    const V turns = half_turns * math::number<V, 0.5>;
    const V sine = math::where(turns > floor_::forward(turns), -(rest * series), rest * series);
    return math::where(math::magnitude(z) > math::number<V, largest>,
                       math::all<V, std::numeric_limits<T>::quiet_NaN()>(), sine);
}

inline constexpr math::curve wave{.curvature = 1, .least = -1.0001, .most = 1.0001};

/// Over more than a turn, no line is better than a level one.
constexpr math::curve wave_on(const math::range& z) {
    return z.width() < 7 && z.magnitude() <= widest_angle<float> ? wave : math::curve{math::too_curved};
}

template <class T>
constexpr math::interval<T> wave_bounds(const auto& formula, const math::interval<T>& z) {
    return z.magnitude() <= widest_angle<T> ? math::curve_bounds(wave, formula, z)
                                            : math::interval<T>(wave.least, wave.most);
}

} // namespace detail::inline CTNN_TARGET

struct sin_ {
    static constexpr auto forward = [](const auto& z) { return detail::shifted_sine<0.0>(z); };
    static constexpr auto backward = [](const auto& dy, const auto& z) { return dy * detail::shifted_sine<0.5>(z); };

    template <class T>
    static constexpr math::interval<T> bounds(const math::interval<T>& z) {
        return detail::wave_bounds(forward, z);
    }
    static constexpr auto curve_on = detail::wave_on;
    using built_in = sin_;
};

struct cos_ {
    static constexpr auto forward = [](const auto& z) { return detail::shifted_sine<0.5>(z); };
    static constexpr auto backward = [](const auto& dy, const auto& z) { return -(dy * sin_::forward(z)); };

    template <class T>
    static constexpr math::interval<T> bounds(const math::interval<T>& z) {
        return detail::wave_bounds(forward, z);
    }
    static constexpr auto curve_on = detail::wave_on;
    using built_in = cos_;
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
    using built_in = atan_;
};

} // namespace ctnn
