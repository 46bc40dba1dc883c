// Bounds every neuron on one region, block by block: intervals first, and then backward walks where they may help.
// Technique: the place in the circuit is two numbers, so the pass can pause between any two neurons.
#pragma once

#include <ctnn/math/range.hpp>
#include <ctnn/prove/affine_forms.hpp>
#include <ctnn/prove/crown.hpp>
#include <ctnn/prove/enclosure.hpp>
#include <ctnn/prove/plain_box.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET {

enum class bounds_state : std::uint8_t { unfinished, bounded, unbounded, empty };

/// How hard a pass works.
enum class tightening : std::uint8_t {
    intervals, ///< No walks: the inherited ranges will hardly move.
    walks,     ///< For what bends, or is an operand.
    exact      ///< For every neuron, and with the layers' own intervals too.
};

template <math::scalar T>
class region_bounds : public crown<T> {
public:
    bounds_state state = bounds_state::unfinished;
    bool rules_alone = false; ///< Every rule stands in for its blocks, which is much cheaper.
    std::uint32_t* needed{};  ///< For each block, whether the claim depends on it. The others need only stay finite.
    std::uint32_t* is_pulled_down{}; ///< For each neuron, whether the last bound on the claim took its lower line.
    double* point{};                 ///< Values at one input, for tuning. A dead neuron's is zero.

    constexpr void take_from(pools& memory, const proof_sizes& sizes) {
        crown<T>::take_from(memory, sizes);
        memory.take(needed, sizes.blocks);
        memory.take(is_pulled_down, sizes.neurons);
        memory.take(point, sizes.neurons);
        memory.take(ruled_, sizes.widest);
    }

    /// Starts on a new box, with nothing known and nothing needed.
    constexpr void forget(const box_view<T>& box) {
        const circuit<T>& wired = this->net;
        // A number passes through no more additions than this, in any of the prover's sums.
        this->own_rounding = 0x1p-50 * static_cast<double>((3 * (wired.neurons + wired.terms)) + 16);
        for (std::size_t i = 0; i < wired.neurons; ++i) {
            this->sum[i] = {-0x1p500, 0x1p500};
            is_pulled_down[i] = false;
        }
        need_all(false);
        this->constraint.is_set = false;
        const std::size_t few = wired.curved ? most_axes : always_few;
        std::size_t varying = 0;
        for (neuron_id i = 0; i < wired.inputs; ++i) {
            this->constraint.factor[i] = 0;
            if (box.lower[i] < box.upper[i] && varying++ < few) {
                this->axes[varying - 1] = i;
            }
        }
        this->has_forms = varying <= few;
        this->axis_count = this->has_forms ? varying : 0;
        this->effort += (4 * wired.neurons) + (10 * wired.inputs);
    }

    constexpr void need_all(bool is_needed) {
        for (std::size_t b = 0; b < this->net.blocks; ++b) {
            needed[b] = is_needed;
        }
    }

    /// Whatever a needed block reads is needed too.
    constexpr void pass_needs_back() {
        const circuit<T>& wired = this->net;
        for (std::size_t b = wired.blocks; b-- > 0;) {
            const block& one = wired.block_at[b];
            for (std::size_t inside = b + 1; one.guards && inside < one.guarded_end; ++inside) {
                needed[b] |= needed[inside];
            }
            for (std::size_t r = one.first_read; needed[b] != 0 && r < one.end_read; ++r) {
                needed[wired.reads[r]] = true;
            }
        }
        this->effort += 20 * wired.blocks;
    }

