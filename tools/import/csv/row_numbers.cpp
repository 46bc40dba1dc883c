#include "row_numbers.hpp"

#include "cell.hpp"
#include "is_one_of.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>

namespace ctnn::importer::csv {
namespace {

// The last word of "PassengerId", "row_no" or "Case No." is "id" or "no".
std::string last_word(const std::string& name) {
    const auto starts_word = [&](std::size_t i) {
        const auto before = static_cast<unsigned char>(name[i - 1]);
        return before == ' ' || before == '_' || before == '-' || before == '.' ||
               (std::islower(before) != 0 && std::isupper(static_cast<unsigned char>(name[i])) != 0);
    };
    std::size_t start = name.size() - 1;
    while (start > 0 && !starts_word(start)) {
        --start;
    }
    return loose_spelling(name.substr(start));
}

bool names_an_identifier(const std::string& name) {
    // A "heat index" or an "atomic number" is a quantity, so those words count only alone.
    return is_one_of(last_word(name), {"id", "idx", "no", "nr", "#"}) ||
           is_one_of(loose_spelling(name), {"index", "row", "rownum", "rownumber", "rowid", "rownames", "rowindex",
                                            "serial", "serialnumber", "sno", "unnamed:0", "obs", "record"});
}

// These may well count from one. R calls its row numbers "X", which is no axis.
bool names_an_axis(const std::string& name) {
    return name != "X" &&
           is_one_of(loose_spelling(name), {"x", "t", "time", "step", "second", "seconds", "minute", "minutes", "hour",
                                            "hours", "day", "days", "week", "month", "year", "age"});
}

// Nothing unless every cell is a whole number, and no two are equal.
std::vector<double> distinct_integers(const table& data, std::size_t column) {
    std::vector<double> numbers;
    std::set<double> seen;
    for (const record& row : data.rows) {
        const auto number = to_number(row.cells[column]);
        if (!number || *number != std::floor(*number) || !seen.insert(*number).second) {
            return {};
        }
        numbers.push_back(*number);
    }
    return numbers;
}

bool counts_from_zero_or_one(const std::vector<double>& numbers) {
    return (numbers[0] == 0 || numbers[0] == 1) &&
           std::ranges::adjacent_find(numbers, [](double a, double b) { return b != a + 1; }) == numbers.end();
}

// Whether the rows that have one target all stand together, and so their numbers tell the target.
bool is_grouped_by(const table& data, std::size_t target) {
    std::set<std::string_view> values;
    std::size_t groups = 0;
    for (std::size_t i = 0; i < data.rows.size(); ++i) {
        values.insert(data.rows[i].cells[target]);
        groups += i == 0 || data.rows[i].cells[target] != data.rows[i - 1].cells[target] ? 1 : 0;
    }
    return groups == values.size() && 2 * groups <= data.rows.size();
}

bool numbers_the_rows(const table& data, const column_roles& roles, std::size_t column) {
    const std::vector<double> numbers = distinct_integers(data, column);
    if (numbers.size() < 3) {
        return false;
    }
    if (names_an_identifier(data.names[column])) {
        return true;
    }
    // Under another name, a count may be a true input: the only one, or one in a short table.
    const std::size_t least_rows = !data.header_line || is_grouped_by(data, roles.targets[0]) ? 10 : 30;
    return counts_from_zero_or_one(numbers) && roles.inputs.size() > 1 && numbers.size() >= least_rows &&
           !names_an_axis(data.names[column]);
}

} // namespace

void check_for_row_numbers(const table& data, const column_roles& roles) {
    for (const std::size_t column : roles.inputs) {
        if (std::ranges::count(roles.kept, column) + std::ranges::count(roles.categorical, column) != 0) {
            continue;
        }
        // Data frames leave their index without a name.
        if (data.names[column].empty()) {
            throw refusal("line {}, column {}: this column has no name; name it, or pass --ignore {}",
                          data.header_line.value_or(0), column + 1, data.option_for(column));
        }
        if (numbers_the_rows(data, roles, column)) {
            throw refusal("{0}: this column looks like a row number or an ID; pass --ignore {1}, or --keep {1} if it "
                          "is a feature",
                          data.place(data.rows[0], column), data.option_for(column));
        }
    }
}

} // namespace ctnn::importer::csv
