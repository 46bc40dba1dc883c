// Backpropagation, or reverse-mode differentiation: one function for each layer, which goes forward, calls the next,
// and comes back. Any later layer may read a tensor, so all are kept in one place, the *tape*.
// Technique: which gradients are needed, and which layer writes each first, is settled while compiling. The layers
// reach tensors by casts alone, since a long job in the compiler runs them thousands of times.
#pragma once

#include <ctnn/layers/contract.hpp>
#include <ctnn/math/map.hpp>
#include <ctnn/math/random.hpp>
#include <ctnn/meta/boxed.hpp>
#include <ctnn/meta/exactly.hpp>
#include <ctnn/meta/slot.hpp>
#include <ctnn/meta/walk.hpp>
#include <ctnn/network/graph.hpp>
#include <ctnn/network/tables.hpp>
#include <ctnn/train/dense_chain.hpp>

#include <boost/hana/for_each.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace ctnn::detail::inline CTNN_TARGET {

/// A loss or a weight beyond this has diverged. The compilers refuse an overflow, so it must be seen coming.
template <math::scalar T>
inline constexpr T divergence_limit = T(sizeof(T) == 4 ? 1e26 : 1e100);

/// For each tensor, whether any parameter that learns has a say in it. Only those need a gradient.
template <class Graph>
inline constexpr auto needs_gradient = [] {
    std::array<bool, Graph::depth + 1> needed{};
    for (std::size_t i = 1; i <= Graph::depth; ++i) {
        needed[i] = Graph::facts[i].learns;
        for (const std::size_t source : Graph::facts[i].reads) {
            needed[i] = needed[i] || needed[source];
        }
    }
    return needed;
}();

/// Why there is no gradient, if there is none.
template <class Graph>
inline constexpr meta::sentence gradient_complaint = [] {
    meta::sentence found;
    hana::for_each(typename Graph::nodes{}, [&]<class Node>(Node /*node*/) {
        if constexpr (needs_gradient<Graph>[Node::index]) {
            if constexpr (!concepts::differentiable<Node>) {
                found = found | meta::require(false, "layer ", Node::index,
                                              " has no backward step for its own forward, so it cannot be trained");
            }
        }
    });
    return found;
}();

/// Whether the walk back first reaches a node's source number `position` there, and so finds its gradient unset.
template <class Graph>
constexpr bool writes_first(std::size_t node, std::size_t position) {
    const auto reads = Graph::facts[node].reads;
    for (std::size_t earlier = 0; earlier < position; ++earlier) {
        if (reads[earlier] == reads[position]) {
            return false;
        }
    }
    return Graph::last_reader[reads[position]] == node;
}

/// One sample to learn from. The way back begins with its loss's gradient times `weight`, and adds each parameter's
/// gradient to `sums`. All this goes down the layers as one argument, since the evaluator pays for each.
template <class Tables, class Sample, class Loss, bool Guarded>
struct lesson {
    using T = typename Sample::value_type;
    using outputs = math::values<T, Sample::target_size>;
    using loss_type = Loss;
    static constexpr double limit = divergence_limit<T>;

    const Tables& weights;
    Tables& sums;
    const Loss& loss;
    T weight;
    const Sample* sample = nullptr;
    int looks_for_zeros = 0; ///< How many more: kernels/evaluator/many_inputs.hpp.
    double value = 0;
    bool diverged = false; ///< With `Guarded`, the loss has passed the limit, and so no layer is to go back.

    constexpr void judge(const outputs& y, outputs& dy) {
        value = loss(y, __builtin_bit_cast(outputs, sample->target), dy, weight);
        if constexpr (Guarded) {
            diverged = __builtin_is_constant_evaluated() ? !(value < limit) : !math::is_within(value, limit);
        }
    }
};

template <class Graph, bool InLanes, class = std::make_index_sequence<Graph::depth>>
class tape;

template <class Graph, bool InLanes, std::size_t... I>
class tape<Graph, InLanes, std::index_sequence<I...>> {
    using tables = tables_of<Graph, InLanes>;
    template <std::size_t Index>
    using node = typename Graph::template node<Index>;
    using first = typename Graph::first::result;
    using last = typename Graph::last::result;

