#include "import_file.hpp"

#include "cpp_name.hpp"
#include "csv/data_set.hpp"
#include "csv/limits.hpp"
#include "csv/write_header.hpp"
#include "depfile.hpp"
#include "files.hpp"
#include "lower_case.hpp"
#include "onnx/import_model.hpp"
#include "tflite/import_model.hpp"
#include "vnnlib/write_header.hpp"

namespace ctnn::importer {
namespace {

namespace fs = std::filesystem;

made_header import_csv(const request& job, notes& remarks) {
    const std::string text = read_file(job.input, csv::most_mebibytes);
    return {csv::write_header(csv::read_data_set(text, job.csv, job.scalar, remarks), job.name)};
}

made_header import_claim(const request& job, notes& remarks) {
    return {vnnlib::write_header(read_file(job.input, vnnlib::most_mebibytes), job.name, job.scalar, remarks)};
}

struct format {
    std::string_view extension;
    made_header (*to_header)(const request&, notes&);
};

constexpr format formats[] = {{".csv", import_csv},          {".tsv", import_csv},
                              {".txt", import_csv},          {".data", import_csv},
                              {".onnx", onnx::import_model}, {".tflite", tflite::import_model},
                              {".vnnlib", import_claim}};

const format& format_of(const fs::path& file) {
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

// Also by way of a link, or of another spelling of the path.
bool are_one_file(const fs::path& a, const fs::path& b) {
    std::error_code absent;
    return fs::equivalent(a, b, absent) || fs::absolute(a).lexically_normal() == fs::absolute(b).lexically_normal();
}

void check_spares(const std::vector<fs::path>& sources, const fs::path& output, std::string_view option) {
    for (const fs::path& source : sources) {
        if (are_one_file(source, output)) {
            throw refusal("the output would overwrite the input {}: give {} another path",
                          excerpt(source.filename().string()), option);
        }
    }
}

} // namespace

notes import_file(const request& job) {
    check_object_name(job.name);
    const auto to_header = format_of(job.input).to_header;
    if (to_header != import_csv && job.csv != csv::options{}) {
        throw refusal("the options for columns and layout apply only to a CSV file");
    }
    if ((to_header == import_csv || to_header == import_claim) && job.onnx != onnx::options{}) {
        throw refusal("--dim, --state, --fix, --output, --float, --inputs and --outputs apply only to a model");
    }
    notes remarks;
    auto [header, sources] = to_header(job, remarks);
    sources.insert(sources.begin(), job.input);
    check_spares(sources, job.output, "-o");
    if (!job.depfile.empty()) {
        check_spares(sources, job.depfile, "--depfile");
        if (are_one_file(job.depfile, job.output)) {
            throw refusal("-o and --depfile name the same file");
        }
        replace_file(job.depfile, depfile_text(job.output, sources));
    }
    replace_file(job.output, header);
    return remarks;
}

} // namespace ctnn::importer
