// What the error of each int8 output is measured against.
// Technique: its own range on the rows, so that a small output cannot hide behind a large one. Where that range says
// too little, it is lengthened.
#pragma once

#include <ctnn/layers/contract.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/math/values.hpp>
#include <ctnn/meta/boxed.hpp>
#include <ctnn/network/tables.hpp>
#include <ctnn/quantize/encoding_plan.hpp>
#include <ctnn/quantize/observations.hpp>

#include <cstddef>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

template <class Graph>
class yardsticks {
    using T = typename Graph::value_type;
    using last = typename Graph::last;
    static constexpr std::size_t size = last::result::size;

public:
    math::values<T, size> lengths{};

    /// `usual` has seen the `rows` that hold no outlier, and `all` the others too.
    constexpr void measure(const observations<Graph>& usual, const observations<Graph>& all, std::size_t rows,
                           bool classifies) {
        const auto& outputs = usual.template outputs_of<last>();
        const math::range overall = outputs.over();
        const double extent = math::larger(overall.width(), overall.magnitude());

        // Probabilities, and the scores of classes, are all in one unit.
        const double least =
            math::larger(concepts::gives_probabilities<last> ? 0.25 : 0, classifies ? overall.width() : 0);
        // On few rows a range may be narrow by chance, and some parts of a signal never vary much.
        const double for_chance = 1 + (16 / static_cast<double>(rows < 4 ? 4 : rows));
        const double of_others = rows < 4 ? extent : (size > most_features ? overall.width() / 8 : 0);

        flatness<last>(lengths, usual, typename last::sources{});
        constexpr channels layout = encoding_plan_of<Graph>.layouts[Graph::depth];
        for (std::size_t c = 0; layout.count * layout.stride == size && c < layout.count; ++c) {
            const double plane = outputs.over(layout, c).width(); // The places of one plane are in one unit.
            for (std::size_t i = c * layout.stride; i < (c + 1) * layout.stride; ++i) {
                lengths.at[i] = math::nearest_to<T>(math::larger(lengths.at[i], plane / 4));
            }
        }
        for (std::size_t i = 0; i < size; ++i) {
            const math::range range = outputs.at(i).width() > 0 ? outputs.at(i) : all.template outputs_of<last>().at(i);
            const double magnitude = range.magnitude();
            const double own = range.width() > 0 ? math::larger(range.width(), magnitude * 0x1p-16) : magnitude;
            // An output that is far smaller than the others is in another unit, and borrows little from them.
            const double borrowed = rows == 1 ? of_others : math::smaller(of_others, 8 * magnitude);
            const double length =
                math::larger(for_chance * math::larger(own, lengths.at[i]), math::larger(least, borrowed));
            lengths.at[i] =
                math::nearest_to<T>(length > 0 ? math::larger(length, 0x1p-30) : math::larger(extent, 0x1p-20));
        }
    }

private:
    /// An output that hardly leaves the flat part of its activation has a tiny range, but the errors of its sums. So
    /// it is allowed a quarter of their range, or of the layer's. Moves carry that on to the network's output.
    template <class Node, class... Source>
    static constexpr void flatness(typename Node::result::values& allowed, const observations<Graph>& seen,
                                   tensor_list<Source...> /*sources*/) {
        if constexpr (!Node::has_table && concepts::only_moves<Node>) {
            Node::layer::forward(no_table, allowed, meta::boxed<const flatness_of<Source>>(seen).value.allowed...);
        } else {
            const double whole = seen.template outputs_of<Node>().over().width();
            for (std::size_t i = 0; i < Node::result::size; ++i) {
                const double sums = seen.template sums_of<Node>().at(i).width();
                allowed.at[i] = math::nearest_to<T>((whole > 0 ? math::smaller(sums, whole) : sums) / 4);
            }
        }
    }

    template <class Tensor>
    struct flatness_of {
        typename Tensor::values allowed{};

        constexpr explicit flatness_of(const observations<Graph>& seen) {
            if constexpr (Tensor::index > 0) {
                using node = typename Graph::template node<Tensor::index>;
                flatness<node>(allowed, seen, typename node::sources{});
            }
        }
    };
};

} // namespace ctnn::detail::inline CTNN_TARGET::int8
