// error: layer 1: it has no int8 form, since its terms have a hinge

#include <ctnn/ctnn.hpp>

using namespace ctnn;

// Too many terms for the trial that finds a in_int8 layer's hinge.
constexpr sample<40000, 1> rows[1];
const auto in_int8 = quantize(network<input<1, 40000>, prelu<>>{}, rows);
