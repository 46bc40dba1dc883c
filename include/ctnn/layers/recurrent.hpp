// What all recurrent layers share: the walk through the steps, and backpropagation through time.
// Technique: the backward step runs forward again and keeps every step, so only training pays for that memory.
//
// A cell supplies only its gates. With `from_input` = W x + b and `from_state` = U h + c, each `gates` * Width long:
//
//     static constexpr std::size_t gates, states;      // its state is `states` * Width numbers, h first
//     static constexpr void step(auto& state, const auto& from_input, const auto& from_state);
//     static constexpr void step_back(auto& d_state, const auto& state, auto& from_input, auto& from_state);
//
// `step_back` gets the state before the step. It replaces both sums by their gradients, and the gradient of the state
// after by that of the state before, apart from what flows through U.
// For the prover a cell has `step_bounds`, which is `step` on intervals.
//
// A built-in cell that needs more of the table than those two sums has its own `parameters`. It has `step_with`, for
// numbers and intervals, and `step_back_with`, which take the table first.
#pragma once

#include <ctnn/kernels/steps.hpp>
#include <ctnn/layers/activation.hpp>
#include <ctnn/layers/bounds.hpp>
#include <ctnn/layers/cell_operations.hpp>
#include <ctnn/layers/layer.hpp>
#include <ctnn/math/exponential.hpp>
#include <ctnn/math/map.hpp>
#include <ctnn/math/matrix.hpp>
#include <ctnn/meta/boxed.hpp>
#include <ctnn/meta/describes.hpp>

#include <cstddef>
#include <utility>

namespace ctnn {

/// As in PyTorch: the gates lie one after another, and there are two biases.
template <math::scalar T, std::size_t Neurons, std::size_t Inputs, std::size_t Width>
struct recurrent_parameters {
    weight_rows<T, Neurons, Inputs> input_weights;
    weight_rows<T, Neurons, Width> state_weights;
    per_neuron<T, Neurons> input_biases;
    per_neuron<T, Neurons> state_biases;

    static constexpr auto sections() {
        using self = recurrent_parameters;
        return boost::hana::make_basic_tuple(&self::input_weights, &self::state_weights, &self::input_biases,
                                             &self::state_biases);
    }
};

namespace detail::inline CTNN_TARGET {

/// A gate of a GRU or an LSTM, from its two sums.
inline constexpr auto opened_gate = [](const auto& from_input, const auto& from_state)
                                        CTNN_DETAIL_FLATTEN { return math::sigmoid(from_input + from_state); };

/// How a cell's step maps its formulas, unless a kernel gives it another way.
struct any_rows {
    [[gnu::always_inline]] CTNN_DETAIL_FLATTEN static constexpr void map(auto&& result, const auto& formula,
                                                                         const auto&... rows) {
        math::map(result, formula, rows...);
    }
};

/// The gradient of an activation's input z, by whichever derivative it offers.
template <class Activation>
inline constexpr auto back_through = [](const auto& dy, const auto& z) {
    if constexpr (activated_layer<Activation>::needs_sums) {
        return Activation::backward(dy, z);
    } else {
        return Activation::backward_from_output(dy, Activation::forward(z));
    }
};

template <class Cell>
concept reads_table = meta::built_in<Cell> && requires { typename Cell::template parameters<float, 1>; };

template <class Cell, class T, std::size_t Inputs, std::size_t Width>
struct parameters_of_cell {
    using type = recurrent_parameters<T, Cell::gates * Width, Inputs, Width>;
};

template <reads_table Cell, class T, std::size_t Inputs, std::size_t Width>
struct parameters_of_cell<Cell, T, Inputs, Width> {
    using type = typename Cell::template parameters<T, Inputs>;
};

} // namespace detail::inline CTNN_TARGET

/// Takes steps x features, and gives steps x `Shown`: h, or more of the state. The state begins as zeros.
template <class Cell, std::size_t Width, std::size_t Shown = Width>
struct recurrent {
    template <math::scalar T, tensor_shape In, tensor_shape... Initial>
    struct on : layer_defaults {
        static constexpr std::size_t inputs = In.along(-1);
        static constexpr std::size_t steps = In.before(-1);
        static constexpr std::size_t neurons = Cell::gates * Width;
        static constexpr std::size_t state_size = Cell::states * Width;

        static constexpr meta::sentence complaint =
            (meta::require(In.rank <= 2, "its input is ", In, " but must be steps x features") | ... |
             meta::require(Initial.size() == state_size, "its first state has ",
                           meta::counted{Initial.size(), "number"}, " but needs ", state_size));
        static constexpr tensor_shape output = In.with(-1, Shown);
        using parameters = typename detail::parameters_of_cell<Cell, T, inputs, Width>::type;
        static constexpr std::size_t multiply_adds = steps * neurons * (inputs + Width);
        static constexpr std::size_t scratch =
            (2 * neurons) + state_size + (meta::built_in<Cell> && !detail::reads_table<Cell> ? 0 : 4 * neurons);
        static constexpr bool matrix_only = !detail::reads_table<Cell>;
        static constexpr bool stepwise = In.rank == 2;
        using built_in = on;

