// A network with what every_layer.hpp lacks: imported and sparse layers, a nested network, and further arguments.
#pragma once

#include "every_layer.hpp"

#include <ctnn/imported.hpp>

namespace stored {

using inner = network<input<2>, named<"x", sparse<2, kept_blocks<2, 0b11>>>, scaled<2.0, 0.5>, add<"x">>;

using further_layers =
    network<input<2>, named<"x", home_made<flavour::sweet>>, frozen<const inner>, named<"y", inner>, tied<"y", inner>,
            clip<0, math::infinity<double>>, combine<detail::subtraction, "x">, max_with<"y">, sin_, add_constant<2>,
            take<0, 1, 0>, reshape<1, 2>, starting_from<"x", gru<2>>, mean_along<0>>;

} // namespace stored
