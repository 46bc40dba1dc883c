// Convolution over one, two or three axes, channels first, as in PyTorch.
// Technique: the dense layer's kernel with its roles swapped. The patches under a run of positions are the table, a
// filter is the input, and so the lanes run along the positions, however few filters or channels there are.
#pragma once

#include <ctnn/layers/activation.hpp>
#include <ctnn/layers/activations.hpp>
#include <ctnn/layers/bounds.hpp>
#include <ctnn/layers/conv_in_place.hpp>
#include <ctnn/layers/window.hpp>
#include <ctnn/math/matrix.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn {

/// A filter's row of weights runs over its group's channels, then over the window.
template <std::size_t Filters, sliding Window, concepts::activation Activation = linear, std::size_t Groups = 1>
    requires(Groups > 0)
struct conv {
    template <math::scalar T, tensor_shape In>
    struct on : activated_layer<Activation> {
        static constexpr detail::geometry window{In, Window, false};
        static constexpr std::size_t channels = In.along(0) / Groups; ///< That one filter reads.
        static constexpr std::size_t taps = window.taps;
        static constexpr std::size_t positions = window.positions;
        static constexpr std::size_t inputs = channels * taps;

        static constexpr meta::sentence complaint =
            window.complaint | meta::require(In.along(0) % Groups == 0 && Filters % Groups == 0, "cannot divide ",
                                             meta::counted{In.along(0), "channel"}, " and ",
                                             meta::counted{Filters, "filter"}, " into ", Groups, " groups");
        static constexpr tensor_shape output = window.output.with(0, Filters);
        using parameters = weights_and_biases<T, Filters, inputs>;
        static constexpr std::size_t multiply_adds = Filters * positions * inputs;
        static constexpr std::uint64_t effort = (8 * multiply_adds) + (positions * taps * (25 + (6 * In.along(0))));
        static constexpr std::size_t scratch = (inputs + 2) * 17; // A run's patches and outputs, and a filter.

        static constexpr void initialize(auto& table, math::random_numbers& random) {
            draw_weights(table, inputs, random, on::gain, inputs);
        }

        static constexpr void weighted_sums(const auto& table, auto& z, const auto& x) {
            conv<Filters, Window, linear, Groups>::template on<T, In>::forward(table, z, x);
        }

        static constexpr void forward(const auto& table, auto& y, const auto& x) {
            using in_place = detail::conv_in_place<T, In, Window, Filters, Groups>;
            if constexpr (in_place::pays) {
                if (!__builtin_is_constant_evaluated()) {
                    return in_place::forward(table, y, x, Activation::forward);
                }
            } else if constexpr (math::register_bytes > 0 && Groups == 1 &&
                                 Filters >= (positions < 16 ? positions : 16)) {
                if (!__builtin_is_constant_evaluated()) {
                    return forward_by_position(table, y, x);
                }
            }
            for_each_run([&]<std::size_t Length>(const run<Length>& here, std::size_t group) {
                auto patches = here.patches(x, group);
                for (std::size_t filter = group * (Filters / Groups); filter < (group + 1) * (Filters / Groups);
                     ++filter) {
                    for (T& bias : patches.at[inputs].at) {
                        bias = table.at[inputs].at[filter];
                    }
                    math::values<T, Length> outputs;
                    math::affine<0, inputs>(outputs, patches, weights_of(table, filter), Activation::forward);
                    math::place(y, outputs, (filter * positions) + here.first);
                }
            });
        }

