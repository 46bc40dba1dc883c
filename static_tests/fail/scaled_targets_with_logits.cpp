// error: this loss is for classes, but the network scales its targets
#include <ctnn/ctnn.hpp>
using namespace ctnn;

constexpr sample<1, 1> rows[] = {{{0}, {0}}, {{1}, {1}}};
const auto slopes =
    gradient(standardized_targets(network<input<1>, dense<1>>::random(1), rows), rows, binary_cross_entropy{});
