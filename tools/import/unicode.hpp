// What the importer needs of Unicode, through utf8proc.
#pragma once

#include <string>
#include <string_view>

namespace ctnn::importer {

bool is_utf8(std::string_view text);

// In normal form C, where an accented letter has one spelling.
std::string composed(std::string_view text);

// Case-folded, and in normal form C.
std::string case_folded(std::string_view text);

// Case-folded and in compatibility form (NFKD), without accents or invisible characters.
std::string folded(std::string_view text);

} // namespace ctnn::importer
