// A graph over sequences, connected again to take one step at a time.
// Technique: `hana::transform` maps each node to the placement that stands in for it, and the usual wiring does the
// rest.
#pragma once

#include <ctnn/layers/contract.hpp>
#include <ctnn/math/past_steps.hpp>
#include <ctnn/network/graph.hpp>
#include <ctnn/network/time_axis.hpp>

#include <boost/hana/transform.hpp>
#include <boost/hana/unpack.hpp>

#include <array>
#include <cstddef>
#include <type_traits>

namespace ctnn::detail::inline CTNN_TARGET {

template <tensor_shape Shape>
struct input_of {
    static constexpr tensor_shape shape = Shape;
};

/// Stands in for a layer that pads, cuts or reshapes a sequence, and so only passes each step on, `Delay` steps later.
template <tensor_shape Shape, std::size_t Delay>
struct passed_on {
    template <class T, tensor_shape In>
    struct on : layer_defaults {
        using built_in = on;
        static constexpr tensor_shape output = Shape;
        static constexpr void forward(const auto& /*table*/, auto& y, const auto& x) { y = x; }

        using state_type = math::detail::past_steps<T, Shape.size(), 2, Delay>;
        static constexpr std::size_t state_size = Delay * Shape.size();

        static constexpr void resume(const auto& /*table*/, auto& past, auto& y, const auto& x) {
            math::detail::copy_numbers(y.at, past.under(0, x.at), Shape.size());
            past.push(x.at);
        }
    };
};

template <class Whole>
class one_step {
    using T = typename Whole::value_type;

public:
    static constexpr auto& time = timeline_of<Whole>;

private:
    /// A refused network keeps its layers and shapes, so that no second error buries the first.
    static constexpr bool is_cut = time.complaint.empty();

    struct stand_in {
        template <class Written, class Layer, std::size_t Owner, bool Frozen, class Result, class First, class... More>
        auto operator()(node<Written, Layer, Owner, Frozen, Result, First, More...> whole) const {
            constexpr std::size_t owner = Owner == Result::index ? 0 : Owner;
            constexpr role_in_time role = is_cut ? time.roles[Result::index] : role_in_time{};
            if constexpr (role.copies) {
                return placed<passed_on<time.tensors[Result::index].step, role.delay>, 0, false, First::index>{};
            } else if constexpr (role.axis != 0 && concepts::follows_time<decltype(whole)> &&
                                 requires { typename Layer::template one_step<-1>; }) {
                using stepping = typename Layer::template one_step<role.axis>;
                return placed<stepping, owner, false, First::index, More::index...>{};
            } else {
                return placed<Written, owner, false, First::index, More::index...>{};
            }
        }
    };

public:
    using connected = connected_graph<T, input_of<is_cut ? time.tensors[0].step : Whole::facts[0].shape>,
                                      decltype(hana::transform(typename Whole::nodes{}, stand_in{}))>;

    struct graph : connected {
        struct tensors : connected::tensor_slots {};
    };

    /// A layer may say that it treats steps alike, and yet have parameters or an operand for each step.
    static constexpr meta::sentence complaint =
        hana::unpack(typename graph::nodes{}, []<class... Node>(Node... /*nodes*/) {
            constexpr bool same_table[] = {
                true, std::is_same_v<typename Node::table, typename Whole::template node<Node::index>::table>...};
            for (std::size_t i = 1; i <= graph::depth && is_cut; ++i) {
                if (!same_table[i] || !graph::facts[i].complaint->empty() ||
                    graph::facts[i].shape != time.tensors[i].step) {
                    return meta::require(false, "layer ", i,
                                         " needs the whole sequence at once, so this network cannot stream");
                }
            }
            return time.complaint;
        });
};

} // namespace ctnn::detail::inline CTNN_TARGET
