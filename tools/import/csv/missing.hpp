// Rows that lack a value: counted in one message, or left out.
#pragma once

#include "column_kinds.hpp"
#include "options.hpp"
#include "refusal.hpp"
#include "table.hpp"

#include <cstddef>
#include <functional>
#include <vector>

namespace ctnn::importer::csv {

struct needed_column {
    std::size_t index;
    bool is_target; // It is never filled, since that would make up what is to be learned.
    std::function<bool(const record&)> lacks;
};

// Afterwards only inputs lack values, and only if the user asked to fill them.
void settle_missing_cells(table& data, std::vector<needed_column> columns, missing_cells choice, notes& remarks);

} // namespace ctnn::importer::csv
