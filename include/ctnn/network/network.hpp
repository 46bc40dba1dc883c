// A network: a value that holds only parameters, and whose topology is its type.
// Technique: the layers are a pack, from which the base class that holds their tables is computed.
#pragma once

#include <ctnn/layers/parameters.hpp>
#include <ctnn/math/random.hpp>
#include <ctnn/meta/exactly.hpp>
#include <ctnn/meta/limits.hpp>
#include <ctnn/meta/sentence.hpp>
#include <ctnn/network/batch.hpp>
#include <ctnn/network/forward.hpp>
#include <ctnn/network/graph.hpp>
#include <ctnn/network/nesting.hpp>
#include <ctnn/network/tables.hpp>
#include <ctnn/network/workspace.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

struct input_wording {
    static constexpr meta::sentence check(std::size_t given, std::size_t wanted) {
        return meta::require(given == wanted, "this network was given ", meta::counted{given, "input"}, " but takes ",
                             wanted);
    }
};

inline constexpr meta::sentence too_many_to_draw =
    meta::require(false, "the compiler cannot draw so many parameters: call random at run time");

template <class Graph>
using checked_input = meta::exactly<typename Graph::value_type, Graph::first::result::size, input_wording>;

} // namespace detail::inline CTNN_TARGET

/// `Layers` are an `input`, then layers or activations.
template <math::scalar T, class... Layers>
class basic_network : public detail::storage_for<T, Layers...> {
public:
    // For the walks in other headers.
    using topology = detail::topology<T, Layers...>;
    using graph = typename topology::graph;
    using tables = detail::tables_of<graph>;
    static_assert(meta::accepted<topology::complaint>{});

    using value_type = T;
    static constexpr tensor_shape input_shape = graph::first::layer::output;
    static constexpr tensor_shape output_shape = graph::last::layer::output;
    static constexpr std::size_t input_size = input_shape.size();
    static constexpr std::size_t output_size = output_shape.size();
    static constexpr std::size_t depth = graph::depth;
    static constexpr std::size_t parameter_count = detail::total_of(graph::facts, &detail::node_facts::parameters);
    static constexpr std::size_t multiply_adds = detail::total_of(graph::facts, &detail::node_facts::multiply_adds);
    static constexpr std::size_t weight_bytes = parameter_count * sizeof(T);
    /// At most this much stack serves one call on a microcontroller, in an optimised build.
    static constexpr std::size_t working_bytes = detail::working_bytes<graph>;
    static constexpr std::size_t workspace_bytes = detail::batch_pass<graph>::workspace_bytes();
    /// The last layer is a sigmoid or a softmax.
    static constexpr bool gives_probabilities = concepts::gives_probabilities<typename graph::last>;
    using input_type = std::array<T, input_size>;
    using output_type = std::array<T, output_size>;

    using storage = detail::storage_for<T, Layers...>;
    using storage::storage;

    /// Weights drawn from a seed, at a scale that suits each layer's activation.
    CTNN_PER_TARGET [[nodiscard]] static constexpr basic_network random(std::uint64_t seed) {
        meta::require_short<detail::too_many_to_draw>(parameter_count / 16, {.statements = 2, .operations = 720});
        basic_network drawn;
        math::random_numbers numbers(seed);
        tables::for_each_table([&]<class Node>(Node /*node*/, auto& table) { Node::layer::initialize(table, numbers); },
                               drawn);
        return drawn;
    }

    /// `net({0, 1})`. Each call may be given a `workspace` as its last argument.
    CTNN_PER_TARGET [[nodiscard]] constexpr output_type operator()(const detail::checked_input<graph>& input,
                                                                   concepts::workspace auto&... memory) const {
        return (*this)(static_cast<const input_type&>(input), memory...);
    }

