// ctnn.hpp leaves the words of imported.hpp to those who write `using namespace ctnn`.
#include <ctnn/ctnn.hpp>

using namespace ctnn;

namespace {
constexpr int scaled = 1, squared = 2, reciprocal = 3, take = 4, embedding = 5, clipped = 6;
} // namespace

static_assert(scaled + squared + reciprocal + take + embedding + clipped == 21);
