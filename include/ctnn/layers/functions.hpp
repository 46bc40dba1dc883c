// Further functions of one number, as imported networks use them. Each is an activation. An underscore keeps a name
// clear of the C library's.
// Technique: a `double` can be a template argument, so a function's constants are part of its type and take no room in
// the network.
#pragma once

#include <ctnn/layers/activations.hpp>
#include <ctnn/layers/bounds.hpp>
#include <ctnn/layers/elementary.hpp>
#include <ctnn/math/function.hpp>
#include <ctnn/math/lanes.hpp>
#include <ctnn/math/normal.hpp>

namespace ctnn {

/// z Factor + Offset
template <double Factor, double Offset = 0.0>
struct scaled {
    static constexpr auto forward = []<class V>(const V& z) {
        return z * math::number<V, Factor> + math::number<V, Offset>;
    };
    static constexpr auto backward_from_output = []<class V>(const V& dy, const V& /*y*/) {
        return dy * math::number<V, Factor>;
    };
    static constexpr math::curve bounds{
        .curvature = 0, .rising = Factor >= 0, .error_floor = math::absolute(Offset), .factor = Factor};
    static constexpr math::line straight{Factor, Offset};
    using built_in = scaled;
};

struct abs_ {
    static constexpr auto forward = [](const auto& z) { return math::magnitude(z); };
    static constexpr auto backward = []<class V>(const V& dy, const V& z) {
        return math::where(z < 0, -dy, math::where(z > 0, dy, V{}));
    };
    static constexpr math::hinge bounds{-1};
    using built_in = abs_;
};

struct squared : detail::squared_function {
    using built_in = squared;
};

struct reciprocal : detail::reciprocal_function {
    using built_in = reciprocal;
};

struct sqrt_ : detail::sqrt_function {
    using built_in = sqrt_;
};

struct exp_ : detail::exp_function {
    using built_in = exp_;
};

struct log_ : detail::log_function {
    using built_in = log_;
};

struct erf_ {
    static constexpr double root_two = 1.4142135623730951;

    static constexpr auto forward = []<class V>(const V& z) {
        using T = math::element_of<V>;
        // 2 Φ - 1 cancels near zero, so there the series takes over: Σ (-z²)^n / (n! (2n + 1)), times 2z / √π.
        const V held = math::clamp<-1, 1>(z);
        V series{};
        for (int n = sizeof(T) == 4 ? 6 : 12; n >= 0; --n) {
            const T term = T(1) / static_cast<T>((2 * n) + 1);
            const T next = static_cast<T>(n + 1);
            series = term - held * held * series / next;
        }
        return math::where(math::magnitude(z) < math::number<V, 0.5>,
                           held * series * math::number<V, 1.1283791670955126>,
                           math::normal_cdf(math::clamp<-30, 30>(z) * math::number<V, root_two>) * 2 - 1);
    };
    static constexpr auto backward = []<class V>(const V& dy, const V& z) {
        return dy * math::normal_density(z * math::number<V, root_two>) * math::number<V, 2 * root_two>;
    };
    static constexpr math::curve bounds{.curvature = 0.97, .rising = true, .least = -1, .most = 1};
    using built_in = erf_;
};

/// The nearest integer, or the even one of two.
struct round_ {
    static constexpr auto forward = []<class V>(const V& z) {
        constexpr double whole = 1ULL << math::detail::format<math::element_of<V>>::mantissa_bits; // No fraction left.
        const V size = math::magnitude(z);
        const V nearest = (size + math::number<V, whole>)-math::number<V, whole>;
        return math::where(size < math::number<V, whole>, math::where(z < 0, -nearest, nearest), z);
    };
    static constexpr auto backward_from_output = []<class V>(const V& /*dy*/, const V& /*y*/) { return V{}; };

    template <class T>
    static constexpr math::interval<T> bounds(const math::interval<T>& z) {
        return detail::between_ends(forward, z);
    }
    using built_in = round_;
};

struct floor_ {
    static constexpr auto forward = []<class V>(const V& z) {
        const V nearest = round_::forward(z);
        return math::where(nearest > z, nearest - 1, nearest);
    };
    static constexpr auto backward_from_output = round_::backward_from_output;

    template <class T>
    static constexpr math::interval<T> bounds(const math::interval<T>& z) {
        return detail::between_ends(forward, z);
    }
    using built_in = floor_;
};

/// z Slope + Offset, held between 0 and 1.
template <double Slope = 1.0 / 6, double Offset = 0.5>
struct hard_sigmoid {
    static constexpr auto forward = [](const auto& z) { return math::clamp<0, 1>(scaled<Slope, Offset>::forward(z)); };
    static constexpr auto backward_from_output = []<class V>(const V& dy, const V& y) {
        return clip<0, 1>::backward_from_output(dy, y) * math::number<V, Slope>;
    };
    static constexpr math::curve bounds{
        .curvature = 0,
        .rising = Slope >= 0,
        .least = 0,
        .most = 1,
        .kinks = {Slope == 0 ? 0 : -Offset / Slope, Slope == 0 ? 0 : (1 - Offset) / Slope},
        .error_floor = 1 + math::absolute(Offset),
        .factor = Slope};
    using built_in = hard_sigmoid;
};

struct hard_swish {
    static constexpr double gain = 2;
    static constexpr auto forward = [](const auto& z) { return z * hard_sigmoid<>::forward(z); };
    static constexpr auto backward = []<class V>(const V& dy, const V& z) {
        const V open = hard_sigmoid<>::forward(z);
        return dy * open + hard_sigmoid<>::backward_from_output(dy, open) * z;
    };
    static constexpr math::curve bounds{.curvature = 0.34, .kinks = {-3, 3}};
    using built_in = hard_swish;
};

} // namespace ctnn
