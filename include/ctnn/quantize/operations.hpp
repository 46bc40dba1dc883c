// An int8 network as sums, products and tables, which gives the prover linear bounds on it (layers/bounds.hpp).
// Technique: a rescaling is a line with a known error, and saturation is a hinge at either end. Each neuron holds a
// *level*, which is its byte plus 128, so the lower hinge is a ReLU, just where the float network has one.
#pragma once

#include <ctnn/layers/activations.hpp>
#include <ctnn/layers/bounds.hpp>
#include <ctnn/layers/softmax.hpp>
#include <ctnn/meta/boxed.hpp>
#include <ctnn/quantize/integer_network.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

/// Before saturation, a level is `slope` × its sum + `offset`, give or take `noise`.
struct rescaling_line {
    double slope, offset, noise;

    static constexpr rescaling_line of(const auto& by, std::size_t n = 0) {
        const ratio factor = by.ratio_of(n);
        // The product rounds to half a unit, and a shift to the right shrinks that before it rounds again.
        const double noise =
            0.5 + (factor.exponent < 0 ? 0.5 / static_cast<double>(std::int64_t{1} << -factor.exponent) : 0);
        return {factor.value(), math::times(factor.value(), by.biases[n]) + by.zero + 128, noise};
    }
};

/// The prover's circuit, with the operations on levels.
template <class Circuit>
struct levels {
    Circuit& circuit;
    neuron_id highest = circuit.constant(255);

    constexpr neuron_id constant(byte number) { return circuit.constant(number + 128); }
    constexpr neuron_id capped(neuron_id level) { return circuit.extreme(false, level, highest); }

    /// Requantises Σ weight × byte + `more`, give or take `noise`. `list(add)` calls `add(level, weight)` for each
    /// term.
    constexpr neuron_id requantized(const rescaling_line& line, const auto& list, double more = 0, double noise = 0) {
        double offset = line.offset + math::times(line.slope, more);
        double size = math::absolute(line.offset) + math::absolute(offset);
        list([&](neuron_id level, double weight) {
            circuit.add(level, line.slope * weight);
            offset -= math::times(128 * line.slope, weight);
            size += math::absolute(offset);
        });
        return capped(circuit.template sum<relu>(
            {}, offset, {.noise = line.noise + math::times(line.slope, noise) + math::times(0x1p-48, size)}));
    }

    /// Passes `count` levels, in channels that lie `stride` apart, through the tables of an activation.
    template <class T, class Activation, std::size_t Tables>
    constexpr void activate(const lookup<T, Activation, Tables>& activation, neuron_id* y, std::size_t count,
                            std::size_t stride) {
        for (std::size_t t = 0; t < Tables; ++t) {
            const auto stored = circuit.table(
                256, [&](std::size_t level) { return activation(static_cast<byte>(level - 128), t) + 128; });
            for (std::size_t i = 0; i < count; ++i) {
                y[i] = i / stride % Tables == t ? circuit.looked_up(stored, y[i]) : y[i];
            }
        }
    }

    constexpr void activate(saturation /*activation*/, neuron_id* /*y*/, std::size_t /*count*/,
                            std::size_t /*stride*/) {}
};

/// For `count` sums of so many terms that saturate, and may pass through a table.
constexpr circuit_size room_for(std::size_t count, std::size_t terms, std::size_t tables = 0) {
    return circuit_size::sums(count, terms) + circuit_size::sums(2 * count, 3) +
           circuit_size::sums(tables == 0 ? 0 : count, 1) + circuit_size{.terms = 256 * tables};
}

/// The neurons of a dense or convolution layer, as weights on levels. Each is rounded to `T`, which counts as a
/// rounding.
template <class All>
struct on_levels {
    static constexpr std::size_t count = decltype(All::weights)::neurons;

    const All& all;
    double slopes[count]{}, offsets[count]{};
    sum_error error{.roundings = 1};

    constexpr explicit on_levels(const All& given) : all(given) {
        for (std::size_t n = 0; n < count; ++n) {
            const rescaling_line line = rescaling_line::of(all.to_bytes, n);
            std::int32_t total = 0;
            for (std::size_t i = 0; i < decltype(All::weights)::inputs; ++i) {
                total += all.weights.weight(n, i);
            }
            slopes[n] = line.slope;
            offsets[n] = line.offset - math::times(128 * line.slope, total);
            error.noise = math::larger(error.noise, line.noise + math::times(0x1p-48, math::absolute(line.offset)));
        }
    }

