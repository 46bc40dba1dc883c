// error: layer 1 needs the whole sequence at once, so this network cannot stream
#include "../../tests/crossing/own_layer.hpp"

using namespace ctnn;

constexpr auto net = network<input<2, 1>, own::doubled<gru<2>>, last_step>::random(1);
stream live{net};
