#include "number_rows.hpp"

#include "cell.hpp"
#include "delimiter.hpp"
#include "records.hpp"
#include "refusal.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <utility>

namespace ctnn::importer::csv {
namespace {

bool is_heading(const record& row) {
    return std::ranges::none_of(row.cells, is_number) && !std::ranges::all_of(row.cells, is_missing);
}

// The mark of the first number that has one. No program writes samples with thousands separators.
char decimal_mark_of(std::span<const record> rows) {
    for (const record& row : rows) {
        for (const std::string& cell : row.cells) {
            if (const std::size_t mark = cell.find_first_of(".,"); mark != std::string::npos) {
                return cell[mark];
            }
        }
    }
    return '.';
}

std::vector<double> numbers_in(const record& row, std::int64_t size, char decimal_mark, scalar_type scalar,
                               const char* whose) {
    if (std::cmp_not_equal(row.used_width(), size)) {
        throw refusal("line {} has {} number{}, but {} has {}", row.line, row.used_width(),
                      row.used_width() == 1 ? "" : "s", whose, size);
    }
    std::vector<double> list;
    for (std::size_t column = 0; column < row.used_width(); ++column) {
        const auto number = to_number(row.cells[column], decimal_mark, scalar);
        if (!number) {
            throw refusal("line {}, column {}: {} is not a number in range, with the decimal mark '{}'", row.line,
                          column + 1, excerpt(row.cells[column]), decimal_mark);
        }
        list.push_back(*number);
    }
    return list;
}

} // namespace

// NumPy's savetxt separates by spaces, which a data set's cells may hold but numbers never do.
char delimiter_of_numbers(std::string_view text) { return find_delimiter(text, 0, "\t;, ", most_numbers_in_a_row); }

std::vector<std::vector<double>> read_number_rows(std::string_view text, char delimiter,
                                                  std::optional<std::int64_t> size, std::size_t most_rows,
                                                  scalar_type scalar) {
    constexpr std::size_t most_headings = 50;
    const auto [records, fault] =
        parse_records(text, delimiter, 0, most_headings + most_rows + 1, most_numbers_in_a_row);
    if (fault) {
        throw refusal("{}", *fault);
    }
    std::span data(records);
    for (std::size_t skipped = 0; skipped < most_headings && !data.empty() && is_heading(data[0]); ++skipped) {
        data = data.subspan(1);
    }
    if (data.empty() || data.size() > most_rows) {
        throw refusal("it must have 1 to {} rows of numbers", most_rows);
    }
    const char decimal_mark = decimal_mark_of(data);
    std::vector<std::vector<double>> rows;
    for (const record& row : data) {
        rows.push_back(numbers_in(row, size.value_or(static_cast<std::int64_t>(data[0].used_width())), decimal_mark,
                                  scalar, size ? "the network" : "the first row"));
    }
    return rows;
}

std::string as_plain_numbers(std::string_view text, scalar_type scalar) {
    const auto rows = read_number_rows(text, delimiter_of_numbers(text), std::nullopt, most_values, scalar);
    std::string plain = fmt::format("{}\n", rows[0].size());
    for (const std::vector<double>& row : rows) {
        plain += fmt::format("{}\n", fmt::join(row, " "));
    }
    return plain;
}

} // namespace ctnn::importer::csv