    /// `sum` must hold ranges that are known to be true: those of a larger region, unless they were forgotten.
    constexpr void begin(const box_view<T>& box, tightening how) {
        const circuit<T>& wired = this->net;
        for (std::size_t i = 0; i < wired.neurons; ++i) {
            this->multiplier[i] = 0;
        }
        this->exact = how == tightening::exact;
        walks_ = how != tightening::intervals;
        for (neuron_id i = 0; i < wired.inputs; ++i) {
            this->sum[i] = box.along(i);
            this->level_off(i);
            this->live[i] = i;
            if (this->has_forms) {
                forms_.keep_range(*this, i);
            }
        }
        for (block_ = 0; wired.block_at[block_].kind == block_kind::inputs; ++block_) {
            this->live_end[block_] = wired.block_at[block_].end;
            this->route_of[block_] = route::level;
        }
        for (std::size_t a = 0; a < this->axis_count; ++a) {
            forms_.follow_axis(*this, a);
        }
        forms_.begin(*this);
        this->effort += (2 * wired.neurons) + (40 * wired.inputs);
        next_ = no_neuron;
        guarded_end_ = skipped_end_ = 0;
        state = wired.overflows || wired.unbounded != 0 ? bounds_state::unbounded : bounds_state::unfinished;
        state = this->constraint.fit(this->value, wired.inputs, this->own_rounding) ? state : bounds_state::empty;
    }

    /// Whether nothing is known of a neuron, since a rule stood in for it.
    [[nodiscard]] constexpr bool is_skipped(neuron_id i) const {
        const std::uint32_t index = this->net.block_of[i];
        return this->route_of[index] == route::level && this->live_end[index] == this->net.block_at[index].first;
    }

    /// Leans the neurons as a larger region left them.
    constexpr void set_leans(const double* leans) {
        for (std::size_t b = 0; b < this->net.blocks; ++b) {
            const block& one = this->net.block_at[b];
            for (std::size_t k = one.first; this->route_of[b] != route::level && k < this->live_end[b]; ++k) {
                if (const neuron_id i = this->live[k]; this->leans(i, one)) {
                    this->set_lean(i, one, leans[i]);
                    this->effort += 60;
                }
            }
        }
    }

    /// A rule cannot pause. This is the effort of the next one, less what a full stage still has room for.
    [[nodiscard]] constexpr std::uint64_t upcoming_excess() const {
        const block& one = this->net.block_at[block_];
        return (one.guards || this->exact) && one.effort > stage_margin ? one.effort - stage_margin : 0;
    }

    /// Goes on until it is finished, `effort` has passed `limit`, or a long rule is next, which may need a new stage.
    constexpr void advance(std::uint64_t limit) {
        const std::uint64_t start = this->effort;
        while (state == bounds_state::unfinished && this->effort < limit) {
            const block& one = this->net.block_at[block_];
            if (next_ == no_neuron) {
                if (this->effort != start && upcoming_excess() != 0) {
                    return;
                }
                open(one);
            }
            while (next_ < one.end && this->effort < limit && state == bounds_state::unfinished) {
                bound_neuron(next_++, one);
            }
            if (state == bounds_state::unbounded && block_ < guarded_end_ && block_ >= skipped_end_) {
                skipped_end_ = guarded_end_; // The rule has shown that the layer itself stays finite.
                state = bounds_state::unfinished;
                next_ = no_neuron;
            } else if (next_ == one.end && state == bounds_state::unfinished) {
                next_ = no_neuron;
                state = ++block_ == this->net.blocks ? bounds_state::bounded : state;
            }
        }
    }

private:
    /// What the compilers' limits safely leave beyond a stage's budget.
    static constexpr std::uint64_t stage_margin = 200'000;

    constexpr void open(const block& one) {
        this->live_end[block_] = next_ = one.first;
        std::uint32_t& way = this->route_of[block_];
        way = route::level;
        if (one.kind == block_kind::intervals) {
            apply_rule(one);
        } else if (one.kind != block_kind::opaque && block_ >= skipped_end_) {
            if (!detail::enclose(*this, one)) {
                state = bounds_state::unbounded;
            } else {
                const bool is_tight = this->has_forms && forms_.follow(*this, one);
                way =
                    is_tight && !(one.reads_inputs && one.source_count <= most_axes) ? route::shortcut : route::spreads;
            }
        } else if (!one.capped) { // Only what is skipped too will read it.
            for (; next_ < one.end; ++next_) {
                bury(next_);
                this->effort += 40;
            }
        }
    }

