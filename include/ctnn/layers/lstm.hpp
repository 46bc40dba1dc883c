// Long short-term memory, with PyTorch's gates: input i, forget f, candidate g and output o. Its state is h, then c.
//
//     c' = f c + i g        h' = o tanh(c')
//
// Technique: the chain rule by hand, from the activations' own derivatives. The walk through time is recurrent.hpp's.
#pragma once

#include <ctnn/layers/activations.hpp>
#include <ctnn/layers/recurrent.hpp>

#include <cstddef>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

template <std::size_t Width>
struct lstm_cell {
    using built_in = lstm_cell;
    static constexpr std::size_t gates = 4;
    static constexpr std::size_t states = 2;

    static constexpr auto sums(auto& all, std::size_t gate) { return math::stretch<Width>(all, gate * Width); }

    static constexpr auto candidate = [](const auto& from_input, const auto& from_state)
                                          CTNN_DETAIL_FLATTEN { return math::tanh(from_input + from_state); };
    static constexpr auto next_cell = [](const auto& f, const auto& c, const auto& i, const auto& g) {
        return f * c + i * g;
    };

    static constexpr void step(auto& state, const auto& from_input, const auto& from_state) {
        const auto remember = [](const auto& c, const auto& i_in, const auto& f_in, const auto& g_in,
                                 const auto& i_state, const auto& f_state, const auto& g_state) CTNN_DETAIL_FLATTEN {
            const auto i = opened_gate(i_in, i_state);
            return next_cell(opened_gate(f_in, f_state), c, i, candidate(g_in, g_state));
        };
        const auto show = [](const auto& c, const auto& o_in, const auto& o_state) CTNN_DETAIL_FLATTEN {
            const auto o = opened_gate(o_in, o_state);
            return o * math::tanh(c);
        };
        const auto c = sums(state, 1);
        math::map(c, remember, c, sums(from_input, 0), sums(from_input, 1), sums(from_input, 2), sums(from_state, 0),
                  sums(from_state, 1), sums(from_state, 2));
        math::map(sums(state, 0), show, c, sums(from_input, 3), sums(from_state, 3));
    }

    template <class T>
    static constexpr void step_back(math::values<T, 2 * Width>& d_state, const auto& state, auto& from_input,
                                    auto& from_state) {
        using math::map, math::mapped, math::product;
        constexpr auto through_sigmoid = sigmoid::backward_from_output;
        constexpr auto through_tanh = tanh_::backward_from_output;
        const auto i = mapped(opened_gate, sums(from_input, 0), sums(from_state, 0));
        const auto f = mapped(opened_gate, sums(from_input, 1), sums(from_state, 1));
        const auto g = mapped(candidate, sums(from_input, 2), sums(from_state, 2));
        const auto o = mapped(opened_gate, sums(from_input, 3), sums(from_state, 3));
        const auto squashed = mapped(math::tanh, mapped(next_cell, f, sums(state, 1), i, g));

        const auto dh = sums(d_state, 0);
        const auto dc = mapped(math::plus, sums(d_state, 1), mapped(through_tanh, mapped(product, dh, o), squashed));
        map(sums(from_input, 0), through_sigmoid, mapped(product, dc, g), i);
        map(sums(from_input, 1), through_sigmoid, mapped(product, dc, sums(state, 1)), f);
        map(sums(from_input, 2), through_tanh, mapped(product, dc, i), g);
        map(sums(from_input, 3), through_sigmoid, mapped(product, dh, squashed), o);
        from_state = from_input;
        d_state = {};
        map(sums(d_state, 1), product, dc, f);
    }

    static constexpr void step_bounds(auto& state, const auto& from_input, const auto& from_state) {
        using math::through;
        for (std::size_t k = 0; k < Width; ++k) {
            const auto sum = [&](std::size_t gate) {
                return from_input.at[(gate * Width) + k] + from_state.at[(gate * Width) + k];
            };
            auto& c = state.at[Width + k];
            c = (through<sigmoid>(sum(1)) * c) + (through<sigmoid>(sum(0)) * through<tanh_>(sum(2)));
            state.at[k] = through<sigmoid>(sum(3)) * through<tanh_>(c);
        }
    }
};

} // namespace detail::inline CTNN_TARGET

template <std::size_t Width>
struct lstm : recurrent<detail::lstm_cell<Width>, Width> {};

/// Gives h and then c at each step, for a network that hands its whole state on.
template <std::size_t Width>
struct lstm_with_cells : recurrent<detail::lstm_cell<Width>, Width, 2 * Width> {};

} // namespace ctnn
