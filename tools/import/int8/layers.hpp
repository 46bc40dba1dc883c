// The integers of each kind of layer, from the encodings of what it reads and what it gives.
#pragma once

#include "network.hpp"
#include "onnx/model.hpp"

namespace ctnn::importer::int8 {

using onnx::file_format;

// The layer with its shape and its arguments, but no sources and no numbers.
integer_layer bare(const layer& unit);

// The nearest byte. TFLite divides in float and rounds ties away from zero, and ONNX rounds them to even.
std::int32_t encoded(double number, const encoding& code, file_format format);

// An encoding that holds a quantised constant as its model does, if that has one scale for all of it.
std::optional<encoding> encoding_of_constant(const layer& unit);

// A dense layer or a convolution, and the layer that adds its biases if it has one.
integer_layer weighted_layer(const layer& unit, const layer* biases, const encoding& from, const encoding& to,
                             file_format format, notes& remarks);

// "add", "subtract" or "multiply".
integer_layer combining_layer(const layer& unit, const encoding& left, const encoding& right, const encoding& to);

// What that layer gives for two bytes.
std::int32_t combined_byte(const integer_layer& unit, std::int32_t left, std::int32_t right);

// An average pooling, or a mean or a sum of `count` numbers.
integer_layer averaging_layer(const layer& unit, std::int64_t count, const encoding& from, const encoding& to,
                              file_format format);

// `levels` bytes make 1, and the zero point is -128.
integer_layer softmax_layer(const layer& unit, double input_scale, std::int32_t levels);

} // namespace ctnn::importer::int8
