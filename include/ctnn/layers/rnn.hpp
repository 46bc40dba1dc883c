// Elman's recurrent layer: h = activation(W x + b + U h + c).
// Technique: the cell is a template on the activation, so any activation makes one.
#pragma once

#include <ctnn/layers/activations.hpp>
#include <ctnn/layers/recurrent.hpp>

#include <cstddef>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

template <class Activation, class Rows = any_rows>
struct rnn_cell {
    using built_in = rnn_cell;
    static constexpr std::size_t gates = 1;
    static constexpr std::size_t states = 1;
    using listed = listed_rnn<Activation>;
    static constexpr bool differentiable = activated_layer<Activation>::differentiable;

    template <std::size_t Other, class OtherRows>
    using of_width = rnn_cell<Activation, OtherRows>;

    [[gnu::always_inline]] CTNN_DETAIL_FLATTEN static constexpr void step(auto& h, const auto& from_input,
                                                                          const auto& from_state) {
        Rows::map(h, [](const auto& a, const auto& b) { return Activation::forward(a + b); }, from_input, from_state);
    }

    static constexpr void step_back(auto& dh, const auto& /*h*/, auto& from_input, auto& from_state) {
        const auto delta = [](const auto& d, const auto& a, const auto& b) {
            return back_through<Activation>(d, a + b);
        };
        from_input = from_state = math::mapped(delta, dh, from_input, from_state);
        dh = {};
    }

    template <class T, std::size_t Width>
        requires math::bounded_activation<Activation>
    static constexpr void step_bounds(math::intervals<T, Width>& h, const auto& from_input, const auto& from_state) {
        for (std::size_t k = 0; k < Width; ++k) {
            h.at[k] = math::through<Activation>(from_input.at[k] + from_state.at[k]);
        }
    }
};

} // namespace detail::inline CTNN_TARGET

template <std::size_t Width, concepts::activation Activation = tanh_>
struct rnn : recurrent<detail::rnn_cell<Activation>, Width> {};

} // namespace ctnn
