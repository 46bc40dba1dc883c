// What an activation is, and how one serves as a layer of its own.
// Technique: `requires` expressions find which members an activation has, so it needs no base class.
//
// An activation is a struct of formulas over lanes: `forward(z)`, and one way back. `backward_from_output(dy, y)` is
// the cheaper, since y is at hand; `backward(dy, z)` has a dense layer compute its weighted sums z again. One of ctnn's
// own that is z gate(z) also has `backward_from_gate`, so that training in the compiler computes the gate once. For the
// prover an activation has `bounds`, which layers/bounds.hpp describes.
#pragma once

#include <ctnn/layers/forms.hpp>
#include <ctnn/layers/layer.hpp>
#include <ctnn/math/map.hpp>
#include <ctnn/meta/boxed.hpp>
#include <ctnn/meta/describes.hpp>

#include <type_traits>

namespace ctnn {
namespace concepts {

template <class Activation>
concept activation = requires { requires std::is_class_v<decltype(Activation::forward)>; } &&
                     (requires { Activation::backward_from_output; } || requires { Activation::backward; });

} // namespace concepts

/// The defaults of a layer whose outputs pass through an activation. Such a layer has `weighted_sums(table, z, x)`.
template <concepts::activation Activation>
struct activated_layer : layer_defaults {
    using activation = Activation;

    static constexpr bool gives_probabilities = requires {
        requires Activation::gives_probabilities;
        requires meta::describes_formula<Activation, meta::members::gives_probabilities>;
    };
    static constexpr bool needs_sums = !requires {
        Activation::backward_from_output;
        requires meta::describes_formula<Activation, meta::members::backward_from_output>;
    };
    static constexpr bool differentiable = !needs_sums || meta::describes_formula<Activation, meta::members::backward>;

    /// The variance of the first weights, times the number of inputs: 1 (LeCun), unless the activation states another.
    static constexpr double gain = [] {
        if constexpr (requires { Activation::gain; }) {
            return Activation::gain;
        } else {
            return 1.0;
        }
    }();
};

/// Each neuron's delta: the gradient of the loss with respect to its weighted sum.
template <class Layer, class Y>
CTNN_PER_TARGET constexpr void find_deltas(auto& deltas, const auto& table, const Y& y, const Y& dy, const auto& x) {
    if constexpr (Layer::needs_sums) {
        meta::boxed<Y> sums;
        Layer::weighted_sums(table, sums.value, x);
        math::map(deltas, Layer::activation::backward, dy, sums.value);
    } else {
        math::map(deltas, Layer::activation::backward_from_output, dy, y);
    }
}

/// An activation alone. A network accepts `relu` as short for `elementwise<relu>`.
template <concepts::activation Activation>
struct elementwise {
    template <math::scalar T, tensor_shape In>
    struct on : activated_layer<Activation> {
        using built_in = on;
        static constexpr tensor_shape output = In;
        static constexpr forms::activation form{};
        static constexpr timing along_time(int axis) { return {axis}; }

        static constexpr void weighted_sums(const auto& /*table*/, auto& z, const auto& x) { z = x; }

        static constexpr void forward(const auto& /*table*/, auto& y, const auto& x) {
            math::map(y, Activation::forward, x);
        }

        static constexpr void backward(const auto& table, auto& /*gradient*/, const auto& y, const auto& dy,
                                       const auto& x, math::values<T, In.size()>& dx) {
            find_deltas<on>(dx, table, y, dy, x);
        }

        static constexpr std::size_t terms = 1;
        static constexpr std::size_t roundings = 0;

        static constexpr void list_terms(const auto& /*table*/, auto& sums) {
            for (std::size_t i = 0; i < In.size(); ++i) {
                sums.add(i, 0, i, 1);
            }
        }
    };
};

namespace detail::inline CTNN_TARGET {

template <class Layer>
struct as_layer {
    using type = Layer;
};

template <concepts::activation Activation>
struct as_layer<Activation> {
    using type = elementwise<Activation>;
};

template <concepts::nestable Net>
struct as_layer<Net> {
    struct type {
        using nested = std::remove_const_t<Net>;
    };
};

} // namespace detail::inline CTNN_TARGET

namespace concepts {

template <class Layer>
concept layer_or_activation = activation<Layer> || layer<Layer>;

} // namespace concepts
} // namespace ctnn
