// A model behind plain C functions: a header for C, and the C++ file that holds the network.
#pragma once

#include "cpp_literal.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace ctnn::importer {

// What a C program must know of a network.
struct model_ends {
    // A stretch of the input or the output, in which the byte q stands for scale (q - zero).
    struct encoded_part {
        std::int64_t size;
        double scale;
        std::int32_t zero;
    };

    scalar_type scalar = scalar_type::float32;
    std::int64_t input_size = 0, output_size = 0; // without any state
    bool has_state = false;
    std::vector<encoded_part> input_parts{}, output_parts{}; // none unless it is in int8
};

// The C++ object of the model `name`. It has another name, which leaves that one free in C.
inline std::string c_network_name(const std::string& name) { return name + "_network"; }

std::string c_header(const std::string& name, const model_ends& ends);

// `network_header` defines the object `c_network_name(name)`.
std::string c_source(const std::string& name, const model_ends& ends, std::string network_header);

} // namespace ctnn::importer
