// The hyperbolic functions and their inverses, as activations.
// Technique: the textbook formulas subtract nearly equal numbers near zero, and square huge ones far from it. Each is
// rearranged so that it does neither (Goldberg, "What every computer scientist should know about floating-point
// arithmetic", 1991). Every lane computes every case, so each case gets arguments that make no NaN.
#pragma once

#include <ctnn/layers/functions.hpp>
#include <ctnn/math/exponential.hpp>
#include <ctnn/math/lanes.hpp>
#include <ctnn/math/logarithm.hpp>

#include <limits>
#include <numbers>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

/// Beside a number this large, 1 is lost even in a double, and yet its square fits a float.
inline constexpr double dwarfs_one = 0x1p60;

/// log(1 + u) for u of 0 or more. The second term restores what the sum lost of a small u.
template <class V>
constexpr V log_of_one_plus(const V& u) {
    const V finite = math::clamp<0.0, dwarfs_one>(u);
    const V sum = 1 + finite;
    return math::log(1 + u) + (finite - (sum - 1)) / sum;
}

/// asinh and acosh are both log(1 + u), until z is so large that they are log 2z.
template <class V>
constexpr V area_function(const V& z, const V& u) {
    const auto is_huge = z > math::number<V, dwarfs_one>;
    return log_of_one_plus(math::where(is_huge, z, u)) + math::where(is_huge, math::all<V, std::numbers::ln2>(), V{});
}

template <class V>
constexpr V not_a_number() {
    return math::all<V, std::numeric_limits<math::element_of<V>>::quiet_NaN()>();
}

/// For a function that rises over all of z, if z lies where the function is `defined`. The allowance is for the
/// network's result and for the ends here, each of which is within 8 ULP.
template <class T>
constexpr math::interval<T> rising_bounds(const auto& formula, const math::interval<T>& z, bool defined) {
    return defined ? between_ends(formula, z).widened(32 * math::precision<T>::epsilon) : math::interval<T>::anything();
}

/// Up to here, e^z is a finite double.
inline constexpr double largest_exponent = 700;

} // namespace detail::inline CTNN_TARGET

struct cosh_ {
    static constexpr auto forward = []<class V>(const V& z) {
        // Squared last, so that it overflows only where cosh does, which is later than e^z.
        const V root = math::exp(math::magnitude(z) * math::number<V, 0.5>);
        return root * math::number<V, 0.5> * root + math::number<V, 0.5> / root / root;
    };
    static constexpr auto backward = [](const auto& dy, const auto& z) { return dy * math::tanh(z) * forward(z); };

    template <class T>
    static constexpr math::interval<T> bounds(const math::interval<T>& z) {
        return detail::rising_bounds(forward, math::through<abs_>(z), z.magnitude() < detail::largest_exponent);
    }
    using built_in = cosh_;
};

struct sinh_ {
    static constexpr auto forward = [](const auto& z) { return math::tanh(z) * cosh_::forward(z); };
    static constexpr auto backward = [](const auto& dy, const auto& z) { return dy * cosh_::forward(z); };

    template <class T>
    static constexpr math::interval<T> bounds(const math::interval<T>& z) {
        return detail::rising_bounds(forward, z, z.magnitude() < detail::largest_exponent);
    }
    using built_in = sinh_;
};

struct asinh_ {
    static constexpr auto forward = []<class V>(const V& z) {
        // a + √(1 + a²) is 1 + a + a² / (1 + √(1 + a²)).
        const V a = math::clamp<0.0, detail::dwarfs_one>(math::magnitude(z));
        const V size = detail::area_function(math::magnitude(z), a + a * a / (1 + math::sqrt(1 + a * a)));
        return math::where(z < 0, -size, size);
    };
    static constexpr auto backward_from_output = [](const auto& dy, const auto& y) { return dy / cosh_::forward(y); };
    static constexpr math::curve bounds{.curvature = 0.39, .rising = true, .error_floor = 0};
    using built_in = asinh_;
};

/// NaN below 1.
struct acosh_ {
    static constexpr auto forward = []<class V>(const V& z) {
        // With t = z - 1, z + √(z² - 1) is 1 + t + √(t (t + 2)).
        const V t = math::clamp<1.0, detail::dwarfs_one>(z) - 1;
        return math::where(z < 1, detail::not_a_number<V>(), detail::area_function(z, t + math::sqrt(t * (t + 2))));
    };
    static constexpr auto backward_from_output = [](const auto& dy, const auto& y) { return dy / sinh_::forward(y); };

    template <class T>
    static constexpr math::interval<T> bounds(const math::interval<T>& z) {
        return detail::rising_bounds(forward, z, z.lower >= 1);
    }
    using built_in = acosh_;
};

/// Infinite at -1 and 1, and NaN beyond them.
struct atanh_ {
    static constexpr auto forward = []<class V>(const V& z) {
        // (1 + a) / (1 - a) is 1 + 2a / (1 - a).
        const V size = math::magnitude(z);
        const V a = math::where(size >= 1, V{}, size);
        const V half_log = detail::log_of_one_plus((a + a) / (1 - a)) * math::number<V, 0.5>;
        constexpr auto infinity = math::infinity<math::element_of<V>>;
        const V pole = math::where(z < 0, math::all<V, -infinity>(), math::all<V, infinity>());
        return math::where(size >= 1, math::where(size > 1, detail::not_a_number<V>(), pole),
                           math::where(z < 0, -half_log, half_log));
    };
    static constexpr auto backward = [](const auto& dy, const auto& z) { return dy / ((1 - z) * (1 + z)); };

    template <class T>
    static constexpr math::interval<T> bounds(const math::interval<T>& z) {
        return detail::rising_bounds(forward, z, z.magnitude() < 1);
    }
    using built_in = atanh_;
};

} // namespace ctnn
