#include "unicode.hpp"

#include <utf8proc.h>

#include <cstdlib>
#include <iterator>
#include <memory>

namespace ctnn::importer {
namespace {

const utf8proc_uint8_t* bytes_in(std::string_view text) {
    return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

// Text that is not UTF-8 is returned as it is.
std::string mapped(std::string_view text, int options) {
    utf8proc_uint8_t* result = nullptr;
    const utf8proc_ssize_t size =
        utf8proc_map(bytes_in(text), std::ssize(text), &result, static_cast<utf8proc_option_t>(options));
    const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> cleanup(result, std::free);
    return size < 0 ? std::string(text) : std::string(result, result + size);
}

} // namespace

bool is_utf8(std::string_view text) {
    return utf8proc_decompose(bytes_in(text), std::ssize(text), nullptr, 0, UTF8PROC_STABLE) >= 0;
}

std::string composed(std::string_view text) { return mapped(text, UTF8PROC_STABLE | UTF8PROC_COMPOSE); }

std::string case_folded(std::string_view text) {
    return mapped(text, UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD);
}

std::string folded(std::string_view text) {
    return mapped(text, UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK |
                            UTF8PROC_IGNORE | UTF8PROC_LUMP);
}

} // namespace ctnn::importer
