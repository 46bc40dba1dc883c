// error: this network ends with a sigmoid or a softmax, so it cannot give a target below the mean
#include <ctnn/ctnn.hpp>

constexpr ctnn::sample<1, 1> rows[] = {{{0}, {100}}, {{1}, {300}}};
constexpr auto net = ctnn::standardized_targets(ctnn::mlp<1, 1>::random(1), rows);
