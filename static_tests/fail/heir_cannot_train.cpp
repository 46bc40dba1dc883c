// error: layer 1 has no backward step for its own forward, so it cannot be trained
#include "../../tests/crossing/own_layer.hpp"

using namespace ctnn;

constexpr sample<1, 1> rows[] = {{{1}, {2}}};
const auto run = train(network<input<1>, own::doubled<dense<1>>>::random(1), rows, training{});
