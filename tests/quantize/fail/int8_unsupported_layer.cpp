// error: layer 2: it has no int8 form, since it states no form

#include <ctnn/ctnn.hpp>

using namespace ctnn;

constexpr sample<2, 1> rows[] = {{{0, 0}, {0}}, {{0, 1}, {1}}};
constexpr auto in_int8 = quantize(network<input<2>, dense<3>, layer_norm<>, dense<1>>::random(1), rows);