    template <class T>
    [[nodiscard]] constexpr auto weights() const {
        return [this](std::size_t i, std::size_t n) -> double {
            return math::nearest_to<T>(slopes[n] * all.weights.weight(n, i));
        };
    }

    [[nodiscard]] constexpr auto biases() const {
        return [this](std::size_t n) { return offsets[n]; };
    }
};

/// Each has the `size` of its operations, and `list(layer, circuit, y, x...)`. `Size` counts its outputs.
/// Of a layer that is not among those below, the network's intervals take over.
template <class Layer, std::size_t Size>
struct layer_operations {
    static constexpr circuit_size size = circuit_size::sums(Size, 0);

    static constexpr void list(const Layer& /*layer*/, auto& on, neuron_id* y, const auto*... /*x*/) {
        for (std::size_t i = 0; i < Size; ++i) {
            y[i] = on.circuit.opaque();
        }
    }
};

template <class T, class Activation, std::size_t Rows, std::size_t Inputs, std::size_t Width, int8_origin Origin,
          bool PerChannel, std::size_t Size>
struct layer_operations<integer_dense<T, Activation, Rows, Inputs, Width, Origin, PerChannel>, Size> {
    using layer_type = integer_dense<T, Activation, Rows, Inputs, Width, Origin, PerChannel>;
    static constexpr circuit_size size =
        circuit_size::matrix(Inputs, Width, Rows) + room_for(Size, 0, layer_type::tables);

    static constexpr void list(const layer_type& layer, auto& on, neuron_id* y, const neuron_id* x) {
        const meta::boxed<on_levels<typename layer_type::all_neurons>> neurons(layer.all);
        const auto stored = on.circuit.matrix(Inputs, Width, neurons.value.template weights<T>());
        for (std::size_t row = 0; row < Rows; ++row) {
            neuron_id next = on.circuit.template weighted_sums<relu>(
                stored, [&](std::size_t i) { return x[(row * Inputs) + i]; }, neurons.value.biases(),
                neurons.value.error);
            for (std::size_t n = 0; n < Width; ++n) {
                y[(row * Width) + n] = on.capped(next++);
            }
        }
        on.activate(layer.all.activation, y, Size, 1);
    }
};

template <class Conv, class Activation, int8_origin Origin, bool PerChannel, std::size_t Size>
struct layer_operations<integer_convolution<Conv, Activation, Origin, PerChannel>, Size> {
    using layer_type = integer_convolution<Conv, Activation, Origin, PerChannel>;
    static constexpr circuit_size size =
        (Conv::groups * circuit_size::matrix(Conv::inputs, Conv::filters_each, Conv::positions)) +
        room_for(Size, 0, layer_type::tables);

    static constexpr void list(const layer_type& layer, auto& on, neuron_id* y, const neuron_id* x) {
        const meta::boxed<on_levels<typename layer_type::all_neurons>> neurons(layer.all);
        on.circuit.template convolution<relu>(
            {Conv::input, Conv::options, Conv::groups}, Conv::filters, y, x, on.constant(layer.padding),
            neurons.value.template weights<typename Conv::value_type>(), neurons.value.biases(), neurons.value.error);
        for (std::size_t i = 0; i < Size; ++i) {
            y[i] = on.capped(y[i]);
        }
        on.activate(layer.all.activation, y, Size, Conv::positions);
    }
};

template <class T, class Activation, bool PerChannel, std::size_t Size>
struct layer_operations<integer_activation<T, Activation, Size, PerChannel>, Size> {
    static constexpr circuit_size size =
        circuit_size::sums(Size, 1) + circuit_size{.terms = 256 * (PerChannel ? Size : 1)};

    static constexpr void list(const auto& layer, auto& on, neuron_id* y, const neuron_id* x) {
        for (std::size_t i = 0; i < Size; ++i) {
            y[i] = x[i];
        }
        on.activate(layer.activation, y, Size, 1);
    }
};

template <tensor_shape Output, tensor_shape Left, tensor_shape Right, double Weight, bool PerChannel, std::size_t Size>
struct layer_operations<integer_sum<Output, Left, Right, Weight, PerChannel>, Size> {
    static constexpr circuit_size size = room_for(Size, 2);

    /// Each side is rounded to less than one of the finer units.
    static constexpr void list(const auto& layer, auto& on, neuron_id* y, const neuron_id* a, const neuron_id* b) {
        for_each_pair<Output, Left, Right>([&](std::size_t i, std::size_t in_a, std::size_t in_b) {
            const auto& adder = layer.adders[i % layer.encodings];
            const double left = adder.left.to_unit.value() * adder.fractions;
            const double right = adder.right.to_unit.value() * adder.fractions * (Weight < 0 ? -1 : 1);
            y[i] = on.requantized(
                rescaling_line::of(adder.to_byte), [&](const auto& add) { add(a[in_a], left), add(b[in_b], right); },
                -math::times(left, adder.left.zero) - math::times(right, adder.right.zero), 2);
        });
    }
};

