// Where the last walk lost its tightness, and so what to split next. Only speed depends on it.
// Technique: a neuron loses the gap between its two lines, times its multiplier in the last walk. The score is a
// relative of BaBSR (Bunel et al., 2020).
#pragma once

#include <ctnn/math/range.hpp>
#include <ctnn/prove/box.hpp>
#include <ctnn/prove/crown.hpp>

#include <cstddef>

namespace ctnn::detail::inline CTNN_TARGET {

template <class Circuit>
struct branching_scores {
    double on_input[Circuit::inputs]{};
    double on_rounding = 0;
    double on_intervals = 0; ///< Layers that have no linear bounds.
    double on_neuron = 0;    ///< The most that one neuron's lines lose.
    std::size_t neuron = 0;
    bool curved = false;

    constexpr branching_scores() = default;

    constexpr branching_scores(const Circuit& circuit, crown<Circuit>& work) {
        for (std::size_t a = 0; a < work.axis_count; ++a) {
            favour_[a] = math::smaller(work.leverage(circuit, work.axes[a]) * work.sum[work.axes[a]].width(), 0x1p100);
        }
        for (std::size_t s = 1; s < Circuit::layer_count; ++s) {
            const layer_facts& facts = Circuit::facts[s];
            for (std::size_t k = facts.first; k < work.live_end[s]; ++k) {
                const std::size_t i = work.live[k];
                const double size = __builtin_fabs(work.influence[i]);
                on_rounding += math::times(size, work.slack[i]);
                if (size != 0 && (!facts.has_sums || work.bends(circuit, i, facts))) {
                    // Tuning can already slide the line that touches a hinge, so cutting the neuron gains less there.
                    const bool slides =
                        work.axis_count == 0 && facts.has_sums && !facts.curved && work.influence[i] > 0;
                    add(work, i, facts, math::times(size * (slides ? 0.2 : 1), gap(circuit, work, i, facts)));
                }
            }
            work.effort += 40 * (work.live_end[s] - facts.first);
        }
    }

    /// The axis of a box to cut, or `Circuit::inputs` if none can be. `whole` is the box that it is a part of.
    [[nodiscard]] constexpr std::size_t worst_axis(const crown<Circuit>& work, const auto& box,
                                                   const auto& whole) const {
        std::size_t worst = Circuit::inputs;
        double most = -1;
        for (std::size_t i = 0; i < Circuit::inputs; ++i) {
            const double width = box.width(i);
            if (width > 0 && box.along(i).magnitude() > 8 * crown<Circuit>::precision::tiny) {
                const double direct = math::times(__builtin_fabs(work.influence[i]) * 0.001, width);
                const double loss =
                    on_input[i] + direct + math::times(on_intervals + on_rounding + 0x1p-900, width / whole.width(i));
                worst = loss > most ? i : worst;
                most = math::larger(most, loss);
            }
        }
        return worst;
    }

private:
    static constexpr double gap(const Circuit& circuit, const crown<Circuit>& work, std::size_t i,
                                const layer_facts& facts) {
        const math::range& z = work.sum[i];
        if (facts.has_sums && !facts.curved) {
            return __builtin_fabs(1 - circuit.constants.hinge[i]) * (z.upper / z.width()) * -z.lower;
        }
        const double middle = z.middle() - circuit.constants.bias[i];
        return work.lines[i][1].at(middle) - work.lines[i][0].at(middle);
    }

    /// The inputs share a neuron's loss as they share the range of its sum.
    constexpr void add(const crown<Circuit>& work, std::size_t i, const layer_facts& facts, double loss) {
        double whole = 0;
        for (std::size_t a = 0; facts.has_sums && a < work.axis_count; ++a) {
            whole += math::times(work.reach[i][a], favour_[a]);
        }
        for (std::size_t a = 0; whole > 0x1p-900 && a < work.axis_count; ++a) {
            on_input[work.axes[a]] += math::times(loss, work.reach[i][a] * favour_[a] / whole);
        }
        if (!facts.has_sums || (work.axis_count != 0 && whole <= 0x1p-900)) {
            on_intervals += loss;
        } else if (loss > on_neuron && work.sum[i].width() > 4 * work.slack[i]) {
            on_neuron = loss;
            neuron = i;
            curved = facts.curved;
        }
    }

    /// Linear bounds understate what a wide input does to the neurons that bend, so its width counts twice.
    double favour_[few_inputs<Circuit>]{};
};

} // namespace ctnn::detail::inline CTNN_TARGET
