// What a file declares of a graph's tensors, and the two rewritings of its nodes that rest on that.
#pragma once

#include "middle.hpp"

#include <map>
#include <optional>
#include <string>

namespace ctnn::importer::tflite {

// The byte q stands for scale (q - zero).
struct byte_encoding {
    element type;
    double scale, zero;

    friend bool operator==(const byte_encoding&, const byte_encoding&) = default;
};

struct declared_tensor {
    shape dims; // A dynamic length shows as 1.
    std::optional<byte_encoding> encoding;
};

using declared_tensors = std::map<std::string, declared_tensor>;

// The converter writes a dilated convolution as a plain one between SPACE_TO_BATCH_ND and BATCH_TO_SPACE_ND, and
// padding of its own as a PAD. Each becomes part of the convolution's window again.
void merge_windows(graph& body, const declared_tensors& tensors);

// Operators compute with real numbers. So each that gives bytes is followed by a node ROUND_TO_BYTES, as is each input
// of bytes if the graph `is_main`.
void mark_bytes(graph& body, const declared_tensors& tensors, bool is_main);

// Whether the operator's bytes are those of its inputs, or their means. TFLite then never looks at the encodings.
bool keeps_encoding(const std::string& kind);

} // namespace ctnn::importer::tflite