        using state = math::values<T, state_size>;
        using sequence = math::values<T, In.size()>;
        using gate_sums = math::values<T, neurons>;

        struct [[gnu::may_alias]] scratch_space {
            gate_sums from_input, from_state;
            state now;
        };

        template <class Name, class Signature>
        static constexpr bool cell_states =
            meta::describes<Cell, meta::member<meta::members::step, void(state&, const gate_sums&, const gate_sums&)>,
                            meta::member<Name, Signature>>;

        static constexpr bool differentiable =
            cell_states<meta::members::step_back, void(state&, const state&, gate_sums&, gate_sums&)> &&
            !requires { requires !Cell::differentiable; };

        static constexpr void initialize(auto& table, math::random_numbers& random) {
            draw_weights(table, inputs + Width, random, 1, inputs + Width);
        }

        static constexpr void forward(const auto& table, auto& y, const sequence& x,
                                      const math::values<T, Initial.size()>&... initial) {
            meta::boxed<scratch_space> room;
            forward_in(room.value, table, y, x, initial...);
        }

        static constexpr void forward_in(scratch_space& room, const auto& table, auto& y, const sequence& x,
                                         const math::values<T, Initial.size()>&... initial) {
            restart(room.now, initial...);
            resume_in(room, table, room.now, y, x);
        }

        static constexpr void restart(state& now, const math::values<T, Initial.size()>&... initial) {
            if constexpr (sizeof...(Initial) == 0) {
                now = {};
            }
            ((now = initial), ...);
        }

        static constexpr void resume(const auto& table, state& now, auto& y, const sequence& x) {
            meta::boxed<scratch_space> room;
            resume_in(room.value, table, now, y, x);
        }

        template <class Table>
        CTNN_DETAIL_FLATTEN static constexpr void resume_in(scratch_space& room, const Table& table, state& now,
                                                            auto& y, const sequence& x) {
            for (std::size_t t = 0; t < steps; ++t) {
                if constexpr (takes_blocks && recurrence::pays_for_one_step && !Table::in_lanes) {
                    if (!__builtin_is_constant_evaluated()) {
                        recurrence::step(y.at + (t * Shown), table, now.at, x.at + (t * inputs));
                        continue;
                    }
                }
                take_step(table, now, room, x, t);
                math::map(math::stretch<Shown>(y, t * Shown), math::unchanged, math::stretch<Shown>(now, 0));
            }
        }

        using recurrence = kernels::recurrence<T, Cell, inputs, Width, Shown>;
        static constexpr bool takes_blocks = meta::built_in<Cell> && requires {
            typename Cell::template of_width<1, detail::any_rows>;
        } && recurrence::pays;

        template <std::size_t Steps>
        using block_space = typename recurrence::room;

        static void forward_block(auto& room, const auto& table, T* y, const T* x, std::size_t count, state& now) {
            if (count >= recurrence::least_steps) {
                recurrence::run(room, y, table, now.at, x, count);
                return;
            }
            for (std::size_t t = 0; t < count; ++t) {
                resume(table, now, reinterpret_cast<math::values<T, Shown>*>(y)[t],
                       reinterpret_cast<const sequence*>(x)[t]);
            }
        }

        template <class Table, class Gradient, class Dx>
        static constexpr void backward(const Table& table, Gradient& gradient, const auto& /*y*/, const auto& dy,
                                       const sequence& x, const math::values<T, Initial.size()>&... initial, Dx& dx,
                                       math::values<T, Initial.size()>&... d_initial) {
            // Forward again, keeping each step's sums and the state before it.
            meta::boxed<history> room;
            scratch_space(&kept)[steps] = room.value.at;
            state now{initial...};
            for (std::size_t t = 0; t < steps; ++t) {
                kept[t].now = now;
                take_step(table, now, kept[t], x, t);
            }

            state d_state{};
            for (std::size_t t = steps; t-- > 0;) {
                add_to_start(d_state, math::stretch<Shown>(dy, t * Shown));
                if constexpr (detail::reads_table<Cell>) {
                    Cell::step_back_with(table, gradient, d_state, kept[t].now, kept[t].from_input, kept[t].from_state);
                } else {
                    Cell::step_back(d_state, kept[t].now, kept[t].from_input, kept[t].from_state);
                }
                add_to_start(d_state, through<inputs, Width>(table, kept[t].from_state));
                math::map(d_state, math::flushed, d_state);
                if constexpr (is_wanted<Dx>) {
                    math::place(dx, through<0, inputs>(table, kept[t].from_input), t * inputs);
                }
            }
            ((d_initial = d_state), ...);

            for (std::size_t t = 0; is_wanted<Gradient> && t < steps; ++t) {
                math::add_affine_gradient<0, input_bias>(gradient, math::stretch<inputs>(x, t * inputs),
                                                         as_row<Table>(kept[t].from_input));
                math::add_affine_gradient<inputs, state_bias>(gradient, math::stretch<Width>(kept[t].now, 0),
                                                              as_row<Table>(kept[t].from_state));
            }
        }

