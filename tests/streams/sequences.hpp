// Compares a stream with its network on a whole sequence, bit for bit.
#pragma once

#include "../layers/scrambled.hpp"
#include "checks.hpp"

#include <ctnn/imported.hpp>

#include <cstddef>

namespace streaming {

using namespace ctnn;

inline constexpr std::size_t length = 80;

/// The index of number i of step t, in a tensor that has time along `axis`.
constexpr std::size_t place(const tensor_shape& shape, int axis, std::size_t t, std::size_t i) {
    const std::size_t after = shape.after(axis);
    return (((i / after * shape.along(axis)) + t) * after) + (i % after);
}

template <class Net>
typename Net::input_type noise() {
    math::random_numbers random(3);
    typename Net::input_type all;
    for (auto& number : all) {
        number = random.uniform(typename Net::value_type(1));
    }
    return all;
}

template <class Stream, class Net>
inputs_of<Stream> in_steps(const typename Net::input_type& all, int axis) {
    inputs_of<Stream> steps(Net::input_shape.along(axis));
    for (std::size_t t = 0; t < steps.size(); ++t) {
        for (std::size_t i = 0; i < Stream::input_size; ++i) {
            steps[t][i] = all[place(Net::input_shape, axis, t, i)];
        }
    }
    return steps;
}

/// `model` has the shapes of `Whole`, and `stepped` its layers, perhaps on another length. Their newest outputs line
/// up.
template <class Whole, class Stepped>
void check_steps(const auto& model, const Stepped& stepped, int input_axis, int output_axis) {
    const auto input = noise<Whole>();
    const auto whole = model(input);
    using live = stream<const Stepped&>;
    REQUIRE(live::input_size * Whole::input_shape.along(input_axis) == Whole::input_size);
    const auto outputs = outputs_every_way(live{stepped}, in_steps<live, Whole>(input, input_axis));

    const std::size_t given = Whole::output_shape.along(output_axis);
    REQUIRE((given <= outputs.size() && live::output_size * given == Whole::output_size));
    std::size_t wrong = 0;
    for (std::size_t t = 0; t < given; ++t) {
        for (std::size_t i = 0; i < live::output_size; ++i) {
            const auto expected = whole[place(Whole::output_shape, output_axis, t, i)];
            wrong += outputs[outputs.size() - given + t][i] == expected ? 0U : 1U;
        }
    }
    CHECK(wrong == 0);
}

template <class Whole, class Stepped = Whole>
void check_streams(int input_axis = 1, int output_axis = 1) {
    check_steps<Whole>(suite::scrambled<Whole>(), suite::scrambled<Stepped>(), input_axis, output_axis);
}

template <std::size_t Size, std::size_t Dilation = 1>
inline constexpr sliding causal{
    .size = Size, .padding = (Size - 1) * Dilation, .padding_after = 0, .dilation = Dilation};
template <std::size_t Size, std::size_t Dilation = 1>
inline constexpr sliding unpadded{.size = Size, .stride = 1, .dilation = Dilation};

} // namespace streaming
