// A VNN-LIB file as a header that defines one claim: that no input is unsafe.
#pragma once

#include "../cpp_literal.hpp"
#include "../refusal.hpp"

#include <cstddef>
#include <string>
#include <string_view>

namespace ctnn::importer::vnnlib {

inline constexpr std::size_t most_mebibytes = 64;

std::string write_header(std::string_view text, std::string_view name, scalar_type scalar, notes& remarks);

} // namespace ctnn::importer::vnnlib