    template <class Tensor>
    using gradient_type = std::conditional_t<needs_gradient<Graph>[Tensor::index], typename Tensor::values,
                                             unwanted<typename Tensor::values>>;
    template <class Tensor>
    using gradient_slot = meta::slot<Tensor::index, gradient_type<Tensor>>;

public:
    static constexpr bool stochastic = !meta::all_of<!concepts::stochastic<node<I + 1>>...>;

    /// Whether `backward` may be given the weights as their own gradient. A tied table is read again after it is added
    /// to.
    static constexpr bool descends_in_place = total_of(Graph::facts, &node_facts::tied) == 0;

    typename Graph::tensors outputs;
    meta::slots<gradient_slot<first>, gradient_slot<typename node<I + 1>::result>...> gradients;
    training_noise noise{0, false};

    /// Judges the lesson's sample, and goes back through the layers.
    template <class Lesson, class Loss = typename Lesson::loss_type>
    constexpr void learn(Lesson& lesson) {
        if constexpr (first_in_kernel == 1) {
            kernel<Loss>::begin(lesson, lesson.sample->input);
        } else {
            read(lesson.sample->input);
            through<1>(lesson);
        }
    }

    /// Only judges it.
    constexpr void test(auto& lesson) {
        read(lesson.sample->input);
        meta::walk<forward_through, typename Graph::nodes>::run(*this, lesson.weights);
        lesson.judge(output_at<last>(), gradient_at<last>());
    }

    template <class Tensor>
    constexpr const typename Tensor::values& output_at() const {
        return static_cast<const typename Tensor::slot&>(outputs).value;
    }

    template <class Tensor>
    constexpr typename Tensor::values& gradient_at() {
        return static_cast<gradient_slot<Tensor>&>(gradients).value;
    }

private:
    /// In a long job in the compiler, a kernel takes the layers from this one on.
    static constexpr std::size_t first_in_kernel = [] {
        if constexpr (InLanes) {
            return chain_start<Graph>;
        } else {
            return Graph::depth + 1;
        }
    }();

    template <class Loss>
    using kernel = dense_chain<Graph, Loss, first_in_kernel, needs_gradient<Graph>[first_in_kernel - 1]>;

    /// The layers from `Index` on: each goes forward, leaves the rest to the next, and comes back.
    template <std::size_t Index, class Lesson, class Loss = typename Lesson::loss_type>
    constexpr void through(Lesson& lesson) {
        if constexpr (Index > Graph::depth) {
            lesson.judge(output_at<last>(), gradient_at<last>());
        } else if constexpr (Index == first_in_kernel) {
            using x = typename node<Index - 1>::result;
            [[maybe_unused]] const auto dx = kernel<Loss>::begin(lesson, output_at<x>());
            if constexpr (needs_gradient<Graph>[Index - 1]) {
                math::map(gradient_at<x>(), math::unchanged, dx);
            }
        } else if constexpr (first_in_kernel - Index > most_calls) {
            through_several<Index>(lesson, std::make_index_sequence<most_calls>{});
        } else {
            forward_through<node<Index>>::run(*this, lesson.weights);
            through<Index + 1>(lesson);
            if (!lesson.diverged) {
                backward_through<node<Index>>::run(*this, lesson.weights, lesson.sums);
            }
        }
    }

    /// In a deep network one call takes many layers.
    template <std::size_t Index, std::size_t... K>
    constexpr void through_several(auto& lesson, std::index_sequence<K...> /*layers*/) {
        (forward_through<node<Index + K>>::run(*this, lesson.weights), ...);
        through<Index + most_calls>(lesson);
        if (!lesson.diverged) {
            (backward_through<node<Index + most_calls - 1 - K>>::run(*this, lesson.weights, lesson.sums), ...);
        }
    }

    constexpr void read(const auto& input) {
        if constexpr (sizeof(input) > meta::largest_local) { // A small one is spared the call.
            math::detail::copy(static_cast<typename first::slot&>(outputs).value, input);
        } else {
            static_cast<typename first::slot&>(outputs).value = __builtin_bit_cast(typename first::values, input);
        }
    }

