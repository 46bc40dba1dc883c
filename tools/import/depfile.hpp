// Tells a build system which files a header was made from, in the form that compilers use with -MD.
#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace ctnn::importer {

// A Make rule with absolute paths.
std::string depfile_text(const std::filesystem::path& header, std::span<const std::filesystem::path> sources);

} // namespace ctnn::importer
