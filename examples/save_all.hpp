// Writes an example's files into a folder, and says where they are.
#pragma once

#include <ctnn/io/pictures.hpp>

#include <cstdio>
#include <filesystem>
#include <initializer_list>
#include <system_error>

namespace example {

struct named_file {
    const char* name;
    ctnn::picture content;
};

inline bool save_all(const std::filesystem::path& folder, std::initializer_list<named_file> files) {
    std::error_code ignored; // If the folder cannot be made, saving says why.
    std::filesystem::create_directories(folder, ignored);
    for (const named_file& file : files) {
        const std::filesystem::path path = folder / file.name;
        if (const ctnn::write_result written = file.content.save(path); !written) {
            std::fprintf(stderr, "%s\n", written.error.c_str());
            return false;
        }
        std::printf("Wrote %s\n", path.c_str());
    }
    return true;
}

} // namespace example
