// What the text of one cell can mean.
#pragma once

#include "cpp_literal.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace ctnn::importer::csv {

// Whether the cell is spelt as a number, with either decimal mark. NaN and infinity are not numbers here.
bool is_number(std::string_view cell);

// The nearest value of that type, rounded once. Nothing if the cell is not a number or the type cannot hold it.
std::optional<double> to_number(std::string_view cell, char decimal_mark, scalar_type scalar);

// Whether the cell is empty or one of the usual stand-ins for no value, such as NA.
bool is_missing(std::string_view cell);

// The same for texts that differ only in case, in spaces for underscores, or in a final full stop.
std::string loose_spelling(std::string_view text);

} // namespace ctnn::importer::csv
