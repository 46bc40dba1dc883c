// Follows the gradient of a claim's margin downhill, within its box: projected gradient descent (Madry et al., 2018).
// It runs on the circuit, in double and with no rounding, so what it finds is only a candidate.
// Technique: each step has the sign of the gradient, with momentum (Dong et al., 2018), and a length that shrinks.
#pragma once

#include <ctnn/math/random.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/prove/margin.hpp>
#include <ctnn/prove/plain_box.hpp>
#include <ctnn/prove/pools.hpp>
#include <ctnn/prove/tuning.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET {

template <math::scalar T>
class gradient_attack {
public:
    double* value{}; ///< Of each neuron, and so first the input.
    std::uint64_t effort = 0;

    constexpr void take_from(pools& memory, const proof_sizes& sizes) {
        memory.take_each(sizes.neurons + most_lanes, value, slope_, gradient_);
        memory.take(momentum_, sizes.inputs);
        memory.take(picks_, sizes.widest);
        memory.take(passed_, sizes.widest + most_lanes);
    }

    /// Starts from x. With an `aim` other than 0, it attacks one part of each `all`, which that number chooses.
    constexpr void begin(const circuit<T>& net, const T* x, std::uint64_t aim) {
        for (std::size_t i = 0; i < net.inputs; ++i) {
            value[i] = x[i];
            momentum_[i] = 0;
        }
        aim_ = aim;
    }

    /// The margin at the input.
    constexpr margin measure(const circuit<T>& net, const condition_view& tree) {
        for (std::size_t b = 0; b < net.blocks; ++b) {
            run(net, net.block_at[b]);
        }
        effort += 60 * tree.nodes[0].size;
        return aimed_margin(net, tree, 0);
    }

    /// Moves by `stride` of the box's width, so as to lower the comparison that decided the last margin.
    constexpr void descend(const circuit<T>& net, const condition_view& tree, const box_view<T>& box,
                           std::size_t comparison, double stride) {
        for (std::size_t i = 0; i < net.neurons; ++i) {
            gradient_[i] = 0;
        }
        const condition_node& node = tree.nodes[comparison];
        for (std::size_t t = node.first_term; t < node.first_term + node.term_count; ++t) {
            gradient_[neuron_of(net, tree.terms[t])] += tree.terms[t].factor.lower;
        }
        for (std::size_t b = net.blocks; b-- > 0;) {
            run_back(net, net.block_at[b]);
        }
        double total = 0x1p-900;
        for (std::size_t i = 0; i < net.inputs; ++i) {
            total += __builtin_fabs(gradient_[i] = math::times(held(gradient_[i]), box.width(i)));
        }
        for (std::size_t i = 0; i < net.inputs; ++i) {
            momentum_[i] = math::times(0.6, momentum_[i]) + (gradient_[i] / total);
            const double step = math::times(momentum_[i] > 0 ? -stride : momentum_[i] < 0 ? stride : 0, box.width(i));
            value[i] = held_between(value[i] + step, box.lower[i], box.upper[i]);
        }
        effort += (2 * net.neurons) + (60 * net.inputs);
    }

private:
    /// Keeps every product finite.
    static constexpr double held(double x) { return x > 0x1p200 ? 0x1p200 : x < -0x1p200 ? -0x1p200 : x; }

    static constexpr std::size_t neuron_of(const circuit<T>& net, const term& one) {
        return one.is_output ? net.output_at[one.index] : one.index;
    }

    [[nodiscard]] constexpr margin aimed_margin(const circuit<T>& net, const condition_view& tree,
                                                std::size_t root) const {
        const condition_node& node = tree.nodes[root];
        if (aim_ != 0 && node.kind == node_kind::all && node.size > 1) {
            const std::size_t inside = root + 1 + math::random_numbers(aim_ + root).below(node.size - 1);
            std::size_t child = root + 1;
            for (; child + tree.nodes[child].size <= inside; child += tree.nodes[child].size) {
            }
            return aimed_margin(net, tree, child);
        }
        return margin_of(tree, root, [&](std::size_t n) {
            double total = tree.nodes[n].constant.lower;
            for (std::size_t t = tree.nodes[n].first_term; t < tree.nodes[n].first_term + tree.nodes[n].term_count;
                 ++t) {
                total += math::times(tree.terms[t].factor.lower, value[neuron_of(net, tree.terms[t])]);
            }
            return total;
        });
    }

    constexpr void run(const circuit<T>& net, const block& one) {
        const neuron_id* const sources = net.sources + one.first_source;
        if (one.kind == block_kind::inputs || one.kind == block_kind::intervals) {
            return;
        }
        if (one.kind == block_kind::matrix) {
            std::size_t count = 0;
            for (std::uint32_t k = 0; k < one.source_count; ++k) {
                count += (picks_[count] = {k, value[sources[k]]}).factor != 0;
            }
            net.forwards(value + one.first, one, picks_, count);
            effort += net.rows_effort(count, one.end - one.first) + (8 * one.source_count);
        } else {
            double total = one.kind == block_kind::product ? math::times(value[sources[0]], value[sources[1]]) : 0;
            for (std::size_t k = 0; k < one.source_count; ++k) {
                total += math::times(net.factors[one.first_source + k], value[sources[k]]);
            }
            value[one.first] = total;
            effort += 40 + (12 * one.source_count);
        }
        for (neuron_id i = one.first; i < one.end; ++i) {
            const double z = held(value[i] + net.bias[i]);
            const math::line touching = one.curved ? net.touching(one, z) : math::line{z < 0 ? net.hinge[i] : 1, 0};
            slope_[i] = touching.slope;
            value[i] = held(touching.at(z));
        }
        effort += std::uint64_t{one.end - one.first} * (one.curved ? 600U : 30U);
    }

    constexpr void run_back(const circuit<T>& net, const block& one) {
        const neuron_id* const sources = net.sources + one.first_source;
        std::size_t count = 0;
        for (neuron_id i = one.first; one.kind != block_kind::inputs && i < one.end; ++i) {
            count += (picks_[count] = {i - one.first, held(gradient_[i]) * slope_[i]}).factor != 0;
        }
        effort += 20 + (14 * (one.end - one.first));
        if (count == 0) {
            return;
        }
        if (one.kind == block_kind::matrix) {
            net.template backwards<row_sum::stored>(passed_, one, picks_, count);
            effort += net.rows_effort(count, one.source_count);
        }
        for (std::size_t k = 0; k < one.source_count; ++k) {
            gradient_[sources[k]] += one.kind == block_kind::matrix ? passed_[k]
                                     : one.kind == block_kind::product
                                         ? math::times(picks_[0].factor, value[sources[1 - k]])
                                         : math::times(picks_[0].factor, net.factors[one.first_source + k]);
        }
        effort += std::uint64_t{10} * one.source_count;
    }

    double* slope_{};
    double* gradient_{};
    double* momentum_{};
    double* passed_{};
    row_pick* picks_{};
    std::uint64_t aim_ = 0;
};

} // namespace ctnn::detail::inline CTNN_TARGET
