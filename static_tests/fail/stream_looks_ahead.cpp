// error: layer 1 looks ahead in time, so this network cannot stream
#include <ctnn/ctnn.hpp>

using namespace ctnn;

constexpr auto net = network<input<1, 8>, conv<1, sliding{.size = 3, .same = true}>>::random(1);
stream live{net};
