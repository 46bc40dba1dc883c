// error: layer 1 changes the rate, so this network cannot stream
#include <ctnn/ctnn.hpp>

using namespace ctnn;

constexpr network<input<1, 8>, conv<1, sliding{.size = 2, .stride = 2}>> net{};
stream live{net};
