// error: a proof needs strict floats
// flags: -O1 -freciprocal-math
#include <ctnn/ctnn.hpp>

using namespace ctnn;

constexpr network<input<1>, relu> net{};
constexpr auto claim = stays_finite(box<1>{{0}, {1}});
static_assert(proved<net, claim>);
