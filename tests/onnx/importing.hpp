// Imports a file as the tool does, for the tests of each format of model.
#pragma once

#include "catch.hpp"
#include "files.hpp"
#include "import_file.hpp"

#include <filesystem>
#include <fstream>
#include <string>

namespace importing {

namespace fs = std::filesystem;
using ctnn::importer::request;
using onnx_options = ctnn::importer::onnx::options;

inline const fs::path corpus = CORPUS_FOLDER;

inline fs::path written(const std::string& name, const std::string& bytes) {
    const fs::path path = fs::path(SCRATCH_FOLDER) / name;
    fs::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << bytes;
    return path;
}

/// The header, or else "refused: " and the message. A refusal must leave the old output alone.
inline std::string imported(const fs::path& file, const onnx_options& options = {}) {
    const request job{.input = file, .output = written("out.hpp", "old"), .name = "net", .onnx = options};
    try {
        ctnn::importer::import_file(job);
        return ctnn::importer::read_file(job.output, 256);
    } catch (const ctnn::importer::refusal& fault) {
        REQUIRE(ctnn::importer::read_file(job.output, 1) == "old");
        return std::string("refused: ") + fault.what();
    }
}

using containing = decltype(ContainsSubstring(""));

struct is_refused_for : containing {
    explicit is_refused_for(const std::string& cause) : containing(ContainsSubstring(cause)) {}
    bool match(const std::string& text) const override {
        return text.starts_with("refused: ") && containing::match(text);
    }
};

} // namespace importing
