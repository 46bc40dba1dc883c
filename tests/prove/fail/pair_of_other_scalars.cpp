// error: one network computes in float and the other in double
#include <ctnn/ctnn.hpp>
using namespace ctnn;

constexpr side_by_side pair{network<input<1>, relu>{}, basic_network<double, input<1>, relu>{}};
