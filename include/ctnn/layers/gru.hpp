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
namespace detail {

template <std::size_t Width>
struct gru_cell {
    static constexpr std::size_t gates = 3;
    static constexpr std::size_t states = 1;

    template <class T>
    struct opened {
        math::values<T, Width> r, z, recalled, n;

        CTNN_DETAIL_FLATTEN constexpr opened(const math::values<T, 3 * Width>& from_input,
                                             const math::values<T, 3 * Width>& from_state)
            : recalled(math::part<Width>(from_state, 2 * Width)) {
            const auto both = math::mapped([](const auto& a, const auto& b) { return math::sigmoid(a + b); },
                                           math::part<2 * Width>(from_input, 0), math::part<2 * Width>(from_state, 0));
            r = math::part<Width>(both, 0);
            z = math::part<Width>(both, Width);
            math::map(
                n, [](const auto& a, const auto& reset, const auto& b) { return math::tanh(a + reset * b); },
                math::part<Width>(from_input, 2 * Width), r, recalled);
        }
    };

    template <class T>
    CTNN_DETAIL_FLATTEN static constexpr void step(math::values<T, Width>& h, const auto& from_input,
                                                   const auto& from_state) {
        const opened<T> gate(from_input, from_state);
        math::map(
            h, [](const auto& z, const auto& n, const auto& old) { return (1 - z) * n + z * old; }, gate.z, gate.n, h);
    }

    template <class T>
    static constexpr void step_back(math::values<T, Width>& dh, const auto& h, auto& from_input, auto& from_state) {
        using math::mapped, math::product;
        const opened<T> gate(from_input, from_state);
        const auto dn = mapped(
            [](const auto& d, const auto& z, const auto& n) { return tanh_::backward_from_output(d * (1 - z), n); }, dh,
            gate.z, gate.n);
        const auto dz =
            mapped(sigmoid::backward_from_output, mapped(product, dh, mapped(math::minus, h, gate.n)), gate.z);
        const auto dr = mapped(sigmoid::backward_from_output, mapped(product, dn, gate.recalled), gate.r);
        math::place(from_input, dr, 0);
        math::place(from_input, dz, Width);
        math::place(from_input, dn, 2 * Width);
        from_state = from_input;
        math::place(from_state, mapped(product, dn, gate.r), 2 * Width);
        math::map(dh, product, dh, gate.z);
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

} // namespace detail

template <std::size_t Width>
struct gru : recurrent<detail::gru_cell<Width>, Width> {};

} // namespace ctnn