template <tensor_shape Output, tensor_shape Left, tensor_shape Right, std::size_t Size>
struct layer_operations<integer_product<Output, Left, Right>, Size> {
    static constexpr circuit_size size = circuit_size::sums(3 * Size, 2) + room_for(Size, 1);

    static constexpr void list(const auto& layer, auto& on, neuron_id* y, const neuron_id* a, const neuron_id* b) {
        for_each_pair<Output, Left, Right>([&](std::size_t i, std::size_t in_a, std::size_t in_b) {
            const neuron_id left = on.circuit.sum({{a[in_a], 1}}, -128 - layer.left_zero);
            const neuron_id both = on.circuit.product(left, on.circuit.sum({{b[in_b], 1}}, -128 - layer.right_zero));
            // It is no level, so the 128 that is taken from it is given back.
            y[i] = on.requantized(rescaling_line::of(layer.to_byte), [&](const auto& add) { add(both, 1); }, 128);
        });
    }
};

template <class Node, class... Source, std::size_t Size>
struct layer_operations<integer_constant<Node, Source...>, Size> {
    static constexpr circuit_size size = circuit_size::sums(Size, 0);

    static constexpr void list(const auto& layer, auto& on, neuron_id* y, const auto*... /*x*/) {
        meta::boxed<std::array<byte, Size>> bytes;
        layer.forward(bytes.value.data());
        for (std::size_t i = 0; i < Size; ++i) {
            y[i] = on.constant(bytes.value[i]);
        }
    }
};

template <std::size_t Size>
struct layer_operations<integer_copy<Size>, Size> {
    static constexpr circuit_size size{};

    static constexpr void list(const auto& /*layer*/, auto& /*on*/, neuron_id* y, const neuron_id* x) {
        for (std::size_t i = 0; i < Size; ++i) {
            y[i] = x[i];
        }
    }
};

/// Brings a level to another encoding.
constexpr neuron_id recoded_level(const auto& recoded, auto& on, neuron_id x, std::size_t which) {
    return on.requantized(rescaling_line::of(recoded.to_bytes, which),
                          [&](const auto& add) { add(x, recoded.factors[which]); });
}

template <class Routes, bool Recodes>
struct routed_operations {
    static constexpr circuit_size size = room_for(Recodes ? Routes::size : 0, 1) + circuit_size::sums(1, 0);

    static constexpr void list(const auto& layer, auto& on, neuron_id* y, const auto*... x) {
        if constexpr (Routes::has_constant) {
            const neuron_id filler = on.constant(layer.constant);
            for (std::size_t i = 0; i < Routes::size; ++i) {
                y[i] = filler;
            }
        }
        const neuron_id* const sources[] = {x...};
        Routes::walk([&](std::size_t i, std::size_t source, std::size_t at) {
            y[i] = sources[source][at];
            if constexpr (Recodes) {
                y[i] = int8::recoded_level(layer.recoded, on, y[i], source);
            }
        });
    }
};

template <class Routes, std::size_t Size>
struct layer_operations<integer_gather<Routes>, Size> : routed_operations<Routes, false> {};

template <class Routes, std::size_t Size>
struct layer_operations<integer_stack<Routes>, Size> : routed_operations<Routes, false> {};

template <class Routes, bool PerChannel, std::size_t Size>
struct layer_operations<integer_merge<Routes, PerChannel>, Size> : routed_operations<Routes, true> {};

template <std::size_t Length, std::size_t Stride, bool PerChannel, std::size_t Size>
struct layer_operations<integer_scaling<Size, Length, Stride, PerChannel>, Size> {
    static constexpr circuit_size size = room_for(Size, 1);

    static constexpr void list(const auto& layer, auto& on, neuron_id* y, const neuron_id* x) {
        for (std::size_t i = 0; i < Size; ++i) {
            y[i] = int8::recoded_level(layer.recoded, on, x[i], i / Stride % Length);
        }
    }
};

