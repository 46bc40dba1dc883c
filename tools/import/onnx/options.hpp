// What the user says about a model.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace ctnn::importer::onnx {

struct options {
    std::vector<std::string> dimensions{}; // each NAME=LENGTH
    std::vector<std::string> state{};      // each INPUT=OUTPUT
    std::vector<std::string> fixed{};      // each INPUT=VALUE
    std::vector<std::string> chosen{};     // the tensors to give, in place of the model's outputs
    bool stays_float = false;              // A quantised model becomes a float network.

    // CSV files with a row for each sample that the network must reproduce.
    std::filesystem::path inputs{};
    std::filesystem::path outputs{};
    std::optional<double> tolerance{};

    friend bool operator==(const options&, const options&) = default;
};

} // namespace ctnn::importer::onnx
