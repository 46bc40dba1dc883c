// The published models that CTNN_REAL_MODELS names, MLPerf Tiny among them.
#include "reference.hpp"

#include <ctnn_generated/every_model.hpp>

TEST_CASE("every published model gives the outputs of TFLite's reference kernels") {
    for_each_model(matches_reference);
}