    /// An array of the right size is read where it lies.
    template <std::same_as<input_type> Input>
    CTNN_PER_TARGET [[nodiscard]] constexpr output_type operator()(const Input& input,
                                                                   concepts::workspace auto&... memory) const {
        if constexpr (sizeof...(memory) == 0) {
            return detail::forward_pass<graph>::call(static_cast<const tables&>(*this), input);
        } else {
            return detail::forward_pass<graph>::call_in(memory..., static_cast<const tables&>(*this), input);
        }
    }

    /// Runs a batch. Spans of different lengths are refused, and nothing is written.
    CTNN_PER_TARGET constexpr bool predict(std::span<const input_type> inputs, std::span<output_type> outputs,
                                           concepts::workspace auto&... memory) const {
        return detail::predict<graph>(static_cast<const tables&>(*this), inputs, outputs, memory...);
    }

    /// A copy of one layer's parameters, as they are written by hand: `net.layer<0>().weights[neuron][input]`.
    template <std::size_t Layer>
        requires(Layer < depth)
    CTNN_PER_TARGET [[nodiscard]] constexpr auto layer() const {
        using node = typename graph::template node<Layer + 1>;
        if constexpr (node::has_table) {
            return detail::layout_of<node>::read(this->template table<node>());
        } else {
            return no_parameters{};
        }
    }

    /// Replaces one layer's parameters: `net.set_layer<0>({.weights = ..., .biases = ...})`.
    template <std::size_t Layer>
        requires(Layer < depth)
    CTNN_PER_TARGET constexpr void set_layer(const typename graph::template node<Layer + 1>::layer::parameters& given) {
        using node = typename graph::template node<Layer + 1>;
        this->template table<node>() = detail::layout_of<node>::stored(given);
    }

    /// Every parameter, in PyTorch's order.
    CTNN_PER_TARGET [[nodiscard]] constexpr std::array<T, parameter_count> parameters() const {
        std::array<T, parameter_count> flat{};
        T* next = flat.data();
        in_flat_order(*this, [&](const T& parameter) { *next++ = parameter; });
        return flat;
    }

    /// The inverse of `parameters`. An array of another length is refused, and the network stays as it was.
    CTNN_PER_TARGET [[nodiscard]] constexpr bool set_parameters(std::span<const T> flat) {
        if (flat.size() != parameter_count) {
            return false;
        }
        const T* next = flat.data();
        in_flat_order(*this, [&](T& parameter) { parameter = *next++; });
        return true;
    }

    /// Compares bits: 0 differs from -0, and a NaN equals itself.
    CTNN_PER_TARGET constexpr bool operator==(const basic_network& other) const {
        bool same = true;
        const auto compare = [&]<class Table>(auto /*node*/, const Table& left, const Table& right) {
            using bits = math::unsigned_like<T>;
            for (std::size_t r = 0; r < Table::rows; ++r) {
                for (std::size_t c = 0; c < Table::columns; ++c) {
                    same &= __builtin_bit_cast(bits, left.at[r].at[c]) == __builtin_bit_cast(bits, right.at[r].at[c]);
                }
            }
        };
        tables::for_each_table(compare, *this, other);
        return same;
    }

private:
    CTNN_PER_TARGET static constexpr void in_flat_order(auto& self, const auto& visit) {
        tables::for_each_table(
            [&]<class Node>(Node /*node*/, auto& table) { detail::layout_of<Node>::in_flat_order(table, visit); },
            self);
    }
};

template <class... Layers>
using network = basic_network<float, Layers...>;

namespace detail::inline CTNN_TARGET {

template <class Net>
inline constexpr bool is_network = false;
template <class T, class... Layers>
inline constexpr bool is_network<basic_network<T, Layers...>> = true;

} // namespace detail::inline CTNN_TARGET

namespace concepts {

template <class Net>
concept network = detail::is_network<Net>;

/// Whatever is called like a network, a quantised one for instance.
template <class Net>
concept model = requires(const Net& net, const typename Net::input_type& input) {
    { net(input) } -> std::same_as<std::array<typename Net::value_type, Net::output_size>>;
    Net::input_size + Net::multiply_adds + Net::gives_probabilities;
};

} // namespace concepts
} // namespace ctnn
