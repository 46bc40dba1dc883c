// error: a stream takes a network, an int8 network or a feedback
#include <ctnn/ctnn.hpp>

using namespace ctnn;

stream<int> live{1};
