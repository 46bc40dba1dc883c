// error: layer 1 reaches back over 16777215 steps, so this network cannot stream
#include <ctnn/ctnn.hpp>

using namespace ctnn;

constexpr network<input<1, 1>,
                  conv<1, sliding{.size = 2, .padding = 1U << 24U, .padding_after = 0, .dilation = 1U << 24U}>>
    net{};
stream live{net};
