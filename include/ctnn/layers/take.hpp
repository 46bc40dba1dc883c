// Any places along one axis, in any order and as often as wanted: `take<0, 2, 0, 0>`.
// Technique: a pack is copied into a constexpr array, which a loop can index.
#pragma once

#include <ctnn/layers/layer.hpp>

#include <cstddef>

namespace ctnn {

template <int Axis, std::size_t... Place>
    requires(sizeof...(Place) > 0)
struct take {
    template <math::scalar T, tensor_shape In>
    struct on : layer_defaults {
        static constexpr std::size_t places[sizeof...(Place)] = {Place...};
        static constexpr std::size_t furthest = places[math::index_of_largest(places)];

        static constexpr meta::sentence complaint =
            In.require_axis(Axis) | meta::require(furthest < In.along(Axis), "cannot take place ", furthest,
                                                  " from an axis of length ", In.along(Axis));
        static constexpr tensor_shape output = In.with(Axis, sizeof...(Place));
        static constexpr bool only_moves = true;
        using built_in = on;

        /// Along its own axis, it can be a padding that repeats the first step.
        static constexpr timing along_time(int axis) {
            const std::size_t copies = sizeof...(Place) - In.along(Axis);
            bool pads = In.position(axis) == In.position(Axis) && sizeof...(Place) > In.along(Axis);
            for (std::size_t i = 0; pads && i < sizeof...(Place); ++i) {
                pads = places[i] == (i < copies ? 0 : i - copies);
            }
            return pads ? timing{.axis = axis, .zeros_before = copies, .copies = true, .repeats_first = true}
                        : unless_along(In, Axis, axis);
        }

        /// The index in x of `y[i]`.
        static constexpr std::size_t source(std::size_t i) {
            constexpr std::size_t after = In.after(Axis);
            constexpr std::size_t length = In.along(Axis);
            const std::size_t line = i / after;
            return (((line / sizeof...(Place) * length) + places[line % sizeof...(Place)]) * after) + (i % after);
        }

        template <class Y>
        static constexpr void forward(const auto& /*table*/, Y& y, const auto& x) {
            for (std::size_t i = 0; i < Y::count; ++i) {
                y.at[i] = x.at[source(i)];
            }
        }

        template <class Y>
        static constexpr void backward(const auto& /*table*/, auto& /*gradient*/, const Y& /*y*/, const Y& dy,
                                       const auto& /*x*/, math::values<T, In.size()>& dx) {
            math::detail::clear(dx);
            for (std::size_t i = 0; i < Y::count; ++i) {
                dx.at[source(i)] = math::added(dx.at[source(i)], dy.at[i]);
            }
        }
    };
};

} // namespace ctnn
