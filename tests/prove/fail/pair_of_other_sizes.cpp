// error: side by side, both networks need the same sizes
#include <ctnn/ctnn.hpp>
using namespace ctnn;

constexpr side_by_side pair{network<input<1>, relu>{}, network<input<2>, relu>{}};
