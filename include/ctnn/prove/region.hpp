// A part of one of the claim's boxes, and its record for the stack, with all that was learnt about the larger part that
// it was cut from.
// Technique: one function lists the fields, and a visitor counts them, writes them or reads them.
#pragma once

#include <ctnn/prove/condition_checker.hpp>
#include <ctnn/prove/plain_box.hpp>
#include <ctnn/prove/region_bounds.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace ctnn::detail::inline CTNN_TARGET {

template <math::scalar T>
struct region {
    std::size_t which = 0; ///< The case.
    double share = 0;      ///< Of the whole proof, counting each cut as a half.
    std::size_t depth = 0;
    bool is_tuned = false; ///< `leans` and the shares are worth starting from.
    box_view<T> box;
    split_list splits;
    double* leans{};

    constexpr void take_from(pools& memory, const proof_sizes& sizes) {
        memory.take_each(sizes.inputs, box.lower, box.upper);
        memory.take(splits.at, most_splits_ = sizes.splits());
        memory.take(leans, sizes.splits() == 0 ? 0 : sizes.neurons);
    }

    /// As the whole box of a case.
    constexpr void restart(double whole_share) {
        share = whole_share;
        depth = splits.count = 0;
        is_tuned = false;
    }

    constexpr void halve() {
        share /= 2;
        ++depth;
    }

    constexpr void keep_leans(const region_bounds<T>& work) {
        for (std::size_t i = work.net.inputs; i < work.net.neurons; ++i) {
            leans[i] = work.lean[i];
        }
        is_tuned = true;
    }

    /// A neuron has one entry for each side, however often it is cut. A full list loses only tightness. True if this is
    /// a new one.
    constexpr bool add(const neuron_split& split) {
        std::size_t place = 0;
        for (; place < splits.count && splits.at[place].neuron <= split.neuron; ++place) {
            if (splits.at[place].neuron == split.neuron && splits.at[place].side == split.side) {
                return false;
            }
        }
        if (splits.count == most_splits_) {
            return false;
        }
        for (std::size_t k = splits.count++; k > place; --k) {
            splits.at[k] = splits.at[k - 1];
        }
        splits.at[place] = split;
        return true;
    }

    constexpr void remove(neuron_id neuron, double side) {
        std::size_t kept = 0;
        for (std::size_t k = 0; k < splits.count; ++k) {
            if (splits.at[k].neuron != neuron || splits.at[k].side != side) {
                splits.at[kept++] = splits.at[k];
            }
        }
        splits.count = kept;
    }

    /// The length of the record, with so many splits.
    static constexpr std::size_t length(std::size_t inputs, std::size_t neurons, std::size_t nodes,
                                        std::size_t splits) {
        return 7 + (3 * inputs) + (2 * nodes) + (3 * neurons) + (4 * splits);
    }

    [[nodiscard]] constexpr std::size_t length(const region_bounds<T>& work,
                                               const condition_checker<T>& checker) const {
        const std::size_t neurons = work.net.neurons - work.net.inputs;
        return work.has_forms ? length(work.axis_count, neurons, checker.size(), 0) - neurons
                              : length(work.net.inputs, neurons, checker.size(), splits.count);
    }

    /// The record begins with the case, which must be open before the rest is read.
    template <bool Writes>
    constexpr void transfer(double* record, region_bounds<T>& work, condition_checker<T>& checker) {
        const auto field = [&record]<class Field>(Field& one) {
            if constexpr (Writes) {
                *record++ = static_cast<double>(one);
            } else {
                one = static_cast<Field>(*record++);
            }
        };
        // A float goes by its bits, since a processor may flush a denormal as it converts it.
        const auto limit = [&field](T& one) {
            auto same = __builtin_bit_cast(std::conditional_t < sizeof(T) == 4, std::uint32_t, double >, one);
            field(same);
            one = __builtin_bit_cast(T, same);
        };
        field(which), field(share), field(depth), field(is_tuned), field(splits.count);
        field(work.constraint.is_set), field(work.constraint.limit);
        for (std::size_t a = 0; a < (work.has_forms ? work.axis_count : work.net.inputs); ++a) {
            limit(box.lower[work.has_forms ? work.axes[a] : a]);
            limit(box.upper[work.has_forms ? work.axes[a] : a]);
            field(work.constraint.factor[work.has_forms ? work.axes[a] : a]);
        }
        for (std::size_t n = 0; n < checker.size(); ++n) {
            field(checker.settled[n]), field(checker.share[n]);
        }
        for (math::range *z = work.sum + work.net.inputs, *end = work.sum + work.net.neurons; z != end;
             ++z, record += 2) {
            if constexpr (Writes) {
                record[0] = z->lower, record[1] = z->upper;
            } else {
                *z = {record[0], record[1]};
            }
        }
        for (std::size_t i = work.net.inputs; !work.has_forms && i < work.net.neurons; ++i) {
            field(leans[i]);
        }
        for (neuron_split* one = splits.at; one != splits.at + splits.count; ++one) {
            field(one->neuron), field(one->side), field(one->scale), field(one->multiplier);
        }
        work.effort += 6 * work.net.neurons;
    }

private:
    std::size_t most_splits_ = 0;
};

} // namespace ctnn::detail::inline CTNN_TARGET
