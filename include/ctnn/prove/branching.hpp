// Where the last walk lost its tightness, and so what to split next. Only speed depends on it.
// Technique: a neuron loses the gap between its two lines, times its multiplier in the last walk. That is what
// splitting it can win, to first order. The score is a relative of BaBSR (Bunel et al., 2020).
#pragma once

#include <ctnn/math/range.hpp>
#include <ctnn/prove/plain_box.hpp>
#include <ctnn/prove/region_bounds.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET {

template <math::scalar T>
class branching_scores {
public:
    double on_rounding = 0;
    double on_intervals = 0; ///< What no split of a neuron would win back.
    double on_neurons = 0;   ///< What one would. It is 0 where inputs are cut instead.
    double* on_neuron{};

    constexpr void take_from(pools& memory, const proof_sizes& sizes) {
        memory.take(on_neuron, sizes.splits() == 0 ? 0 : sizes.neurons);
    }

    constexpr void clear(const region_bounds<T>& work) {
        on_rounding = on_intervals = on_neurons = 0;
        for (std::size_t a = 0; a < work.axis_count; ++a) {
            on_axis_[a] = 0;
        }
        for (std::size_t i = 0; !work.has_forms && i < work.net.neurons; ++i) {
            on_neuron[i] = 0;
        }
    }

    constexpr void measure(region_bounds<T>& work) {
        clear(work);
        find_favour(work);
        for (std::size_t v = 0; v < work.visit_count; ++v) {
            const std::uint32_t index = work.visited[v];
            const block& one = work.net.block_at[index];
            for (std::size_t k = one.first; one.kind != block_kind::inputs && k < work.live_end[index]; ++k) {
                const neuron_id i = work.live[k];
                work.is_pulled_down[i] = work.influence[i] > 0;
                if (work.influence[i] != 0) {
                    add(work, i, one, work.route_of[index]);
                }
            }
            work.effort += 40 * (work.live_end[index] - one.first);
        }
    }

    /// The input to cut, or `no_neuron` if none can be. `whole` is the box that this one is a part of. A second call
    /// gives the next cut.
    constexpr neuron_id take_worst_input(const region_bounds<T>& work, const box_view<T>& box,
                                         const box_view<T>& whole) {
        neuron_id worst = no_neuron;
        double most = -1;
        for (std::size_t a = 0; a < (work.has_forms ? work.axis_count : work.net.inputs); ++a) {
            const auto i = work.has_forms ? work.axes[a] : static_cast<neuron_id>(a);
            if (box.can_cut(i)) {
                const double direct = math::times(__builtin_fabs(work.influence[i]) * 0.001, box.width(i));
                const double loss = (work.has_forms ? on_axis_[a] : 0) + direct +
                                    math::times(on_intervals + on_rounding + 0x1p-900, box.width(i) / whole.width(i));
                worst = loss > most ? i : worst;
                most = math::larger(most, loss);
            }
        }
        for (std::size_t a = 0; a < work.axis_count; ++a) {
            on_axis_[a] *= work.axes[a] == worst ? 0.4 : 1;
        }
        return worst;
    }

    [[nodiscard]] constexpr neuron_id worst_neuron(region_bounds<T>& work) const {
        neuron_id worst = 0;
        for (neuron_id i = 0; i < work.net.neurons; ++i) {
            worst = on_neuron[i] > on_neuron[worst] ? i : worst;
        }
        work.effort += 6 * work.net.neurons;
        return worst;
    }

private:
    constexpr void add(region_bounds<T>& work, neuron_id i, const block& one, std::uint32_t way) {
        const double size = __builtin_fabs(work.influence[i]);
        if (way == route::level) {
            on_intervals += math::times(size, work.value[i].width());
            return;
        }
        on_rounding +=
            math::times(size, work.slack[i] - one.noise + (way == route::shortcut ? work.rest[i].width() / 2 : 0));
        on_intervals += math::times(size, one.noise);
        if (one.kind == block_kind::product) {
            const neuron_id a = work.net.sources[one.first_source];
            const neuron_id b = work.net.sources[one.first_source + 1];
            const double loss = math::times(size * work.value[a].width(), work.value[b].width() / 8);
            blame(work, a, loss);
            blame(work, b, loss);
        } else if (work.bends(i, one)) {
            blame(work, i, math::times(size, gap(work, i, one)));
        }
    }

    static constexpr double gap(const region_bounds<T>& work, neuron_id i, const block& one) {
        const math::range& z = work.sum[i];
        if (one.curved) {
            const double middle = z.middle() - work.net.bias[i];
            return math::larger(0, work.lines[(2 * i) + 1].at(middle) - work.lines[2 * i].at(middle));
        }
        // Tuning can already slide the line that touches a hinge, so splitting the neuron gains less there.
        const double hinge = work.net.hinge[i];
        const bool slides = !work.has_forms && (work.influence[i] > 0) == (hinge < 1);
        return __builtin_fabs(1 - hinge) * (z.upper / z.width()) * -z.lower * (slides ? 0.05 : 1);
    }

    /// Linear bounds understate what a wide input does to the neurons that bend, so its width counts twice. The second
    /// time it is weighed by how far it moves the first matrix, which makes inputs in different units comparable.
    constexpr void find_favour(const region_bounds<T>& work) {
        std::size_t first = 0;
        while (work.has_forms && first + 1 < work.net.blocks && work.net.block_at[first].kind != block_kind::matrix) {
            ++first;
        }
        const block& one = work.net.block_at[first];
        const bool is_found = one.kind == block_kind::matrix && work.route_of[first] != route::level;
        for (std::size_t a = 0; a < work.axis_count; ++a) {
            double leverage = 0x1p-100;
            for (neuron_id i = one.first; is_found && i < one.end; ++i) {
                leverage += __builtin_fabs(work.gradient[(i * work.axis_count) + a]);
            }
            const double width = work.sum[work.axes[a]].width();
            favour_[a] = is_found ? width * math::smaller(leverage * width, 0x1p100) : width;
        }
    }

    /// Where inputs are cut, they share a neuron's loss as they share the range of its sum.
    constexpr void blame(region_bounds<T>& work, neuron_id i, double loss) {
        const bool is_level = work.route_of[work.net.block_of[i]] == route::level;
        if (!work.has_forms) {
            const bool can_split = !is_level && work.sum[i].width() > 4 * work.slack[i];
            (can_split ? on_neurons : on_intervals) += loss;
            on_neuron[i] += can_split ? loss : 0;
            return;
        }
        const double* const gradient = work.gradient + (i * work.axis_count);
        double whole = 0;
        for (std::size_t a = 0; (!is_level || work.value_slope[i] != 0) && a < work.axis_count; ++a) {
            whole += math::times(__builtin_fabs(gradient[a]), favour_[a]);
        }
        for (std::size_t a = 0; whole > 0x1p-900 && a < work.axis_count; ++a) {
            on_axis_[a] += math::times(loss, __builtin_fabs(gradient[a]) * favour_[a] / whole);
        }
        on_intervals += whole > 0x1p-900 ? 0 : loss;
        work.effort += 20 * work.axis_count;
    }

    double on_axis_[most_axes]{};
    double favour_[most_axes]{};
};

} // namespace ctnn::detail::inline CTNN_TARGET
