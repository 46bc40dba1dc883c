// An LSTM whose cell is held between -Limit and Limit after each step, as TensorFlow Lite's is.
// Technique: it is a cell as a user would write one, so recurrent.hpp trains, streams and bounds it.
#pragma once

#include <ctnn/layers/activations.hpp>
#include <ctnn/layers/lstm.hpp>
#include <ctnn/layers/recurrent.hpp>
#include <ctnn/math/map.hpp>

#include <cstddef>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

template <std::size_t Width, double Limit>
struct clipped_lstm_cell {
    static constexpr std::size_t gates = 4;
    static constexpr std::size_t states = 2;
    using held = clip<-Limit, Limit>;

    /// The gates, and the cell that they make of the one in `state`.
    template <class T>
    struct opened {
        math::values<T, Width> i, f, g, o, c;

        constexpr opened(const math::values<T, 2 * Width>& state, const auto& from_input, const auto& from_state) {
            const auto sum = [&](std::size_t gate) {
                return math::mapped(math::plus, math::part<Width>(from_input, gate * Width),
                                    math::part<Width>(from_state, gate * Width));
            };
            math::map(i, math::sigmoid, sum(0));
            math::map(f, math::sigmoid, sum(1));
            math::map(g, math::tanh, sum(2));
            math::map(o, math::sigmoid, sum(3));
            math::map(c, lstm_cell<Width>::next_cell, f, math::part<Width>(state, Width), i, g);
            math::map(c, held::forward, c);
        }
    };

    template <class T>
    static constexpr void step(math::values<T, 2 * Width>& state, const auto& from_input, const auto& from_state) {
        const opened<T> now(state, from_input, from_state);
        math::place(state, math::mapped(math::product, now.o, math::mapped(math::tanh, now.c)), 0);
        math::place(state, now.c, Width);
    }

    template <class T>
    static constexpr void step_back(math::values<T, 2 * Width>& d_state, const auto& state, auto& from_input,
                                    auto& from_state) {
        using math::mapped, math::place, math::product;
        constexpr auto through_sigmoid = sigmoid::backward_from_output;
        constexpr auto through_tanh = tanh_::backward_from_output;
        const opened<T> now(state, from_input, from_state);
        const auto squashed = mapped(math::tanh, now.c);
        const auto dh = math::part<Width>(d_state, 0);
        const auto d_held = mapped(math::plus, math::part<Width>(d_state, Width),
                                   mapped(through_tanh, mapped(product, dh, now.o), squashed));
        const auto dc = mapped(held::backward_from_output, d_held, now.c);

        place(from_input, mapped(through_sigmoid, mapped(product, dc, now.g), now.i), 0);
        place(from_input, mapped(through_sigmoid, mapped(product, dc, math::part<Width>(state, Width)), now.f), Width);
        place(from_input, mapped(through_tanh, mapped(product, dc, now.i), now.g), 2 * Width);
        place(from_input, mapped(through_sigmoid, mapped(product, dh, squashed), now.o), 3 * Width);
        from_state = from_input;
        d_state = {};
        place(d_state, mapped(product, dc, now.f), Width);
    }

    static constexpr void step_bounds(auto& state, const auto& from_input, const auto& from_state) {
        using math::through;
        lstm_cell<Width>::step_bounds(state, from_input, from_state);
        for (std::size_t k = 0; k < Width; ++k) {
            auto& c = state.at[Width + k];
            c = through<held>(c);
            state.at[k] =
                through<sigmoid>(from_input.at[(3 * Width) + k] + from_state.at[(3 * Width) + k]) * through<tanh_>(c);
        }
    }
};

} // namespace detail::inline CTNN_TARGET

template <std::size_t Width, double Limit>
    requires(Limit > 0)
struct clipped_lstm : recurrent<detail::clipped_lstm_cell<Width, Limit>, Width> {};

} // namespace ctnn
