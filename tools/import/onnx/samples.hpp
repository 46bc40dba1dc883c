// Inputs and the outputs that the framework gave for them, which the header then checks.
#pragma once

#include "cpp_literal.hpp"
#include "options.hpp"

#include <cstdint>
#include <vector>

namespace ctnn::importer::onnx {

struct samples {
    std::vector<std::vector<double>> inputs, outputs;
    double tolerance = 0;
};

// They are read in the precision of the model, which is `original`.
samples read_samples(const options& given, std::int64_t input_size, std::int64_t output_size, scalar_type original,
                     double usual_tolerance);

} // namespace ctnn::importer::onnx
