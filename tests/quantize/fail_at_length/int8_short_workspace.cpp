// error: this workspace has 1 byte but the call needs

#include <ctnn/ctnn.hpp>

using namespace ctnn;

const int8_network<mlp<2, 3, 1>> net{};
basic_workspace<1> memory;
const auto y = net(std::array{0.0F, 1.0F}, memory);
