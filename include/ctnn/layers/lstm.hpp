// Long short-term memory, with PyTorch's gates: input i, forget f, candidate g and output o. Its state is h, then c.
//
//     c' = f c + i g        h' = o tanh(c')
//
// Technique: the chain rule by hand, from the activations' own derivatives. The walk through time is recurrent.hpp's.
#pragma once

#include <ctnn/layers/activations.hpp>
#include <ctnn/layers/recurrent.hpp>

#include <cstddef>
#include <type_traits>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

/// With a `Limit` above 0, c is held between -Limit and Limit.
template <std::size_t Width, double Limit = 0.0, class Rows = any_rows>
struct lstm_cell {
    using built_in = lstm_cell;
    static constexpr std::size_t gates = 4;
    static constexpr std::size_t states = 2;
    using held = std::conditional_t<(Limit > 0), clip<-Limit, Limit>, linear>;
    using listed = std::conditional_t<(Limit > 0), void, listed_lstm<sigmoid, tanh_, tanh_>>;

    template <std::size_t Other, class OtherRows>
    using of_width = lstm_cell<Other, Limit, OtherRows>;

    /// Of i, f, g and o, by number. A state has the two parts h and c.
    static constexpr auto part(auto& all, std::size_t which) { return math::stretch<Width>(all, which * Width); }

    static constexpr auto next_cell = [](const auto& f, const auto& c, const auto& i, const auto& g)
                                          CTNN_DETAIL_FLATTEN { return held::forward(f * c + i * g); };

    /// Each gate takes the place of its sum, where the backward step finds it.
    [[gnu::always_inline]] CTNN_DETAIL_FLATTEN static constexpr void step(auto& state, auto& sums,
                                                                          const auto& from_state) {
        const auto candidate = [](const auto& a, const auto& b) CTNN_DETAIL_FLATTEN { return math::tanh(a + b); };
        const auto shown = [](const auto& o, const auto& c) CTNN_DETAIL_FLATTEN { return o * math::tanh(c); };
        Rows::map(part(sums, 0), opened_gate, part(sums, 0), part(from_state, 0));
        Rows::map(part(sums, 1), opened_gate, part(sums, 1), part(from_state, 1));
        Rows::map(part(sums, 2), candidate, part(sums, 2), part(from_state, 2));
        Rows::map(part(sums, 3), opened_gate, part(sums, 3), part(from_state, 3));
        Rows::map(part(state, 1), next_cell, part(sums, 1), part(state, 1), part(sums, 0), part(sums, 2));
        Rows::map(part(state, 0), shown, part(sums, 3), part(state, 1));
    }

    template <class T>
    static constexpr void step_back(math::values<T, 2 * Width>& d_state, const auto& state, auto& from_input,
                                    auto& from_state) {
        using math::map, math::mapped, math::product;
        constexpr auto through_sigmoid = sigmoid::backward_from_output;
        constexpr auto through_tanh = tanh_::backward_from_output;
        const auto i = math::part<Width>(from_input, 0);
        const auto f = math::part<Width>(from_input, Width);
        const auto g = math::part<Width>(from_input, 2 * Width);
        const auto o = math::part<Width>(from_input, 3 * Width);
        const auto c = mapped(next_cell, f, part(state, 1), i, g);
        const auto squashed = mapped(math::tanh, c);

        const auto dh = part(d_state, 0);
        const auto through_limit = [](const auto& later, const auto& shown, const auto& cell)
                                       CTNN_DETAIL_FLATTEN { return held::backward_from_output(later + shown, cell); };
        const auto dc =
            mapped(through_limit, part(d_state, 1), mapped(through_tanh, mapped(product, dh, o), squashed), c);
        map(part(from_input, 0), through_sigmoid, mapped(product, dc, g), i);
        map(part(from_input, 1), through_sigmoid, mapped(product, dc, part(state, 1)), f);
        map(part(from_input, 2), through_tanh, mapped(product, dc, i), g);
        map(part(from_input, 3), through_sigmoid, mapped(product, dh, squashed), o);
        from_state = from_input;
        d_state = {};
        map(part(d_state, 1), product, dc, f);
    }

    static constexpr void step_bounds(auto& state, const auto& from_input, const auto& from_state) {
        using math::through;
        for (std::size_t k = 0; k < Width; ++k) {
            const auto sum = [&](std::size_t gate) {
                return from_input.at[(gate * Width) + k] + from_state.at[(gate * Width) + k];
            };
            auto& c = state.at[Width + k];
            c = (through<sigmoid>(sum(1)) * c) + (through<sigmoid>(sum(0)) * through<tanh_>(sum(2)));
            if constexpr (Limit > 0) {
                c = through<held>(c);
            }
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
