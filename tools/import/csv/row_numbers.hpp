// Columns that only number the rows. A network would learn the order of the file from one, and in a file that is sorted
// by class it would score well and know nothing.
#pragma once

#include "columns.hpp"
#include "table.hpp"

namespace ctnn::importer::csv {

// Refuses such a column among the inputs, unless the user asked to keep it.
void check_for_row_numbers(const table& data, const column_roles& roles);

} // namespace ctnn::importer::csv
