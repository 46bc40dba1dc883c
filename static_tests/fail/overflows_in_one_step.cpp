// error: training diverged in epoch 1: lower the rate, scale the inputs or set clip_norm
#include <ctnn/ctnn.hpp>

using namespace ctnn;

constexpr sample<2, 1> table[] = {{{1e10F, -1e10F}, {1}}, {{1e10F, 1e10F}, {0}}};
constexpr auto start = network<input<2>, dense<3>, dense<1>>::random(1);
constexpr training recipe{.optimizer = sgd{.rate = 1e20}};
constexpr auto net = trained<start, table, recipe>;
