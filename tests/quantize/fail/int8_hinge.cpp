// error: layer 1: it has no int8 form, since its terms have a hinge

#include <ctnn/ctnn.hpp>

using namespace ctnn;

constexpr sample<4, 1> rows[1];
constexpr auto in_int8 = quantize(network<input<1, 4>, prelu<>>{}, rows);
