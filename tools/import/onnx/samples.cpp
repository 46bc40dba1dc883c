#include "samples.hpp"

#include "csv/cell.hpp"
#include "csv/delimiter.hpp"
#include "csv/limits.hpp"
#include "csv/records.hpp"
#include "files.hpp"
#include "limits.hpp"
#include "refusal.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace ctnn::importer::onnx {
namespace {

// Runs `read`, and puts the file's name before any refusal.
auto naming(const std::filesystem::path& file, const auto& read) {
    try {
        return read();
    } catch (const refusal& fault) {
        throw refusal("{}: {}", file.string(), fault.what());
    }
}

// NumPy's savetxt separates by spaces, which a data set's cells may hold but numbers never do.
char delimiter_of(std::string_view text) { return csv::find_delimiter(text, 0, "\t;, ", most_computed); }

bool is_heading(const csv::record& row) {
    return std::ranges::none_of(row.cells, csv::is_number) && !std::ranges::all_of(row.cells, csv::is_missing);
}

// The mark of the first number that has one. No program writes samples with thousands separators.
char decimal_mark_of(std::span<const csv::record> rows) {
    for (const csv::record& row : rows) {
        for (const std::string& cell : row.cells) {
            if (const std::size_t mark = cell.find_first_of(".,"); mark != std::string::npos) {
                return cell[mark];
            }
        }
    }
    return '.';
}

std::vector<double> numbers_in(const csv::record& row, std::int64_t size, char decimal_mark, scalar_type scalar) {
    if (std::cmp_not_equal(row.used_width(), size)) {
        throw refusal("line {} has {} number{}, but the network has {}", row.line, row.used_width(),
                      row.used_width() == 1 ? "" : "s", size);
    }
    std::vector<double> list;
    for (std::size_t column = 0; column < row.used_width(); ++column) {
        const auto number = csv::to_number(row.cells[column], decimal_mark, scalar);
        if (!number) {
            throw refusal("line {}, column {}: {} is not a number in range, with the decimal mark '{}'", row.line,
                          column + 1, excerpt(row.cells[column]), decimal_mark);
        }
        list.push_back(*number);
    }
    return list;
}

std::vector<std::vector<double>> rows_in(std::string_view text, char delimiter, std::int64_t size, scalar_type scalar) {
    constexpr std::size_t most_headings = 50;
    const auto [records, fault] =
        csv::parse_records(text, delimiter, 0, most_headings + most_checked_rows + 1, most_computed);
    if (fault) {
        throw refusal("{}", *fault);
    }
    std::span data(records);
    for (std::size_t skipped = 0; skipped < most_headings && !data.empty() && is_heading(data[0]); ++skipped) {
        data = data.subspan(1);
    }
    if (data.empty() || data.size() > most_checked_rows) {
        throw refusal("it must have 1 to {} rows of numbers", most_checked_rows);
    }
    const char decimal_mark = decimal_mark_of(data);
    std::vector<std::vector<double>> rows;
    for (const csv::record& row : data) {
        rows.push_back(numbers_in(row, size, decimal_mark, scalar));
    }
    return rows;
}

} // namespace

samples read_samples(const options& given, std::int64_t input_size, std::int64_t output_size, scalar_type original,
                     double usual_tolerance) {
    if (given.inputs.empty() && given.outputs.empty()) {
        return {};
    }
    const std::string inputs = naming(given.inputs, [&] { return read_file(given.inputs, csv::most_mebibytes); });
    const std::string outputs = naming(given.outputs, [&] { return read_file(given.outputs, csv::most_mebibytes); });

    // One column shows no delimiter, and its 0,5 may be one number or two. So it is taken to be like the other file.
    const char in_inputs = delimiter_of(input_size > 1 ? inputs : outputs);
    const char in_outputs = delimiter_of(output_size > 1 ? outputs : inputs);
    samples read{naming(given.inputs, [&] { return rows_in(inputs, in_inputs, input_size, original); }),
                 naming(given.outputs, [&] { return rows_in(outputs, in_outputs, output_size, original); }),
                 given.tolerance.value_or(usual_tolerance)};
    if (read.inputs.size() != read.outputs.size()) {
        throw refusal("there are {} rows of inputs but {} of outputs", read.inputs.size(), read.outputs.size());
    }
    if (!std::isfinite(read.tolerance) || read.tolerance < 0) {
        throw refusal("--tolerance must be a number of 0 or more");
    }
    return read;
}

} // namespace ctnn::importer::onnx
