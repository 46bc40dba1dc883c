// What the importer needs of Unicode, through utf8proc.
#pragma once

#include <string>
#include <string_view>

namespace ctnn::importer {

bool is_utf8(std::string_view text);

// Case-folded and in compatibility form (NFKD), without accents or invisible characters. Text that is not UTF-8 is
// returned as it is.
std::string folded(std::string_view text);

} // namespace ctnn::importer
