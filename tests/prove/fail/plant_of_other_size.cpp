// error: the plant must take the controller's 2 inputs and 2 outputs, but takes 2
#include <ctnn/ctnn.hpp>
using namespace ctnn;

constexpr closed_loop loop{network<input<2>, relu>{}, network<input<2>, relu>{}};
