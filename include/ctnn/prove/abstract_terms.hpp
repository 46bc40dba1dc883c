// The abstraction of a layer that lists the terms of each sum, or that only moves numbers.
// Technique: the terms are listed once, into arrays, and every region then reads those.
#pragma once

#include <ctnn/network/terms.hpp>
#include <ctnn/prove/abstract_layer.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace ctnn::detail::inline CTNN_TARGET {

template <class Node, class Own, class... Sources>
class abstract_terms : public abstract_layer<Own> {
    using layer = typename Node::layer;
    using stated = terms_of<Node>;

public:
    using activation = activation_of<Node>;
    static constexpr bool has_sums = true;
    static constexpr std::size_t term_count = Own::size * stated::terms;
    static constexpr std::uint64_t effort = (40 * term_count) + (30 * Own::size);

    template <class T, std::size_t Neurons>
    constexpr void prepare(const auto& net, neuron_constants<T, Neurons>& constants) {
        listing<neuron_constants<T, Neurons>> sums{*this, constants};
        stated::list(detail::table_in<Node>(net), sums);
    }

    template <class Work>
    constexpr bool enclose(const auto& net, const auto& constants, Work& work) const {
        for (std::size_t i = 0; i < Own::size; ++i) {
            const std::size_t neuron = Own::first + i;
            sum_extent extent{};
            double total = 0;
            for (std::size_t k = 0; k < count_[i]; ++k) {
                const auto& [source, weight] = terms_[i][k];
                const math::range& x = work.value[source];
                extent.centre += math::times(weight, x.middle());
                extent.radius += math::times(__builtin_fabs(weight) / 2, x.width());
                extent.size += math::times(__builtin_fabs(weight), x.magnitude() + work.flushed_value);
                total += x.magnitude();
            }
            const double bias = constants.bias[neuron];
            if (!work.admit(neuron, extent, bias, work.rounding(stated::roundings, count_[i], total, headroom()))) {
                return false;
            }
            if (stated::roundings == 0 && count_[i] == 1 && terms_[i][0].factor == 1 && bias == 0) {
                work.sum[neuron].narrow(work.value[terms_[i][0].row]);
            } else if (count_[i] == 0 && __builtin_fabs(bias) > Work::precision::tiny) {
                work.sum[neuron].narrow({bias, bias});
            }
        }
        work.effort += effort;
        if constexpr (std::is_same_v<activation, linear> && concepts::has_bounds<Node>) {
            if (work.exact && !has_hinges_) { // Otherwise the layer's intervals are not those of its sums.
                abstract_intervals<Node, Own, Sources...>{}.enclose(net, constants, work);
            }
        }
        return true;
    }

    constexpr void spread(auto& work) const {
        for (std::size_t p = 0; p < work.picked; ++p) {
            const std::size_t i = work.picks[p].row - Own::first;
            for (std::size_t k = 0; k < count_[i]; ++k) {
                work.multiplier[terms_[i][k].row] += math::times(work.picks[p].factor, terms_[i][k].factor);
            }
        }
        work.effort += 12 * work.picked * stated::terms;
    }

    constexpr void evaluate(auto& work) const {
        for (std::size_t i = 0; i < Own::size; ++i) {
            double total = 0;
            for (std::size_t k = 0; k < count_[i]; ++k) {
                total += math::times(work.point[terms_[i][k].row], terms_[i][k].factor);
            }
            work.point[Own::first + i] = total;
        }
        work.effort += 12 * term_count;
    }

private:
    static constexpr std::size_t firsts[sizeof...(Sources)] = {Sources::first...};

    /// What `list_terms` receives.
    template <class Constants>
    struct listing {
        abstract_terms& owner;
        Constants& constants;

        constexpr void add(std::size_t output, std::size_t source, std::size_t index, double weight) {
            owner.append(output, firsts[source] + index, constants.checked(weight));
        }
        constexpr void set_bias(std::size_t output, double bias) {
            constants.bias[Own::first + output] = constants.checked(bias);
        }
        constexpr void set_hinge(std::size_t output, double slope) {
            constants.hinge[Own::first + output] = constants.checked(slope);
            owner.has_hinges_ = true;
        }
    };

    constexpr void append(std::size_t output, std::size_t source, double weight) {
        if (count_[output] == stated::terms) {
            __builtin_trap(); // The layer lists more terms than it stated.
        }
        row_pick& added = terms_[output][count_[output]];
        added.row = source;
        added.factor = weight;
        ++count_[output];
    }

    static constexpr double headroom() {
        if constexpr (requires { layer::headroom; }) {
            return layer::headroom;
        } else {
            return 1;
        }
    }

    row_pick terms_[Own::size][stated::terms]{};
    std::size_t count_[Own::size]{};
    bool has_hinges_ = false;
};

} // namespace ctnn::detail::inline CTNN_TARGET
