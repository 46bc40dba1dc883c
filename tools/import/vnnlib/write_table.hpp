// Spells a large claim as a table of numbers, which a compiler reads in time that grows only with its length.
#pragma once

#include "../cpp_literal.hpp"
#include "boxes.hpp"

#include <span>
#include <string>
#include <string_view>

namespace ctnn::importer::vnnlib {

// The definition of `name`: that no input of any box meets its conditions.
std::string write_table(std::span<const unsafe_box> boxes, std::string_view name, scalar_type scalar);

} // namespace ctnn::importer::vnnlib
