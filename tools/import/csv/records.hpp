// Text into rows of cells, through libcsv, each row with the line that it came from.
#pragma once

#include "limits.hpp"

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ctnn::importer::csv {

struct record {
    std::size_t line = 0;
    std::vector<std::string> cells; // without their quotes and surrounding spaces

    // The count of cells up to the last that holds anything: spreadsheets pad rows with empty ones.
    [[nodiscard]] std::size_t used_width() const;
};

struct parsed_text {
    std::vector<record> records;      // blank rows are left out
    std::optional<std::string> fault; // why parsing stopped early, as a message
};

// Passes over `skip` lines, then parses until the text ends, a fault is met or there are `most_records`.
parsed_text parse_records(std::string_view text, char delimiter, std::size_t skip, std::size_t most_records,
                          std::size_t most_cells = most_columns);

} // namespace ctnn::importer::csv
