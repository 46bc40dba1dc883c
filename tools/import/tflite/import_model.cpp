#include "import_model.hpp"

#include "onnx/import_model.hpp"
#include "read_model.hpp"

namespace ctnn::importer::tflite {

made_header import_model(const request& job, notes& remarks) {
    onnx::faults found;
    return onnx::header_for(read_model(job.input, found, remarks), found, job, remarks);
}

} // namespace ctnn::importer::tflite
