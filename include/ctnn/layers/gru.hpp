// The gated recurrent unit, with PyTorch's gates: reset r, update z and candidate n.
//
//     n = tanh(W x + b + r (U h + c))        h' = (1 - z) n + z h
//
// Technique: the backward step opens the gates again from their sums, so the forward step keeps nothing for it.
#pragma once

#include <ctnn/layers/activations.hpp>
#include <ctnn/layers/recurrent.hpp>

#include <cstddef>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

template <std::size_t Width>
struct gru_cell {
    using built_in = gru_cell;
    static constexpr std::size_t gates = 3;
    static constexpr std::size_t states = 1;

    static constexpr auto sums(const auto& all, std::size_t gate) { return math::stretch<Width>(all, gate * Width); }

    static constexpr auto candidate = [](const auto& from_input, const auto& r, const auto& from_state)
                                          CTNN_DETAIL_FLATTEN { return math::tanh(from_input + r * from_state); };

    static constexpr void step(auto& h, const auto& from_input, const auto& from_state) {
        const auto next = [](const auto& old, const auto& r_in, const auto& z_in, const auto& n_in, const auto& r_state,
                             const auto& z_state, const auto& n_state) CTNN_DETAIL_FLATTEN {
            const auto r = opened_gate(r_in, r_state);
            const auto z = opened_gate(z_in, z_state);
            return (1 - z) * candidate(n_in, r, n_state) + z * old;
        };
        math::map(h, next, h, sums(from_input, 0), sums(from_input, 1), sums(from_input, 2), sums(from_state, 0),
                  sums(from_state, 1), sums(from_state, 2));
    }

    template <class T>
    static constexpr void step_back(math::values<T, Width>& dh, const auto& h, auto& from_input, auto& from_state) {
        using math::mapped, math::product;
        const auto r = mapped(opened_gate, sums(from_input, 0), sums(from_state, 0));
        const auto z = mapped(opened_gate, sums(from_input, 1), sums(from_state, 1));
        const auto n = mapped(candidate, sums(from_input, 2), r, sums(from_state, 2));
        const auto dn = mapped([](const auto& d, const auto& update,
                                  const auto& y) { return tanh_::backward_from_output(d * (1 - update), y); },
                               dh, z, n);
        const auto dz = mapped(sigmoid::backward_from_output, mapped(product, dh, mapped(math::minus, h, n)), z);
        const auto dr = mapped(sigmoid::backward_from_output, mapped(product, dn, sums(from_state, 2)), r);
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
