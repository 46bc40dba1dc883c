// The recurrent cells that ONNX and Keras have beyond PyTorch's: with other activations, with the reset gate applied
// first, or with peepholes. Their gates are in the order of gru.hpp and lstm.hpp.
// Technique: a gate is a formula over lanes and intervals alike, so one function is the step and its bounds.
#pragma once

#include <ctnn/layers/activations.hpp>
#include <ctnn/layers/recurrent.hpp>

#include <cstddef>
#include <type_traits>

namespace ctnn {

/// z / (1 + |z|)
struct softsign_ {
    static constexpr auto forward = [](const auto& z) { return z / (1 + math::magnitude(z)); };
    static constexpr auto backward_from_output = [](const auto& dy, const auto& y) {
        const auto rest = 1 - math::magnitude(y);
        return dy * rest * rest;
    };
    static constexpr math::curve bounds{.curvature = 2, .rising = true, .least = -1, .most = 1};
    using built_in = softsign_;
};

/// An activation whose input is first held within ±`Limit`.
template <concepts::activation Activation, double Limit>
    requires(Limit >= 0 && activated_layer<Activation>::differentiable)
struct clipped {
    using held = clip<-Limit, Limit>;

    static constexpr auto forward = [](const auto& z) { return Activation::forward(held::forward(z)); };
    static constexpr auto backward = [](const auto& dy, const auto& z) {
        const auto inside = held::forward(z);
        return held::backward_from_output(detail::back_through<Activation>(dy, inside), inside);
    };

    template <class T>
    static constexpr math::interval<T> bounds(const math::interval<T>& z) {
        return math::through<Activation>(math::through<held>(z));
    }
    using built_in = clipped;
};

/// The three activations of an LSTM: of its gates, of its candidate, and of the cells on their way out.
template <concepts::activation Gate = sigmoid, concepts::activation Candidate = tanh_,
          concepts::activation Shown = tanh_>
struct lstm_activations {
    using gate = Gate;
    using candidate = Candidate;
    using shown = Shown;
};

/// Each gate also weighs the cell of its own number. The candidate has no peephole, and its weights are unused.
template <math::scalar T, std::size_t Neurons, std::size_t Inputs, std::size_t Width>
struct peephole_parameters {
    weight_rows<T, Neurons, Inputs> input_weights;
    weight_rows<T, Neurons, Width> state_weights;
    per_neuron<T, Neurons> input_biases;
    per_neuron<T, Neurons> state_biases;
    per_neuron<T, Neurons, false> peepholes;

    static constexpr auto sections() {
        using self = peephole_parameters;
        return boost::hana::make_basic_tuple(&self::input_weights, &self::state_weights, &self::input_biases,
                                             &self::state_biases, &self::peepholes);
    }
};

namespace detail::inline CTNN_TARGET {

/// An activation on lanes, or its bounds on an interval.
template <class Activation>
inline constexpr auto activated = []<class Z>(const Z& z) {
    if constexpr (math::lanes<Z>) {
        return Activation::forward(z);
    } else {
        return math::through<Activation>(z);
    }
};

/// `math::mapped` on numbers or on intervals.
template <class First>
constexpr auto each(const auto& formula, const First& first, const auto&... more) {
    if constexpr (math::scalar<std::remove_cvref_t<decltype(first.at[0])>>) {
        return math::mapped(formula, first, more...);
    } else {
        First result;
        for (std::size_t i = 0; auto& number : result.at) {
            number = formula(first.at[i], more.at[i]...);
            ++i;
        }
        return result;
    }
}

template <std::size_t Width, class Gate, class Candidate, bool ResetFirst>
struct custom_gru_cell {
    using built_in = custom_gru_cell;
    static constexpr std::size_t gates = 3;
    static constexpr std::size_t states = 1;
    using listed = listed_gru<Gate, Candidate, ResetFirst>;
    static constexpr bool differentiable =
        activated_layer<Gate>::differentiable && activated_layer<Candidate>::differentiable;
    static constexpr bool is_bounded = math::bounded_activation<Gate> && math::bounded_activation<Candidate>;

    template <class T, std::size_t Inputs>
    using parameters = recurrent_parameters<T, gates * Width, Inputs, Width>;

    static constexpr void step_with(const auto& table, auto& h, const auto& from_input, const auto& from_state) {
        const auto r = each(activated<Gate>, sum(0, from_input, from_state));
        const auto z = each(activated<Gate>, sum(1, from_input, from_state));
        const auto n = each(activated<Candidate>, candidate_sum(table, h, r, from_input, from_state));
        using T = typename std::remove_cvref_t<decltype(table)>::value_type;
        h = each(
            [](const auto& update, const auto& next, const auto& old) { return (T(1) - update) * next + update * old; },
            z, n, h);
    }

