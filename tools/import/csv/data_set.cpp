#include "data_set.hpp"

#include "cell.hpp"
#include "classes.hpp"
#include "columns.hpp"
#include "decimal_mark.hpp"
#include "limits.hpp"
#include "row_numbers.hpp"
#include "table.hpp"
#include "totals.hpp"

#include <algorithm>

namespace ctnn::importer::csv {
namespace {

// Reads cells as numbers, or says exactly why one is not.
struct number_reader {
    const table& data;
    char decimal_mark;
    scalar_type scalar;

    [[nodiscard]] std::vector<double> read(const record& row, const std::vector<std::size_t>& columns) const {
        std::vector<double> values;
        values.reserve(columns.size());
        for (const std::size_t column : columns) {
            const auto value = to_number(row.cells[column], decimal_mark, scalar);
            if (!value) {
                throw refusal("{}: {}", data.place(row, column), fault(row, column));
            }
            values.push_back(*value);
        }
        return values;
    }

    [[nodiscard]] std::string fault(const record& row, std::size_t column) const {
        const std::string& cell = row.cells[column];
        if (is_number(cell)) {
            if (cell.find(decimal_mark == '.' ? ',' : '.') != std::string::npos) {
                return fmt::format("{} is not a number where the decimal mark is '{}'; use one mark throughout, and no "
                                   "thousands separators",
                                   excerpt(cell), decimal_mark);
            }
            const bool fits_double = to_number(cell, decimal_mark, scalar_type::float64).has_value();
            return excerpt(cell) + " is out of range" + (fits_double ? " for float; pass --double" : "");
        }
        const std::string cause = cell.empty() ? "the value is missing" : excerpt(cell) + " is not a number";
        if (std::ranges::none_of(data.rows, [column](const record& other) { return is_number(other.cells[column]); })) {
            return fmt::format("{}; to leave this column out, pass --ignore {}", cause, data.option_for(column));
        }
        const bool could_be_a_heading = !data.header_line || std::ranges::none_of(row.cells, is_number);
        return cause + (could_be_a_heading ? data.advice_if_first(row) : "");
    }
};

std::vector<std::string> names_of(const table& data, const std::vector<std::size_t>& columns) {
    std::vector<std::string> names;
    names.reserve(columns.size());
    for (const std::size_t column : columns) {
        names.push_back(data.names[column]);
    }
    return names;
}

void add_one_hot_targets(data_set& result, const classes& labels) {
    const std::size_t values = result.samples.size() * (result.features.size() + labels.names.size());
    if (values > most_values) {
        throw refusal("with {} classes the header would hold {} numbers, and the limit is {}", labels.names.size(),
                      values, most_values);
    }
    result.is_one_hot = true;
    result.targets = labels.names;
    for (std::size_t row = 0; row < result.samples.size(); ++row) {
        result.samples[row].target.resize(labels.names.size());
        result.samples[row].target[labels.of_row[row]] = 1;
    }
}

} // namespace

data_set read_data_set(std::string_view text, const options& given, scalar_type scalar, notes& remarks) {
    if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
        throw refusal("line {}: a zero byte is not text; save the file as CSV in UTF-8",
                      std::ranges::count(text.substr(0, zero), '\n') + 1);
    }
    const table data = read_table(text, given, remarks);
    const column_roles roles = assign_columns(data, given);
    const auto predicted = given.classify ? std::vector<std::size_t>{} : roles.targets;
    if (!given.keep_totals) {
        check_for_captions(data, given.classify ? std::optional(roles.targets[0]) : std::nullopt);
    }

    std::vector<std::size_t> numeric = roles.inputs;
    numeric.insert(numeric.end(), predicted.begin(), predicted.end());
    const number_reader numbers{data, given.decimal_mark ? *given.decimal_mark : find_decimal_mark(data, numeric),
                                scalar};

    data_set result;
    result.scalar = scalar;
    result.features = names_of(data, roles.inputs);
    result.targets = names_of(data, predicted);
    for (const record& row : data.rows) {
        result.samples.push_back({numbers.read(row, roles.inputs), numbers.read(row, predicted)});
    }
    if (!given.keep_totals) {
        check_for_sums(data, result.samples);
    }
    check_for_row_numbers(data, roles);
    if (given.classify) {
        add_one_hot_targets(result, read_classes(data, roles.targets[0], given, remarks));
    }
    return result;
}

} // namespace ctnn::importer::csv
