// Rows of totals, which spreadsheets put among the data and which would each become one huge sample.
#pragma once

#include "table.hpp"

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace ctnn::importer::csv {

// Refuses a row at the top or the foot that has a caption such as "Total" or "Average", whatever its numbers are.
void check_for_captions(const table& data, std::optional<std::size_t> class_column);

// Refuses a row whose numbers are the sums of the rows above it or, at the top, of those below.
void check_for_sums(const table& data, std::span<const std::vector<double>> samples);

} // namespace ctnn::importer::csv
