// A lower bound on any weighted sum of neurons, by backward linear relaxation. The method is CROWN (Zhang et al.,
// 2018), which Singh et al. (2019) found as DeepPoly.
// Technique: to bound an expression from below, replace each neuron in it by its lower line where its multiplier is
// positive and its upper line elsewhere, last block first, until only inputs are left. What cancels on the way stays
// cancelled, which is what intervals miss. A bit for each block says whether the walk has reached it, so a walk from
// one pixel of a convolution visits only its receptive field.
#pragma once

#include <ctnn/math/range.hpp>
#include <ctnn/prove/constraint.hpp>
#include <ctnn/prove/neuron_bounds.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET {

/// In the order of their neurons.
struct split_list {
    neuron_split* at{};
    std::size_t count = 0;
};

template <math::scalar T>
struct crown : neuron_bounds<T> {
    double* multiplier{}; ///< Of each value, in the expression that the next walk will bound.
    double* influence{};  ///< The multiplier that each live neuron had, in the blocks that the last walk visited.
    std::uint32_t* visited{};
    std::size_t visit_count = 0;
    input_constraint constraint;

    constexpr void take_from(pools& memory, const proof_sizes& sizes) {
        neuron_bounds<T>::take_from(memory, sizes);
        memory.take_each(sizes.neurons + most_lanes, multiplier, influence);
        constraint.take_from(memory, sizes);
        memory.take(visited, sizes.blocks);
        memory.take(reached_, (sizes.blocks / 64) + 1);
    }

    constexpr void reach(std::uint32_t index) {
        reached_[index / 64] |= std::uint64_t{1} << (index % 64);
        top_ = index / 64 < top_ ? top_ : (index / 64) + 1;
    }

    /// Adds a multiple of a neuron's value to the expression.
    constexpr void seed(neuron_id i, double factor) {
        multiplier[i] += factor;
        reach(this->net.block_of[i]);
    }

    /// A lower bound on `total` plus the expression, which it clears. The bound is linear in the inputs, with
    /// `influence` as factors, and this is its least value in the region. With `everywhere` it also visits what it
    /// reaches with no multiplier.
    constexpr double walk_back(double total, const split_list& splits = {}, bool everywhere = false) {
        for (std::size_t k = 0; k < splits.count; ++k) {
            reach(this->net.block_of[splits.at[k].neuron]);
        }
        for (std::size_t a = 0; a < this->axis_count; ++a) { // So that each has an influence.
            reach(this->net.block_of[this->axes[a]]);
        }
        lost_ = false;
        visit_count = 0;
        std::size_t splits_left = splits.count;
        while (top_ != 0) {
            std::uint64_t& bits = reached_[top_ - 1];
            if (bits == 0) {
                --top_;
                continue;
            }
            const unsigned highest = 63U - static_cast<unsigned>(__builtin_clzll(bits));
            bits ^= std::uint64_t{1} << highest;
            const auto index = static_cast<std::uint32_t>((64 * (top_ - 1)) + highest);
            const block& one = this->net.block_at[index];
            visited[visit_count++] = index;

            std::size_t count = pick(one.first, this->live_end[index], total);
            for (; splits_left != 0 && splits.at[splits_left - 1].neuron >= one.first; --splits_left) {
                const neuron_split& split = splits.at[splits_left - 1];
                if (split.multiplier > 0 && this->route_of[index] != route::level) {
                    const math::line line = never_positive(split);
                    total += math::times(split.multiplier, line.offset);
                    this->picks[count++] = {split.neuron - one.first, split.multiplier * line.slope};
                }
            }
            if ((count != 0 || everywhere) && this->route_of[index] != route::level) {
                total += spread(index, count);
            }
        }
        return lost_ ? math::range::everything().lower
                     : (constraint.is_set ? constrained(total) : total) - own_underflow;
    }

    /// Calls `visit` with each input that varies, and that the last walk reached.
    constexpr void for_each_reached_input(const auto& visit) const {
        if (this->has_forms) {
            for (std::size_t a = 0; a < this->axis_count; ++a) {
                visit(this->axes[a]);
            }
            return;
        }
        for (std::size_t v = visit_count; v-- > 0;) {
            const auto& block = this->net.block_at[visited[v]];
            if (block.kind != block_kind::inputs) {
                return;
            }
            for (neuron_id i = block.first, end = block.end; i < end; ++i) {
                visit(i);
            }
        }
    }

    /// A lower bound on `side` times a neuron's sum.
    constexpr double bound_sum(neuron_id i, double side, const split_list& splits = {}, bool everywhere = false) {
        const std::uint32_t index = this->net.block_of[i];
        this->picks[0] = {i - this->net.block_at[index].first, side};
        return walk_back(this->folded({side, 0}, i, 1).offset + spread(index, 1), splits, everywhere);
    }

    /// Records what that found.
    constexpr void narrow(neuron_id i, double side, double least) {
        this->sum[i].narrow(side > 0 ? math::range{least, 0x1p500} : math::range{-0x1p500, -least});
    }

    /// How far a sum is on the wrong side of its split, as a function of its weighted sum.
    [[nodiscard]] constexpr math::line never_positive(const neuron_split& split) const {
        const math::range& z = this->sum[split.neuron];
        return this->folded({-split.side, split.side > 0 ? z.lower : -z.upper}, split.neuron, 1);
    }

private:
    /// Keeps every product of a walk finite.
    static constexpr double largest_multiplier = 0x1p300;
    /// More than all that a walk can lose to underflow.
    static constexpr double own_underflow = 0x1p-400;

