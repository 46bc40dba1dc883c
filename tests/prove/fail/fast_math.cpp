// error: a proof needs strict floats
// flags: -ffast-math
#include <ctnn/imported.hpp>

using namespace ctnn;

// The program would divide by way of a reciprocal, and give 3.00000024.
constexpr network<input<7>, mean_along<0>> mean{};
constexpr auto claim = for_all(box<7>{{0, 0, 0, 0, 0, 0, 0}, {3, 3, 3, 3, 3, 3, 3}}, out<0> <= 3);
static_assert(proved<mean, claim>);