        template <class Gradient, class Y, class Dx>
        static constexpr void backward(const auto& table, Gradient& gradient, const Y& y, const Y& dy, const auto& x,
                                       Dx& dx) {
            Y all_deltas;
            find_deltas<on>(all_deltas, table, y, dy, x);
            dx = {};
            for_each_run([&]<std::size_t Length>(const run<Length>& here, std::size_t group) {
                const auto patches = here.patches(x, group);
                math::table<T, inputs + 1, Length> patch_gradients{};
                for (std::size_t filter = group * (Filters / Groups); filter < (group + 1) * (Filters / Groups);
                     ++filter) {
                    const auto deltas = math::part<Length>(all_deltas, (filter * positions) + here.first);
                    if constexpr (is_wanted<Gradient>) {
                        math::values<T, inputs> slopes;
                        math::affine_input_gradient<0>(slopes, patches, deltas);
                        for (std::size_t i = 0; i < inputs; ++i) {
                            gradient.at[i].at[filter] += slopes.at[i];
                        }
                        gradient.at[inputs].at[filter] += math::sum(deltas);
                    }
                    if constexpr (is_wanted<Dx>) {
                        math::add_affine_gradient<0, inputs>(patch_gradients, weights_of(table, filter), deltas);
                    }
                }
                if constexpr (is_wanted<Dx>) {
                    here.for_each_source(group, [&](std::size_t i, std::size_t p, std::size_t at) {
                        dx.at[at] += patch_gradients.at[i].at[p];
                    });
                }
            });
        }

        using bounded = on;
        static constexpr std::size_t terms = inputs;
        static constexpr std::size_t roundings = math::affine_roundings(inputs);

        static constexpr void list_terms(const auto& table, auto& sums) {
            for (std::size_t filter = 0; filter < Filters; ++filter) {
                const std::size_t first = filter * positions;
                run<positions>{0}.for_each_source(filter / (Filters / Groups),
                                                  [&](std::size_t i, std::size_t p, std::size_t at) {
                                                      sums.add(first + p, 0, at, table.at[i].at[filter]);
                                                  });
                for (std::size_t p = 0; p < positions; ++p) {
                    sums.set_bias(first + p, table.at[inputs].at[filter]);
                }
            }
        }

    private:
        /// Where positions would leave lanes idle, filters fill them: each patch is the input of a dense layer.
        static void forward_by_position(const auto& table, auto& y, const auto& x) {
            for (std::size_t position = 0; position < positions; ++position) {
                const auto patch = run<1>{position}.patches(x, 0);
                math::values<T, Filters> outputs;
                math::affine<0, inputs>(outputs, table, *reinterpret_cast<const math::values<T, inputs>*>(&patch),
                                        Activation::forward);
                math::place(y, outputs, position, positions);
            }
        }

        /// `Length` neighbouring positions. The length sets the order of the gradient's sums, so it is the same
        /// everywhere.
        static constexpr std::size_t run_length = 16;

        template <std::size_t Length>
        struct run {
            std::size_t first;

            /// Calls `visit(row of the patches, position in the run, index in x)` for all that is not padding.
            constexpr void for_each_source(std::size_t group, const auto& visit) const {
                for (std::size_t tap = 0; tap < taps; ++tap) {
                    for (std::size_t p = 0; p < Length; ++p) {
                        const std::size_t source = window.source(first + p, tap);
                        for (std::size_t c = 0; source != window.outside && c < channels; ++c) {
                            visit((c * taps) + tap, p, (((group * channels) + c) * window.plane) + source);
                        }
                    }
                }
            }

            /// A row for each weight of a filter, and one more for its bias.
            [[nodiscard]] constexpr math::table<T, inputs + 1, Length> patches(const auto& x, std::size_t group) const {
                math::table<T, inputs + 1, Length> gathered{};
                for_each_source(group,
                                [&](std::size_t i, std::size_t p, std::size_t at) { gathered.at[i].at[p] = x.at[at]; });
                return gathered;
            }
        };

        static constexpr void for_each_run(const auto& visit) {
            constexpr std::size_t rest = positions % run_length;
            for (std::size_t group = 0; group < Groups; ++group) {
                if constexpr (positions >= run_length) {
                    for (std::size_t first = 0; first < positions - rest; first += run_length) {
                        visit(run<run_length>{first}, group);
                    }
                }
                if constexpr (rest != 0) {
                    visit(run<rest>{positions - rest}, group);
                }
            }
        }

        static constexpr math::values<T, inputs> weights_of(const auto& table, std::size_t filter) {
            math::values<T, inputs> weights;
            for (std::size_t i = 0; i < inputs; ++i) {
                weights.at[i] = table.at[i].at[filter];
            }
            return weights;
        }
    };
};

} // namespace ctnn
