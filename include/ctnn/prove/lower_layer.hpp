// Turns one layer into neurons, in the tightest way that the layer says enough for. layers/bounds.hpp has the layer's
// side of this.
// Technique: a chain of `if constexpr` over the concepts of layers/contract.hpp. A tensor is a list of neurons'
// numbers, so to move it is to copy numbers.
#pragma once

#include <ctnn/layers/contract.hpp>
#include <ctnn/meta/boxed.hpp>
#include <ctnn/network/tables.hpp>
#include <ctnn/network/terms.hpp>
#include <ctnn/prove/circuit_builder.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace ctnn::detail::inline CTNN_TARGET {

/// What one multiply-add on intervals costs the evaluator, in the units of meta/stages.hpp.
inline constexpr std::uint64_t interval_effort = 200;

/// The ranges of a tensor's values, as intervals.
template <class T, std::size_t Size>
struct intervals_of : meta::boxed<math::intervals<T, Size>> {
    constexpr intervals_of(const math::range* values, const neuron_id* neurons) {
        for (std::size_t i = 0; i < Size; ++i) {
            this->value.at[i] = math::interval<T>(values[neurons[i]]);
        }
    }
};

/// False if one of them is unbounded.
template <class T, std::size_t Size>
constexpr bool copy_bounded(math::range* to, const math::intervals<T, Size>& found) {
    bool bounded = true;
    for (std::size_t i = 0; i < Size; ++i) {
        to[i] = found.at[i];
        bounded = bounded && to[i].is_bounded();
    }
    return bounded;
}

enum class lowering_way : std::uint8_t { moves, matrix, convolution, elementwise, terms, operations, intervals, none };

template <class Node>
constexpr lowering_way way_to_lower() {
    constexpr bool summed = math::bounded_activation<activation_of<Node>>;
    if constexpr (summed && concepts::matrix<Node>) {
        return lowering_way::matrix;
    } else if constexpr (concepts::only_moves<Node> && std::is_same_v<activation_of<Node>, linear>) {
        return lowering_way::moves;
    } else if constexpr (summed && has_terms<Node>) {
        return concepts::has_form<Node, forms::convolution>  ? lowering_way::convolution
               : concepts::has_form<Node, forms::activation> ? lowering_way::elementwise
                                                             : lowering_way::terms;
    } else if constexpr (concepts::lists_operations<Node>) {
        return lowering_way::operations;
    } else {
        return concepts::has_bounds<Node> ? lowering_way::intervals : lowering_way::none;
    }
}

/// `Exact` asks for rules that follow the layer's own order of operations, which prove claims that have no margin.
template <class Node, bool Exact, class = typename Node::sources, class = std::make_index_sequence<Node::reads.size()>>
class layer_lowering;

template <class Node, bool Exact, class... Source, std::size_t... Position>
class layer_lowering<Node, Exact, tensor_list<Source...>, std::index_sequence<Position...>> {
    using T = typename Node::result::values::value_type;
    using layer = typename Node::layer;
    using activation = activation_of<Node>;
    using builder = circuit_builder<T>;
    using enum lowering_way;

    static constexpr lowering_way way = way_to_lower<Node>();
    static constexpr std::size_t outputs = Node::result::size;
    static constexpr std::size_t all_inputs = (0 + ... + Source::size);
    static constexpr std::size_t input_sizes[sizeof...(Source)] = {Source::size...};

    /// More would overrun the limits of a stage that is nearly full.
    static constexpr std::size_t most_exact_products = 1600;
    /// A wide matrix with no more weights than this in each column, besides zeros, becomes lone sums.
    static constexpr std::size_t few_terms = 4;

    static constexpr bool guarded = way == intervals || (way == operations && requires { requires layer::guarded; });

    static constexpr circuit_size own_size() {
        if constexpr (way == matrix) {
            constexpr std::size_t uses = all_inputs / layer::matrix_inputs;
            return circuit_size::matrix(layer::matrix_inputs, outputs / uses, uses) +
                   circuit_size{.terms = layer::matrix_inputs > 4 * few_terms ? outputs * few_terms : 0};
        } else if constexpr (way == convolution) {
            constexpr std::size_t filters = layer::output.along(0);
            return layer::form.groups *
                   circuit_size::matrix(layer::terms, filters / layer::form.groups, outputs / filters);
        } else if constexpr (way == terms) {
            return circuit_size::sums(outputs, terms_of<Node>::terms);
        } else if constexpr (way == operations) {
            return layer::operations + circuit_size::sums(guarded ? outputs : 0, 1);
        } else {
            return circuit_size::sums(outputs, way == elementwise ? 1 : 0);
        }
    }

public:
    static constexpr bool has_rule = [] {
        if constexpr (way == matrix) {
            return Exact && outputs * layer::matrix_inputs <= most_exact_products;
        } else if constexpr (way == terms || way == operations || way == intervals) {
            return concepts::has_bounds<Node> && std::is_same_v<activation, linear> ? Exact || guarded
                                                                                    : way == intervals;
        } else {
            return false;
        }
    }();

