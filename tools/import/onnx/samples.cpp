#include "samples.hpp"

#include "csv/limits.hpp"
#include "csv/number_rows.hpp"
#include "files.hpp"
#include "limits.hpp"
#include "refusal.hpp"

#include <cmath>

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

} // namespace

samples read_samples(const options& given, std::int64_t input_size, std::int64_t output_size, scalar_type original,
                     double usual_tolerance) {
    if (given.inputs.empty() && given.outputs.empty()) {
        return {};
    }
    const std::string inputs = naming(given.inputs, [&] { return read_file(given.inputs, csv::most_mebibytes); });
    const std::string outputs = naming(given.outputs, [&] { return read_file(given.outputs, csv::most_mebibytes); });

    // One column shows no delimiter, and its 0,5 may be one number or two. So it is taken to be like the other file.
    const char in_inputs = csv::delimiter_of_numbers(input_size > 1 ? inputs : outputs);
    const char in_outputs = csv::delimiter_of_numbers(output_size > 1 ? outputs : inputs);
    samples read{
        naming(given.inputs,
               [&] { return csv::read_number_rows(inputs, in_inputs, input_size, most_checked_rows, original); }),
        naming(given.outputs,
               [&] { return csv::read_number_rows(outputs, in_outputs, output_size, most_checked_rows, original); }),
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
