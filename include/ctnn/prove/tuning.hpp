// Raises one comparison's bound by gradient ascent on what the relaxation leaves free: the slope of the line that
// touches each hinge, and a Lagrange multiplier for each neuron split. These are α-CROWN (Xu et al., 2021) and
// β-CROWN (Wang et al., 2021).
// Every choice gives a true bound, so nothing here can make a proof false.
// Technique: a bound's gradient is read off at the point where the bound is lowest, so one forward pass gives all of
// it.
#pragma once

#include <ctnn/math/range.hpp>
#include <ctnn/prove/crown.hpp>
#include <ctnn/prove/relaxation.hpp>

#include <cstddef>

namespace ctnn::detail::inline CTNN_TARGET {

template <std::size_t Capacity>
struct split_list {
    neuron_split at[Capacity];
    std::size_t count;

    /// A neuron has one entry for each side, however often it is cut. A full list loses only tightness.
    constexpr void add(const neuron_split& split) {
        for (std::size_t k = 0; k < count; ++k) {
            if (at[k].neuron == split.neuron && at[k].side == split.side) {
                return;
            }
        }
        if (count < Capacity) {
            at[count++] = split;
        }
    }
};

/// Comparisons of which one is enough, each with its share in a weighted mean.
template <std::size_t Capacity>
struct comparison_blend {
    struct part {
        std::size_t node;
        double share;
        double at_point;
    };

    part parts[Capacity];
    std::size_t count;
    std::size_t node; ///< What a positive bound on the mean proves.

    /// Moves weight to the part that does best at the point where the bound is lowest (a Frank-Wolfe step).
    constexpr void shift(std::size_t round) {
        std::size_t best = 0;
        for (std::size_t k = 1; k < count; ++k) {
            best = parts[k].at_point > parts[best].at_point ? k : best;
        }
        const double rate = 1.0 / (static_cast<double>(round) + 3);
        for (std::size_t k = 0; count > 1 && k < count; ++k) {
            parts[k].share = math::times(parts[k].share, 1 - rate) + (k == best ? rate : 0);
        }
    }
};

template <class Circuit, std::size_t Splits>
class tuning {
    using T = typename Circuit::network_type::value_type;
    using work_type = crown<Circuit>;

public:
    /// One step, from the influences of the last walk. `round` counts from 0.
    constexpr void climb(const Circuit& circuit, work_type& work, split_list<Splits>& splits, std::size_t round) {
        rate_ = round == 0 ? 0.3 : rate_ * 0.85;
        for (std::size_t s = 0; s < Circuit::layer_count; ++s) {
            const layer_facts& facts = Circuit::facts[s];
            for (std::size_t i = facts.first; !facts.has_sums && i < facts.end; ++i) {
                work.point[i] = 0;
            }
            Circuit::calls[s].evaluate(circuit, work);
            for (std::size_t k = 0; k < splits.count; ++k) {
                if (neuron_split& split = splits.at[k]; split.neuron >= facts.first && split.neuron < facts.end) {
                    const double gradient = work.never_positive(circuit, split).at(work.point[split.neuron]);
                    split.multiplier =
                        math::larger(0, split.multiplier +
                                            math::times(split.scale * rate_, of_split_[k].direction(gradient, round)));
                }
            }
            follow_lines(circuit, work, s, round);
        }
    }

private:
    /// Adam, with sizes in place of squares: steps of about 1, which shrink where the gradient keeps changing sign.
    struct smoothed {
        double mean, size;

        constexpr double direction(double gradient, std::size_t round) {
            const double kept = round == 0 ? 0 : 0.6;
            mean = math::times(kept, mean) + gradient;
            size = math::times(kept, size) + __builtin_fabs(gradient);
            return size > 0x1p-900 ? mean / size : 0;
        }
    };

    /// Turns a layer's sums at the point into values, along the lines that the walk took, and tilts the free ones.
    constexpr void follow_lines(const Circuit& circuit, work_type& work, std::size_t s, std::size_t round) {
        const layer_facts& facts = Circuit::facts[s];
        for (std::size_t i = facts.first, k = facts.first; i < facts.end; ++i) {
            const double weighed = work.point[i];
            work.point[i] = 0;
            if (k == work.live_end[s] || work.live[k] != i) {
                continue;
            }
            ++k;
            const std::size_t side = work.influence[i] < 0 ? 1 : 0;
            work.point[i] = math::smaller(math::larger(work.lines[i][side].at(weighed), -0x1p210), 0x1p210);
            if (facts.curved || !work.bends(circuit, i, facts)) {
                continue;
            }
            const double hinge = circuit.constants.hinge[i];
            const double bias = circuit.constants.bias[i];
            const bool touches = side == (hinge < 1 ? 0 : 1);
            const double change =
                of_slope_[i].direction(touches ? math::times(work.influence[i], weighed + bias) : 0, round);
            if (touches) {
                const double slope = work.lines[i][side].slope + math::times(rate_ * __builtin_fabs(1 - hinge), change);
                const double sign = side == 0 ? 1 : -1;
                const math::line tangent{
                    math::smaller(math::larger(slope, math::smaller(hinge, 1)), math::larger(hinge, 1)),
                    -sign * hinge_error<T>(work.sum[i], hinge)};
                work.lines[i][side] = work.folded(tangent, i, bias, sign);
            }
        }
        work.effort += 60 * (facts.end - facts.first);
    }

    smoothed of_slope_[Circuit::neurons];
    smoothed of_split_[Splits];
    double rate_;
};

} // namespace ctnn::detail::inline CTNN_TARGET