    template <class Table, class Gradient, class Sums>
    static constexpr void step_back_with(const Table& table, Gradient& gradient, auto& dh, const auto& h,
                                         Sums& from_input, Sums& from_state) {
        using math::mapped, math::product;
        const auto r_sum = sum(0, from_input, from_state);
        const auto z_sum = sum(1, from_input, from_state);
        const auto r = mapped(Gate::forward, r_sum);
        const auto z = mapped(Gate::forward, z_sum);
        const auto n_sum = candidate_sum(table, h, r, from_input, from_state);
        const auto towards_old = mapped(math::minus, h, mapped(Candidate::forward, n_sum));
        const auto dz = mapped(back_through<Gate>, mapped(product, dh, towards_old), z_sum);
        const auto dn = mapped(back_through<Candidate>, mapped(math::minus, dh, mapped(product, dh, z)), n_sum);
        math::map(dh, product, dh, z);

        auto d_reset = dn;                                     // The gradient of the product with r,
        auto reset = math::part<Width>(from_state, 2 * Width); // and its other factor.
        from_state = {};
        if constexpr (ResetFirst) {
            math::place(from_state, dn, 2 * Width);
            math::affine_input_gradient<state_row<Table>>(d_reset, table, from_state);
            if constexpr (is_wanted<Gradient>) {
                math::add_affine_gradient<state_row<Table>, Table::rows - 1>(gradient, mapped(product, r, h),
                                                                             from_state);
            }
            math::map(dh, math::plus, dh, mapped(product, d_reset, r));
            reset = h;
            from_state = {};
        } else {
            math::place(from_state, mapped(product, dn, r), 2 * Width);
        }
        math::place(from_state, mapped(back_through<Gate>, mapped(product, d_reset, reset), r_sum), 0);
        math::place(from_state, dz, Width);
        from_input = from_state;
        math::place(from_input, dn, 2 * Width);
    }

private:
    template <class Table>
    static constexpr std::size_t state_row = Table::rows - 2 - Width;

    static constexpr auto sum(std::size_t gate, const auto& from_input, const auto& from_state) {
        return each(math::plus, math::part<Width>(from_input, gate * Width),
                    math::part<Width>(from_state, gate * Width));
    }

    template <class Table, class Sums>
    static constexpr auto candidate_sum(const Table& table, const auto& h, const auto& r, const Sums& from_input,
                                        const Sums& from_state) {
        if constexpr (!ResetFirst) {
            return each([](const auto& in, const auto& reset, const auto& recalled) { return in + reset * recalled; },
                        math::part<Width>(from_input, 2 * Width), r, math::part<Width>(from_state, 2 * Width));
        } else if constexpr (std::is_same_v<Sums, typename Table::row>) {
            Sums recalled;
            math::affine<state_row<Table>, Table::rows - 1>(recalled, table, each(math::product, r, h),
                                                            math::unchanged);
            return sum(2, from_input, recalled);
        } else {
            return sum(2, from_input,
                       math::affine_bounds<state_row<Table>, Table::rows - 1>(table, each(math::product, r, h)));
        }
    }
};

template <std::size_t Width, class Activations, bool Peepholes>
struct custom_lstm_cell {
    using gate = typename Activations::gate;
    using candidate = typename Activations::candidate;
    using shown = typename Activations::shown;

    using built_in = custom_lstm_cell;
    static constexpr std::size_t gates = 4;
    static constexpr std::size_t states = 2;
    using listed = listed_lstm<gate, candidate, shown, Peepholes>;
    static constexpr bool differentiable = activated_layer<gate>::differentiable &&
                                           activated_layer<candidate>::differentiable &&
                                           activated_layer<shown>::differentiable;
    static constexpr bool is_bounded =
        math::bounded_activation<gate> && math::bounded_activation<candidate> && math::bounded_activation<shown>;

    template <class T, std::size_t Inputs>
    using parameters = std::conditional_t<Peepholes, peephole_parameters<T, gates * Width, Inputs, Width>,
                                          recurrent_parameters<T, gates * Width, Inputs, Width>>;

    static constexpr void step_with(const auto& table, auto& state, const auto& from_input, const auto& from_state) {
        const auto now = opened(table, math::part<Width>(state, Width), each(math::plus, from_input, from_state));
        math::place(state, each(math::product, each(activated<gate>, now.o_sum), each(activated<shown>, now.c)), 0);
        math::place(state, now.c, Width);
    }

