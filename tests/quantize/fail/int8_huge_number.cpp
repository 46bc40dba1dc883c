// error: calibration met no sample, a NaN, or a number beyond 2^40

#include <ctnn/ctnn.hpp>

using namespace ctnn;

constexpr sample<2, 1> rows[] = {{{0, 1e20}, {0}}};
constexpr auto net = mlp<2, 1>::random(1);
constexpr auto in_int8 = quantized<net, rows>;
