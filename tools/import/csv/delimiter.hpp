// Which character separates a file's cells.
#pragma once

#include "limits.hpp"

#include <cstddef>
#include <string_view>

namespace ctnn::importer::csv {

// The candidate that cuts the first rows after `skip` lines into the most numbers, or the first of equals. In a table
// of words, it is the one that cuts the most rows.
// Rows in which it cuts a quoted cell count only to break a tie.
// The comma comes late and so loses a tie, since it may be a decimal mark: 1,5;2,5 is two numbers either way.
char find_delimiter(std::string_view text, std::size_t skip, std::string_view candidates = "\t;,",
                    std::size_t most_cells = most_columns);

} // namespace ctnn::importer::csv
