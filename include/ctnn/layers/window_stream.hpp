// A layer with a window, such as a pooling, that takes one step of time a call.
// Technique: the steps under the window's taps are gathered side by side, and the same layer runs on just those.
#pragma once

#include <ctnn/layers/layer.hpp>
#include <ctnn/layers/window.hpp>
#include <ctnn/math/past_steps.hpp>
#include <ctnn/meta/boxed.hpp>

#include <cstddef>
#include <type_traits>

namespace ctnn::detail::inline CTNN_TARGET {

/// Any axis that a window slides along can be time, unless a stride changes the rate. Where the layer's padding does
/// not count as zeros, it can have none before the first step.
constexpr timing window_timing(const tensor_shape& in, const geometry& window, int axis, bool pads_with_zeros) {
    if (in.position(axis) == 0) {
        return {};
    }
    const geometry::axis& slid = window.axes[in.position(axis) - 1];
    return {.axis = slid.stride == 1 && (pads_with_zeros || slid.before == 0) ? axis : 0,
            .zeros_before = slid.before,
            .added_after = slid.after,
            .span = slid.padded_place(0, slid.size - 1) + 1,
            .changes_rate = slid.stride > 1 && slid.output > 1};
}

/// The same window over the gathered taps, which lie side by side along axis `time` and need no padding there.
constexpr sliding over_taps(const geometry& whole, std::size_t time, bool ceil) {
    sliding window{.ceil = ceil};
    for (per_axis* numbers : {&window.size, &window.stride, &window.padding, &window.padding_after, &window.dilation}) {
        numbers->given = whole.rank;
    }
    for (std::size_t i = 0; i < per_axis::max_axes; ++i) {
        const geometry::axis& axis = whole.axes[i];
        window.size.at[i] = axis.size;
        window.stride.at[i] = axis.stride;
        window.padding.at[i] = i + 1 == time ? 0 : axis.before;
        window.padding_after.at[i] = i + 1 == time ? 0 : axis.after;
        window.dilation.at[i] = i + 1 == time ? 1 : axis.dilation;
    }
    return window;
}

/// `Layer` has the window `over_taps`, and `Time` is the position of that axis in its input.
template <class Layer, std::size_t Time, std::size_t Taps, std::size_t Dilation>
struct over_past_steps {
    template <math::scalar T, tensor_shape In>
    struct on : layer_defaults {
        using built_in = on;
        using inner = typename Layer::template on<T, In.with(Time, Taps)>;

        static constexpr tensor_shape output = inner::output;
        using parameters = typename inner::parameters;
        static constexpr std::size_t multiply_adds = inner::multiply_adds;

        using state_type = math::detail::past_steps<T, In.size(), Taps, Dilation>;
        static constexpr std::size_t state_size = state_type::length;

        struct scratch_space {
            typename inner::scratch_space kernel;
            math::values<T, In.size() * Taps> gathered;
        };
        static constexpr std::size_t scratch = sizeof(scratch_space) / sizeof(T);

        static constexpr void resume(const auto& table, state_type& past, auto& y, const auto& x) {
            meta::boxed<scratch_space> room;
            resume_in(room.value, table, past, y, x);
        }

        static constexpr void resume_in(scratch_space& room, const auto& table, state_type& past, auto& y,
                                        const auto& x) {
            past.template gather<In.after(Time)>(room.gathered.at, x.at);
            past.push(x.at);
            inner::forward_in(room.kernel, table, y, room.gathered);
        }
    };
};

/// What stands in for a layer whose `Sizes` have a `window`. `Layer<window>` is that layer with another window.
template <class Sizes, template <sliding> class Layer, int Axis>
struct window_stream {
    static constexpr std::size_t time = Sizes::input.position(Axis);
    static constexpr std::size_t taps = Sizes::window.axes[time - 1].size;
    static constexpr std::size_t dilation = taps == 1 ? 1 : Sizes::window.axes[time - 1].dilation;

    using on_taps = Layer<over_taps(Sizes::window, time, Sizes::options.ceil)>;
    using type = std::conditional_t<taps == 1, on_taps, over_past_steps<on_taps, time, taps, dilation>>;
};

} // namespace ctnn::detail::inline CTNN_TARGET
