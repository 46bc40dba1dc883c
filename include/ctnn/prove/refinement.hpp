// Tightens the ranges of chosen neurons again, with what the search has learnt since: the region's constraint, and its
// splits. A tuned walk costs many plain ones, so it is kept for the whole box, and for neurons beside a split.
// Technique: the loops over neurons, sides and rounds are counters, so that it can pause after any walk.
#pragma once

#include <ctnn/math/range.hpp>
#include <ctnn/prove/region_bounds.hpp>
#include <ctnn/prove/tuning.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET {

template <math::scalar T>
class refinement {
public:
    constexpr void take_from(pools& memory, const proof_sizes& sizes) {
        memory.take(chosen_, sizes.splits() == 0 ? 0 : sizes.neurons + 1);
        memory.take(splits_.at, sizes.splits());
    }

    /// Chooses the neurons that bend and that `is_wanted`. False if there are none.
    constexpr bool begin(region_bounds<T>& work, const split_list& splits, bool is_whole, const auto& is_wanted) {
        count_ = next_ = 0;
        is_whole_ = is_whole;
        is_under_way_ = work.curves_lean = false;
        for (std::size_t b = 0; b < work.net.blocks; ++b) {
            const block& one = work.net.block_at[b];
            if (work.needed[b] != 0 && work.route_of[b] != route::level && !(one.reads_inputs && is_whole)) {
                for (std::size_t k = one.first; k < work.live_end[b]; ++k) {
                    const neuron_id i = chosen_[count_] = work.live[k];
                    count_ += (work.bends(i, one) || one.is_operand) && is_wanted(i);
                }
            }
        }
        for (splits_.count = 0; splits_.count < splits.count; ++splits_.count) {
            splits_.at[splits_.count] = splits.at[splits_.count];
        }
        work.effort += 20 * work.net.neurons;
        return count_ != 0;
    }

    [[nodiscard]] constexpr bool done() const { return next_ == 2 * count_; }

    /// One walk. The leans of the last neuron are a good start for the next.
    constexpr void step(region_bounds<T>& work, tuning<T>& tuner) {
        const neuron_id i = chosen_[next_ / 2];
        const block& one = work.net.block_at[work.net.block_of[i]];
        const math::range& z = work.sum[i];
        if (!is_under_way_) {
            begin_side(work, i, one);
        }
        const split_list earlier{splits_.at, plan_.rounds == 0 ? 0 : earlier_};
        work.narrow(i, side_, work.bound_sum(i, side_, earlier, plan_.rounds != 0));
        if (z.lower > z.upper) {
            work.state = bounds_state::empty;
        } else if (const bool is_settled = !one.is_operand && !work.bends(i, one);
                   is_settled || plan_.round == plan_.rounds) {
            next_ += is_settled && next_ % 2 == 0 ? 2 : 1;
            is_under_way_ = false;
            work.relax(i, one);
        } else {
            tuner.climb(work, earlier, plan_);
            plan_.advance();
        }
    }

private:
    /// The end that is nearer to zero comes first. Splits of later blocks would make each walk longer.
    constexpr void begin_side(const region_bounds<T>& work, neuron_id i, const block& one) {
        const math::range& z = work.sum[i];
        side_ = next_ % 2 == 1 ? -side_ : z.upper < -z.lower ? -1 : 1;
        for (earlier_ = 0; earlier_ < splits_.count && splits_.at[earlier_].neuron < one.end; ++earlier_) {
            neuron_split& split = splits_.at[earlier_];
            split.multiplier = 0;
            split.scale = 0.3 * math::smaller(z.width() / (work.sum[split.neuron].width() + 0x1p-100), 0x1p100);
        }
        const bool is_beside_split = earlier_ != 0 && splits_.at[earlier_ - 1].neuron >= one.first;
        plan_ = {.rounds = is_whole_ ? 8U : is_beside_split ? 2U : 0U, .rate = 0.5, .decay = 0.8};
        is_under_way_ = true;
    }

    neuron_id* chosen_{};
    std::size_t count_ = 0;
    std::size_t next_ = 0; ///< Two for each neuron.
    split_list splits_;
    std::size_t earlier_ = 0;
    ascent plan_{};
    double side_ = 1;
    bool is_whole_ = false, is_under_way_ = false;
};

} // namespace ctnn::detail::inline CTNN_TARGET
