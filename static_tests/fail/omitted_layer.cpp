// error: this network was given the parameters of 1 layer but needs those of 2
#include <ctnn/ctnn.hpp>

using namespace ctnn;

constexpr mlp<2, 2, 1> net{{.weights = {{20, 20}, {-20, -20}}, .biases = {-10, 30}}};
