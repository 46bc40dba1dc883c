// Affine quantisation in a draft: the integer q stands for scale (q - zero).
// A computed tensor of bytes is marked by the layers "quantize" and "dequantize", which have the scale and the zero
// point as their reals, and 1 as their whole argument if the bytes have no sign. ctnn has no such layers: int8/ turns
// the draft into an int8 network. A draft that is to stay in floating point gets ordinary layers that round instead.
#pragma once

#include "draft.hpp"

namespace ctnn::importer::onnx {

// Constants that broadcast to the tensor: one number each, or one for each channel or block.
struct quantization {
    value scales;
    value zeros; // Their type is that of the integers.
};

// The nearest integers, held within their type.
value quantized(draft& net, const value& x, const quantization& by);

value dequantized(draft& net, const value& levels, const quantization& by);

inline bool is_mark(const layer& unit) { return unit.kind == "quantize" || unit.kind == "dequantize"; }

} // namespace ctnn::importer::onnx
