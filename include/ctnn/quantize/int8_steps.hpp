// An integer layer on one step of a sequence, with the constants that it has for the whole.
// Technique: overloads on the integer layers' types. Where a layer has constants for each number, a step takes those of
// the newest step of the whole.
#pragma once

#include <ctnn/kernels/int8_step.hpp>
#include <ctnn/layers/window_stream.hpp>
#include <ctnn/math/past_steps.hpp>
#include <ctnn/network/one_step.hpp>
#include <ctnn/quantize/choose_layer.hpp>
#include <ctnn/quantize/integer_network.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

/// Where number `i` of a tensor's newest step lies in the whole tensor.
template <std::size_t Count>
constexpr std::size_t newest_place(const timeline<Count>& time, const std::array<node_facts, Count>& whole,
                                   std::size_t tensor, std::size_t i) {
    const in_time& own = time.tensors[tensor];
    if (own.is == in_time::kind::end_to_end) {
        std::size_t before = 0;
        for (const std::size_t source : whole[tensor].reads) {
            if (i < time.tensors[source].step.size()) {
                return before + newest_place(time, whole, source, i);
            }
            i -= time.tensors[source].step.size();
            before += whole[source].size;
        }
    }
    if (own.is != in_time::kind::sequence || own.axis == 0) {
        return i;
    }
    const std::size_t after = whole[tensor].shape.after(own.axis);
    const std::size_t length = whole[tensor].shape.along(own.axis);
    return ((((i / after) + 1) * length - 1 - own.ahead) * after) + (i % after);
}

/// `Whole` is the graph on a sequence.
template <class Whole, std::size_t Tensor>
inline constexpr auto newest_places = [] {
    constexpr auto& time = timeline_of<Whole>;
    std::array<std::uint32_t, time.tensors[Tensor].step.size()> places{};
    for (std::size_t i = 0; i < places.size(); ++i) {
        places[i] = static_cast<std::uint32_t>(newest_place(time, Whole::facts, Tensor, i));
    }
    return places;
}();

/// The sizes of a convolution or a pooling on just the steps under its taps.
template <class Sizes, int Axis>
struct sizes_on_taps {
    static constexpr std::size_t time = Sizes::input.position(Axis);
    static constexpr geometry::axis slid = Sizes::window.axes[time - 1];
    static constexpr tensor_shape input = Sizes::input.with(Axis, slid.size);
    static constexpr sliding window = over_taps(Sizes::window, time, Sizes::options.ceil);
    using past = math::detail::past_steps<byte, input.size() / slid.size, slid.size, slid.dilation>;

    /// Calls `run` with the steps under the taps, of which `x` is the newest.
    static constexpr void on_window(const auto& run, const byte* x, auto&... earlier) {
        if constexpr (sizeof...(earlier) == 0) {
            run(x);
        } else {
            byte gathered[input.size()];
            (earlier.template gather<input.after(Axis)>(gathered, x), ...);
            (earlier.push(x), ...);
            run(gathered);
        }
    }
};

/// Layer `Index` of the float graph `Whole`, in the int8 network that has the `Origin`.
template <class Whole, int8_origin Origin, std::size_t Index>
class layer_in_steps {
    using T = typename Whole::value_type;
    using step_graph = graph_from<typename one_step<Whole>::graph, Origin>;
    using step_node = typename step_graph::template node<Index>;
    using whole_node = typename Whole::template node<Index>;
    using whole_layer = integer_layer_for<graph_from<Whole, Origin>, whole_node>;

    static constexpr auto& time = timeline_of<Whole>;
    static constexpr role_in_time role = time.roles[Index];
    static constexpr std::size_t size = step_node::result::size;

    static constexpr std::size_t newest(std::size_t i) { return newest_places<Whole, Index>[i]; }

    template <class Conv, class Activation, bool PerChannel>
    static auto window_of(const integer_convolution<Conv, Activation, Origin, PerChannel>&) -> Conv;
    template <class Pool>
    static auto window_of(const integer_max_pool<Pool, true>&) -> Pool;
    template <class Pool, bool CountsPadding, bool PerChannel>
    static auto window_of(const integer_average_pool<Pool, CountsPadding, true, PerChannel>&) -> Pool;

