// The whole job: pick a reader by the file's extension, and write the header that it makes.
#pragma once

#include "c_library.hpp"
#include "cpp_literal.hpp"
#include "csv/options.hpp"
#include "onnx/options.hpp"
#include "refusal.hpp"

#include <filesystem>
#include <string>
#include <vector>

namespace ctnn::importer {

struct request {
    std::filesystem::path input;
    std::filesystem::path output;
    std::string name;
    std::filesystem::path depfile{}; // none if it is empty
    scalar_type scalar = scalar_type::float32;
    csv::options csv{};
    onnx::options onnx{};
    std::filesystem::path c_source{}; // If there is one, `output` is its header for C.
};

struct made_header {
    std::string text;
    std::vector<std::filesystem::path> further_sources{}; // the files that were read, besides the input
    model_ends ends{};
};

// Throws a refusal, and leaves the output alone, unless the whole input could be imported.
notes import_file(const request& job);

} // namespace ctnn::importer