/// Calls `visit(index in y, position, channel, levels under the window, their count)` for each output.
template <class Pool>
constexpr void for_each_window_of(const neuron_id* x, const auto& visit) {
    meta::boxed<std::array<neuron_id, Pool::window.taps>> under;
    for (std::size_t c = 0; c < Pool::input.extent[0]; ++c) {
        for (std::size_t position = 0; position < Pool::window.positions; ++position) {
            std::size_t count = 0;
            definitions::window_walk<Pool>::for_each_tap(position, [&](bool is_inside, std::size_t place) {
                if (is_inside) {
                    under.value[count++] = x[(c * Pool::window.plane) + place];
                }
            });
            visit((c * Pool::window.positions) + position, position, c, under.value, count);
        }
    }
}

template <class Pool, bool OnPlanes, std::size_t Size>
struct layer_operations<integer_max_pool<Pool, OnPlanes>, Size> {
    static constexpr circuit_size size = circuit_size::sums(2 * Size * Pool::window.taps, 3);

    static constexpr void list(const auto& /*layer*/, auto& on, neuron_id* y, const neuron_id* x) {
        int8::for_each_window_of<Pool>(x, [&](std::size_t i, std::size_t /*position*/, std::size_t /*channel*/,
                                              const auto& under, std::size_t count) {
            y[i] = on.circuit.extreme_of(true, 0, count, [&](std::size_t k) { return under[k]; });
        });
    }
};

template <class Pool, bool CountsPadding, bool OnPlanes, bool PerChannel, std::size_t Size>
struct layer_operations<integer_average_pool<Pool, CountsPadding, OnPlanes, PerChannel>, Size> {
    static constexpr circuit_size size = room_for(Size, Pool::window.taps);

    static constexpr void list(const auto& layer, auto& on, neuron_id* y, const neuron_id* x) {
        int8::for_each_window_of<Pool>(
            x, [&](std::size_t i, std::size_t position, std::size_t channel, const auto& under, std::size_t count) {
                const std::size_t c = channel % layer.encodings;
                const double share =
                    layer.fractions == 0
                        ? 1
                        : layer.fractions / static_cast<double>(Pool::divisor(position, count, layer.pads));
                const auto terms = [&](const auto& add) {
                    for (std::size_t k = 0; k < count; ++k) {
                        add(under[k], share);
                    }
                };
                y[i] = on.requantized(rescaling_line::of(layer.to_bytes, c), terms,
                                      -share * layer.anchors[c] * static_cast<double>(count), 0.501);
            });
    }
};

template <class Node, class Places, bool ReadsFeatures, bool PerChannel, std::size_t Size>
struct layer_operations<integer_terms<Node, Places, ReadsFeatures, PerChannel>, Size> {
    using layer_type = integer_terms<Node, Places, ReadsFeatures, PerChannel>;
    static constexpr circuit_size size = room_for(Size, layer_type::terms, layer_type::tables);

    static constexpr void list(const layer_type& layer, auto& on, neuron_id* y, const auto*... x) {
        const neuron_id* const sources[] = {x...};
        for (std::size_t i = 0; i < Size; ++i) {
            y[i] = on.requantized(rescaling_line::of(layer.to_bytes_, i), [&](const auto& add) {
                for (const auto& term : layer.sums_[i].at) {
                    const auto from = Places::origin_of(term.place);
                    add(sources[from.source][from.index], term.weight);
                }
            });
        }
        on.activate(layer.activation_, y, Size, 1);
    }
};

template <class T, std::size_t Length, std::size_t Stride, std::size_t Size>
struct layer_operations<integer_softmax<T, Size, Length, Stride>, Size> {
    using layer_type = integer_softmax<T, Size, Length, Stride>;
    static constexpr circuit_size size =
        (Size / Length * softmax_line::operations(Length)) + circuit_size::sums(Size, 1) + room_for(Size, 1);

    /// The table is an exponential whose rate is read off it, with an error that is measured.
    static constexpr void list(const layer_type& layer, auto& on, neuron_id* y, const neuron_id* x) {
        const auto& powers = layer.powers_;
        std::size_t last = 1;
        for (; last < 255 && powers[last + 1] > powers[0] / 16; ++last) {
        }
        const double rate = math::log(powers[0] / math::larger(powers[last], 0.25)) / static_cast<double>(last);
        const double step = math::exp(-rate);
        double error = 0;
        double ideal = 1;
        for (const std::uint16_t power : powers) {
            error = math::larger(error, math::absolute((power / static_cast<double>(powers[0])) - ideal));
            ideal = ideal < 0x1p-60 ? 0 : math::times(ideal, step);
        }
        const double noise = 0.5 + math::times(layer.levels_ * (error + 0x1p-30), Length + 1);
        for (std::size_t line = 0; line < Size / Length; ++line) {
            const auto in_line = [first = y + layer.first_of(line)](std::size_t i) -> auto& {
                return first[i * Stride];
            };
            neuron_id logit = 0; // Each is the next neuron.
            for (std::size_t i = 0; i < Length; ++i) {
                logit = on.circuit.sum({{x[layer.first_of(line) + (i * Stride)], rate}});
            }
            detail::list_log_softmax<exp_function>(on.circuit, Length, in_line, [logit](std::size_t i) {
                return logit - static_cast<neuron_id>(Length - 1 - i);
            });
            for (std::size_t i = 0; i < Length; ++i) {
                in_line(i) =
                    on.capped(on.circuit.template sum<relu>({{in_line(i), 1.0 * layer.levels_}}, 0, {.noise = noise}));
            }
        }
    }

