// A graph over sequences, connected again to take one step at a time.
// Technique: `hana::transform` maps each node to the placement that stands in for it, and the usual wiring does the
// rest.
#pragma once

#include <ctnn/layers/contract.hpp>
#include <ctnn/meta/slot.hpp>
#include <ctnn/network/forward.hpp>
#include <ctnn/network/graph.hpp>
#include <ctnn/network/timeline.hpp>

#include <boost/hana/for_each.hpp>
#include <boost/hana/transform.hpp>

#include <cstddef>
#include <type_traits>

namespace ctnn::detail::inline CTNN_TARGET {

template <tensor_shape Shape>
struct input_of {
    static constexpr tensor_shape shape = Shape;
};

/// Stands in for a layer that pads, cuts or reshapes a sequence, and so only passes each step on.
template <tensor_shape Shape>
struct passed_on {
    template <class T, tensor_shape In>
    struct on : layer_defaults {
        using built_in = on;
        static constexpr tensor_shape output = Shape;
        static constexpr void forward(const auto& /*table*/, auto& y, const auto& x) { y = x; }
    };
};

template <class Whole>
class one_step {
    using T = typename Whole::value_type;
    static constexpr auto& time = timeline_of<Whole>;

    static constexpr bool is_sequence(std::size_t tensor) { return time.tensors[tensor].is == in_time::kind::sequence; }

    /// A refused network keeps its shapes, so that no second error buries the first.
    static constexpr bool is_cut = time.complaint.empty() && time.tensors[0].axis != 0;

    static constexpr tensor_shape step_shape(std::size_t tensor) {
        const tensor_shape& whole = Whole::facts[tensor].shape;
        return is_cut && is_sequence(tensor) ? whole.with(time.tensors[tensor].axis, 1) : whole;
    }

    struct stand_in {
        template <class Written, class Layer, std::size_t Owner, bool Frozen, class Result, class First, class... More>
        auto operator()(node<Written, Layer, Owner, Frozen, Result, First, More...> whole) const {
            constexpr std::size_t owner = Owner == Result::index ? 0 : Owner;
            constexpr int axis = is_cut && is_sequence(First::index) ? time.tensors[First::index].axis : 0;
            if constexpr (axis != 0 && time.steps[Result::index].copies) {
                return placed<passed_on<step_shape(Result::index)>, 0, false, First::index>{};
            } else if constexpr (axis != 0 && concepts::follows_time<decltype(whole)> &&
                                 requires { typename Layer::template one_step<-1>; }) {
                return placed<typename Layer::template one_step<axis>, owner, false, First::index, More::index...>{};
            } else {
                return placed<Written, owner, false, First::index, More::index...>{};
            }
        }
    };

public:
    using connected =
        connected_graph<T, input_of<step_shape(0)>, decltype(hana::transform(typename Whole::nodes{}, stand_in{}))>;

    struct graph : connected {
        struct tensors : connected::tensor_slots {};
    };

    /// A layer may say that it treats steps alike, and yet have parameters or an operand for each step.
    static constexpr meta::sentence complaint = [] {
        meta::sentence found = time.complaint;
        hana::for_each(typename graph::nodes{}, [&]<class Node>(Node /*node*/) {
            constexpr bool fits =
                Node::layer::complaint.empty() && Node::layer::output == step_shape(Node::index) &&
                std::is_same_v<typename Node::table, typename Whole::template node<Node::index>::table>;
            if (!fits && found.empty()) {
                found = meta::require(false, "layer ", Node::index,
                                      " needs the whole sequence at once, so this network cannot stream");
            }
        });
        return found;
    }();

private:
    /// A layer with state that reads no sequence, such as one after `last_step`, begins afresh at each call.
    template <class Node>
    static constexpr bool carries_state = concepts::stateful<Node> && is_sequence(Node::reads[0]);

    template <class Node>
    struct stateless {};

    template <class Node>
    using state_slot = meta::slot<Node::index, math::values<T, Node::layer::state_size>>;

    /// The step at which the last of the tensors has a step of its own.
    static constexpr std::size_t warm_up = [] {
        std::size_t latest = 0;
        for (const in_time& tensor : time.tensors) {
            latest = tensor.start > latest ? tensor.start : latest;
        }
        return latest;
    }();

    template <class Nodes>
    struct states;

    template <class... Node>
    struct states<hana::basic_tuple<Node...>>
        : std::conditional_t<carries_state<Node>, state_slot<Node>, stateless<Node>>... {
        std::size_t steps; ///< Counts from 1, and stops once every layer has begun.

        constexpr void count_step() { steps += steps <= warm_up + 1 ? 1 : 0; }

        constexpr void reset() {
            steps = 0;
            hana::for_each(hana::basic_tuple<Node...>{}, [this]<class One>(One /*node*/) {
                if constexpr (carries_state<One>) {
                    static_cast<state_slot<One>&>(*this).value = {};
                }
            });
        }
    };

    template <class Node, class = typename Node::sources>
    struct resuming;

    template <class Node, class First, class... More>
    struct resuming<Node, tensor_list<First, More...>> {
        using layer = typename Node::layer;

        template <class Tensors>
        [[gnu::always_inline]] CTNN_DETAIL_FLATTEN static constexpr void run(const auto& tables, Tensors& tensors,
                                                                             auto& all) {
            if constexpr (!complaint.empty()) {
                return;
            } else if constexpr (!carries_state<Node>) {
                run_layer<Node>::run(tables, tensors);
            } else {
                // Until its input has begun, what the layer took in was no part of the sequence.
                auto& state = static_cast<state_slot<Node>&>(all).value;
                constexpr std::size_t start = time.tensors[First::index].start;
                if constexpr (sizeof...(More) > 0 && concepts::restarts<Node>) {
                    if (all.steps == start + 1) {
                        layer::restart(state, tensors.template at<More>()...);
                    }
                    resume(tables, tensors, state, tensors.template at<First>());
                } else {
                    if (start > 0 && all.steps == start + 1) {
                        state = {};
                    }
                    resume(tables, tensors, state, tensors.template at<First>(), tensors.template at<More>()...);
                }
            }
        }

        template <class Tensors>
        [[gnu::always_inline]] CTNN_DETAIL_FLATTEN static constexpr void resume(const auto& tables, Tensors& tensors,
                                                                                auto& state, const auto&... x) {
            auto& y = tensors.template at<typename Node::result>();
            if constexpr (Tensors::is_planned && planned_scratch<Node> > 0 && requires {
                              layer::resume_in(tensors.template scratch<Node>(), detail::table_in<Node>(tables), state,
                                               y, x...);
                          }) {
                layer::resume_in(tensors.template scratch<Node>(), detail::table_in<Node>(tables), state, y, x...);
            } else {
                layer::resume(detail::table_in<Node>(tables), state, y, x...);
            }
        }
    };

public:
    using state = states<typename graph::nodes>;

    template <class Node>
    using resume_layer = resuming<Node>;
};

} // namespace ctnn::detail::inline CTNN_TARGET
