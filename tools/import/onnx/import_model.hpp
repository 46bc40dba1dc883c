// An ONNX file into a header: read, translate, recognise, fuse, write.
#pragma once

#include "import_file.hpp"

namespace ctnn::importer::onnx {

made_header import_model(const request& job, notes& remarks);

} // namespace ctnn::importer::onnx
