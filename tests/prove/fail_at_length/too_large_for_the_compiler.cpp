// error: too_long_for_the_compiler
#include <ctnn/ctnn.hpp>

using namespace ctnn;

constexpr network<input<4>, dense<700>, dense<700>, dense<1>> net;
constexpr auto ranges = output_ranges(net, box_around(std::array<float, 4>{}, 1));
