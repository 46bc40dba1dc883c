// A CSV file as a rectangle of text: titles set aside, the header found, and every row as wide as the next.
#pragma once

#include "options.hpp"
#include "records.hpp"
#include "refusal.hpp"

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ctnn::importer::csv {

struct table {
    char delimiter = ',';
    std::optional<std::size_t> header_line;
    std::vector<std::string> names; // one a column: column_1, column_2... where there is no header
    std::vector<record> rows;       // never empty, and each has a cell for every name

    // The start of a message about one cell: line 3, column 2 ("sepal_width").
    [[nodiscard]] std::string place(const record& row, std::size_t column) const;

    // How an option can name a column: by its number, or as column_3 where another column is named "3".
    [[nodiscard]] std::string option_for(std::size_t column) const;

    // The end of a message about a row, in case it was never meant as data.
    [[nodiscard]] std::string advice_if_first(const record& row) const;
};

// column_1 for the first, and so on.
std::string positional_name(std::size_t column);

table read_table(std::string_view text, const options& given, notes& remarks);

} // namespace ctnn::importer::csv
