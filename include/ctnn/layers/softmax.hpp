// Turns logits into probabilities, or into their logarithms.
// Technique: a softmax keeps the order of its inputs, so `order_margin` lets the prover compare logits instead.
#pragma once

#include <ctnn/layers/activations.hpp>
#include <ctnn/layers/bounds.hpp>
#include <ctnn/layers/elementary.hpp>
#include <ctnn/layers/forms.hpp>
#include <ctnn/layers/linewise.hpp>
#include <ctnn/math/softmax.hpp>
#include <ctnn/math/softmax_bounds.hpp>

#include <cstddef>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

/// For the prover: x(i) - log Σ e^x(j), through an activation. It shifts the logits by their mean, which changes no
/// real result. The layer's own roundings are relative to a logit's distance from the largest, which is at most the
/// size of the result, apart from those of the total.
template <class Activation, class Circuit>
constexpr void list_log_softmax(Circuit& circuit, std::size_t length, const auto& y, const auto& x) {
    const neuron_id mean = listed_total(circuit, length, length, x);
    for (std::size_t i = 0; i < length; ++i) {
        y(i) = circuit.template sum<exp_function>({{x(i), 1}, {mean, -1}});
    }
    for (std::size_t i = 0; i < length; ++i) {
        circuit.add(y(i), 1);
    }
    const neuron_id log_total = circuit.template sum<log_function>({});
    const double noise = 8 * math::precision<typename Circuit::value_type>::epsilon * static_cast<double>(length + 16);
    for (std::size_t i = 0; i < length; ++i) {
        y(i) = circuit.template sum<Activation>({{x(i), 1}, {mean, -1}, {log_total, -1}}, 0,
                                                {.roundings = 8, .noise = noise});
    }
}

struct softmax_line {
    static constexpr circuit_size operations(std::size_t length) { return circuit_size::sums((2 * length) + 2, 4); }

    static constexpr void list(const auto& /*table*/, auto& circuit, std::size_t length, const auto& y, const auto& x) {
        list_log_softmax<exp_function>(circuit, length, y, x);
    }

    static constexpr void forward(const auto& /*table*/, auto& y, const auto& x) {
        math::map(y, math::detail::softmax_shift(y, x).probability(), y);
    }

    static constexpr auto backward(const auto& /*table*/, auto& /*gradient*/, const auto& y, const auto& dy,
                                   const auto& /*x*/) {
        return math::mapped([mean = math::dot(dy, y)](const auto& p, const auto& dp) { return p * (dp - mean); }, y,
                            dy);
    }

    static constexpr auto bounds(const auto& /*table*/, const auto& x) {
        return math::softmax_bounds(x).probabilities();
    }
};

struct log_softmax_line {
    static constexpr auto operations = softmax_line::operations;

    static constexpr void list(const auto& /*table*/, auto& circuit, std::size_t length, const auto& y, const auto& x) {
        list_log_softmax<linear>(circuit, length, y, x);
    }

    static constexpr void forward(const auto& /*table*/, auto& y, const auto& x) {
        math::map(y, math::detail::softmax_shift(y, x).logarithm(), x);
    }

    static constexpr auto backward(const auto& /*table*/, auto& /*gradient*/, const auto& y, const auto& dy,
                                   const auto& /*x*/) {
        return math::mapped(
            [total = math::sum(dy)](const auto& log_p, const auto& slope) { return slope - math::exp(log_p) * total; },
            y, dy);
    }

    static constexpr auto bounds(const auto& /*table*/, const auto& x) { return math::softmax_bounds(x).logarithms(); }
};

} // namespace detail::inline CTNN_TARGET

template <int Axis>
struct softmax_along {
    template <math::scalar T, tensor_shape In>
    struct on : detail::linewise<detail::softmax_line, T, In, Axis> {
        using built_in = on;
        static constexpr bool gives_probabilities = true;
        static constexpr forms::softmax form{In.along(Axis), In.after(Axis)};

        /// Two powers err by less than 2 (105 + 8) ULP between them, or 2 (746 + 8) in double, unless they underflow.
        static constexpr math::range order_margin(const math::range& winner, const math::range& /*loser*/)
            requires(In.size() == In.along(Axis))
        {
            return winner.lower > 0x1p10 * math::precision<T>::tiny
                       ? math::range::of(2048 * math::precision<T>::epsilon)
                       : math::range::everything();
        }
    };
};

template <int Axis>
struct log_softmax_along {
    template <math::scalar T, tensor_shape In>
    struct on : detail::linewise<detail::log_softmax_line, T, In, Axis> {
        using built_in = on;
        static constexpr bool gives_probabilities = true;

        /// Each result is its logit less two numbers that all share, so it has two roundings of its own.
        static constexpr math::range order_margin(const math::range& winner, const math::range& loser)
            requires(In.size() == In.along(Axis))
        {
            return math::range::of(4 * math::precision<T>::epsilon * (1 + winner.magnitude() + loser.magnitude()));
        }
    };
};

struct softmax : softmax_along<-1> {};
struct log_softmax : log_softmax_along<-1> {};

} // namespace ctnn
