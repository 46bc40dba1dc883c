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
namespace detail {

template <std::size_t Width>
struct lstm_cell {
    static constexpr std::size_t gates = 4;
    static constexpr std::size_t states = 2;

    template <class T>
    struct opened {
        math::values<T, Width> i, f, g, o, c, squashed;

        CTNN_DETAIL_FLATTEN constexpr opened(const math::values<T, 2 * Width>& state, const auto& from_input,
                                             const auto& from_state) {
            const auto sums = math::mapped(math::plus, from_input, from_state);
            math::map(i, math::sigmoid, math::part<Width>(sums, 0));
            math::map(f, math::sigmoid, math::part<Width>(sums, Width));
            math::map(g, math::tanh, math::part<Width>(sums, 2 * Width));
            math::map(o, math::sigmoid, math::part<Width>(sums, 3 * Width));
            math::map(
                c,
                [](const auto& forget, const auto& old, const auto& in, const auto& candidate) {
                    return forget * old + in * candidate;
                },
                f, math::part<Width>(state, Width), i, g);
            math::map(squashed, math::tanh, c);
        }
    };

    template <class T>
    CTNN_DETAIL_FLATTEN static constexpr void step(math::values<T, 2 * Width>& state, const auto& from_input,
                                                   const auto& from_state) {
        const opened<T> gate(state, from_input, from_state);
        math::place(state, math::mapped(math::product, gate.o, gate.squashed), 0);
        math::place(state, gate.c, Width);
    }

    template <class T>
    static constexpr void step_back(math::values<T, 2 * Width>& d_state, const auto& state, auto& from_input,
                                    auto& from_state) {
        using math::mapped, math::part, math::product;
        constexpr auto through_sigmoid = sigmoid::backward_from_output;
        constexpr auto through_tanh = tanh_::backward_from_output;
        const opened<T> gate(state, from_input, from_state);
        const auto dh = part<Width>(d_state, 0);
        const auto dc = mapped(math::plus, part<Width>(d_state, Width),
                               mapped(through_tanh, mapped(product, dh, gate.o), gate.squashed));
        math::place(from_input, mapped(through_sigmoid, mapped(product, dc, gate.g), gate.i), 0);
        math::place(from_input, mapped(through_sigmoid, mapped(product, dc, part<Width>(state, Width)), gate.f), Width);
        math::place(from_input, mapped(through_tanh, mapped(product, dc, gate.i), gate.g), 2 * Width);
        math::place(from_input, mapped(through_sigmoid, mapped(product, dh, gate.squashed), gate.o), 3 * Width);
        from_state = from_input;
        d_state = {};
        math::place(d_state, mapped(product, dc, gate.f), Width);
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

} // namespace detail

template <std::size_t Width>
struct lstm : recurrent<detail::lstm_cell<Width>, Width> {};

/// Gives h and then c at each step, for a network that hands its whole state on.
template <std::size_t Width>
struct lstm_with_cells : recurrent<detail::lstm_cell<Width>, Width, 2 * Width> {};

} // namespace ctnn
