// The least and the most that each of a float network's numbers has been, over the samples so far.
// Technique: a `requires` expression picks the layers whose sums are worth recording, and the others get no room for
// them.
#pragma once

#include <ctnn/math/map.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/meta/slot.hpp>
#include <ctnn/network/buffers.hpp>
#include <ctnn/network/forward.hpp>
#include <ctnn/quantize/steps/activation.hpp>
#include <ctnn/quantize/steps/step.hpp>

#include <cstddef>

namespace ctnn::detail::int8 {

/// Kept number by number, since the evaluator then takes a whole tensor in one operation.
template <class T, std::size_t Size>
class extremes {
public:
    constexpr void include(const math::values<T, Size>& x, bool first) {
        if (first) {
            least_ = most_ = x;
        } else { // A NaN fails both comparisons, and so stays in `most_` once it is there.
            math::map(
                least_, []<class V>(const V& old, const V& now) { return math::where(now < old, now, old); }, least_,
                x);
            math::map(
                most_,
                []<class V>(const V& old, const V& now) {
                    return math::where(now <= old, old, math::where(old <= old, now, old));
                },
                most_, x);
        }
    }

    [[nodiscard]] constexpr math::range at(std::size_t i) const { return {least_.at[i], most_.at[i]}; }

    /// Over all the numbers, or else `everything` if one was a NaN or too large.
    [[nodiscard]] constexpr math::range overall() const {
        math::range all = at(0);
        for (std::size_t i = 0; i < Size; ++i) {
            if (!math::is_within(least_.at[i], T(largest_number)) || !math::is_within(most_.at[i], T(largest_number))) {
                return math::range::everything();
            }
            all = {least_.at[i] < all.lower ? least_.at[i] : all.lower,
                   most_.at[i] > all.upper ? most_.at[i] : all.upper};
        }
        return all;
    }

private:
    math::values<T, Size> least_{}, most_{};
};

template <class Graph, class Nodes = typename Graph::nodes>
class observations;

template <class Graph, class... Nodes>
class observations<Graph, hana::basic_tuple<Nodes...>> {
    using T = typename Graph::value_type;

public:
    extremes<T, Graph::first::result::size> input;

    constexpr void include(const auto& tables, const auto& sample) {
        separate_buffers<Graph> buffers(sample);
        input.include(buffers.template at<typename Graph::first::result>(), empty_);
        static_cast<void>(meta::in_turn{(run<Nodes>(tables, buffers, typename Nodes::sources{}), 0)...});
        empty_ = false;
    }

    template <class Node>
    [[nodiscard]] constexpr observed of() const {
        const record<Node>& kept = records_;
        const math::range outputs = kept.outputs.overall();
        return {has_sums<Node> ? kept.sums.overall() : outputs, outputs};
    }

    /// There were samples, and every number has an encoding.
    [[nodiscard]] constexpr bool usable() const {
        bool bounded = !empty_ && input.overall().is_bounded();
        for (const observed& layer : {of<Nodes>()...}) {
            bounded = bounded && layer.sums.is_bounded() && layer.outputs.is_bounded();
        }
        return bounded;
    }

private:
    template <class Node>
    static constexpr bool has_sums = requires { requires !only_saturates<typename Node::layer::activation>; };

    template <class Node>
    struct record {
        extremes<T, has_sums<Node> ? Node::result::size : 1> sums;
        extremes<T, Node::result::size> outputs;
    };

    template <class Node, class... Source>
    constexpr void run(const auto& tables, auto& buffers, tensor_list<Source...> /*sources*/) {
        record<Node>& kept = records_;
        auto& y = buffers.template at<typename Node::result>();
        if constexpr (has_sums<Node>) {
            Node::layer::weighted_sums(table_in<Node>(tables), y, buffers.template at<Source>()...);
            kept.sums.include(y, empty_);
            math::map(y, Node::layer::activation::forward, y);
        } else {
            Node::layer::forward(table_in<Node>(tables), y, buffers.template at<Source>()...);
        }
        kept.outputs.include(y, empty_);
    }

    meta::slots<record<Nodes>...> records_;
    bool empty_ = true;
};

} // namespace ctnn::detail::int8
