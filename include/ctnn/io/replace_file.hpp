// Writes a file whole or not at all.
// Technique: a rename within a folder is atomic, so a draft is written beside the file and then takes its name.
#pragma once

#include <ctnn/meta/target.hpp>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <string_view>
#include <system_error>

namespace ctnn::io::inline CTNN_TARGET {
namespace detail {

inline std::error_code write(const std::filesystem::path& path, std::string_view bytes) {
    std::ofstream file(path, std::ios::binary);
    file << bytes;
    file.close();
    return file ? std::error_code{} : std::error_code{errno, std::generic_category()};
}

} // namespace detail

/// Writes a draft beside the file and renames it, which is atomic: after a failure the old file is as it was.
/// A link is followed, and a device or a pipe is written to, not replaced.
[[nodiscard]] inline std::error_code replace_file(const std::filesystem::path& path, std::string_view bytes) {
    namespace fs = std::filesystem;
    std::error_code error;
    std::error_code ignored;
    if (fs::is_other(path, ignored)) {
        return detail::write(path, bytes);
    }
    const fs::path target = fs::weakly_canonical(path, error);
    if (error) {
        return error;
    }
    const fs::path draft = target.parent_path() / (".ctnn-draft-" + std::to_string(std::random_device{}()));
    error = detail::write(draft, bytes);
    if (!error) {
        fs::rename(draft, target, error);
    }
    fs::remove(draft, ignored);
    return error;
}

inline std::string cannot_write(const std::filesystem::path& path, const std::string& why) {
    return "cannot write " + path.string() + ": " + why;
}

} // namespace ctnn::io::inline CTNN_TARGET
