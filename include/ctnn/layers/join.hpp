// Lays tensors end to end: the layer before, then each named one.
// Technique: two packs expand side by side in one fold expression, which pairs each input with its place in the output.
#pragma once

#include <ctnn/definitions/views.hpp>
#include <ctnn/layers/bounds.hpp>
#include <ctnn/layers/forms.hpp>
#include <ctnn/layers/layer.hpp>

#include <cstddef>
#include <utility>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

template <class T, int Axis, class Indices, tensor_shape... In>
struct joining;

template <class T, int Axis, std::size_t... I, tensor_shape... In>
struct joining<T, Axis, std::index_sequence<I...>, In...> : layer_defaults {
    static constexpr tensor_shape shapes[sizeof...(In)] = {In...};

    /// Where source number `source` begins along the axis.
    static constexpr std::size_t start(std::size_t source) { return ((I < source ? In.along(Axis) : 0) + ...); }

    static constexpr tensor_shape output = shapes[0].with(Axis, (In.along(Axis) + ...));
    static constexpr meta::sentence complaint = (shapes[0].require_axis(Axis) | ... |
                                                 meta::require(In.with(Axis, 1) == output.with(Axis, 1), "cannot join ",
                                                               shapes[0], " and ", In, " along axis ", Axis));
    static constexpr bool only_moves = true;
    static constexpr forms::joining form{Axis};

    static constexpr timing along_time(int axis) { return unless_along(output, Axis, axis); }

    static constexpr void forward(const auto& /*table*/, auto& y, const math::values<T, In.size()>&... x) {
        (write_through<range_view(output, Axis, start(I), In.along(Axis))>(y, x), ...);
    }

    static constexpr void backward(const auto& /*table*/, auto& /*gradient*/, const auto& /*y*/, const auto& dy,
                                   const math::values<T, In.size()>&... /*x*/, math::values<T, In.size()>&... dx) {
        (read_through<range_view(output, Axis, start(I), In.along(Axis))>(dx, dy), ...);
    }
};

} // namespace detail::inline CTNN_TARGET

template <int Axis, layer_name... Others>
    requires(sizeof...(Others) > 0)
struct join_along {
    using also_reads = layer_names<Others...>;

    template <math::scalar T, tensor_shape... In>
    struct on : detail::joining<T, Axis, std::make_index_sequence<sizeof...(In)>, In...> {
        using built_in = on;
    };
};

/// Along the last axis. A network with several heads ends with one.
template <layer_name... Others>
    requires(sizeof...(Others) > 0)
struct join : join_along<-1, Others...> {};

} // namespace ctnn
