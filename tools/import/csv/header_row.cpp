#include "header_row.hpp"

#include "cell.hpp"
#include "lower_case.hpp"

#include <algorithm>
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

// True of a class, and not of a column's name.
bool recurs_in_data(const std::string& text, std::size_t column, std::span<const record> below) {
    return std::ranges::any_of(below, [&](const record& row) {
        return column < row.cells.size() && row.cells[column] == text && has_number(row);
    });
}

std::set<std::string> names_asked_for(const options& given) {
    std::set<std::string> names;
    const auto add = [&names](const std::string& column) {
        if (!column.empty() && !is_number(column)) {
            names.insert(loose_spelling(column));
        }
    };
    add(given.classify.value_or(""));
    std::ranges::for_each(given.predict, add);
    std::ranges::for_each(given.ignore, add);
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

// Data frames also name their columns 0,1,2,3 by default. A shorter run is too likely to be data.
bool counts_from_zero(const record& row) {
    for (std::size_t column = 0; column < row.used_width(); ++column) {
        if (row.cells[column] != std::to_string(column)) {
            return false;
        }
    }
    return row.used_width() >= 4;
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
            if (!likely && holds_only_names(row, below)) {
                likely = index;
            }
        }
        if (!could_be_title(row, width)) {
            break;
        }
    }
    if (likely) {
        remarks.push_back(fmt::format("line {} was taken for the header", records[*likely].line));
    } else if (counts_from_zero(records[0])) {
        throw refusal("line {}, column 1: 0, 1, 2... may be names or data: pass --header or --no-header",
                      records[0].line);
    }
    return likely;
}

} // namespace ctnn::importer::csv
