// error: layer 3 keeps no past in int8, so this network cannot stream
#include <ctnn/ctnn.hpp>

using namespace ctnn;

constexpr int8_network<network<input<1, 4>, conv<2, sliding{.size = 2}>, pad<1, 1, 0>, slice<1, 0, -1>>> net{};
stream live{net};
