// A .tflite file into a header. It is read into the model that ONNX files are read into, with operators of its own.
#pragma once

#include "import_file.hpp"

namespace ctnn::importer::tflite {

made_header import_model(const request& job, notes& remarks);

} // namespace ctnn::importer::tflite
