// The classic multilayer perceptron, named by its widths alone.
// Technique: a pack expansion in an alias template turns a list of numbers into a list of layers, with no new type.
#pragma once

#include <ctnn/layers/activations.hpp>
#include <ctnn/layers/dense.hpp>
#include <ctnn/layers/input.hpp>
#include <ctnn/network/network.hpp>

#include <cstddef>

namespace ctnn {

/// `mlp<4, 6, 3>` is `network<input<4>, dense<6, sigmoid>, dense<3, sigmoid>>`.
template <std::size_t Inputs, std::size_t... Widths>
using mlp = network<input<Inputs>, dense<Widths, sigmoid>...>;

template <math::scalar T, std::size_t Inputs, std::size_t... Widths>
using basic_mlp = basic_network<T, input<Inputs>, dense<Widths, sigmoid>...>;

} // namespace ctnn
