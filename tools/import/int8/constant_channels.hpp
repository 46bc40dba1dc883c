// Drops the channels of an int8 network that are constant or that nothing reads. No byte of its output changes.
// Training leaves many filters dead: a MobileNet's late layers may have more of them than live ones.
#pragma once

#include "network.hpp"

namespace ctnn::importer::int8 {

void drop_constant_channels(std::vector<integer_layer>& layers);

} // namespace ctnn::importer::int8
