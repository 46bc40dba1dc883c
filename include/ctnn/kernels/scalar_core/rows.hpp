// A formula on each number of a row, on a processor with no vectors.
// Technique: the definition is the right loop already. `flatten` inlines the formula, whose constants then stay in
// registers.
#pragma once

#include <ctnn/definitions/rows.hpp>
#include <ctnn/kernels/targets.hpp>

namespace ctnn::kernels::inline CTNN_TARGET::scalar_core {

[[gnu::flatten]] inline void map(auto& result, const auto& formula, const auto&... rows) {
    definitions::map(result, formula, rows...);
}

} // namespace ctnn::kernels::inline CTNN_TARGET::scalar_core
