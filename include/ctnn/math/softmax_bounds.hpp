// Intervals for a softmax and its logarithm.
// Technique: a probability is least when its own logit is least and all others are greatest. That is computed in
// double, and then widened by what the network's rounding can add.
#pragma once

#include <ctnn/math/exponential.hpp>
#include <ctnn/math/interval.hpp>
#include <ctnn/math/logarithm.hpp>

#include <cstddef>

namespace ctnn::math::inline CTNN_TARGET {

template <scalar T, std::size_t Count>
class softmax_bounds {
public:
    constexpr explicit softmax_bounds(const intervals<T, Count>& logits) {
        range all = logits.at[0];
        for (const range& z : logits.at) {
            all = {smaller(all.lower, z.lower), larger(all.upper, z.upper)};
        }
        spread_ = all.width();
        for (std::size_t i = 0; i < Count; ++i) {
            shifted_[i] = {logits.at[i].lower - all.upper, logits.at[i].upper - all.upper};
            powers_[i] = {exp(shifted_[i].lower), exp(shifted_[i].upper) + underflow};
        }
    }

    [[nodiscard]] constexpr intervals<T, Count> probabilities() const {
        // A logit's rounding is relative to its distance from the largest, until its power underflows.
        return each({0, 1}, [&](std::size_t i, const range& total) {
            return interval<T>(powers_[i].lower / total.upper, powers_[i].upper / total.lower)
                .widened(error(smaller(spread_, 750)), 4 * precision<T>::tiny);
        });
    }

    [[nodiscard]] constexpr intervals<T, Count> logarithms() const {
        return each({range::everything().lower, 0}, [&](std::size_t i, const range& total) {
            const double most = total.lower > 0x1p60 * underflow ? shifted_[i].upper - log(total.lower) : 0;
            return interval<T>(shifted_[i].lower - log(total.upper + 0x1p60 * underflow), most)
                .widened(0, error(spread_));
        });
    }

private:
    static constexpr double underflow = 0x1p-1000;

    /// Twice what two powers, a sum and a division can err by: once for the network, and once for this class.
    static constexpr double error(double spread) { return times(4 * precision<T>::epsilon, spread + Count + 16); }

    /// `bound(i, total)` gets the totals that make number `i` greatest (`lower`) and least (`upper`).
    [[nodiscard]] constexpr intervals<T, Count> each(const range& limits, const auto& bound) const {
        intervals<T, Count> y;
        for (std::size_t i = 0; i < Count; ++i) {
            range total{powers_[i].upper, powers_[i].lower + underflow};
            for (std::size_t j = 0; j < Count; ++j) {
                total = j == i ? total : range{total.lower + powers_[j].lower, total.upper + powers_[j].upper};
            }
            y.at[i] = precision<T>::fits(2 * spread_) ? bound(i, total) : interval<T>::anything();
            if (y.at[i].is_bounded()) {
                y.at[i].narrow(limits);
            }
        }
        return y;
    }

    range shifted_[Count]{};
    range powers_[Count]{};
    double spread_;
};

} // namespace ctnn::math::inline CTNN_TARGET
