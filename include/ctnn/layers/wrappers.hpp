// Wrappers that say how a layer sits in its network. Each inherits the layer and adds one fact, so they nest freely.
// Technique: a string literal as a template argument, by way of a class that copies its characters.
#pragma once

#include <ctnn/layers/activation.hpp>
#include <ctnn/layers/input.hpp>
#include <ctnn/layers/layer.hpp>

namespace ctnn {

/// Gives the layer's output a name. The network's input is always called "input".
template <layer_name Name, class Layer>
    requires concepts::layer_or_activation<Layer> || concepts::input<Layer>
struct named : detail::as_layer<Layer>::type {
    static constexpr layer_name label = Name;
};

/// Has the layer read `Name` in place of the layer before it.
template <layer_name Name, concepts::layer_or_activation Layer>
struct from : detail::as_layer<Layer>::type {
    static constexpr layer_name source = Name;
};

/// Training leaves the layer's parameters as they are.
template <concepts::layer Layer>
struct frozen : detail::as_layer<Layer>::type {
    static constexpr bool is_frozen = true;
};

/// The layer has no parameters of its own, and shares those of `Name`.
template <layer_name Name, concepts::layer Layer>
struct tied : detail::as_layer<Layer>::type {
    static constexpr layer_name owner = Name;
};

} // namespace ctnn
