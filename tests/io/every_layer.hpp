// One network with every kind of template argument that a header has to spell.
#pragma once

#include "../../examples/own_layer.hpp"

#include <ctnn/ctnn.hpp>

namespace stored {

using namespace ctnn;

template <class T>
using every_layer =
    basic_network<T, named<"the \"image\"", input<2, 4, 4>>, input_scaling<0>,
                  conv<2, sliding{.size = {3, 2}, .same = true}, leaky_relu<0.123456789012>, 2>, add<"input">, prelu<>,
                  max_pool<sliding{.size = 2, .stride = 1, .ceil = true}>,
                  average_pool<sliding{.size = 2, .padding = 1, .padding_after = 0}, false>, transpose<1, 2, 0>,
                  reshape<4, 2>, pad<0, 1, 0, -0.5>, slice<0, 1>, named<"h", gru<2>>, tied<"h", gru<2>>, rnn<2, relu>,
                  frozen<lstm<1>>, join<"h">, last_step, layer_norm<1e-3>, dropout<0.1>, clip<-1, 2.5F>,
                  example::polynomial, named<"y", dense<2, example::softsign>>, from<"y", softmax>>;

/// Drawn weights, and the numbers that are hardest to print.
template <class T>
every_layer<T> awkward() {
    using limits = std::numeric_limits<T>;
    auto net = every_layer<T>::random(1);
    net.template set_layer<0>({.weights = {limits::max(), limits::denorm_min()}, .biases = {-T(0), T(16777216)}});
    return net;
}

enum class flavour { plain, sweet };

template <flavour Flavour>
struct home_made : dense<Flavour == flavour::sweet ? 2 : 3> {};

} // namespace stored
