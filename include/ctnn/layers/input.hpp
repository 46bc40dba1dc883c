// The first element of every topology.
// Technique: a pack of numbers becomes one constant of class type, from which every later shape is inferred.
#pragma once

#include <ctnn/layers/shape.hpp>

#include <cstddef>

namespace ctnn {

/// The shape of one sample: `input<4>`, `input<steps, features>` or `input<channels, height, width>`.
template <std::size_t... Extent>
struct input {
    static constexpr tensor_shape shape = shape_of<Extent...>;
};

namespace concepts {

template <class Input>
concept input = requires {
    { Input::shape } -> std::convertible_to<tensor_shape>;
};

} // namespace concepts
} // namespace ctnn