    static constexpr circuit_size size =
        own_size() +
        (has_rule ? circuit_size{.neurons = 1, .terms = all_inputs + outputs, .widest = outputs} : circuit_size{});

    /// `Access::in(owner)` finds the network again. The list of neurons for tensor i begins at `tensors + starts[i]`.
    template <class Access>
    [[gnu::cold, gnu::noinline]] static constexpr void lower_in(builder& circuit, const auto& table, neuron_id* tensors,
                                                                const std::size_t* starts) {
        neuron_id* const y = tensors + starts[Node::index];
        [[maybe_unused]] const neuron_id* const x[] = {tensors + starts[Source::index]...};
        [[maybe_unused]] std::size_t rule = 0;
        if constexpr (has_rule) {
            for (std::size_t source = 0; source < sizeof...(Source); ++source) {
                for (std::size_t i = 0; i < input_sizes[source]; ++i) {
                    circuit.add(x[source][i], 0);
                }
            }
            constexpr std::size_t others = way == matrix ? 0 : (4 * outputs) + all_inputs;
            rule = circuit.begin_rule(&own_intervals<Access>, outputs,
                                      interval_effort * (layer::multiply_adds + others), guarded);
        }
        if constexpr (way == moves) {
            moving listed{circuit, y, x};
            terms_of<Node>::list(table, listed);
        } else if constexpr (way == matrix) {
            lower_matrix(circuit, table, y, x[0]);
        } else if constexpr (way == convolution) {
            lower_convolution(circuit, table, y, x[0]);
        } else if constexpr (way == elementwise) {
            for (std::size_t i = 0; i < outputs; ++i) {
                y[i] = circuit.template apply<activation>(x[0][i]);
            }
        } else if constexpr (way == terms) {
            lower_terms(circuit, table, y, x);
        } else if constexpr (way == operations) {
            layer::list_operations(table, circuit, y, x[Position]...);
        } else {
            circuit.facts.unbounded =
                way == none && circuit.facts.unbounded == 0 ? Node::index : circuit.facts.unbounded;
            for (std::size_t i = 0; i < outputs; ++i) {
                y[i] = circuit.opaque();
            }
        }
        if constexpr (has_rule) {
            circuit.end_rule(rule, y, way == matrix);
        }
        if constexpr (concepts::keeps_order<Node> && way != moves && input_sizes[0] == outputs) {
            // The largest of a softmax's outputs is at least their mean.
            const math::range top = concepts::has_form<Node, forms::softmax>
                                        ? layer::order_margin({0.5 / outputs, 1}, {0, 1})
                                        : math::range::everything();
            circuit.keep_order(
                y, x[0], outputs, top.is_bounded() ? top.upper : 0,
                [](const math::range& winner, const math::range& loser) { return layer::order_margin(winner, loser); });
        }
    }

private:
    static constexpr std::size_t inputs_before(std::size_t source) {
        return source == 0 ? 0 : inputs_before(source - 1) + input_sizes[source - 1];
    }

    template <class Access>
    static constexpr bool own_intervals(const circuit_owner& owner, const math::range* values, const neuron_id* sources,
                                        math::range* found) {
        const auto& table = detail::table_in<Node>(Access::in(owner));
        if constexpr (way == matrix) {
            constexpr std::size_t inputs = layer::matrix_inputs;
            bool bounded = true;
            for (std::size_t first = 0; first < all_inputs; first += inputs, found += Node::table::columns) {
                const intervals_of<T, inputs> x(values, sources + first);
                bounded = detail::copy_bounded(found, math::affine_bounds<0, inputs>(table, x.value)) && bounded;
            }
            return bounded;
        } else {
            meta::boxed<math::intervals<T, outputs>> y;
            layer::bounds(table, y.value,
                          intervals_of<T, Source::size>(values, sources + inputs_before(Position)).value...);
            return detail::copy_bounded(found, y.value);
        }
    }

