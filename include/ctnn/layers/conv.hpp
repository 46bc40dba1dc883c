// Convolution over one, two or three axes, channels first, as in PyTorch.
// Technique: the layer only says what it is. definitions/convolution.hpp has the arithmetic, and kernels/ the speed.
#pragma once

#include <ctnn/definitions/patches.hpp>
#include <ctnn/kernels/windows.hpp>
#include <ctnn/layers/activation.hpp>
#include <ctnn/layers/activations.hpp>
#include <ctnn/layers/bounds.hpp>
#include <ctnn/layers/conv_stream.hpp>
#include <ctnn/layers/forms.hpp>
#include <ctnn/layers/window.hpp>
#include <ctnn/layers/window_stream.hpp>
#include <ctnn/meta/boxed.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace ctnn {

/// A filter's row of weights runs over its group's channels, then over the window.
template <std::size_t Filters, sliding Window, concepts::activation Activation = linear, std::size_t Groups = 1>
    requires(Groups > 0)
struct conv {
    template <sliding Other>
    using with_window = conv<Filters, Other, Activation, Groups>;

    template <math::scalar T, tensor_shape In>
    struct on : activated_layer<Activation> {
        using built_in = on;
        using sizes = definitions::convolution<T, In, Window, Filters, Groups>;
        static constexpr std::size_t inputs = sizes::inputs;

        static constexpr meta::sentence complaint =
            sizes::window.complaint | meta::require(In.along(0) % Groups == 0 && Filters % Groups == 0,
                                                    "cannot divide ", meta::counted{In.along(0), "channel"}, " and ",
                                                    meta::counted{Filters, "filter"}, " into ", Groups, " groups");
        static constexpr tensor_shape output = sizes::window.output.with(0, Filters);
        using parameters = weights_and_biases<T, Filters, inputs>;
        static constexpr forms::convolution form{In, Window, Groups};

        static constexpr std::size_t multiply_adds = Filters * sizes::positions * inputs;
        static constexpr std::uint64_t effort =
            (8 * multiply_adds) + (sizes::positions * sizes::taps * (25 + (6 * In.along(0))));
        static constexpr std::size_t scratch = (inputs + 1) * (definitions::run_length + 1);
        using scratch_space = kernels::convolution_scratch<sizes>;

        static constexpr void initialize(auto& table, math::random_numbers& random) {
            draw_weights(table, inputs, random, on::gain, inputs);
        }

        static constexpr void weighted_sums(const auto& table, auto& z, const auto& x) {
            conv<Filters, Window, linear, Groups>::template on<T, In>::forward(table, z, x);
        }

        static constexpr void forward(const auto& table, auto& y, const auto& x) {
            meta::boxed<scratch_space> room;
            forward_in(room.value, table, y, x);
        }

        static constexpr void forward_in(scratch_space& room, const auto& table, auto& y, const auto& x) {
            kernels::convolve(room, y, table, x, Activation::forward);
        }

        template <class Y>
        static constexpr void backward(const auto& table, auto& gradient, const Y& y, const Y& dy, const auto& x,
                                       auto& dx) {
            meta::boxed<Y> deltas;
            find_deltas<on>(deltas.value, table, y, dy, x);
            definitions::convolution_gradient<sizes>(table, gradient, deltas.value, x, dx);
        }

        static constexpr timing along_time(int axis) { return detail::window_timing(In, sizes::window, axis, true); }

        template <int Axis, class Any = detail::window_stream<sizes, with_window, Axis>>
        using one_step =
            std::conditional_t<In.rank == 2, detail::conv_stream<Filters, Activation, Groups, Any::taps, Any::dilation>,
                               typename Any::type>;

        static constexpr std::size_t terms = inputs;
        static constexpr std::size_t roundings = math::affine_roundings(inputs);

        static constexpr void list_terms(const auto& table, auto& sums) {
            for (std::size_t filter = 0; filter < Filters; ++filter) {
                const std::size_t first = filter * sizes::positions;
                definitions::position_run<sizes, sizes::positions>{0, filter / sizes::filters_each}.for_each_source(
                    [&](std::size_t i, std::size_t p, std::size_t at) {
                        sums.add(first + p, 0, at, table.at[i].at[filter]);
                    });
                for (std::size_t p = 0; p < sizes::positions; ++p) {
                    sums.set_bias(first + p, table.at[inputs].at[filter]);
                }
            }
        }
    };
};

} // namespace ctnn
