// The built-in activations. Parameters are template arguments, and their defaults are PyTorch's.
// Technique: each formula is a generic lambda with `where` in place of `if`, so it serves any number of lanes, in the
// compiler and at run time.
#pragma once

#include <ctnn/layers/activation.hpp>
#include <ctnn/layers/bounds.hpp>
#include <ctnn/math/exponential.hpp>
#include <ctnn/math/lanes.hpp>
#include <ctnn/math/logarithm.hpp>
#include <ctnn/math/normal.hpp>

namespace ctnn {

struct linear {
    static constexpr auto forward = math::unchanged;
    static constexpr auto backward_from_output = [](const auto& dy, const auto& /*y*/) { return dy; };
    static constexpr math::hinge bounds{1};
    using built_in = linear;
};

struct sigmoid {
    static constexpr bool gives_probabilities = true;
    static constexpr auto forward = math::sigmoid;
    static constexpr auto backward_from_output = []<class V>(const auto& dy, const V& y) {
        return dy * y * (math::detail::spread<V, 1> - y);
    };
    static constexpr math::curve bounds{
        .curvature = 0.0963, .rising = true, .least = 0, .most = 1, .error = 4, .error_floor = 0, .bend_per_slope = 1};
    using built_in = sigmoid;
};

/// The underscore keeps clear of the C library's `tanh`.
struct tanh_ {
    static constexpr auto forward = math::tanh;
    static constexpr auto backward_from_output = []<class V>(const auto& dy, const V& y) {
        return dy * (math::detail::spread<V, 1> - y * y);
    };
    static constexpr math::curve bounds{
        .curvature = 0.77, .rising = true, .least = -1, .most = 1, .error = 4, .error_floor = 0, .bend_per_slope = 2};
    using built_in = tanh_;
};

struct relu {
    static constexpr double gain = 2; // It silences half of its inputs (He).
    static constexpr auto forward = []<class V>(const V& z) { return math::extreme<true>(V{}, z); };
    static constexpr auto backward_from_output = []<class V>(const V& dy, const V& y) {
        return math::where(y > V{}, dy, V{});
    };
    static constexpr math::hinge bounds{0};
    using built_in = relu;
};

template <double Slope = 0.01>
struct leaky_relu {
    static constexpr double gain = 2 / (1 + (Slope * Slope));
    static constexpr auto forward = []<class V>(const V& z) {
        return math::where(z < 0, z * math::number<V, Slope>, z);
    };
    static constexpr auto backward = []<class V>(const V& dy, const V& z) {
        return math::where(z > 0, dy, dy * math::number<V, Slope>);
    };
    static constexpr math::hinge bounds{Slope};
    using built_in = leaky_relu;
};

template <double Alpha = 1.0>
struct elu {
    static constexpr double gain = 1.5;
    static constexpr auto forward = []<class V>(const V& z) {
        // e^z - 1 by way of tanh, which does not cancel near zero.
        const V t = math::tanh(math::where(z < 0, z, V{}) * math::number<V, 0.5>);
        return math::where(z < 0, t * math::number<V, 2 * Alpha> / (1 - t), z);
    };
    static constexpr auto backward = []<class V>(const V& dy, const V& z) {
        return math::where(z > 0, dy, dy * math::exp(math::where(z > 0, V{}, z)) * math::number<V, Alpha>);
    };
    static constexpr math::curve bounds{
        .curvature = Alpha < 0 ? -Alpha : Alpha, .rising = Alpha >= 0, .error_floor = 0x1p-20 * (1 + (Alpha * Alpha))};
    using built_in = elu;
};

/// z Φ(z), with the exact normal distribution.
struct gelu {
    static constexpr double gain = 2;
    static constexpr auto gate = math::normal_cdf;
    static constexpr auto forward = [](const auto& z) { return z * gate(z); };
    static constexpr auto backward_from_gate = []<class V>(const V& dy, const V& z, const V& open) {
        return dy * (open + z * math::normal_density(z));
    };
    static constexpr auto backward = [](const auto& dy, const auto& z) { return backward_from_gate(dy, z, gate(z)); };
    static constexpr math::curve bounds{.curvature = 0.8, .least = -0.171};
    using built_in = gelu;
};

/// GELU as approximated with tanh. (1 + tanh u) / 2 is the sigmoid of 2u.
struct gelu_tanh {
    static constexpr double gain = 2;
    static constexpr double factor = 1.5957691216057308; // 2 sqrt(2 / pi)
    static constexpr double cubic = 0.044715 * factor;

    static constexpr auto gate = []<class V>(const V& z) {
        const V held = math::clamp<-30, 30>(z); // Saturated by then, and its cube cannot overflow.
        return math::sigmoid(held * (held * held * math::number<V, cubic> + math::number<V, factor>));
    };
    static constexpr auto forward = [](const auto& z) { return z * gate(z); };
    static constexpr auto backward_from_gate = []<class V>(const V& dy, const V& z, const V& open) {
        const V held = math::clamp<-30, 30>(z);
        return dy *
               (open + held * open * (1 - open) * (held * held * math::number<V, 3 * cubic> + math::number<V, factor>));
    };
    static constexpr auto backward = [](const auto& dy, const auto& z) { return backward_from_gate(dy, z, gate(z)); };
    static constexpr math::curve bounds{.curvature = 0.8, .least = -0.171};
    using built_in = gelu_tanh;
};

struct silu {
    static constexpr double gain = 2;
    static constexpr auto gate = math::sigmoid;
    static constexpr auto forward = [](const auto& z) { return z * gate(z); };
    static constexpr auto backward_from_gate = []<class V>(const V& dy, const V& z, const V& open) {
        return dy * open * (1 + z * (1 - open));
    };
    static constexpr auto backward = [](const auto& dy, const auto& z) { return backward_from_gate(dy, z, gate(z)); };
    static constexpr math::curve bounds{.curvature = 0.5, .least = -0.279};
    using built_in = silu;
};

/// log(1 + e^z), which neither overflows above zero nor rounds to nothing below it.
struct softplus {
    static constexpr double gain = 2;
    static constexpr auto forward = []<class V>(const V& z) {
        const V lesser = math::exp(-math::magnitude(z));
        const V sum = 1 + lesser;
        return relu::forward(z) + (math::log(sum) + (lesser - (sum - 1)) / sum); // The last term is what `sum` lost.
    };
    static constexpr auto backward = [](const auto& dy, const auto& z) { return dy * math::sigmoid(z); };
    static constexpr math::curve bounds{.curvature = 0.25, .rising = true, .least = 0};
    using built_in = softplus;
};

/// Holds its input between two bounds: `clip<0, 6>` is ReLU6.
template <auto Low, auto High>
    requires(Low <= High)
struct clip {
    static constexpr auto forward = [](const auto& z) { return math::clamp<Low, High>(z); };
    static constexpr auto backward_from_output = []<class V>(const V& dy, const V& y) {
        return math::where(y > math::number<V, Low>, math::where(y < math::number<V, High>, dy, V{}), V{});
    };
    static constexpr math::curve bounds{
        .curvature = 0, .rising = true, .least = Low, .most = High, .kinks = {Low, High}, .error = 1, .error_floor = 0};
    using built_in = clip;
};

} // namespace ctnn
