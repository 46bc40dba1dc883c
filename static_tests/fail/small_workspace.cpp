// error: this workspace has 16 bytes but the call needs
#include <ctnn/ctnn.hpp>

using namespace ctnn;

basic_workspace<16> memory;
const auto y = mlp<2, 64, 1>{}({0, 1}, memory);
