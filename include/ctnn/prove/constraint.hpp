// A linear constraint on the inputs that every counterexample in a region meets: that the last lower bound on the claim
// is not positive. Any later bound need hold only where it does, which tightens every neuron (Zhou et al., 2025).
// Technique: the least of a linear function on a box, under one constraint, is a fractional knapsack. Its Lagrange
// multiplier is found by intersecting tangents, and any multiplier gives a true bound.
#pragma once

#include <ctnn/math/range.hpp>
#include <ctnn/prove/pools.hpp>

#include <cstddef>

namespace ctnn::detail::inline CTNN_TARGET {

/// Σ factor × input is at most `limit`.
class input_constraint {
public:
    bool is_set = false;
    double* factor{};
    double limit = 0;

    constexpr void take_from(pools& memory, const proof_sizes& sizes) {
        memory.take(factor, sizes.inputs);
        memory.take(opposed_, sizes.inputs);
    }

    /// From a bound with those `slopes`, which is `least` at its lowest corner of the box `x`.
    constexpr void set(double least, const double* slopes, const math::range* x, std::size_t inputs,
                       double own_rounding) {
        is_set = least > -0x1p300;
        for (std::size_t i = 0; i < inputs; ++i) {
            is_set = is_set && __builtin_fabs(slopes[i]) <= 0x1p300;
            factor[i] = is_set ? slopes[i] : 0;
        }
        const math::range corner = lowest(x, inputs, own_rounding);
        limit = corner.upper - math::times(least, least < 0 ? 1 + own_rounding : 1 - own_rounding);
        room_ = limit - corner.lower;
    }

    /// Prepares for another box. False if no input of it meets the constraint.
    constexpr bool fit(const math::range* x, std::size_t inputs, double own_rounding) {
        room_ = is_set ? limit - lowest(x, inputs, own_rounding).lower : 0;
        return room_ >= 0;
    }

    /// Lists one input of a linear function, for `gain`.
    constexpr void list(std::size_t input, double slope, double width) {
        const double cost = factor[input] * width;
        const double worth = slope * width;
        opposed_[count_] = {__builtin_fabs(cost), __builtin_fabs(worth)};
        count_ += (cost < 0) != (worth < 0) && cost != 0 && worth != 0;
    }

    struct gained {
        double rise, multiplier;
    };

    /// By how much the constraint raises the least value of what was listed. It clears the list.
    constexpr gained gain(double own_rounding) {
        const std::size_t count = count_;
        count_ = 0;
        // The rise is Σ min(worth, multiplier × cost) - multiplier × room, which is concave.
        math::line rising{-room_, 0};
        math::line falling{-room_, 0};
        for (std::size_t k = 0; k < count; ++k) {
            rising.slope += opposed_[k].slope;
            falling.offset += opposed_[k].offset;
        }
        gained best{0, 0};
        for (int round = 0; round < 4 && rising.slope > 0 && rising.slope - falling.slope > 0x1p-100; ++round) {
            const double multiplier = math::larger(
                0, math::smaller((falling.offset - rising.offset) / (rising.slope - falling.slope), 0x1p100));
            math::line tangent{0, 0};
            for (std::size_t k = 0; k < count; ++k) {
                const bool is_short = multiplier * opposed_[k].slope < opposed_[k].offset;
                tangent.slope += math::times(static_cast<double>(is_short), opposed_[k].slope);
                tangent.offset += math::times(static_cast<double>(!is_short), opposed_[k].offset);
            }
            const double rise = math::times(tangent.at(multiplier), 1 - own_rounding) -
                                math::times(multiplier * room_, 1 + own_rounding);
            best = rise > best.rise ? gained{rise, multiplier} : best;
            tangent.slope -= room_;
            (tangent.slope > 0 ? rising : falling) = tangent;
        }
        return best;
    }

private:
    /// Encloses the least of Σ factor × input.
    [[nodiscard]] constexpr math::range lowest(const math::range* x, std::size_t inputs, double own_rounding) const {
        double total = 0;
        double size = 0x1p-400;
        for (std::size_t i = 0; i < inputs; ++i) {
            total += math::times(factor[i], factor[i] > 0 ? x[i].lower : x[i].upper);
            size += math::times(__builtin_fabs(factor[i]), x[i].magnitude());
        }
        return {total - math::times(own_rounding, size), total + math::times(own_rounding, size)};
    }

    double room_ = 0;       ///< The limit, less that least value.
    math::line* opposed_{}; ///< The cost and the worth of each input that the two would put at opposite ends.
    std::size_t count_ = 0;
};

} // namespace ctnn::detail::inline CTNN_TARGET