        static constexpr void bounds(const auto& table, auto& y, const math::intervals<T, In.size()>& x,
                                     const math::intervals<T, Initial.size()>&... initial)
            requires(detail::reads_table<Cell> && Cell::is_bounded) ||
                    requires(math::intervals<T, state_size> now, math::intervals<T, neurons> z) {
                        Cell::step_bounds(now, z, z);
                        requires cell_states<meta::members::step_bounds,
                                             void(decltype(now)&, const decltype(z)&, const decltype(z)&)>;
                    }
        {
            math::intervals<T, state_size> now{initial...};
            for (std::size_t t = 0; t < steps; ++t) {
                const auto from_input = math::affine_bounds<0, input_bias>(table, math::part<inputs>(x, t * inputs));
                const auto from_state = math::affine_bounds<inputs, state_bias>(table, math::part<Width>(now, 0));
                if constexpr (detail::reads_table<Cell>) {
                    Cell::step_with(table, now, from_input, from_state);
                } else {
                    Cell::step_bounds(now, from_input, from_state);
                }
                for (auto& number : now.at) {
                    number = math::flushed_bounds(number);
                }
                math::place(y, math::part<Shown>(now, 0), t * Shown);
            }
        }

        static constexpr bool guarded = true;
        static constexpr circuit_size operations = [] {
            if constexpr (requires { requires meta::built_in<Cell> && Cell::listed::is_bounded; }) {
                return circuit_size::matrix(inputs, neurons, steps) +
                       circuit_size::matrix(Width, neurons, steps * Cell::listed::recalls) +
                       (steps * Width * Cell::listed::each_number);
            } else {
                return circuit_size{};
            }
        }();

        static constexpr void list_operations(const auto& table, auto& circuit, neuron_id* y, const neuron_id* x,
                                              const auto*... initial) {
            const auto rows_from = [&](std::size_t first, std::size_t count, std::size_t biases) {
                const auto stored = circuit.matrix(
                    count, neurons, [&](std::size_t i, std::size_t n) -> double { return table.at[first + i].at[n]; });
                return [&, stored, biases](const auto& source) {
                    return circuit.weighted_sums(stored, source, [&](std::size_t n) { return table.at[biases].at[n]; },
                                                 {math::affine_roundings(stored.inputs)});
                };
            };
            const auto weighed = rows_from(0, inputs, input_bias);
            const auto recalled = rows_from(inputs, Width, state_bias);
            const auto peephole = [&](std::size_t n) -> double { return table.at[table.rows - 1].at[n]; };
            neuron_id now[state_size]{};
            for (std::size_t k = 0; k < state_size; ++k) {
                now[k] = circuit.zero;
                ((now[k] = initial[k]), ...);
            }
            for (std::size_t t = 0; t < steps; ++t) {
                Cell::listed::step(circuit, now,
                                   detail::listed_sums<decltype(recalled), decltype(peephole)>{
                                       Width, weighed([&](std::size_t i) { return x[(t * inputs) + i]; }),
                                       recalled([&](std::size_t k) { return now[k]; }), recalled, peephole});
                for (std::size_t k = 0; k < Shown; ++k) {
                    y[(t * Shown) + k] = now[k];
                }
            }
        }

    private:
        static constexpr std::size_t input_bias = inputs + Width;
        static constexpr std::size_t state_bias = input_bias + 1;

        struct history {
            scratch_space at[steps];
        };

        [[gnu::flatten]] static constexpr void take_step(const auto& table, state& now, scratch_space& both,
                                                         const sequence& x, std::size_t t) {
            // The state's sums go first: they can be done while the processor still waits for the input.
            math::affine<inputs, state_bias>(both.from_state, table, math::stretch<Width>(now, 0), math::unchanged);
            math::affine<0, input_bias>(both.from_input, table, math::stretch<inputs>(x, t * inputs), math::unchanged);
            if constexpr (detail::reads_table<Cell>) {
                Cell::step_with(table, now, both.from_input, both.from_state);
            } else if constexpr (meta::built_in<Cell>) { // It may write over the sums.
                Cell::step(now, both.from_input, both.from_state);
            } else {
                Cell::step(now, std::as_const(both.from_input), std::as_const(both.from_state));
            }
            math::map(now, math::flushed, now);
        }

        template <class Table>
        static constexpr typename Table::row as_row(const math::values<T, neurons>& numbers) {
            typename Table::row row;
            math::map(row, math::unchanged, numbers);
            return row;
        }

        template <std::size_t First, std::size_t Count, class Table>
        static constexpr math::values<T, Count> through(const Table& table, const math::values<T, neurons>& deltas) {
            math::values<T, Count> slopes;
            math::affine_input_gradient<First>(slopes, table, as_row<Table>(deltas));
            return slopes;
        }

        template <class Piece>
        static constexpr void add_to_start(state& whole, const Piece& piece) {
            auto&& start = math::stretch<Piece::count>(whole, 0);
            math::map(start, math::plus, start, piece);
        }
    };
};

/// A recurrent layer whose state begins as the output of `Name`.
template <layer_name Name, concepts::layer Recurrent>
struct starting_from : Recurrent {
    using also_reads = layer_names<Name>;
};

} // namespace ctnn