    constexpr void apply_rule(const block& rule) {
        if (block_ < skipped_end_ || (!rule.guards && !this->exact)) {
            return;
        }
        const neuron_id* const sources = this->net.sources + rule.first_source;
        this->effort += rule.effort;
        if (!rule.intervals(*this->net.owner, this->value, sources, ruled_)) {
            state = rule.guards ? bounds_state::unbounded : state;
            return;
        }
        for (std::size_t i = 0; i < rule.target_count; ++i) {
            if (const neuron_id target = sources[rule.source_count + i]; target != no_neuron) {
                this->sum[target].narrow(ruled_[i]);
            }
        }
        if (rule.guards) {
            guarded_end_ = rule.guarded_end;
            skipped_end_ = needed[block_] != 0 && !rules_alone ? skipped_end_ : guarded_end_;
        }
    }

    constexpr void bury(neuron_id i) {
        this->value[i] = this->value_rest[i] = {0, 0};
        this->value_slope[i] = point[i] = 0;
    }

    [[nodiscard]] constexpr bool is_dead(neuron_id i, const block& one) const {
        return this->sum[i].upper <= 0 && !one.curved &&
               (this->net.hinge[i] == 0 || (one.plain && this->sum[i].lower == 0));
    }

    /// A neuron that does not bend keeps the range that it inherited, unless rounding has begun to matter. So does a
    /// last ReLU of which the claim uses the lower line, since that does not depend on the range.
    [[nodiscard]] constexpr bool is_worth_a_walk(neuron_id i, const block& one) const {
        const math::range& z = this->sum[i];
        const bool matters =
            this->exact || one.curved || one.is_operand ||
            (math::smaller(-z.lower, z.upper) > 2 * this->slack[i] && this->net.hinge[i] != 1 &&
             !(one.last_reader + 1 == this->net.blocks && is_pulled_down[i] != 0 && this->net.hinge[i] < 1));
        return matters && !is_dead(i, one) && !(this->has_forms && forms_.is_tight(*this, i));
    }

    constexpr void bound_neuron(neuron_id i, const block& one) {
        const math::range& z = this->sum[i];
        const bool is_level = this->route_of[block_] == route::level;
        if (walks_ && !is_level && !one.reads_inputs && needed[block_] != 0 && is_worth_a_walk(i, one)) {
            // The end that is nearer to zero first: if it passes zero, the other no longer matters.
            const double side = z.upper < -z.lower ? -1 : 1;
            this->narrow(i, side, this->bound_sum(i, side));
            if (is_worth_a_walk(i, one)) {
                this->narrow(i, -side, this->bound_sum(i, -side));
            }
        }
        this->effort += 20;
        if (z.lower > z.upper) {
            state = bounds_state::empty;
        } else if (is_dead(i, one) || (is_level && one.kind == block_kind::extreme && !z.is_bounded())) {
            bury(i);
        } else if (!(is_level ? this->level_off(i) : this->relax(i, one))) {
            state = bounds_state::unbounded;
        } else {
            this->live[this->live_end[block_]++] = i;
            if (this->has_forms) {
                is_level ? forms_.keep_range(*this, i) : forms_.pass_on(*this, i, one);
            }
        }
    }

    affine_forms<T> forms_;
    math::range* ruled_{};
    bool walks_ = false;
    std::uint32_t block_ = 0;
    neuron_id next_ = 0;            ///< The neuron to bound next, or none if its block is not open yet.
    std::uint32_t guarded_end_ = 0; ///< Up to here a rule can stand in for the blocks,
    std::uint32_t skipped_end_ = 0; ///< and up to here it does.
};

} // namespace ctnn::detail::inline CTNN_TARGET
