// The functions in which softmax, layer norm and a quotient describe themselves to the prover. functions.hpp gives them
// their public names.
// Technique: they stay in `detail`, so ctnn.hpp takes no ordinary word from those who write `using namespace ctnn`.
#pragma once

#include <ctnn/layers/bounds.hpp>
#include <ctnn/math/exponential.hpp>
#include <ctnn/math/function.hpp>
#include <ctnn/math/lanes.hpp>
#include <ctnn/math/logarithm.hpp>
#include <ctnn/math/map.hpp>

namespace ctnn::detail::inline CTNN_TARGET {

/// For a function that never falls. It allows nothing for rounding.
template <class T>
constexpr math::interval<T> between_ends(const auto& formula, const math::interval<T>& z) {
    return {math::on_scalars(formula, z.lower), math::on_scalars(formula, z.upper)};
}

struct squared_function {
    static constexpr auto forward = [](const auto& z) { return z * z; };
    static constexpr auto backward = [](const auto& dy, const auto& z) { return dy * (z + z); };
    static constexpr math::curve bounds{.curvature = 2, .least = 0, .error_floor = 0};
    using built_in = squared_function;
};

struct reciprocal_function {
    static constexpr auto forward = [](const auto& z) { return 1 / z; };
    static constexpr auto backward_from_output = [](const auto& dy, const auto& y) { return -(dy * y * y); };

    template <class T>
    static constexpr math::interval<T> bounds(const math::interval<T>& z) {
        return T(1) / z;
    }
    static constexpr math::curve curve_on(const math::range& z) {
        const double nearest = math::smaller(math::absolute(z.lower), math::absolute(z.upper));
        return {.curvature = nearest > 0x1p-30 ? 2.001 / nearest / nearest / nearest : math::too_curved,
                .error_floor = 0};
    }
    using built_in = reciprocal_function;
};

struct sqrt_function {
    static constexpr auto forward = math::sqrt;
    static constexpr auto backward_from_output = [](const auto& dy, const auto& y) { return dy / (y + y); };

    template <class T>
    static constexpr math::interval<T> bounds(const math::interval<T>& z) {
        return math::sqrt_of(z);
    }
    static constexpr math::curve curve_on(const math::range& z) {
        return {.curvature = z.lower > 0x1p-60 ? 0.251 / z.lower / math::sqrt(z.lower) : math::too_curved,
                .rising = true,
                .error_floor = 0};
    }
    using built_in = sqrt_function;
};

struct exp_function {
    static constexpr auto forward = math::exp;
    static constexpr auto backward_from_output = math::product;

    template <class T>
    static constexpr math::interval<T> bounds(const math::interval<T>& z) {
        const auto y = between_ends(forward, z).widened(16 * math::precision<T>::epsilon);
        return y.is_bounded() ? math::interval<T>(math::larger(y.lower, 0), y.upper) : y;
    }
    static constexpr math::curve curve_on(const math::range& z) {
        return {.curvature = 1.001 * math::exp(math::larger(z.upper, -80)), .rising = true, .error_floor = 0};
    }
    using built_in = exp_function;
};

struct log_function {
    static constexpr auto forward = math::log;
    static constexpr auto backward = [](const auto& dy, const auto& z) { return dy / z; };

    template <class T>
    static constexpr math::interval<T> bounds(const math::interval<T>& z) {
        constexpr double error = 16 * math::precision<T>::epsilon;
        return z.lower > 0 ? between_ends(forward, z).widened(error, error) : math::interval<T>::anything();
    }
    static constexpr math::curve curve_on(const math::range& z) {
        return {.curvature = z.lower > 0x1p-45 ? 1.001 / z.lower / z.lower : math::too_curved, .rising = true};
    }
    using built_in = log_function;
};

} // namespace ctnn::detail::inline CTNN_TARGET
