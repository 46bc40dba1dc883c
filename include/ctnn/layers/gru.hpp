// The gated recurrent unit, with PyTorch's gates: reset r, update z and candidate n.
//
//     n = tanh(W x + b + r (U h + c))        h' = (1 - z) n + z h
//
// Technique: each gate takes the place of its sum, so a step needs no temporaries, and the backward step finds it
// there.
#pragma once

#include <ctnn/layers/activations.hpp>
#include <ctnn/layers/recurrent.hpp>

#include <cstddef>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

template <std::size_t Width, class Rows = any_rows>
struct gru_cell {
    using built_in = gru_cell;
    static constexpr std::size_t gates = 3;
    static constexpr std::size_t states = 1;
    using listed = listed_gru<sigmoid, tanh_>;

    template <std::size_t Other, class OtherRows>
    using of_width = gru_cell<Other, OtherRows>;

    /// Of r, z and n, by number.
    static constexpr auto gate(auto& all, std::size_t which) { return math::stretch<Width>(all, which * Width); }

    [[gnu::always_inline]] CTNN_DETAIL_FLATTEN static constexpr void step(auto& h, auto& from_input,
                                                                          const auto& from_state) {
        open_first_gate(from_input, from_state);
        finish_step(h, from_input, from_state);
    }

    /// It needs only its own sums, and the rest of the step waits for it.
    [[gnu::always_inline]] CTNN_DETAIL_FLATTEN static constexpr void open_first_gate(auto& from_input,
                                                                                     const auto& from_state) {
        const auto r = gate(from_input, 0);
        Rows::map(r, opened_gate, r, gate(from_state, 0));
    }

    [[gnu::always_inline]] CTNN_DETAIL_FLATTEN static constexpr void finish_step(auto& h, auto& from_input,
                                                                                 const auto& from_state) {
        const auto candidate = [](const auto& in, const auto& r, const auto& recalled)
                                   CTNN_DETAIL_FLATTEN { return math::tanh(in + r * recalled); };
        const auto blend = [](const auto& z, const auto& n, const auto& old) { return (1 - z) * n + z * old; };
        const auto z = gate(from_input, 1);
        const auto n = gate(from_input, 2);
        Rows::map(n, candidate, n, gate(from_input, 0), gate(from_state, 2));
        Rows::map(z, opened_gate, z, gate(from_state, 1));
        Rows::map(h, blend, z, n, h);
    }

    template <class T>
    static constexpr void step_back(math::values<T, Width>& dh, const auto& h, auto& from_input, auto& from_state) {
        using math::mapped, math::product;
        const auto r = math::part<Width>(from_input, 0);
        const auto z = math::part<Width>(from_input, Width);
        const auto n = gate(from_input, 2);
        const auto dn = mapped([](const auto& d, const auto& update,
                                  const auto& y) { return tanh_::backward_from_output(d * (1 - update), y); },
                               dh, z, n);
        const auto dz = mapped(sigmoid::backward_from_output, mapped(product, dh, mapped(math::minus, h, n)), z);
        const auto dr = mapped(sigmoid::backward_from_output, mapped(product, dn, gate(from_state, 2)), r);
        math::place(from_input, dr, 0);
        math::place(from_input, dz, Width);
        math::place(from_input, dn, 2 * Width);
        from_state = from_input;
        math::place(from_state, mapped(product, dn, r), 2 * Width);
        math::map(dh, product, dh, z);
    }

    template <class T>
    static constexpr void step_bounds(math::intervals<T, Width>& h, const auto& from_input, const auto& from_state) {
        for (std::size_t k = 0; k < Width; ++k) {
            const auto r = math::through<sigmoid>(from_input.at[k] + from_state.at[k]);
            const auto z = math::through<sigmoid>(from_input.at[Width + k] + from_state.at[Width + k]);
            const auto n = math::through<tanh_>(from_input.at[(2 * Width) + k] + (r * from_state.at[(2 * Width) + k]));
            auto next = ((T(1) - z) * n) + (z * h.at[k]);
            if (next.is_bounded()) { // It is a weighted mean of the two, which the intervals alone do not see.
                const math::interval<T> between(math::smaller(n.lower, h.at[k].lower),
                                                math::larger(n.upper, h.at[k].upper));
                const double flushing = 4 * math::precision<T>::tiny * (1 + between.magnitude());
                if (const auto mean = between.widened(
                        0, math::times(4 * math::precision<T>::epsilon, between.magnitude()) + flushing);
                    mean.is_bounded()) {
                    next.narrow(mean);
                }
            }
            h.at[k] = next;
        }
    }
};

} // namespace detail::inline CTNN_TARGET

template <std::size_t Width>
struct gru : recurrent<detail::gru_cell<Width>, Width> {};

} // namespace ctnn