    /// Adds the best multiple of the constraint to the last walk's bound, and to its factors.
    constexpr double constrained(double least) {
        std::size_t count = 0;
        for_each_reached_input([&](neuron_id i) {
            constraint.list(i, influence[i], this->value[i].width());
            ++count;
        });
        const auto [rise, times] = constraint.gain(this->own_rounding);
        this->effort += 100 + (60 * count);
        if (rise == 0) {
            return least;
        }
        double size = __builtin_fabs(least);
        for_each_reached_input([&, multiple = times](neuron_id i) {
            const double added = math::times(multiple, constraint.factor[i]);
            size += math::times(__builtin_fabs(influence[i]) + __builtin_fabs(added), this->value[i].width());
            influence[i] += added;
        });
        return least + rise - math::times(this->own_rounding, size);
    }

    constexpr void lose(neuron_id i) {
        lost_ = true;
        multiplier[i] = influence[i] = 0;
    }

    /// Replaces the values of a block by their lines, which leaves multiples of its weighted sums in `picks`.
    constexpr std::size_t pick(neuron_id first, std::size_t last, double& total) {
        const math::line* const both = this->lines;
        row_pick* const picked = this->picks;
        double* const pending = multiplier;
        double* const had = influence;
        double offsets = 0;
        std::size_t count = 0;
        const neuron_id* const end = this->live + last;
        if (__builtin_is_constant_evaluated()) { // The evaluator pays for every operation, and a processor for
                                                 // branches.
            for (const neuron_id* next = this->live + first; next != end; ++next) {
                const neuron_id i = *next;
                if (const double factor = had[i] = pending[i];
                    factor < -largest_multiplier || factor > largest_multiplier) {
                    lose(i);
                } else if (factor != 0) {
                    pending[i] = 0;
                    const math::line& line = both[(2 * i) + (factor < 0)];
                    offsets += factor * line.offset;
                    if (line.slope != 0) {
                        picked[count++] = {i - first, factor * line.slope};
                    }
                }
            }
        } else {
            for (const neuron_id* next = this->live + first; next != end; ++next) {
                const std::size_t i = *next;
                const double factor = had[i] = pending[i];
                pending[i] = 0;
                const auto bits = __builtin_bit_cast(std::uint64_t, factor);
                if (bits << 1U > __builtin_bit_cast(std::uint64_t, largest_multiplier) << 1U) [[unlikely]] {
                    lose(*next);
                } else {
                    const math::line& line = both[(2 * i) + (bits >> 63U)];
                    offsets += math::times(factor, line.offset);
                    picked[count] = {*next - first, factor * line.slope};
                    count += (bits << 1U != 0) & (__builtin_bit_cast(std::uint64_t, line.slope) << 1U != 0);
                }
            }
        }
        total += offsets;
        this->effort += 40 + (10 * (last - first));
        return count;
    }

    /// Passes the picks on to what the block reads, and returns the constant that is left.
    constexpr double spread(std::uint32_t index, std::size_t count) {
        const circuit<T>& wired = this->net;
        const block& one = wired.block_at[index];
        if (this->route_of[index] == route::shortcut) {
            return spread_to_axes(one, count);
        }
        for (std::size_t r = one.first_read; r < one.end_read; ++r) {
            reach(wired.reads[r]);
        }
        const neuron_id* const sources = wired.sources + one.first_source;
        if (one.kind == block_kind::matrix) {
            if (one.contiguous) {
                wired.template backwards<row_sum::added>(multiplier + sources[0], one, this->picks, count);
            } else if (count != 0) {
                double* const passed = this->scratch[3];
                wired.template backwards<row_sum::stored>(passed, one, this->picks, count);
                for (std::size_t k = 0, end = one.source_count; k < end; ++k) {
                    multiplier[sources[k]] += passed[k];
                }
                this->effort += 6 * one.source_count;
            }
            this->effort += wired.rows_effort(count, one.source_count);
            return 0;
        }
        double factor = 0;
        for (std::size_t p = 0; p < count; ++p) {
            factor += this->picks[p].factor;
        }
        this->effort += 40 + (24 * one.source_count);
        if (one.kind == block_kind::product) {
            const plane found = this->plane_of(one, factor < 0 ? -1 : 1);
            multiplier[sources[0]] += math::times(factor, found.along_a);
            multiplier[sources[1]] += math::times(factor, found.along_b);
            return math::times(factor, found.offset);
        }
        for (std::size_t k = 0; k < one.source_count; ++k) {
            multiplier[sources[k]] += math::times(factor, wired.factors[one.first_source + k]);
        }
        return 0;
    }

    constexpr double spread_to_axes(const block& one, std::size_t count) {
        const std::size_t width = this->axis_count;
        const double* const gradients = this->gradient + (one.first * width);
        const math::range* const rests = this->rest + one.first;
        const row_pick* const picked = this->picks;
        double total = 0;
        for (const row_pick* p = picked; p != picked + count; ++p) {
            total += math::times(p->factor, p->factor < 0 ? rests[p->row].upper : rests[p->row].lower);
        }
        for (std::size_t a = 0; a < width; ++a) {
            double factor = 0;
            for (const row_pick* p = picked; p != picked + count; ++p) {
                factor += math::times(p->factor, gradients[(p->row * width) + a]);
            }
            seed(this->axes[a], factor);
        }
        this->effort += (count + 2) * (10 + (6 * width));
        return total;
    }

    std::uint64_t* reached_{};
    std::size_t top_ = 0; ///< No later word has a bit set.
    bool lost_ = false;
};

} // namespace ctnn::detail::inline CTNN_TARGET
