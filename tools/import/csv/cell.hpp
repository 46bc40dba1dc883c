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

// The nearest double, with whichever decimal mark the cell has.
std::optional<double> to_number(std::string_view cell);

// Whether the cell is empty, a stand-in for no value such as NA, or a spreadsheet's error value such as #REF!.
bool is_missing(std::string_view cell);

// The same for texts that differ only in case, in accents, in how their words are joined, or in a final full stop.
std::string loose_spelling(std::string_view text);

} // namespace ctnn::importer::csv
