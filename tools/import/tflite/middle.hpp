// The names that TFLite's reader and operators take from the middle of the importer, which they share with ONNX's.
#pragma once

#include "onnx/model.hpp"
#include "onnx/operators/operators.hpp"

namespace ctnn::importer::tflite {

using onnx::call, onnx::operations, onnx::results, onnx::any_number;
using onnx::draft, onnx::element, onnx::layer, onnx::value;
using onnx::graph, onnx::node;
using onnx::integer_value, onnx::list_value, onnx::real_value, onnx::texts_value, onnx::shared, onnx::all_equal;
using onnx::integers, onnx::shape, onnx::axis_among, onnx::counting, onnx::shown, onnx::size_of, onnx::widened,
    onnx::with;

} // namespace ctnn::importer::tflite
