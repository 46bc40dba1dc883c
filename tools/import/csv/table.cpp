#include "table.hpp"

#include "delimiter.hpp"
#include "header_row.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <span>

namespace ctnn::importer::csv {
namespace {

// The width that most rows have, or that reached that count first. One cell is a title, not a table, and has no vote.
template <class Measure>
std::size_t commonest_width(std::span<const record> records, Measure width_of) {
    std::map<std::size_t, std::size_t> votes;
    std::size_t winner = 1;
    for (const record& row : records) {
        const std::size_t width = width_of(row);
        if (width > 1 && ++votes[width] > votes[winner]) {
            winner = width;
        }
    }
    return winner;
}

// Rows may all end in the same padding of empty cells, up to `padded_width`.
void check_row_widths(const table& data, std::size_t padded_width) {
    const std::size_t width = data.names.size();
    for (const record& row : data.rows) {
        const std::size_t size = row.cells.size();
        if (size < width || row.used_width() > width || (size != width && size != padded_width)) {
            throw refusal("line {}, column {}: this row has {} cell{}, but {} {}{}", row.line,
                          std::min(size, width) + 1, size, size == 1 ? "" : "s",
                          data.header_line ? "the header has" : "the others have", width, data.advice_if_first(row));
        }
    }
}

} // namespace

std::string table::place(const record& row, std::size_t column) const {
    return fmt::format("line {}, column {}", row.line, column + 1) +
           (header_line ? fmt::format(" ({})", excerpt(names[column])) : "");
}

std::string table::option_for(std::size_t column) const {
    const std::string number = std::to_string(column + 1);
    return std::ranges::count(names, number) == 0 ? number : positional_name(column);
}

std::string table::advice_if_first(const record& row) const {
    if (row.line != rows.front().line) {
        return "";
    }
    return header_line ? "; if this row is not data, delete it"
                       : fmt::format("; if this row is not data, pass --skip {} for a title or --header", row.line);
}

std::string positional_name(std::size_t column) { return fmt::format("column_{}", column + 1); }

table read_table(std::string_view text, const options& given, notes& remarks) {
    table data;
    data.delimiter = given.delimiter ? *given.delimiter : find_delimiter(text, given.skip);
    auto [records, fault] = parse_records(text, data.delimiter, given.skip, std::numeric_limits<std::size_t>::max());
    if (fault) {
        throw refusal("{}", *fault);
    }
    if (records.empty()) {
        throw refusal("the file has no rows");
    }

    const std::size_t padded_width = commonest_width(records, [](const record& row) { return row.cells.size(); });
    const std::size_t used_width = commonest_width(records, [](const record& row) { return row.used_width(); });
    if (padded_width == 1) {
        throw refusal("line {}, column 1: the rows have one cell each; separate cells by commas, semicolons or tabs, "
                      "or pass --delimiter",
                      records[0].line);
    }

    if (const auto index = find_header_row(records, used_width, given, remarks)) {
        const record& header = records[*index];
        if (*index > 0) {
            remarks.push_back(fmt::format("the text above line {} was taken for a title", header.line));
        }
        data.header_line = header.line;
        data.names = header.cells;
        data.names.resize(header.used_width());
        records.erase(records.begin(), records.begin() + static_cast<std::ptrdiff_t>(*index + 1));
        if (records.empty()) {
            throw refusal("line {}: the header has no rows below it", *data.header_line);
        }
    } else {
        std::size_t width = used_width;
        for (const record& row : records) {
            width = std::max(width, row.cells.size() == padded_width ? row.used_width() : 0);
        }
        for (std::size_t column = 0; column < width; ++column) {
            data.names.push_back(positional_name(column));
        }
    }
    data.rows = std::move(records);
    check_row_widths(data, padded_width);
    return data;
}

} // namespace ctnn::importer::csv
