// A dense layer without its pruned weights: they are in neither its table nor its code. `simplified` makes these.
// Technique: the pattern is part of the type, so the lists of inputs are constants, and take no room in the network.
#pragma once

#include <ctnn/kernels/sparse.hpp>
#include <ctnn/layers/activation.hpp>
#include <ctnn/layers/activations.hpp>
#include <ctnn/layers/bounds.hpp>
#include <ctnn/layers/forms.hpp>
#include <ctnn/layers/kept_blocks.hpp>
#include <ctnn/layers/layer.hpp>
#include <ctnn/meta/boxed.hpp>

#include <cstddef>

namespace ctnn {

/// Read as `weights[place in the band][block]` and `biases[place in the band][band]`.
template <math::scalar T, std::size_t Block, std::size_t Blocks, std::size_t Bands>
struct blocks_and_biases {
    weight_rows<T, Block, Blocks> weights;
    weight_rows<T, Block, Bands> biases;

    static constexpr auto sections() {
        return boost::hana::make_basic_tuple(&blocks_and_biases::weights, &blocks_and_biases::biases);
    }
};

/// Acts on the last axis. If the last band has fewer neurons than places, its spare parameters are never used.
template <std::size_t Width, concepts::block_pattern Pattern, concepts::activation Activation = linear>
struct sparse {
    template <math::scalar T, tensor_shape In>
    struct on : activated_layer<Activation> {
        static constexpr std::size_t inputs = In.along(-1);
        static constexpr std::size_t steps = In.before(-1);
        static constexpr std::size_t block = Pattern::block;
        static constexpr std::size_t blocks = Pattern::count;
        static constexpr std::size_t bands = (Width + block - 1) / block;
        static constexpr detail::block_lists<Pattern, inputs, bands> lists{};
        static constexpr bool curved = !math::shaped_as<Activation, math::hinge>;

        static constexpr meta::sentence complaint =
            meta::require(blocks > 0, "it keeps 0 blocks, but needs at least 1") |
            meta::require(lists.first_of(bands) == blocks, "it keeps a block beyond the ", inputs* bands, " that ",
                          meta::counted{inputs, "input"}, " and ", meta::counted{bands, "band"}, " have");
        static constexpr tensor_shape output = In.with(-1, Width);
        using parameters = blocks_and_biases<T, block, blocks, bands>;
        static constexpr std::size_t multiply_adds = steps * blocks * block;
        static constexpr std::size_t scratch = block;
        static constexpr forms::sparse_matrix form{};
        using built_in = on;

        static constexpr timing along_time(int axis) { return unless_along(In, -1, axis); }

        static constexpr void initialize(auto& table, math::random_numbers& random) {
            draw_weights(table, blocks, random, on::gain, ((blocks - 1) / bands) + 1);
        }

        static constexpr void weighted_sums(const auto& table, auto& z, const auto& x) {
            sparse<Width, Pattern>::template on<T, In>::forward(table, z, x);
        }

        static constexpr void forward(const auto& table, auto& y, const auto& x) {
            for (std::size_t step = 0; step < steps; ++step) {
                auto&& outputs = math::stretch<Width>(y, step * Width);
                kernels::sparse_affine<on>(outputs, table, x.at + (step * inputs), Activation::forward);
            }
        }

        static constexpr void backward(const auto& table, auto& gradient, const auto& y, const auto& dy, const auto& x,
                                       auto& dx) {
            meta::boxed<math::values<T, steps * Width>> room;
            auto& deltas = room.value;
            find_deltas<on>(deltas, table, y, dy, x);
            math::detail::clear(dx);
            for_each_weight([&](std::size_t to, std::size_t from, std::size_t k, std::size_t place) {
                dx.at[from] += math::times(table.at[k].at[place], deltas.at[to]);
                gradient.at[k].at[place] += math::times(x.at[from], deltas.at[to]);
            });
            for (std::size_t to = 0; to < steps * Width; ++to) {
                bias_of(gradient, to % Width) = math::added(bias_of(gradient, to % Width), deltas.at[to]);
            }
        }

        static constexpr std::size_t terms = lists.longest();
        static constexpr std::size_t roundings = math::affine_roundings(terms);

        static constexpr void list_terms(const auto& table, auto& sums) {
            for_each_weight([&](std::size_t to, std::size_t from, std::size_t k, std::size_t place) {
                sums.add(to, 0, from, table.at[k].at[place]);
            });
            for (std::size_t to = 0; to < steps * Width; ++to) {
                sums.set_bias(to, bias_of(table, to % Width));
            }
        }

        /// The same function with its zeros written out, for a walk that knows only whole tables.
        static constexpr auto dense_table(const auto& table) {
            math::table<T, inputs + 1, Width> whole{};
            const auto copy_block = [&](std::size_t k, std::size_t band, std::size_t row) {
                for (std::size_t place = 0; place < neurons_in(band); ++place) {
                    whole.at[row].at[(band * block) + place] = table.at[k].at[place];
                }
            };
            lists.for_each(copy_block);
            for (std::size_t band = 0; band < bands; ++band) {
                copy_block(blocks + band, band, inputs);
            }
            return whole;
        }

        static constexpr auto& bias_of(auto& table, std::size_t neuron) {
            return table.at[blocks + (neuron / block)].at[neuron % block];
        }

    private:
        static constexpr std::size_t neurons_in(std::size_t band) {
            return band + 1 < bands ? block : Width - (band * block);
        }

        /// Calls `visit(output, input, block, place in the block)` for each use of a weight.
        static constexpr void for_each_weight(const auto& visit) {
            for (std::size_t step = 0; step < steps; ++step) {
                lists.for_each([&](std::size_t k, std::size_t band, std::size_t source) {
                    for (std::size_t place = 0; place < neurons_in(band); ++place) {
                        visit((step * Width) + (band * block) + place, (step * inputs) + source, k, place);
                    }
                });
            }
        }
    };
};

} // namespace ctnn
