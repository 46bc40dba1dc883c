// The optimisers, with PyTorch's formulas and defaults.
// Technique: a rule is a closure over that step's constants, and generic, so it takes rows in either form.
//
// An optimiser is a set of hyperparameters. `rule<T>(rate, step)` gives the update for step number `step`, counted
// from 1: a function of one row of weights, its gradient, and `moments` more rows that begin as zeros and are its own.
#pragma once

#include <ctnn/math/lanes.hpp>
#include <ctnn/math/logarithm.hpp>
#include <ctnn/math/map.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace ctnn {
namespace concepts {

template <class Optimizer>
concept optimizer = requires(const Optimizer& optimizer) {
    { optimizer.rate } -> std::convertible_to<double>;
    { Optimizer::moments } -> std::convertible_to<std::size_t>;
    optimizer.template rule<float>(1.0, std::uint64_t{1});
};

} // namespace concepts

namespace detail::inline CTNN_TARGET {

/// By squaring, so that step 1,000,000 is as cheap and as accurate as step 20.
constexpr double power(double base, std::uint64_t exponent) {
    double result = 1;
    for (; exponent != 0; exponent >>= 1U) {
        result = (exponent & 1U) != 0 ? math::times(result, base) : result;
        base = base < 1e-100 ? 0 : math::times(base, base);
    }
    return result;
}

/// keep * average + take * value. The average of a weight that gets no gradient decays, and stops short of denormals.
template <math::scalar T>
struct running_average {
    T keep, take;

    template <math::lanes V>
    constexpr V operator()(const V& average, const V& value) const {
        const V next = average * keep + value * take;
        return math::where(math::magnitude(next) < math::number<V, (std::numeric_limits<T>::min)() * 0x1p16>, V{},
                           next);
    }
};

template <math::scalar T>
constexpr running_average<T> decaying(double keep) {
    return {static_cast<T>(keep), static_cast<T>(1 - keep)};
}

template <math::scalar T>
constexpr auto adam_rule(const auto& settings, double rate, std::uint64_t step, double weight_decay) {
    const auto move = [kept = static_cast<T>(1 - math::times(rate, weight_decay)),
                       size = static_cast<T>(rate / (1 - power(settings.beta1, step))),
                       unbias = static_cast<T>(1 / (1 - power(settings.beta2, step))),
                       epsilon = static_cast<T>(settings.epsilon)](const auto& w, const auto& m, const auto& v) {
        return w * kept - m * size / (math::sqrt(v * unbias) + epsilon);
    };
    return [move, first = decaying<T>(settings.beta1),
            second = decaying<T>(settings.beta2)](auto& weights, const auto& gradient, auto& mean, auto& square) {
        math::map(mean, first, mean, gradient);
        math::map(square, [&](const auto& v, const auto& g) { return second(v, g * g); }, square, gradient);
        math::map(weights, move, weights, mean, square);
    };
}

} // namespace detail::inline CTNN_TARGET

/// Plain gradient descent.
struct sgd {
    double rate = 0.1;

    static constexpr std::size_t moments = 0;
    /// The update is the gradient times -rate and no more, so training may add it straight to the weights.
    static constexpr bool plain_descent = true;

    template <math::scalar T>
    CTNN_PER_TARGET [[nodiscard]] constexpr auto rule(double rate_now, std::uint64_t /*step*/) const {
        return [size = static_cast<T>(rate_now)](auto& weights, const auto& gradient) {
            math::map(weights, [size](const auto& w, const auto& g) { return w - g * size; }, weights, gradient);
        };
    }
};

/// Descent along a velocity: v = beta v + gradient.
struct momentum {
    double rate = 0.01;
    double beta = 0.9;

    static constexpr std::size_t moments = 1;

    template <math::scalar T>
    CTNN_PER_TARGET [[nodiscard]] constexpr auto rule(double rate_now, std::uint64_t step) const {
        return [descend = sgd{}.rule<T>(rate_now, step),
                accelerate = detail::running_average<T>{static_cast<T>(beta), 1}](auto& weights, const auto& gradient,
                                                                                  auto& velocity) {
            math::map(velocity, accelerate, velocity, gradient);
            descend(weights, velocity);
        };
    }
};

/// Divides each gradient by the root of its running mean square.
struct rmsprop {
    double rate = 0.01;
    double alpha = 0.99;
    double epsilon = 1e-8;

    static constexpr std::size_t moments = 1;

    template <math::scalar T>
    CTNN_PER_TARGET [[nodiscard]] constexpr auto rule(double rate_now, std::uint64_t /*step*/) const {
        const auto move = [size = static_cast<T>(rate_now),
                           floor = static_cast<T>(epsilon)](const auto& w, const auto& g, const auto& v) {
            return w - g * size / (math::sqrt(v) + floor);
        };
        return [move, average = detail::decaying<T>(alpha)](auto& weights, const auto& gradient, auto& square) {
            math::map(square, [&](const auto& v, const auto& g) { return average(v, g * g); }, square, gradient);
            math::map(weights, move, weights, gradient, square);
        };
    }
};

struct adam {
    double rate = 0.001;
    double beta1 = 0.9;
    double beta2 = 0.999;
    double epsilon = 1e-8;

    static constexpr std::size_t moments = 2;

    template <math::scalar T>
    CTNN_PER_TARGET [[nodiscard]] constexpr auto rule(double rate_now, std::uint64_t step) const {
        return detail::adam_rule<T>(*this, rate_now, step, 0);
    }
};

/// Adam that also shrinks every parameter, biases included, by rate * weight_decay at each step.
struct adamw {
    double rate = 0.001;
    double beta1 = 0.9;
    double beta2 = 0.999;
    double epsilon = 1e-8;
    double weight_decay = 0.01;

    static constexpr std::size_t moments = 2;

    template <math::scalar T>
    CTNN_PER_TARGET [[nodiscard]] constexpr auto rule(double rate_now, std::uint64_t step) const {
        return detail::adam_rule<T>(*this, rate_now, step, weight_decay);
    }
};

} // namespace ctnn
