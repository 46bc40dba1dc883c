// Bounds on every neuron over one region, by backward linear relaxation. The method is CROWN (Zhang et al., 2018),
// which Singh et al. (2019) found as DeepPoly.
// Technique: to bound an expression from below, replace each neuron in it by its lower line where its multiplier is
// positive and its upper line elsewhere, last layer first, until only inputs are left. What cancels on the way stays
// cancelled, which is what intervals miss.
#pragma once

#include <ctnn/math/range.hpp>
#include <ctnn/prove/circuit.hpp>
#include <ctnn/prove/plain_box.hpp>
#include <ctnn/prove/relaxation.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET {

/// Up to this many inputs are split in turn. With more the prover splits neurons, which ends a hinge's loss at once,
/// but only lessens a curve's.
template <class Circuit>
inline constexpr std::size_t few_inputs = Circuit::total.curved ? 12 : 8;

/// That a neuron's sum is on one side of a cut, which linear bounds can use through a Lagrange multiplier.
struct neuron_split {
    std::size_t neuron;
    double side;  ///< 1 if the sum is at least its range's lower end, and -1 if it is at most the upper one.
    double scale; ///< Of a likely multiplier.
    double multiplier;
};

struct no_splits {
    static constexpr std::size_t count = 0;
    static constexpr neuron_split at[1]{};
};

enum class crown_state : std::uint8_t { unfinished, bounded, unbounded, empty };

template <class Circuit>
class crown : public Circuit::work_type {
    using T = typename Circuit::network_type::value_type;
    static constexpr std::size_t inputs = Circuit::inputs;
    static constexpr std::size_t tracked = inputs < few_inputs<Circuit> ? inputs : few_inputs<Circuit>;

public:
    crown_state state;

    /// The inputs that vary, if they are few, and what each adds to the range of each tightened sum.
    std::size_t axes[tracked];
    std::size_t axis_count;
    double reach[Circuit::neurons][tracked];

    constexpr void forget() {
        for (math::range& one : this->sum) {
            one = {-0x1p500, 0x1p500};
        }
    }

    /// `sum` must hold ranges that are known to be true: those of a larger region, unless they were forgotten.
    constexpr void begin(const Circuit& circuit, const plain_box<T, inputs>& box, bool exactly) {
        for (double& one : this->multiplier) {
            one = 0;
        }
        axis_count = 0;
        for (std::size_t i = 0; i < inputs; ++i) {
            this->sum[i] = box.along(i);
            if (box.lower[i] < box.upper[i] && axis_count++ < tracked) {
                axes[axis_count - 1] = i;
            }
        }
        axis_count = axis_count <= tracked ? axis_count : 0;
        this->exact = exactly;
        this->effort += 2 * Circuit::neurons + (40 * inputs);
        layer_ = 0;
        next_ = 0;
        this->live_end[0] = 0;
        state = circuit.constants.overflows ? crown_state::unbounded : crown_state::unfinished;
    }

    /// By how much the layer that `advance` is about to enclose is too long to end a stage that is full.
    [[nodiscard]] constexpr std::uint64_t upcoming_excess() const {
        const bool is_next = next_ == Circuit::facts[layer_].end && layer_ + 1 < Circuit::layer_count;
        const std::uint64_t cost = is_next ? Circuit::facts[layer_ + 1].effort : 0;
        return cost > stage_margin ? cost - stage_margin : 0;
    }

    /// Goes on until it is finished, `effort` has passed `limit`, or a long layer is next, which may need a new stage.
    constexpr void advance(const Circuit& circuit, std::uint64_t limit) {
        const std::uint64_t start = this->effort;
        while (state == crown_state::unfinished && this->effort < limit) {
            const layer_facts& facts = Circuit::facts[layer_];
            // A neuron that does not bend keeps the range that it inherited, unless rounding has begun to matter.
            const bool wanted = circuit.feeds_intervals[layer_] || this->exact;
            while (next_ < facts.end && this->effort < limit && state == crown_state::unfinished) {
                bound_neuron(circuit, next_++, facts, wanted);
            }
            if (next_ < facts.end || state != crown_state::unfinished ||
                (this->effort != start && upcoming_excess() != 0)) {
                return;
            }
            if (++layer_ == Circuit::layer_count) {
                state = crown_state::bounded;
            } else {
                this->live_end[layer_] = next_;
                state = Circuit::calls[layer_].enclose(circuit, *this) ? state : crown_state::unbounded;
            }
        }
    }

    /// A lower bound on `total` + Σ multiplier × value, over the layers before `end`. It clears the multipliers.
    /// The bound is linear in the inputs, with `influence` as factors, and this is its least value in the region.
    template <class Splits = no_splits>
    constexpr double walk_back(const Circuit& circuit, std::size_t end, double total, const Splits& splits = {}) {
        bool lost = false;
        for (std::size_t s = end; s-- > 0;) {
            std::size_t count = 0;
            const std::size_t last = this->live_end[s];
            for (std::size_t k = Circuit::facts[s].first; k < last; ++k) {
                const std::size_t i = this->live[k];
                const double factor = this->influence[i] = this->multiplier[i];
                this->multiplier[i] = 0;
                if (__builtin_fabs(factor) > largest_multiplier) [[unlikely]] {
                    lost = true;
                    this->influence[i] = 0;
                } else if (!__builtin_is_constant_evaluated() || factor != 0) { // A processor is faster with no branch.
                    const math::line& line = this->lines[i][factor < 0];
                    total += math::times(factor, line.offset);
                    this->picks[count] = {i, factor * line.slope};
                    count += factor * line.slope != 0;
                }
            }
            for (std::size_t k = 0; k != splits.count; ++k) {
                const neuron_split& split = splits.at[k];
                if (split.multiplier > 0 && split.neuron >= Circuit::facts[s].first &&
                    split.neuron < Circuit::facts[s].end) {
                    const math::line line = never_positive(circuit, split);
                    total += math::times(split.multiplier, line.offset);
                    this->picks[count++] = {split.neuron, split.multiplier * line.slope};
                }
            }
            this->effort += 10 + (10 * (last - Circuit::facts[s].first));
            this->picked = count;
            if (count != 0) {
                Circuit::calls[s].spread(circuit, *this);
            }
        }
        return lost ? math::range::everything().lower : total - own_underflow;
    }

