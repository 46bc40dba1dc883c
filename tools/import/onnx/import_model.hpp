// A model into a header: read, translate, recognise, fuse, write.
#pragma once

#include "import_file.hpp"
#include "model.hpp"

namespace ctnn::importer::onnx {

made_header import_model(const request& job, notes& remarks);

// All but the reading, for any format. `found` holds what its reader found.
made_header header_for(model source, faults& found, const request& job, notes& remarks);

} // namespace ctnn::importer::onnx
