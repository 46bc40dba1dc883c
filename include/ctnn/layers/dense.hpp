// The fully connected layer: each neuron weighs every input, adds its bias and applies the activation.
// Technique: the layer is two nested templates. The outer has what the user chose, and `on` adds the input's shape once
// the network knows it.
#pragma once

#include <ctnn/layers/activation.hpp>
#include <ctnn/layers/activations.hpp>
#include <ctnn/layers/layer.hpp>
#include <ctnn/math/matrix.hpp>
#include <ctnn/meta/boxed.hpp>

#include <cstddef>

namespace ctnn {

/// Acts on the last axis, so on a sequence it treats every step alike.
template <std::size_t Width, concepts::activation Activation = linear>
struct dense {
    template <math::scalar T, tensor_shape In>
    struct on : activated_layer<Activation> {
        static constexpr std::size_t inputs = In.along(-1);
        static constexpr std::size_t steps = In.before(-1);

        static constexpr tensor_shape output = In.with(-1, Width);
        using parameters = weights_and_biases<T, Width, inputs>;
        static constexpr std::size_t multiply_adds = steps * inputs * Width;

        // What the other walks need to know: layers/contract.hpp.
        using built_in = on;
        static constexpr std::size_t matrix_inputs = inputs;
        static constexpr bool matrix_only = true;
        static constexpr timing along_time(int axis) { return unless_along(In, -1, axis); }

        static constexpr void initialize(auto& table, math::random_numbers& random) {
            draw_weights(table, inputs, random, on::gain, inputs);
        }

        static constexpr void weighted_sums(const auto& table, auto& z, const auto& x) {
            dense<Width>::template on<T, In>::forward(table, z, x);
        }

        static constexpr void forward(const auto& table, auto& y, const auto& x) {
            if constexpr (steps == 1) {
                math::affine<0, inputs>(y, table, x, Activation::forward);
            } else {
                for (std::size_t step = 0; step < steps; ++step) {
                    math::affine<0, inputs>(math::stretch<Width>(y, step * Width), table,
                                            math::stretch<inputs>(x, step * inputs), Activation::forward);
                }
            }
        }

        /// The table is read to the end before the gradient is added to, since training may pass one for both.
        template <class Table, class Gradient, class Dx>
        static constexpr void backward(const Table& table, Gradient& gradient, const auto& y, const auto& dy,
                                       const auto& x, Dx& dx) {
            typename Table::row deltas;
            if constexpr (steps == 1) {
                find_deltas<on>(deltas, table, y, dy, x);
                if constexpr (is_wanted<Dx>) {
                    math::affine_input_gradient<0>(dx, table, deltas);
                }
                if constexpr (is_wanted<Gradient>) {
                    math::add_affine_gradient<0, inputs>(gradient, x, deltas);
                }
            } else {
                meta::boxed<math::values<T, steps * Width>> all;
                find_deltas<on>(all.value, table, y, dy, x);
                for (std::size_t step = 0; is_wanted<Dx> && step < steps; ++step) {
                    math::map(deltas, math::unchanged, math::stretch<Width>(all.value, step * Width));
                    math::affine_input_gradient<0>(math::stretch<inputs>(dx, step * inputs), table, deltas);
                }
                for (std::size_t step = 0; is_wanted<Gradient> && step < steps; ++step) {
                    math::map(deltas, math::unchanged, math::stretch<Width>(all.value, step * Width));
                    math::add_affine_gradient<0, inputs>(gradient, math::stretch<inputs>(x, step * inputs), deltas);
                }
            }
        }
    };
};

} // namespace ctnn
