// The abstraction of a layer that is one matrix. It keeps the weights three ways, each with lanes along the row that a
// walk reads: by input, by input without their signs, and by neuron.
// Technique: ranges as centres and radii turn interval arithmetic into two matrix products, of W and of |W|.
#pragma once

#include <ctnn/kernels/combination.hpp>
#include <ctnn/prove/abstract_layer.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET {

template <class Node, class Own, class Source>
class abstract_matrix : public abstract_layer<Own> {
    static constexpr std::size_t inputs = Node::layer::matrix_inputs;
    static constexpr std::size_t repeats = Source::size / inputs;
    static constexpr std::size_t width = Own::size / repeats;

public:
    using activation = activation_of<Node>;
    static constexpr bool has_sums = true;

    constexpr void prepare(const auto& net, auto& constants) {
        const auto& table = detail::table_in<Node>(net);
        for (std::size_t i = 0; i < inputs; ++i) {
            typename decltype(by_input_)::numbers row{};
            typename decltype(by_input_)::numbers sizes{};
            for (std::size_t n = 0; n < width; ++n) {
                row.at[n] = constants.checked(table.at[i].at[n]);
                sizes.at[n] = __builtin_fabs(row.at[n]);
            }
            by_input_.set(i, row);
            sizes_.set(i, sizes);
        }
        for (std::size_t n = 0; n < width && !constants.overflows; ++n) {
            typename decltype(by_neuron_)::numbers row{};
            for (std::size_t i = 0; i < inputs; ++i) {
                row.at[i] = table.at[i].at[n];
            }
            by_neuron_.set(n, row);
        }
        for (std::size_t n = 0; n < Own::size; ++n) {
            constants.bias[Own::first + n] = constants.checked(table.at[inputs].at[n % width]);
        }
    }

    constexpr bool enclose(const auto& net, const auto& constants, auto& work) const {
        for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
            double total = 0;
            const auto centres =
                weighed(by_input_, work, repeat, [&](std::size_t i) { return work.value[i].middle(); });
            const auto radii = weighed(sizes_, work, repeat, [&](std::size_t i) { return work.value[i].width() / 2; });
            const auto sizes = weighed(sizes_, work, repeat, [&](std::size_t i) {
                total += work.value[i].magnitude();
                return work.value[i].magnitude() + work.flushed_value;
            });
            const rounding_rule rule = work.rounding(math::affine_roundings(inputs), inputs, total, 1);
            const std::size_t first = Own::first + (repeat * width);
            for (std::size_t n = 0; n < width; ++n) {
                if (!work.admit(first + n, {centres.at[n], radii.at[n], sizes.at[n]}, constants.bias[first + n],
                                rule)) {
                    return false;
                }
            }
            if constexpr (Own::size * inputs <= most_exact_products) {
                if (work.exact) {
                    math::intervals<typename Node::table::value_type, inputs> x;
                    work.copy_values(x, Source::first + (repeat * inputs));
                    work.admit(first, math::affine_bounds<0, inputs>(detail::table_in<Node>(net), x));
                    work.effort += interval_effort * inputs * width;
                }
            }
        }
        return true;
    }

    constexpr void spread(auto& work) const {
        for (std::size_t first = 0, end = work.picked; first < work.picked; first = end) {
            const std::size_t repeat = repeats == 1 ? 0 : (work.picks[first].row - Own::first) / width;
            if constexpr (repeats > 1) {
                for (end = first; end < work.picked && (work.picks[end].row - Own::first) / width == repeat;) {
                    ++end;
                }
            }
            const auto passed = by_neuron_.combined(work.picks, first, end, Own::first + (repeat * width));
            const std::size_t origin = Source::first + (repeat * inputs);
            if (repeats == 1 && __builtin_is_constant_evaluated()) { // Only here is it cheaper to skip the dead.
                for (std::size_t k = origin, last = work.live_end[Source::position]; k < last; ++k) {
                    work.multiplier[work.live[k]] += passed.at[work.live[k] - origin];
                }
            } else {
                for (std::size_t i = 0; i < inputs; ++i) {
                    work.multiplier[origin + i] += passed.at[i];
                }
            }
            work.effort += (end - first + 3) * row_effort(inputs);
        }
    }

    constexpr void evaluate(auto& work) const {
        for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
            const auto sums = weighed(by_input_, work, repeat, [&](std::size_t i) { return work.point[i]; });
            for (std::size_t n = 0; n < width; ++n) {
                work.point[Own::first + (repeat * width) + n] = sums.at[n];
            }
        }
    }

private:
    /// More would overrun the limits of a stage that is nearly full.
    static constexpr std::size_t most_exact_products = 1600;

    static constexpr std::uint64_t row_effort(std::size_t columns) { return (2 * columns) + 12; }

    /// Σ factor(i) × row i, over the live inputs of one stretch.
    static constexpr auto weighed(const auto& rows, auto& work, std::size_t repeat, const auto& factor) {
        const std::size_t origin = Source::first + (repeat * inputs);
        std::size_t count = 0;
        for (std::size_t k = Source::first; k < work.live_end[Source::position]; ++k) {
            if (repeats == 1 || work.live[k] - origin < inputs) {
                work.picks[count++] = {work.live[k], factor(work.live[k])};
            }
        }
        work.effort += (count + 3) * (row_effort(width) + 20);
        return rows.combined(work.picks, 0, count, origin);
    }

    kernels::combinable_rows<inputs, width> by_input_;
    kernels::combinable_rows<inputs, width> sizes_;
    kernels::combinable_rows<width, inputs> by_neuron_;
};

} // namespace ctnn::detail::inline CTNN_TARGET
