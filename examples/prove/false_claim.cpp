// error: the claim is false: the input {0.23146397, 0.28560922} gives {0.8443448}
#include <ctnn/ctnn.hpp>

using namespace ctnn;

constexpr mlp<2, 2, 1> gate{{.weights = {{20, 20}, {-20, -20}}, .biases = {-10, 30}},
                            {.weights = {{20, 20}}, .biases = {-30}}};

// This does not compile: 0.3 from the corner is too far.
constexpr auto claim = for_all(box<2>{.lower = {0, 0}, .upper = {0.3F, 0.3F}}, out<0> < 0.5);
static_assert(proved<gate, claim>);
