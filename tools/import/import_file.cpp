#include "import_file.hpp"

#include "cpp_name.hpp"
#include "csv/data_set.hpp"
#include "csv/limits.hpp"
#include "csv/write_header.hpp"
#include "files.hpp"
#include "lower_case.hpp"
#include "onnx/import_model.hpp"
#include "vnnlib/write_header.hpp"

namespace ctnn::importer {
namespace {

std::string import_csv(const request& job, notes& remarks) {
    const std::string text = read_file(job.input, csv::most_mebibytes);
    return csv::write_header(csv::read_data_set(text, job.csv, job.scalar, remarks), job.name);
}

std::string import_claim(const request& job, notes& remarks) {
    return vnnlib::write_header(read_file(job.input, vnnlib::most_mebibytes), job.name, job.scalar, remarks);
}

struct format {
    std::string_view extension;
    std::string (*to_header)(const request&, notes&);
};

constexpr format formats[] = {{".csv", import_csv},  {".tsv", import_csv},          {".txt", import_csv},
                              {".data", import_csv}, {".onnx", onnx::import_model}, {".vnnlib", import_claim}};

const format& format_of(const std::filesystem::path& file) {
    const std::string extension = file.extension().string();
    std::string known;
    for (const format& candidate : formats) {
        if (lower_case(extension) == candidate.extension) {
            return candidate;
        }
        known += fmt::format(" {}", candidate.extension);
    }
    throw refusal("the extension {} is not one of{}", excerpt(extension), known);
}

} // namespace

notes import_file(const request& job) {
    check_object_name(job.name);
    if (std::error_code absent; std::filesystem::equivalent(job.input, job.output, absent)) {
        throw refusal("the output would overwrite the input: give -o another path");
    }
    const auto to_header = format_of(job.input).to_header;
    if (to_header != import_csv && job.csv != csv::options{}) {
        throw refusal("the options for columns and layout apply only to a CSV file");
    }
    if (to_header != onnx::import_model && job.onnx != onnx::options{}) {
        throw refusal("--dim, --state, --inputs and --outputs apply only to an ONNX model");
    }
    notes remarks;
    replace_file(job.output, to_header(job, remarks));
    return remarks;
}

} // namespace ctnn::importer