    /// How far a sum is on the wrong side of its split, as a function of Σ weight × value.
    [[nodiscard]] constexpr math::line never_positive(const Circuit& circuit, const neuron_split& split) const {
        const math::range& z = this->sum[split.neuron];
        return this->folded({-split.side, split.side > 0 ? z.lower : -z.upper}, split.neuron,
                            circuit.constants.bias[split.neuron], 1);
    }

    /// How strongly an input moves the first sums that can bend. It makes inputs in different units comparable.
    constexpr double leverage(const Circuit& circuit, std::size_t axis) {
        if (leverage_[axis] == 0) {
            for (std::size_t i = 0; i < inputs; ++i) {
                this->point[i] = i == axis ? 1 : 0;
            }
            leverage_[axis] = 1;
            for (std::size_t s = 1; s < Circuit::layer_count && Circuit::facts[s].has_sums; ++s) {
                Circuit::calls[s].evaluate(circuit, *this);
                double total = 0x1p-100;
                for (std::size_t i = Circuit::facts[s].first; i < Circuit::facts[s].end; ++i) {
                    total += __builtin_fabs(this->point[i]);
                }
                leverage_[axis] = math::smaller(total, 0x1p100);
                if (total > 0x1p100 || Circuit::facts[s].curved ||
                    circuit.constants.hinge[Circuit::facts[s].first] != 1) {
                    break;
                }
            }
        }
        return leverage_[axis];
    }

    /// Whether the activation of a neuron is not one line over its range.
    [[nodiscard]] constexpr bool bends(const Circuit& circuit, std::size_t neuron, const layer_facts& facts) const {
        return facts.curved ||
               (this->sum[neuron].lower < 0 && this->sum[neuron].upper > 0 && circuit.constants.hinge[neuron] != 1);
    }

private:
    /// What the compilers' limits safely leave beyond a stage's budget.
    static constexpr std::uint64_t stage_margin = 200'000;
    /// Keeps every product of a walk finite.
    static constexpr double largest_multiplier = 0x1p300;
    /// More than all that a walk can lose to underflow.
    static constexpr double own_underflow = 0x1p-400;

    constexpr void bound_neuron(const Circuit& circuit, std::size_t i, const layer_facts& facts, bool wanted) {
        const math::range& z = this->sum[i];
        const double slope = circuit.constants.hinge[i];
        const bool rectified = slope == 0 && !facts.curved;
        if (facts.has_sums && (wanted || bends(circuit, i, facts)) && !(rectified && z.upper <= 0)) {
            for (double& one : reach[i]) {
                one = 0;
            }
            // The end that is nearer to zero first: if it passes zero, the other no longer matters.
            const double side = z.upper < -z.lower ? -1 : 1;
            tighten(circuit, i, side);
            if (layer_ > 1 && (wanted || bends(circuit, i, facts))) {
                tighten(circuit, i, -side);
            }
        }
        this->effort += 8;
        if (z.lower > z.upper) {
            state = crown_state::empty;
        } else if (rectified && z.upper <= 0) {
            this->value[i] = {0, 0};
        } else {
            const relaxation found =
                facts.has_sums ? Circuit::calls[layer_].relax(z, slope) : relaxation{z, level_lines(z)};
            this->value[i] = found.value;
            this->lines[i][0] = this->folded(found.lines.below, i, circuit.constants.bias[i], 1);
            this->lines[i][1] = this->folded(found.lines.above, i, circuit.constants.bias[i], -1);
            this->live[this->live_end[layer_]++] = i;
            this->effort += facts.curved ? 4000 : 120;
            state = found.value.is_bounded() ? state : crown_state::unbounded;
        }
    }

    /// Improves the lower end of a sum's range, or with `side` -1 the upper one.
    constexpr void tighten(const Circuit& circuit, std::size_t i, double side) {
        this->picks[0] = {i, side};
        this->picked = 1;
        Circuit::calls[layer_].spread(circuit, *this);
        const double least =
            walk_back(circuit, layer_, this->folded({side, 0}, i, circuit.constants.bias[i], 1).offset);
        this->sum[i].narrow(side > 0 ? math::range{least, 0x1p500} : math::range{-0x1p500, -least});
        for (std::size_t a = 0; a < axis_count; ++a) {
            reach[i][a] += math::times(__builtin_fabs(this->influence[axes[a]]), this->sum[axes[a]].width());
        }
    }

    double leverage_[inputs];
    std::size_t layer_;
    std::size_t next_; ///< The neuron to bound next.
};

} // namespace ctnn::detail::inline CTNN_TARGET