    /// What a layer with no table receives in its place.
    template <class Node>
    [[nodiscard]] constexpr auto stand_in() const {
        if constexpr (concepts::stochastic<Node>) {
            return training_noise{math::random_numbers(noise.seed + Node::index).next(), noise.active};
        } else {
            return no_parameters{};
        }
    }

    template <class Node, class = typename Node::sources>
    struct forward_through;

    template <class Node, class... Source>
    struct forward_through<Node, tensor_list<Source...>> {
        using result = typename Node::result::slot;

        static constexpr void run(tape& self, const tables& weights) {
            if constexpr (Node::has_table) {
                Node::layer::forward(static_cast<const table_slot<Node, InLanes>&>(weights).value,
                                     static_cast<result&>(self.outputs).value,
                                     static_cast<const typename Source::slot&>(self.outputs).value...);
            } else {
                Node::layer::forward(self.stand_in<Node>(), static_cast<result&>(self.outputs).value,
                                     self.output_at<Source>()...);
            }
        }
    };

    template <class Node, class = typename Node::sources, class = std::make_index_sequence<Node::reads.size()>>
    struct backward_through;

    template <class Node, class... Source, std::size_t... Position>
    struct backward_through<Node, tensor_list<Source...>, std::index_sequence<Position...>> {
        using layer = typename Node::layer;
        using result = typename Node::result;
        using table = typename table_form<Node, InLanes>::type;

        static constexpr bool writes_directly =
            ((!needs_gradient<Graph>[Source::index] || writes_first<Graph>(Node::index, Position)) && ...);

        static constexpr void run(tape& self, const tables& weights, tables& sums) {
            if constexpr (!needs_gradient<Graph>[Node::index] || !gradient_complaint<Graph>.empty()) {
                return;
            } else if constexpr (Node::learns && concepts::matrix_only<Node> && writes_directly) { // The usual case.
                layer::backward(static_cast<const table_slot<Node, InLanes>&>(weights).value,
                                static_cast<table_slot<Node, InLanes>&>(sums).value,
                                static_cast<const typename result::slot&>(self.outputs).value,
                                static_cast<const gradient_slot<result>&>(self.gradients).value,
                                static_cast<const typename Source::slot&>(self.outputs).value...,
                                static_cast<gradient_slot<Source>&>(self.gradients).value...);
            } else if constexpr (!Node::has_table) {
                unwanted<no_parameters> none;
                spread(self, self.stand_in<Node>(), none);
            } else if constexpr (!Node::learns) {
                meta::boxed<meta::zeroed<unwanted<table>>> ignored;
                spread(self, weights.template table<Node>(), static_cast<unwanted<table>&>(ignored.value));
            } else { // `sums` may be the weights themselves, which the layer may read to its last step.
                meta::boxed<meta::zeroed<table>> own;
                spread(self, weights.template table<Node>(), static_cast<table&>(own.value));
                math::map_rows(sums.template table<Node>(), math::plus, sums.template table<Node>(), own.value);
            }
        }

        /// A tensor that several layers read gets the sum of their gradients.
        static constexpr void spread(tape& self, const auto& weights, auto& gradient) {
            meta::boxed<meta::slots<meta::slot<Position, gradient_type<Source>>...>> room;
            auto& shares = room.value;
            layer::backward(weights, gradient, self.output_at<result>(), std::as_const(self.gradient_at<result>()),
                            self.output_at<Source>()...,
                            static_cast<meta::slot<Position, gradient_type<Source>>&>(shares).value...);
            (collect<Source, writes_first<Graph>(Node::index, Position)>(
                 self, static_cast<meta::slot<Position, gradient_type<Source>>&>(shares).value),
             ...);
        }

        template <class Tensor, bool First>
        static constexpr void collect(tape& self, const typename Tensor::values& share) {
            if constexpr (needs_gradient<Graph>[Tensor::index] && First) {
                self.gradient_at<Tensor>() = share;
            } else if constexpr (needs_gradient<Graph>[Tensor::index]) {
                math::map(self.gradient_at<Tensor>(), math::plus, self.gradient_at<Tensor>(), share);
            }
        }
    };
};

} // namespace ctnn::detail::inline CTNN_TARGET
