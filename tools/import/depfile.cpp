#include "depfile.hpp"

#include "refusal.hpp"

namespace ctnn::importer {
namespace {

std::string escaped(const std::filesystem::path& file) {
    const std::string path = std::filesystem::absolute(file).generic_string();
    if (path.find_first_of("\n\r\t\\") != std::string::npos) {
        throw refusal("a depfile cannot name {}, which holds a line end, a tab or a backslash: rename it",
                      excerpt(file.filename().string()));
    }
    std::string text;
    for (const char letter : path) {
        if (letter == ' ' || letter == '#' || letter == '$') {
            text += letter == '$' ? '$' : '\\';
        }
        text += letter;
    }
    return text;
}

} // namespace

std::string depfile_text(const std::filesystem::path& header, std::span<const std::filesystem::path> sources) {
    std::string rule = escaped(header) + ':';
    for (const std::filesystem::path& source : sources) {
        rule += ' ' + escaped(source);
    }
    return rule + '\n';
}

} // namespace ctnn::importer