    /// If no output beats the winner, its share is within a level of the largest. This is by how many levels its logit
    /// must then lead for its share to be a whole level more than another's, or 0 if no lead is enough.
    static constexpr double lead_of_top(const layer_type& layer) {
        const auto& powers = layer.powers_;
        const double least_share = (layer.levels_ / double{Length}) - 1;
        std::size_t lead = 1;
        for (std::size_t below = 0;
             below + lead < 256 && 1.0 * powers[below] * layer.levels_ >= least_share * powers[0];) {
            if ((powers[below] - powers[below + lead]) * least_share > 1.01 * powers[below]) {
                ++below; // A longer lead would do here too, since the table never rises.
            } else {
                ++lead;
            }
        }
        return Size == Length && least_share > 2 ? static_cast<double>(lead) - 0.5 : 0;
    }
};

template <class Graph, class Nodes = typename Graph::nodes>
struct network_operations;

template <class Graph, class... Nodes>
struct network_operations<Graph, hana::basic_tuple<Nodes...>> {
    template <class Node>
    using of = layer_operations<std::conditional_t<(Node::index > folded_layers<Graph>), integer_layer_for<Graph, Node>,
                                                   integer_copy<Node::result::size>>,
                                Node::result::size>;

    static constexpr std::size_t inputs = Graph::first::result::size;
    static constexpr std::size_t outputs = Graph::last::result::size;
    static constexpr circuit_size size = [] {
        circuit_size total = room_for(inputs, 1) + circuit_size::sums(outputs + 1, 1);
        for (const circuit_size& one : {of<Nodes>::size...}) {
            total = total + one;
        }
        return total;
    }();

    /// From floats to floats. An encoder rounds twice in floats, and then to the nearest level.
    template <class Circuit>
    static constexpr void list(const auto& codec, const auto& integers, Circuit& circuit, neuron_id* y,
                               const neuron_id* x) {
        levels<Circuit> on{circuit};
        meta::boxed<neuron_tensors<Graph>> tensors;
        for (std::size_t i = 0; i < inputs; ++i) {
            const math::line line = encoding_line(codec.encoder_for(i));
            tensors.value.of(0)[i] = on.capped(
                circuit.template sum<relu>({{x[i], line.slope}}, line.offset, {.roundings = 3, .noise = 0.5}));
        }
        const int in_order[] = {(list_layer<Nodes>(integers, on, tensors.value, typename Nodes::sources{}), 0)...};
        static_cast<void>(in_order);
        for (std::size_t i = 0; i < outputs; ++i) {
            const int8_encoding encoding = codec.output_encoding(i);
            y[i] = circuit.sum({{tensors.value.of(Graph::depth)[i], encoding.scale}}, encoding.value(-128),
                               {.roundings = 2});
        }
        using last = typename Graph::last;
        if constexpr (requires { of<last>::lead_of_top(integers.template layer<last>()); }) {
            if (codec.outputs_share) {
                circuit.keep_order(y, tensors.value.of(last::reads[0]), outputs,
                                   of<last>::lead_of_top(integers.template layer<last>()));
            }
        }
    }

private:
    template <class T>
    static constexpr math::line encoding_line(const encoder<T>& one) {
        return {one.inverse, double{one.offset} - 0.5};
    }

    template <class T>
    static constexpr math::line encoding_line(const definitions::dividing_encoder<T>& one) {
        return {1 / double{one.scale}, one.zero + 128.0};
    }

    template <class Node, class... Source>
    static constexpr void list_layer(const auto& integers, auto& on, auto& tensors,
                                     tensor_list<Source...> /*sources*/) {
        of<Node>::list(integers.template layer<Node>(), on, tensors.of(Node::index),
                       static_cast<const neuron_id*>(tensors.of(Source::index))...);
    }
};

} // namespace ctnn::detail::inline CTNN_TARGET::int8