    static constexpr bool is_zero(T weight) { return math::is_within(weight, math::next_above(T(0))); }

    static constexpr bool is_sparse(const auto& table) {
        bool is_so = layer::matrix_inputs > 4 * few_terms;
        for (std::size_t n = 0; is_so && n < outputs / (all_inputs / layer::matrix_inputs); ++n) {
            for (std::size_t i = 0, count = 0; is_so && i < layer::matrix_inputs; ++i) {
                is_so = is_zero(table.at[i].at[n]) || ++count <= few_terms;
            }
        }
        return is_so;
    }

    /// The row after the last input holds the biases.
    static constexpr void lower_matrix(builder& circuit, const auto& table, neuron_id* y, const neuron_id* x) {
        constexpr std::size_t inputs = layer::matrix_inputs;
        constexpr std::size_t width = outputs / (all_inputs / inputs);
        if (is_sparse(table)) { // Adding a zero rounds nothing.
            for (std::size_t k = 0; k < outputs; ++k) {
                for (std::size_t i = 0; i < inputs; ++i) {
                    if (const T weight = table.at[i].at[k % width]; !is_zero(weight)) {
                        circuit.add(x[(k / width * inputs) + i], weight);
                    }
                }
                y[k] = circuit.template sum<activation>({}, table.at[inputs].at[k % width], {few_terms + 1});
            }
            return;
        }
        const auto stored =
            circuit.matrix(inputs, width, [&](std::size_t i, std::size_t n) -> double { return table.at[i].at[n]; });
        for (std::size_t first = 0; first < outputs; first += width, x += inputs) {
            neuron_id next = circuit.template weighted_sums<activation>(
                stored, [x](std::size_t i) { return x[i]; }, [&](std::size_t n) { return table.at[inputs].at[n]; },
                {math::affine_roundings(inputs)});
            for (std::size_t n = 0; n < width; ++n) {
                y[first + n] = next++;
            }
        }
    }

    static constexpr void lower_convolution(builder& circuit, const auto& table, neuron_id* y, const neuron_id* x) {
        circuit.template convolution<activation>(
            layer::form, layer::output.along(0), y, x, circuit.zero,
            [&](std::size_t i, std::size_t filter) -> double { return table.at[i].at[filter]; },
            [&](std::size_t filter) -> double { return table.at[layer::terms].at[filter]; }, {layer::roundings});
    }

    /// What `list_terms` receives from a layer that only moves.
    struct moving {
        builder& circuit;
        neuron_id* y;
        const neuron_id* const* x;

        constexpr void add(std::size_t output, std::size_t source, std::size_t index, double /*weight*/) {
            y[output] = x[source][index];
        }
        constexpr void set_bias(std::size_t output, double bias) { y[output] = circuit.constant(bias); }
    };

    /// What it receives from any other. The terms may come in any order.
    template <std::size_t Terms>
    struct listing {
        const neuron_id* const* x;
        struct {
            typename builder::weighted terms[Terms];
            std::size_t count;
            double bias, hinge;
            bool has_hinge;
        } at[outputs];

        constexpr void add(std::size_t output, std::size_t source, std::size_t index, double weight) {
            if (at[output].count == Terms) {
                __builtin_trap(); // The layer lists more terms than it stated.
            }
            at[output].terms[at[output].count++] = {x[source][index], weight};
        }
        constexpr void set_bias(std::size_t output, double bias) { at[output].bias = bias; }
        constexpr void set_hinge(std::size_t output, double slope) {
            at[output].hinge = slope;
            at[output].has_hinge = true;
        }
    };

    static constexpr void lower_terms(builder& circuit, const auto& table, neuron_id* y, const neuron_id* const* x) {
        meta::boxed<meta::zeroed<listing<terms_of<Node>::terms>>> room;
        listing<terms_of<Node>::terms>& listed = room.value;
        listed.x = x;
        terms_of<Node>::list(table, listed);
        sum_error error{terms_of<Node>::roundings};
        if constexpr (requires { layer::headroom; }) {
            error.headroom = layer::headroom;
        }
        for (const auto& one : listed.at) {
            for (std::size_t k = 0; k < one.count; ++k) {
                circuit.add(one.terms[k].source, one.terms[k].weight);
            }
            *y = circuit.template sum<activation>({}, one.bias, error);
            if (one.has_hinge) {
                circuit.set_hinge(*y, one.hinge);
            }
            ++y;
        }
    }
};

} // namespace ctnn::detail::inline CTNN_TARGET
