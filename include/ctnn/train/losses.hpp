// The losses. Each is summed over a sample's outputs.
// Technique: a loss on logits includes the softmax or the sigmoid, so its gradient is a difference and nothing
// overflows.
//
// A loss is called as `loss(y, target, dy, weight)`: it returns its value and sets dy to its gradient times `weight`.
// The weight is how a batch is averaged, and how plain descent applies its rate once instead of once for each layer.
#pragma once

#include <ctnn/layers/activations.hpp>
#include <ctnn/math/exponential.hpp>
#include <ctnn/math/logarithm.hpp>
#include <ctnn/math/map.hpp>
#include <ctnn/math/matrix.hpp>
#include <ctnn/math/softmax.hpp>

#include <concepts>
#include <cstddef>

namespace ctnn {
namespace concepts {

template <class Loss>
concept loss = requires(const Loss& loss, const math::values<float, 2>& y, math::values<float, 2>& dy) {
    { loss(y, y, dy, 1.0F) } -> std::floating_point;
};

} // namespace concepts

/// Half the summed squared error.
struct squared_error {
    template <math::scalar T, std::size_t Count>
    CTNN_PER_TARGET constexpr double operator()(const math::values<T, Count>& y, const math::values<T, Count>& target,
                                                math::values<T, Count>& dy, T weight) const {
        double squares = 0; // In double, no float's square overflows.
        for (std::size_t i = 0; i < Count; ++i) {
            const T error = y.at[i] - target.at[i];
            squares +=
                sizeof(T) == 4 ? double{error} * error : math::times<double>(error, error); // The first is exact.
        }
        math::map(dy, [weight](const auto& given, const auto& wanted) { return (given - wanted) * weight; }, y, target);
        return squares / 2;
    }
};

/// Half the squared error up to `delta`, and a straight line beyond it, so that outliers pull less.
struct huber {
    double delta = 1;

    template <math::scalar T, std::size_t Count>
    CTNN_PER_TARGET constexpr T operator()(const math::values<T, Count>& y, const math::values<T, Count>& target,
                                           math::values<T, Count>& dy, T weight) const {
        const auto error = math::mapped(math::minus, y, target);
        const auto limited = [limit = static_cast<T>(delta)]<class V>(const V& e) {
            return math::where(e > limit, limit - V{}, math::where(e < -limit, -limit - V{}, e));
        };
        const auto slope = math::mapped(limited, error);
        math::map(dy, math::scaled_by<T>{weight}, slope);
        return math::sum(math::mapped(
            []<class V>(const V& e, const V& s) { return s * (e - s * math::number<V, 0.5>); }, error, slope));
    }
};

/// For one class among several: the outputs are logits, and the target is one-hot or any distribution.
struct softmax_cross_entropy {
    static constexpr bool takes_logits = true;
    static constexpr std::size_t fewest_outputs = 2;

    template <math::scalar T, std::size_t Count>
    CTNN_PER_TARGET constexpr T operator()(const math::values<T, Count>& y, const math::values<T, Count>& target,
                                           math::values<T, Count>& dy, T weight) const {
        const math::softmax_terms terms(y);
        const auto slope = [factor = math::sum(target) / terms.total, weight](const auto& power, const auto& wanted) {
            return (power * factor - wanted) * weight;
        };
        math::map(dy, slope, terms.powers, target);
        return -math::dot(terms.logarithms(), target);
    }
};

/// For independent yes-or-no answers: each output is a logit, and each target lies between 0 and 1.
struct binary_cross_entropy {
    static constexpr bool takes_logits = true;

    template <math::scalar T, std::size_t Count>
    CTNN_PER_TARGET constexpr T operator()(const math::values<T, Count>& y, const math::values<T, Count>& target,
                                           math::values<T, Count>& dy, T weight) const {
        math::map(
            dy, [weight](const auto& z, const auto& wanted) { return (math::sigmoid(z) - wanted) * weight; }, y,
            target);
        const auto term = [](const auto& z, const auto& wanted) {
            return (relu::forward(z) - z * wanted) + softplus::forward(-math::magnitude(z));
        };
        return math::sum(math::mapped(term, y, target));
    }
};

} // namespace ctnn
