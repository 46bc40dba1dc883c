// A dense layer without its pruned weights: they are in neither its table nor its code. `simplified` makes these.
// Technique: the pattern is known while compiling, so a fold over the bands gives straight-line code with no lists.
#pragma once

#include <ctnn/layers/activation.hpp>
#include <ctnn/layers/activations.hpp>
#include <ctnn/layers/bounds.hpp>
#include <ctnn/layers/dense.hpp>
#include <ctnn/layers/kept_blocks.hpp>
#include <ctnn/layers/layer.hpp>
#include <ctnn/layers/sparse_sums.hpp>
#include <ctnn/math/matrix.hpp>

#include <concepts>
#include <cstddef>
#include <utility>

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

        static constexpr meta::sentence complaint =
            meta::require(blocks > 0, "it keeps 0 blocks, but needs at least 1") |
            meta::require(lists.first_of(bands) == blocks, "it keeps a block beyond the ", inputs* bands, " that ",
                          meta::counted{inputs, "input"}, " and ", meta::counted{bands, "band"}, " have");
        static constexpr tensor_shape output = In.with(-1, Width);
        using parameters = blocks_and_biases<T, block, blocks, bands>;
        static constexpr std::size_t multiply_adds = steps * blocks * block;
        static constexpr std::size_t scratch = (bands * block) + (2 * Width) + (steps == 1 ? 0 : inputs);
        static constexpr bool stepwise = In.rank > 1;

        static constexpr void initialize(auto& table, math::random_numbers& random) {
            draw_weights(table, blocks, random, on::gain, ((blocks - 1) / bands) + 1);
        }

        static constexpr void weighted_sums(const auto& table, auto& z, const auto& x) {
            sparse<Width, Pattern>::template on<T, In>::forward(table, z, x);
        }

        static constexpr void forward(const auto& table, auto& y, const auto& x) {
            if constexpr (steps == 1) {
                forward_step(table, y, x.at);
            } else {
                for (std::size_t step = 0; step < steps; ++step) {
                    math::values<T, Width> outputs;
                    forward_step(table, outputs, x.at + (step * inputs));
                    math::place(y, outputs, step * Width);
                }
            }
        }

        static constexpr void backward(const auto& table, auto& gradient, const auto& y, const auto& dy, const auto& x,
                                       auto& dx) {
            math::values<T, steps * Width> deltas;
            find_deltas<on>(deltas, table, y, dy, x);
            dx = {};
            for_each_weight([&](std::size_t to, std::size_t from, std::size_t k, std::size_t place) {
                dx.at[from] += math::times(table.at[k].at[place], deltas.at[to]);
                gradient.at[k].at[place] += math::times(x.at[from], deltas.at[to]);
            });
            for (std::size_t to = 0; to < steps * Width; ++to) {
                bias_of(gradient, to % Width) += deltas.at[to];
            }
        }

        using bounded = on;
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
        using as_dense = typename dense<Width, Activation>::template on<T, In>;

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
        using picked = detail::picked_inputs<T, detail::counter_for<inputs>>;

        /// Straight-line code needs no lists and no branches, but without vectors it is larger than the weights.
        static constexpr bool unrolls = math::register_bytes > 0 && !math::prefers_small_code && bands <= 64;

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

        static constexpr void forward_step(const auto& table, math::values<T, Width>& y, const T* x) {
            if (__builtin_is_constant_evaluated()) {
                evaluate(table, y, x);
            } else if constexpr (unrolls) {
                run_bands(reinterpret_cast<const T*>(&table), y.at, x, std::make_index_sequence<bands>{});
            } else {
                const auto* numbers = reinterpret_cast<const T*>(&table);
                math::values<T, bands * block> sums;
                detail::rolled_band_sums<block>(sums.at, numbers, numbers + (blocks * block), picked{x, lists.source},
                                                lists.length, bands);
                math::map(y, Activation::forward, *reinterpret_cast<const math::values<T, Width>*>(&sums));
            }
        }

        template <class Table>
        static constexpr void evaluate(const Table& table, math::values<T, Width>& y, const T* x) {
            using lanes = math::evaluator_lanes<T, block>;
            const math::detail::converted_rows<Table> rows{table};
            for (std::size_t band = 0, first = 0; band < bands; first += lists.length[band++]) {
                const lanes sums = detail::band_sums(rows, first, lists.length[band], picked{x, lists.source + first},
                                                     math::all<lanes, -0.0>(), [&] { return rows[blocks + band]; });
                const auto plain = __builtin_bit_cast(typename Table::row, sums);
                for (std::size_t place = 0; place < neurons_in(band); ++place) {
                    y.at[(band * block) + place] = plain.at[place];
                }
            }
            math::map(y, Activation::forward, y);
        }

        /// Narrow bands share a register for an activation that may cost more than their sums.
        static constexpr bool joins_bands = !std::same_as<Activation, relu> && !std::same_as<Activation, linear> &&
                                            block * sizeof(T) >= 16 && block < math::processor_width<T, Width>;

        template <std::size_t... Band>
        [[gnu::flatten]] static void run_bands(const T* numbers, T* y, const T* x,
                                               std::index_sequence<Band...> /*bands*/) {
            (run_band<Band>(numbers, y, x), ...);
        }

        template <std::size_t Band>
        [[gnu::always_inline]] static void run_band(const T* numbers, T* y, const T* x) {
            constexpr std::size_t width = math::processor_width<T, Width>;
            if constexpr (!joins_bands) {
                detail::block_rows<T, block>::template store<neurons_in(Band)>(
                    y + (Band * block), sums_of<Band>(numbers, x), Activation::forward);
            } else if constexpr (Band * block % width == 0) {
                constexpr std::size_t left = Width - (Band * block);
                const auto sums = math::processor_lanes<T, width>::of(joined_sums<Band, width / block>(numbers, x));
                math::detail::block<T, (left < width ? left : width), width>{Band * block}.store(
                    y, Activation::forward(sums));
            }
        }

        template <std::size_t Band, std::size_t Count>
        [[gnu::always_inline]] static auto joined_sums(const T* numbers, const T* x) {
            if constexpr (Band >= bands) {
                return math::vector<T, Count * block>{};
            } else if constexpr (Count == 1) {
                return sums_of<Band>(numbers, x).at[0].numbers;
            } else {
                return math::detail::lanes_from<0>(joined_sums<Band, Count / 2>(numbers, x),
                                                   joined_sums<Band + (Count / 2), Count / 2>(numbers, x),
                                                   std::make_index_sequence<Count * block>{});
            }
        }

        template <std::size_t Band>
        [[gnu::always_inline]] static auto sums_of(const T* numbers, const T* x) {
            constexpr std::size_t first = lists.first_of(Band);
            constexpr std::size_t length = lists.length[Band];
            const detail::block_rows<T, block> rows{numbers};
            if constexpr (length > 0) {
                return math::detail::in_order<length>::template weighted_sum<first>(rows,
                                                                                    picked{x, lists.source + first}) +
                       rows[blocks + Band];
            } else {
                return rows[blocks + Band];
            }
        }
    };
};

} // namespace ctnn
