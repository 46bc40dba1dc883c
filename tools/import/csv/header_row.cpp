#include "header_row.hpp"

#include "cell.hpp"
#include "lower_case.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace ctnn::importer::csv {
namespace {

constexpr std::size_t most_title_rows = 50;

bool has_number(const record& row) { return std::ranges::any_of(row.cells, is_number); }

// "Iris, 1936" may be a title. A row that is mostly numbers, or has one and is as wide as the table, may not.
bool could_be_title(const record& row, std::size_t width) {
    const auto numbers = std::ranges::count_if(row.cells, is_number);
    const auto filled = std::ssize(row.cells) - std::ranges::count(row.cells, "");
    return numbers == 0 || (row.used_width() < width && 2 * numbers <= filled);
}

// True of a class, and not of a column's name. Where there are numbers, a row without any may be the header again.
bool recurs_in_data(const std::string& text, std::size_t column, std::span<const record> below) {
    return std::ranges::any_of(below, [&](const record& row) {
        return column < row.cells.size() && row.cells[column] == text &&
               (has_number(row) || std::ranges::none_of(below, has_number));
    });
}

std::set<std::string> names_asked_for(const options& given) {
    std::set<std::string> names;
    for (const std::string& column : given.columns()) {
        if (!column.empty() && !is_number(column)) {
            names.insert(loose_spelling(column));
        }
    }
    return names;
}

// A name that the user asked for marks the header, even among names that are numbers: 2019,2020,trend.
bool holds_one_of(const std::set<std::string>& names, const record& row, std::span<const record> below) {
    const auto name = std::ranges::find_if(row.cells, [&](auto& cell) { return names.contains(loose_spelling(cell)); });
    return name != row.cells.end() &&
           !(has_number(row) && recurs_in_data(*name, static_cast<std::size_t>(name - row.cells.begin()), below));
}

// Whether no cell could be a value, not even a damaged one such as 5.1x, NA or inf.
bool holds_only_names(const record& row, std::span<const record> below) {
    const auto could_be_name = [](const std::string& cell) {
        return !is_missing(cell) && lower_case(cell) != "inf" && cell.find_first_of("+-.0123456789") != 0;
    };
    // Data frames leave their first column, the index, without a name.
    const auto names = std::span(row.cells).first(row.used_width()).subspan(row.cells[0].empty() ? 1 : 0);
    if (!std::ranges::all_of(names, could_be_name)) {
        return false;
    }
    for (std::size_t column = 0; column < row.used_width(); ++column) {
        if (!row.cells[column].empty() && recurs_in_data(row.cells[column], column, below)) {
            return false;
        }
    }
    return true;
}

std::optional<double> plain_integer(const std::string& cell) {
    return cell.find_first_not_of("0123456789") == std::string::npos ? to_number(cell) : std::nullopt;
}

// Whole numbers that rise evenly along a row, from its first number on: 0,1,2 or 2019,2020,2021 or 400,410,420.
struct progression {
    std::size_t column = 0; // of the first
    std::size_t length = 0;
    double first = 0;
    double step = 0;

    explicit progression(const record& row)
        : column(static_cast<std::size_t>(std::ranges::find_if(row.cells, is_number) - row.cells.begin())) {
        for (const std::string& cell : std::span(row.cells).subspan(column)) {
            const std::optional<double> number = plain_integer(cell);
            if (!number) {
                break;
            }
            first = length == 0 ? *number : first;
            step = length == 1 ? *number - first : step;
            if (length > 0 && (step <= 0 || *number != first + (step * static_cast<double>(length)))) {
                break;
            }
            ++length;
        }
    }

    [[nodiscard]] bool counts_from(double start) const { return length >= 2 && first == start && step == 1; }
};

// A data frame names its columns 0,1,2... by default, and leaves its index, the first, without a name.
bool heads_a_data_frame(const record& row) {
    const progression run(row);
    return row.cells[0].empty() && run.column == 1 && run.counts_from(0);
}

// A long count is suspect in itself. A short one is as likely to be data, unless nothing below it is like it.
bool could_be_numbered_names(const record& row, std::span<const record> below) {
    constexpr std::size_t rows_to_compare = 5;
    for (std::size_t column = 0; column < row.used_width(); ++column) {
        if (!is_number(row.cells[column]) && recurs_in_data(row.cells[column], column, below)) {
            return false;
        }
    }
    const progression run(row);
    if ((run.counts_from(0) && run.length >= 3) || (run.counts_from(1) && run.length >= 4)) {
        return true;
    }
    const auto is_alike = [&](const record& other) {
        const auto number = run.column < other.cells.size() ? plain_integer(other.cells[run.column]) : std::nullopt;
        return number && std::abs(*number - run.first) <= run.step;
    };
    return (run.length >= 3 || run.counts_from(0) || run.counts_from(1)) && below.size() >= rows_to_compare &&
           std::ranges::none_of(below, is_alike);
}

} // namespace

std::optional<std::size_t> find_header_row(std::span<const record> records, std::size_t width, const options& given,
                                           notes& remarks) {
    if (given.has_header) {
        return *given.has_header ? std::optional<std::size_t>(0) : std::nullopt;
    }
    const std::set<std::string> names = names_asked_for(given);
    std::optional<std::size_t> likely;
    for (std::size_t index = 0; index < std::min(records.size(), most_title_rows + 1); ++index) {
        const record& row = records[index];
        const auto below = records.subspan(index + 1);
        if (row.used_width() >= width) {
            if (holds_one_of(names, row, below)) {
                return index;
            }
            if (!likely && (holds_only_names(row, below) || heads_a_data_frame(row))) {
                likely = index;
            }
        }
        // In a table of words, any row would pass for a title.
        if (!could_be_title(row, width) || (row.used_width() >= width && std::ranges::none_of(below, has_number))) {
            break;
        }
    }
    if (likely) {
        remarks.push_back(fmt::format("line {} was taken for the header", records[*likely].line));
    } else if (could_be_numbered_names(records[0], records.subspan(1))) {
        throw refusal("line {}, column 1: a row that counts, like 0, 1, 2, may be names or data: pass --header or "
                      "--no-header",
                      records[0].line);
    }
    return likely;
}

} // namespace ctnn::importer::csv