    template <class Table, class Gradient>
    static constexpr void step_back_with(const Table& table, Gradient& gradient, auto& d_state, const auto& state,
                                         auto& from_input, auto& from_state) {
        using math::mapped, math::product;
        const auto before = math::part<Width>(state, Width);
        const auto now = opened(table, before, mapped(math::plus, from_input, from_state));
        const auto dh = math::part<Width>(d_state, 0);

        // Notes the gradient of a gate's sum, and passes it through the peephole to the cells that were seen.
        const auto note = [&](std::size_t which, const auto& d_sum, [[maybe_unused]] const auto& seen,
                              [[maybe_unused]] auto& d_seen) {
            math::place(from_input, d_sum, which * Width);
            if constexpr (Peepholes) {
                const auto plus_product = [](const auto& a, const auto& b, const auto& c) { return a + b * c; };
                math::map(d_seen, plus_product, d_seen, d_sum, peepholes(table, which));
                if constexpr (is_wanted<Gradient>) {
                    const auto slopes = math::stretch<Width>(gradient.at[Table::rows - 1], which * Width);
                    math::map(slopes, plus_product, slopes, d_sum, seen);
                }
            }
        };
        const auto d_shown = mapped(product, dh, mapped(gate::forward, now.o_sum));
        auto dc = mapped(math::plus, math::part<Width>(d_state, Width), mapped(back_through<shown>, d_shown, now.c));
        note(3, mapped(back_through<gate>, mapped(product, dh, mapped(shown::forward, now.c)), now.o_sum), now.c, dc);

        auto d_before = mapped(product, dc, mapped(gate::forward, now.f_sum));
        const auto di = mapped(product, dc, mapped(candidate::forward, now.g_sum));
        const auto dg = mapped(product, dc, mapped(gate::forward, now.i_sum));
        note(0, mapped(back_through<gate>, di, now.i_sum), before, d_before);
        note(1, mapped(back_through<gate>, mapped(product, dc, before), now.f_sum), before, d_before);
        math::place(from_input, mapped(back_through<candidate>, dg, now.g_sum), 2 * Width);
        from_state = from_input;
        d_state = {};
        math::place(d_state, d_before, Width);
    }

private:
    template <class Row>
    struct one_step {
        Row i_sum, f_sum, g_sum, o_sum, c;
    };

    template <class Table>
    static constexpr auto peepholes(const Table& table, std::size_t which) {
        return math::part<Width>(table.at[Table::rows - 1], which * Width);
    }

    /// The output gate sees the new cells, and the others the old.
    template <class Row>
    static constexpr one_step<Row> opened(const auto& table, const Row& c, const auto& sums) {
        const auto seeing = [&](std::size_t which, [[maybe_unused]] const Row& seen) {
            Row sum = math::part<Width>(sums, which * Width);
            if constexpr (Peepholes) {
                sum = each([](const auto& z, const auto& cell, const auto& weight) { return z + cell * weight; }, sum,
                           seen, peepholes(table, which));
            }
            return sum;
        };
        const auto next_cell = [](const auto& i, const auto& f, const auto& g, const auto& old) {
            return activated<gate>(f) * old + activated<gate>(i) * activated<candidate>(g);
        };
        const Row i = seeing(0, c);
        const Row f = seeing(1, c);
        const Row g = math::part<Width>(sums, 2 * Width);
        const Row next = each(next_cell, i, f, g, c);
        return {i, f, g, seeing(3, next), next};
    }
};

} // namespace detail::inline CTNN_TARGET

/// `gru` with other activations.
template <std::size_t Width, concepts::activation Gate, concepts::activation Candidate>
struct custom_gru : recurrent<detail::custom_gru_cell<Width, Gate, Candidate, false>, Width> {};

/// The GRU of Cho et al., and ONNX's default: n = tanh(W x + b + U (r h) + c).
template <std::size_t Width, concepts::activation Gate = sigmoid, concepts::activation Candidate = tanh_>
struct reset_first_gru : recurrent<detail::custom_gru_cell<Width, Gate, Candidate, true>, Width> {};

/// `lstm_with_cells` with other `lstm_activations`.
template <std::size_t Width, class Activations>
struct custom_lstm : recurrent<detail::custom_lstm_cell<Width, Activations, false>, Width, 2 * Width> {};

/// The same with peepholes (Gers and Schmidhuber).
template <std::size_t Width, class Activations = lstm_activations<>>
struct peephole_lstm : recurrent<detail::custom_lstm_cell<Width, Activations, true>, Width, 2 * Width> {};

} // namespace ctnn
