// error: this network was given the parameters of 3 layers but needs those of 5
#include <ctnn/ctnn.hpp>

using namespace ctnn;

constexpr mlp<1, 1, 1, 1, 1, 1> net{{{{1}}, {0}}, {{{2}}, {0}}, {{{3}}, {0}}};
