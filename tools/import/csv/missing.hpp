// Rows that lack a value: counted in one message, or left out.
#pragma once

#include "options.hpp"
#include "refusal.hpp"
#include "table.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace ctnn::importer::csv {

struct needed_column {
    enum class role : std::uint8_t { input, predicted, classes };

    std::size_t index;
    role use; // Only an input is filled, since anything else would make up what is to be learned.
    std::function<bool(const record&)> lacks;
};

// Afterwards only inputs lack values, and only if the user asked to fill them.
void settle_missing_cells(table& data, std::vector<needed_column> columns, missing_cells choice, notes& remarks);

} // namespace ctnn::importer::csv
