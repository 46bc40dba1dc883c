// One step of each recurrent cell as sums, products and activations, which gives the prover linear bounds through time.
// Technique: each follows its cell operation for operation, so each neuron has only the rounding of its own.
//
// `step(circuit, state, sums)` replaces the neurons of the state. A state is flushed to zero once it is tiny.
#pragma once

#include <ctnn/layers/bounds.hpp>
#include <ctnn/math/curve.hpp>

#include <cstddef>

namespace ctnn::detail::inline CTNN_TARGET {

inline constexpr sum_error flushed_state{.roundings = 1, .noise = 0x1p-55};

/// W x + b and U h + c of one step, as the first of their neurons. `recalled(h)` gives the second for another h, and
/// `peephole(neuron)` reads the table's last row.
template <class Recalled, class Peephole>
struct listed_sums {
    std::size_t width;
    neuron_id from_input, from_state;
    Recalled recalled;
    Peephole peephole;

    [[nodiscard]] constexpr neuron_id at(neuron_id first, std::size_t gate, std::size_t k) const {
        return first + static_cast<neuron_id>((gate * width) + k);
    }

    template <class Activation>
    constexpr neuron_id opened(auto& circuit, std::size_t gate, std::size_t k) const {
        return circuit.template sum<Activation>({{at(from_input, gate, k), 1}, {at(from_state, gate, k), 1}}, 0, {1});
    }
};

template <class Activation>
struct listed_rnn {
    static constexpr bool is_bounded = math::bounded_activation<Activation>;
    static constexpr circuit_size each_number = circuit_size::sums(2, 2);
    static constexpr std::size_t recalls = 1;

    static constexpr void step(auto& circuit, neuron_id* h, const auto& sums) {
        for (std::size_t k = 0; k < sums.width; ++k) {
            h[k] = circuit.sum({{sums.template opened<Activation>(circuit, 0, k), 1}}, 0, flushed_state);
        }
    }
};

template <class Gate, class Candidate, bool ResetFirst = false>
struct listed_gru {
    static constexpr bool is_bounded = math::bounded_activation<Gate> && math::bounded_activation<Candidate>;
    static constexpr circuit_size each_number = circuit_size::sums(8, 2);
    static constexpr std::size_t recalls = ResetFirst ? 2 : 1;

    static constexpr void step(auto& circuit, neuron_id* h, const auto& sums) {
        neuron_id reset = 0; // Each product with r lies two neurons after the last.
        for (std::size_t k = 0; k < sums.width; ++k) {
            const neuron_id r = sums.template opened<Gate>(circuit, 0, k);
            const neuron_id made = circuit.product(r, ResetFirst ? h[k] : sums.at(sums.from_state, 2, k));
            reset = k == 0 ? made : reset;
        }
        const auto after_reset = [reset](std::size_t k) { return reset + static_cast<neuron_id>(2 * k); };
        const neuron_id again = ResetFirst ? sums.recalled(after_reset) : 0;
        for (std::size_t k = 0; k < sums.width; ++k) {
            const neuron_id z = sums.template opened<Gate>(circuit, 1, k);
            const neuron_id n = circuit.template sum<Candidate>(
                {{sums.at(sums.from_input, 2, k), 1}, {ResetFirst ? sums.at(again, 2, k) : after_reset(k), 1}}, 0, {1});
            const neuron_id fresh = circuit.product(circuit.sum({{z, -1}}, 1, {1}), n);
            h[k] = circuit.sum({{fresh, 1}, {circuit.product(z, h[k]), 1}}, 0, flushed_state);
        }
    }
};

template <class Gate, class Candidate, class Shown, bool Peepholes = false>
struct listed_lstm {
    static constexpr bool is_bounded =
        math::bounded_activation<Gate> && math::bounded_activation<Candidate> && math::bounded_activation<Shown>;
    static constexpr circuit_size each_number = circuit_size::sums(11, 2);
    static constexpr std::size_t recalls = 1;

    static constexpr void step(auto& circuit, neuron_id* state, const auto& sums) {
        for (std::size_t k = 0; k < sums.width; ++k) {
            neuron_id& c = state[sums.width + k];
            const auto gate = [&](std::size_t which, [[maybe_unused]] neuron_id seen) {
                if constexpr (Peepholes) {
                    return circuit.template sum<Gate>({{sums.at(sums.from_input, which, k), 1},
                                                       {sums.at(sums.from_state, which, k), 1},
                                                       {seen, sums.peephole((which * sums.width) + k)}},
                                                      0, {2});
                } else {
                    return sums.template opened<Gate>(circuit, which, k);
                }
            };
            const neuron_id kept = circuit.product(gate(1, c), c);
            const neuron_id admitted = gate(0, c);
            const neuron_id fresh = circuit.product(admitted, sums.template opened<Candidate>(circuit, 2, k));
            const neuron_id next = circuit.sum({{kept, 1}, {fresh, 1}}, 0, {1});
            const neuron_id shown = circuit.template apply<Shown>(next);
            state[k] = circuit.sum({{circuit.product(gate(3, next), shown), 1}}, 0, flushed_state);
            c = circuit.sum({{next, 1}}, 0, flushed_state);
        }
    }
};

} // namespace ctnn::detail::inline CTNN_TARGET
