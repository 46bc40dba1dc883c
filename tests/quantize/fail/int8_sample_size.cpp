// error: the samples have 2 inputs but the network takes 3

#include <ctnn/ctnn.hpp>

using namespace ctnn;

constexpr sample<2, 1> rows[] = {{{0, 0}, {0}}, {{0, 1}, {1}}};
constexpr auto in_int8 = quantize(mlp<3, 1>::random(1), rows);