    static constexpr bool slides = role.axis != 0 && requires(whole_layer layer) { window_of(layer); };

public:
    /// A layer of one's own has no state in integers. A delay would move bytes among the encodings of each step.
    static constexpr bool can_stream =
        (slides || role.copies || step_node::layer::state_size == 0) &&
        (role.delay == 0 || Origin.inputs != 0 || encoding_plan_of<Whole>.layouts[Index].count == 1);

    static auto past_type() {
        if constexpr (slides) {
            return std::type_identity<
                typename sizes_on_taps<decltype(window_of(std::declval<whole_layer>())), role.axis>::past>{};
        } else {
            return std::type_identity<math::detail::past_steps<byte, size, 2, role.delay>>{};
        }
    }

    /// The byte that the layer's window pads number `i` of a step with, or `otherwise` if it pads nothing.
    static constexpr byte own_padding([[maybe_unused]] const whole_layer& layer, [[maybe_unused]] std::size_t i,
                                      [[maybe_unused]] byte otherwise) {
        if constexpr (!slides || !whole_layer::pads) {
            return otherwise;
        } else if constexpr (requires { layer.padding; }) {
            return layer.padding;
        } else {
            constexpr std::size_t plane = time.tensors[whole_node::reads[0]].step.after(0);
            return layer.anchors[i / plane % whole_layer::encodings];
        }
    }

    /// With its `past`, if it carries one.
    template <class... Past>
    static constexpr void run(const whole_layer& layer, byte* y, std::array<const byte*, whole_node::reads.size()> x,
                              Past&... past) {
        if constexpr (role.copies || std::is_same_v<whole_layer, folded_layer>) {
            pass_on(layer, y, x[0], past...);
        } else if constexpr (convolves_time_alone()) {
            constexpr std::size_t channels = decltype(window_of(layer))::input.along(0);
            const auto tap = [&](std::size_t k) { return under(k, x[0], past...); };
            kernels::int8_convolve_step<channels>(y, layer.all.weights, layer.all.to_bytes, tap);
            layer.all.activation.template apply<size, 1>(y, y);
            (past.push(x[0]), ...);
        } else if constexpr (slides) {
            using on_taps = sizes_on_taps<decltype(window_of(layer)), role.axis>;
            on_taps::on_window([&](const byte* taps) { slide<on_taps>(layer, y, taps); }, x[0], past...);
        } else {
            [&]<std::size_t... K>(std::index_sequence<K...>) {
                if constexpr (role.axis == 0 && time.tensors[Index].is != in_time::kind::end_to_end) {
                    forward_alone(layer, y, x[K]...);
                } else {
                    step(layer, y, x[K]...);
                }
            }(std::make_index_sequence<whole_node::reads.size()>{});
        }
    }

private:
    static constexpr const byte* under(std::size_t /*tap*/, const byte* x) { return x; }
    static constexpr const byte* under(std::size_t tap, const byte* x, const auto& past) { return past.under(tap, x); }

    static constexpr bool convolves_time_alone() {
        if constexpr (slides && concepts::has_form<whole_node, forms::convolution>) {
            using conv = decltype(window_of(std::declval<whole_layer>()));
            return conv::input.rank == 2 && (conv::groups == 1 || definitions::depthwise<conv>);
        } else {
            return false;
        }
    }

    static constexpr void pass_on([[maybe_unused]] const whole_layer& layer, byte* y, const byte* x, auto&... past) {
        math::detail::copy_numbers(y, under(0, x, past...), size);
        (past.push(x), ...);
        // A padding may need another encoding, to have a byte for its value.
        if constexpr (requires { layer.recoded; }) {
            for (std::size_t i = 0; i < size; ++i) {
                y[i] = layer.recoded(y[i], 0);
            }
        }
    }

    template <class Taps, class Conv, class Activation, bool PerChannel>
    static constexpr void slide(const integer_convolution<Conv, Activation, Origin, PerChannel>& layer, byte* y,
                                const byte* x) {
        using shorter = definitions::convolution<T, Taps::input, Taps::window, Conv::filters, Conv::groups>;
        kernels::int8_convolution_scratch<shorter> room;
        layer.template forward_over<shorter>(room, y, x);
    }

    template <class Taps, class Pooling>
    static constexpr void slide(const Pooling& layer, byte* y, const byte* x) {
        layer.template forward_over<definitions::pooling<T, Taps::input, Taps::window>>(y, x);
    }

