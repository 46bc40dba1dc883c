// The least and the most that each of a float network's numbers has been, over the samples so far.
// Technique: only the layers whose sums are worth recording get room for them.
#pragma once

#include <ctnn/math/map.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/meta/boxed.hpp>
#include <ctnn/meta/slot.hpp>
#include <ctnn/meta/walk.hpp>
#include <ctnn/network/tables.hpp>
#include <ctnn/quantize/encoding_plan.hpp>
#include <ctnn/quantize/layers/activation.hpp>
#include <ctnn/quantize/layers/integer_layer.hpp>

#include <boost/hana/for_each.hpp>

#include <cstddef>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

constexpr bool has_encoding(const math::range& range) {
    return math::is_within(range.lower, largest_number) && math::is_within(range.upper, largest_number);
}

/// Kept number by number, since the evaluator then takes a whole tensor in one operation.
template <class T, std::size_t Size>
class extremes {
public:
    constexpr void include(const math::values<T, Size>& x) {
        if (empty_) {
            least_ = most_ = x;
            empty_ = false;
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

    constexpr void include(const extremes& other) {
        include(other.least_);
        include(other.most_);
    }

    [[nodiscard]] constexpr math::range at(std::size_t i) const { return {least_.at[i], most_.at[i]}; }

    /// Over the numbers of one channel, or by default over all. It is `everything` if one was not finite.
    [[nodiscard]] constexpr math::range over(const channels& layout = {1, Size}, std::size_t channel = 0) const {
        T least = least_.at[channel * layout.stride];
        T most = least;
        for (std::size_t run = channel * layout.stride; run < Size; run += layout.count * layout.stride) {
            for (std::size_t i = run; i < run + layout.stride; ++i) {
                if (!math::is_finite(least_.at[i]) || !math::is_finite(most_.at[i])) {
                    return math::range::everything();
                }
                least = least_.at[i] < least ? least_.at[i] : least;
                most = most_.at[i] > most ? most_.at[i] : most;
            }
        }
        return {least, most};
    }

private:
    math::values<T, Size> least_{}, most_{};
    bool empty_ = true;
};

template <class Graph, class Nodes = typename Graph::nodes>
class observations;

template <class Graph, class... Nodes>
class observations<Graph, hana::basic_tuple<Nodes...>> {
    using T = typename Graph::value_type;

public:
    extremes<T, Graph::first::result::size> input;

    /// Hands the network's output to `use`.
    constexpr void include(const auto& tables, const auto& sample, const auto& use) {
        meta::boxed<typename Graph::tensors> tensors;
        auto& x = static_cast<typename Graph::first::result::slot&>(tensors.value).value;
        math::detail::copy(x, sample);
        input.include(x);
        meta::walk<observe, typename Graph::nodes>::run(records_, tables, tensors.value);
        use(static_cast<typename Graph::last::result::slot&>(tensors.value).value);
    }

    constexpr void include(const observations& other) {
        input.include(other.input);
        hana::for_each(typename Graph::nodes{}, [&]<class Node>(Node /*node*/) {
            record<Node>& kept = records_;
            const record<Node>& more = other.records_;
            kept.sums.include(more.sums);
            kept.outputs.include(more.outputs);
        });
    }

    template <class Node>
    [[nodiscard]] constexpr const auto& outputs_of() const {
        return static_cast<const record<Node>&>(records_).outputs;
    }

    /// The outputs before their activation.
    template <class Node>
    [[nodiscard]] constexpr const auto& sums_of() const {
        if constexpr (has_sums<Node>) {
            return static_cast<const record<Node>&>(records_).sums;
        } else {
            return outputs_of<Node>();
        }
    }

    template <class Node>
    [[nodiscard]] constexpr observed of(const channels& layout, std::size_t channel) const {
        const math::range outputs = outputs_of<Node>().over(layout, channel);
        return {has_sums<Node> ? sums_of<Node>().over(layout, channel) : outputs, outputs};
    }

private:
    /// A table needs the range of its sums. A ReLU's matter only where they show how firmly it holds an output at 0.
    template <class Node>
    static constexpr bool has_sums =
        !only_saturates<activation_of<Node>> ||
        (!changes_nothing<activation_of<Node>> && encoding_plan_of<Graph>.per_channel[Node::index]);

    template <class Node>
    struct record {
        extremes<T, has_sums<Node> ? Node::result::size : 1> sums;
        extremes<T, Node::result::size> outputs;
    };

    template <class Node, class = typename Node::sources>
    struct observe_layer;

    template <class Node, class... Source>
    struct observe_layer<Node, tensor_list<Source...>> {
        static constexpr void run(record<Node>& kept, const auto& tables, auto& tensors) {
            auto& y = static_cast<typename Node::result::slot&>(tensors).value;
            if constexpr (has_sums<Node>) {
                Node::layer::weighted_sums(detail::table_in<Node>(tables), y,
                                           static_cast<typename Source::slot&>(tensors).value...);
                kept.sums.include(y);
                math::map(y, activation_of<Node>::forward, y);
            } else {
                Node::layer::forward(detail::table_in<Node>(tables), y,
                                     static_cast<typename Source::slot&>(tensors).value...);
            }
            kept.outputs.include(y);
        }
    };

    template <class Node>
    using observe = observe_layer<Node>;

    meta::slots<record<Nodes>...> records_;
};

} // namespace ctnn::detail::inline CTNN_TARGET::int8
