// What a layer is. The walks over a network rely on this alone, so a user's layer is the equal of a built-in one.
// Technique: a base class of static defaults keeps a layer short. Nothing is virtual.
//
// What users write, such as `dense<8, relu>`, does not yet know its input. Its member template `on<T, shapes...>` does:
//
//     static constexpr tensor_shape output;
//     static constexpr void forward(const auto& table, auto& y, const auto&... x);
//     static constexpr void backward(const auto& table, auto& gradient, const auto& y, const auto& dy,
//                                    const auto&... x, auto&... dx);
//
// Each x, y, dx and dy is a `math::values`. `backward` overwrites each dx and adds to `gradient`, which has the layout
// of `table`. Nothing is remembered between the two steps, so running a network pays nothing for training it.
// layers/contract.hpp has a concept for each further thing that a layer may say of itself.
#pragma once

#include <ctnn/layers/parameters.hpp>
#include <ctnn/layers/shape.hpp>
#include <ctnn/meta/sentence.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>

namespace ctnn {

/// Each `on` inherits these, and restates the ones that differ.
struct layer_defaults {
    /// Why the layer cannot take these shapes. The network reports it with the layer's number.
    static constexpr meta::sentence complaint{};

    /// A layer with parameters also has `initialize(table, random)`, which receives a table of zeros.
    using parameters = no_parameters;

    /// In one forward step. Long jobs in the compiler are cut into stages by this.
    static constexpr std::size_t multiply_adds = 0;

    /// At most this many numbers are temporaries of `forward`. They count towards a network's `working_bytes`.
    static constexpr std::size_t scratch = 0;

    /// False if `backward` rests on a part that has no gradient of its own.
    static constexpr bool differentiable = true;

    /// The layer reaches its tables only through math/matrix.hpp, and has finished reading `table` when it first adds
    /// to `gradient`. Training may then keep the table in lanes, and descend by passing it as its own gradient.
    static constexpr bool matrix_only = false;

    /// In training, `forward` and `backward` receive a `training_noise` in place of the table.
    static constexpr bool stochastic = false;

    /// Each step along the first axis of the output needs only that step of the input, and any state.
    /// A stream can run such a layer.
    static constexpr bool stepwise = false;

    /// The output has lost that axis, and describes the last step.
    static constexpr bool ends_sequence = false;

    /// Numbers carried from step to step. A layer with state also has `resume(table, state, y, x)`.
    static constexpr std::size_t state_size = 0;

    /// The outputs are probabilities or their logarithms, so a loss on logits would be a mistake.
    static constexpr bool gives_probabilities = false;
};

/// What a layer does along one axis of its input, if that axis is time. Axes count from the end, where -1 is the last.
struct timing {
    int axis = 0; ///< Where time lies in the output. With 0, the layer needs the whole sequence at once.
    std::size_t zeros_before = 0, added_after = 0; ///< Steps of padding.
    std::size_t span = 1;                          ///< How many neighbouring steps one step of the output reads.
    std::size_t dropped_first = 0, dropped_last = 0;
    bool ends_sequence = false; ///< Only the last of the remaining steps is kept.
    bool copies = false;        ///< The steps that it keeps are passed on as they are.
    bool changes_rate = false;  ///< Why `axis` is 0, if it gives fewer or more steps than it takes.
    double padding = 0;         ///< What a layer that `copies` puts before the first step, in place of zeros.
    bool repeats_first = false; ///< Or it puts copies of the first step there.
};

/// For a layer that treats the steps alike, along any axis but the one that it works on.
CTNN_PER_TARGET constexpr timing unless_along(const tensor_shape& input, int worked_on, int axis) {
    return {.axis = input.position(axis) == input.position(worked_on) ? 0 : axis};
}

/// The seed of one layer's randomness in one training step. Both steps receive the same one.
struct training_noise {
    std::uint64_t seed;
    bool active;
};

/// A gradient that nothing will read. A layer may fill it all the same, or ask `is_wanted` and save the work.
template <class Gradient>
struct unwanted : Gradient {};

template <class Gradient>
inline constexpr bool is_wanted = true;
template <class Gradient>
inline constexpr bool is_wanted<unwanted<Gradient>> = false;
template <class Gradient>
inline constexpr bool is_wanted<Gradient&> = is_wanted<Gradient>;

/// The name by which later layers read an earlier one.
struct layer_name {
    static constexpr std::size_t capacity = 47;
    char text[capacity + 1]{};

    constexpr layer_name() = default;
    template <std::size_t Size>
    constexpr layer_name(const char (&name)[Size]) {
        static_assert(meta::accepted<meta::require(Size > 1 && Size <= capacity + 1, "a layer's name has 1 to ",
                                                   capacity, " characters, but this one has ", Size - 1)>{});
        for (std::size_t i = 0; i < Size && i < capacity; ++i) {
            text[i] = name[i];
        }
    }

    [[nodiscard]] constexpr bool empty() const { return text[0] == '\0'; }
    constexpr void write_to(meta::sentence_writer& out) const { out << '\'' << text << '\''; }
    friend constexpr bool operator==(const layer_name& a, const layer_name& b) {
        return __builtin_strcmp(a.text, b.text) == 0;
    }
};

/// A layer that reads earlier layers besides the one before it has `using also_reads = layer_names<...>`.
template <layer_name... Names>
struct layer_names {};

namespace concepts {

/// A layer that knows its input.
template <class Layer>
concept connected_layer = std::derived_from<Layer, layer_defaults> && requires {
    { Layer::output } -> std::convertible_to<tensor_shape>;
};

/// A network, which can stand in another's topology.
template <class Net>
concept nestable = requires { typename Net::topology; };

/// A layer as users write it.
template <class Layer>
concept layer =
    nestable<Layer> || requires { typename Layer::nested; } ||
    (std::is_empty_v<Layer> &&
     (requires { typename Layer::also_reads; } || requires { typename Layer::template on<float, shape_of<1>>; }));

} // namespace concepts
} // namespace ctnn
