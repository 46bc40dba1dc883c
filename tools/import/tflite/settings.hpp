// An operator's settings, as the attributes of its node.
#pragma once

#include "middle.hpp"

#include <schema_generated.h>

namespace ctnn::importer::tflite {

// One for each field that the file states, under its name in schema.fbs. Files leave out a field that has its default.
onnx::named_values attributes_of(const stored::step& step);

} // namespace ctnn::importer::tflite
