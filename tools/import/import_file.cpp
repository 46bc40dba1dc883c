#include "import_file.hpp"

#include "cpp_name.hpp"
#include "csv/data_set.hpp"
#include "csv/limits.hpp"
#include "csv/number_rows.hpp"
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
    if (job.csv.plain) {
        return {csv::as_plain_numbers(text, job.scalar)};
    }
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

struct written_file {
    fs::path path;
    std::string_view option;
    std::string text;
};

// Every path is checked before the first is written.
void write_all(const std::vector<written_file>& files, const std::vector<fs::path>& sources) {
    for (std::size_t i = files.size(); i-- > 0;) {
        check_spares(sources, files[i].path, files[i].option);
        for (std::size_t k = 0; k < i; ++k) {
            if (are_one_file(files[i].path, files[k].path)) {
                throw refusal("{} and {} name the same file", files[i].option, files[k].option);
            }
        }
        if (const fs::path folder = fs::absolute(files[i].path).parent_path(); !fs::is_directory(folder)) {
            throw refusal("cannot write {}: there is no such folder", files[i].path.string());
        }
    }
    for (const written_file& file : files) {
        replace_file(file.path, file.text);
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
    const bool is_for_c = !job.c_source.empty();
    if (is_for_c && (to_header == import_csv || to_header == import_claim)) {
        throw refusal("--c-source applies only to a model");
    }

    notes remarks;
    request for_cpp = job;
    for_cpp.name = is_for_c ? c_network_name(job.name) : job.name;
    auto [header, sources, ends] = to_header(for_cpp, remarks);
    sources.insert(sources.begin(), job.input);

    // The header comes last, so that a build which finds it new finds the others new too.
    std::vector<written_file> files;
    if (!job.depfile.empty()) {
        files.push_back({job.depfile, "--depfile", depfile_text(job.output, sources)});
    }
    if (is_for_c) {
        files.push_back({job.c_source, "--c-source", c_source(job.name, ends, std::move(header))});
        header = c_header(job.name, ends);
    }
    files.push_back({job.output, "-o", std::move(header)});
    write_all(files, sources);
    return remarks;
}

} // namespace ctnn::importer
