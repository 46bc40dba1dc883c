// Reads a .tflite file, once FlatBuffers' verifier has passed it.
#pragma once

#include "middle.hpp"

#include <filesystem>

namespace ctnn::importer::tflite {

// Throws if the file is no model. What is wrong with an input goes to `found`.
onnx::model read_model(const std::filesystem::path& file, onnx::faults& found, notes& remarks);

} // namespace ctnn::importer::tflite
