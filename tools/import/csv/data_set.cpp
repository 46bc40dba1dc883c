#include "data_set.hpp"

#include "cell.hpp"
#include "classes.hpp"
#include "column_kinds.hpp"
#include "columns.hpp"
#include "decimal_mark.hpp"
#include "limits.hpp"
#include "missing.hpp"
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

    // The cell is not missing, and the column holds numbers or truths.
    [[nodiscard]] double read(const record& row, const column& from) const {
        const std::string& cell = row.cells[from.index];
        if (from.kind == column::holding::truths) {
            return truth_in(cell);
        }
        const auto value = to_number(cell, decimal_mark, scalar);
        if (!value) {
            throw refusal("{}: {}", data.place(row, from.index), fault(cell));
        }
        return *value;
    }

    [[nodiscard]] std::string fault(const std::string& cell) const {
        if (cell.find(decimal_mark == '.' ? ',' : '.') != std::string::npos) {
            return fmt::format("{} is not a number where the decimal mark is '{}'; use one mark throughout, and no "
                               "thousands separators",
                               excerpt(cell), decimal_mark);
        }
        const bool fits_double = to_number(cell, decimal_mark, scalar_type::float64).has_value();
        return excerpt(cell) + " is out of range" + (fits_double ? " for float; pass --double" : "");
    }

    // The lower of two in the middle, so that it is a value of the column.
    [[nodiscard]] double median(const column& of) const {
        std::vector<double> values;
        for (const record& row : data.rows) {
            if (!of.lacks(row)) {
                values.push_back(read(row, of));
            }
        }
        if (values.empty()) {
            throw refusal("column {} has no value in the rows that are left; pass --ignore {}", of.index + 1,
                          data.option_for(of.index));
        }
        const auto middle = values.begin() + ((std::ssize(values) - 1) / 2);
        std::ranges::nth_element(values, middle);
        return *middle;
    }
};

// A spreadsheet's sums pass over empty cells.
void check_for_totals(const number_reader& numbers, const std::vector<column>& numeric) {
    std::vector<std::vector<double>> rows;
    for (const record& row : numbers.data.rows) {
        rows.emplace_back();
        for (const column& one : numeric) {
            rows.back().push_back(one.lacks(row) ? 0 : numbers.read(row, one));
        }
    }
    check_for_sums(numbers.data, rows);
}

void check_size(const data_set& result, std::size_t more_columns, std::string_view of_what) {
    const std::size_t values = result.samples.size() * (result.features.size() + more_columns);
    if (values > most_values) {
        throw refusal("with {} {} the header would hold {} numbers, and the limit is {}", more_columns, of_what, values,
                      most_values);
    }
}

void add_numbers(data_set& result, const number_reader& numbers, const column& from, bool as_target) {
    const table& data = numbers.data;
    std::optional<double> filling;
    (as_target ? result.targets : result.features).push_back(data.names[from.index]);
    for (std::size_t i = 0; i < data.rows.size(); ++i) {
        const bool lacks = from.lacks(data.rows[i]);
        filling = lacks && !filling ? numbers.median(from) : filling;
        (as_target ? result.samples[i].target : result.samples[i].input)
            .push_back(lacks ? filling.value_or(0) : numbers.read(data.rows[i], from));
    }
}

// One input for each word, which is 1 in the rows that have it.
void add_words(data_set& result, const table& data, const column& from) {
    const vocabulary known(data, from);
    if (known.words().empty()) {
        throw refusal("column {} has no value in the rows that are left; pass --ignore {}", from.index + 1,
                      data.option_for(from.index));
    }
    check_size(result, known.words().size(), "words");
    const std::size_t first = result.features.size();
    for (const std::string& word : known.words()) {
        result.features.push_back(data.names[from.index] + '=' + word);
    }
    for (std::size_t i = 0; i < data.rows.size(); ++i) {
        const record& row = data.rows[i];
        result.samples[i].input.resize(result.features.size());
        result.samples[i]
            .input[first + (from.lacks(row) ? known.commonest() : known.number_of(row.cells[from.index]))] = 1;
    }
}

void add_one_hot_targets(data_set& result, const classes& labels) {
    check_size(result, labels.names.size(), "classes");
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
    table data = read_table(text, given, remarks);
    const column_roles roles = assign_columns(data, given);
    if (!given.keep_totals) {
        check_for_captions(data, given.classify ? std::optional(roles.targets[0]) : std::nullopt);
    }

    // The inputs, and then what is predicted.
    std::vector<column> columns;
    columns.reserve(data.names.size());
    for (const std::size_t index : roles.inputs) {
        columns.push_back(input_column(data, index, std::ranges::count(roles.categorical, index) != 0, given));
    }
    for (const std::size_t index : given.classify ? std::vector<std::size_t>{} : roles.targets) {
        columns.push_back(predicted_column(data, index));
    }

    std::vector<column> numeric;
    std::vector<std::size_t> numeric_indices;
    std::vector<needed_column> needed;
    constexpr auto input = needed_column::role::input;
    constexpr auto predicted = needed_column::role::predicted;
    for (const column& one : columns) {
        if (one.kind == column::holding::numbers) {
            numeric.push_back(one);
            numeric_indices.push_back(one.index);
        }
        needed.push_back({one.index, needed.size() < roles.inputs.size() ? input : predicted,
                          [&one](const record& row) { return one.lacks(row); }});
    }
    if (given.classify) {
        const std::size_t index = roles.targets[0];
        needed.push_back({index, needed_column::role::classes,
                          [index, none = missing_classes(data, index, given)](const record& row) {
                              return none.contains(row.cells[index]);
                          }});
    }
    const number_reader numbers{
        data, given.decimal_mark ? *given.decimal_mark : find_decimal_mark(data, numeric_indices), scalar};
    if (!given.keep_totals) {
        check_for_totals(numbers, numeric);
    }
    check_for_row_numbers(data, roles);
    settle_missing_cells(data, needed, given.missing, remarks);

    data_set result;
    result.scalar = scalar;
    result.samples.resize(data.rows.size());
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (columns[i].kind == column::holding::words) {
            add_words(result, data, columns[i]);
        } else {
            add_numbers(result, numbers, columns[i], i >= roles.inputs.size());
        }
    }
    if (given.classify) {
        add_one_hot_targets(result, read_classes(data, roles.targets[0], given, remarks));
    }
    return result;
}

} // namespace ctnn::importer::csv
