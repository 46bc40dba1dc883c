// error: in the validation rows, the samples have 3 inputs but the network takes 2
#include <ctnn/ctnn.hpp>

using namespace ctnn;

constexpr split_data parts{std::array<sample<2, 1>, 4>{}, std::array<sample<3, 1>, 2>{}};
const auto run = train(mlp<2, 1>::random(1), parts, training{});