    template <class Activation, std::size_t Rows, std::size_t Inputs, std::size_t Width, bool PerChannel>
    static constexpr void step(const integer_dense<T, Activation, Rows, Inputs, Width, Origin, PerChannel>& layer,
                               byte* y, const byte* x) {
        layer.template forward_over<size / Width>(y, x);
    }

    template <class Activation, std::size_t Size, bool PerChannel>
    static constexpr void step(const integer_activation<T, Activation, Size, PerChannel>& layer, byte* y,
                               const byte* x) {
        for (std::size_t i = 0; i < size; ++i) {
            y[i] = layer.activation(x[i], PerChannel ? newest(i) : 0);
        }
    }

    template <std::size_t Size, std::size_t Length, std::size_t Stride, bool PerChannel>
    static constexpr void step(const integer_scaling<Size, Length, Stride, PerChannel>& layer, byte* y, const byte* x) {
        for (std::size_t i = 0; i < size; ++i) {
            y[i] = layer.recoded(x[i], newest(i) / Stride % Length);
        }
    }

    template <class Sum>
        requires requires { typename Sum::adder; }
    static constexpr void step(const Sum& layer, byte* y, const byte* a, const byte* b) {
        if constexpr (Sum::encodings == 1) {
            using shorter = per_tensor_layer<step_graph, step_node>;
            forward_alone(shorter{{}, {layer.adders[0]}}, y, a, b);
        } else {
            for (std::size_t i = 0; i < size; ++i) {
                y[i] = layer.adders[newest(i)].template operator()<Sum::sign>(a[i], b[i]);
            }
        }
    }

    template <class Product>
        requires concepts::has_form<whole_node, forms::product>
    static constexpr void step(const Product& layer, byte* y, const byte* a, const byte* b) {
        using shorter = per_tensor_layer<step_graph, step_node>;
        shorter{{}, layer.to_byte, layer.left_zero, layer.right_zero}.forward(y, a, b);
    }

    template <std::size_t Size, std::size_t Length, std::size_t Stride>
    static constexpr void step(const integer_softmax<T, Size, Length, Stride>& layer, byte* y, const byte* x) {
        layer.template forward_over<size, step_node::layer::form.stride>(y, x);
    }

    template <class Lines>
        requires(concepts::has_form<whole_node, forms::mean> || concepts::has_form<whole_node, forms::maximum>)
    static constexpr void step(const Lines& layer, byte* y, const byte* x) {
        constexpr auto form = step_node::layer::form;
        layer.template forward_over<pooling_of_lines<T, size * form.length, form.length, form.stride>>(y, x);
    }

    template <class Places, bool ReadsFeatures, bool PerChannel, class... Byte>
    static constexpr void step(const integer_terms<whole_node, Places, ReadsFeatures, PerChannel>& layer, byte* y,
                               const Byte*... x) {
        const byte* const sources[] = {x...};
        const auto byte_at = [&](std::size_t place) {
            const auto [source, index] = Places::origin_of(place);
            const std::size_t tensor = whole_node::reads[source];
            const int axis = time.tensors[tensor].axis;
            const tensor_shape& shape = Whole::facts[tensor].shape;
            const std::size_t after = shape.after(axis);
            return sources[source][axis == 0 ? index : (index / after / shape.along(axis) * after) + (index % after)];
        };
        for (std::size_t i = 0; i < size; ++i) {
            y[i] = layer.output(newest(i), byte_at);
        }
    }

    /// The rest only move bytes, along the routes of one step.
    template <class Moves, class... Byte>
        requires(Moves::keeps_encoding && !concepts::has_form<whole_node, forms::maximum>) ||
                requires(Moves layer) { layer.constant; }
    static constexpr void step([[maybe_unused]] const Moves& layer, byte* y, const Byte*... x) {
        per_tensor_layer<step_graph, step_node> shorter;
        if constexpr (requires { shorter.constant; }) {
            shorter.constant = layer.constant;
        }
        if constexpr (requires { shorter.recoded; }) {
            shorter.recoded = layer.recoded;
        }
        shorter.forward(y, x...);
    }
};

} // namespace ctnn::detail::inline CTNN_TARGET::int8
