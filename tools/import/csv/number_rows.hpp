// A file that holds only a network's inputs or outputs, a sample a row, as NumPy or a spreadsheet saves it.
#pragma once

#include "cpp_literal.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ctnn::importer::csv {

char delimiter_of_numbers(std::string_view text);

// Headings above the numbers are passed over. Each row has `size` numbers, or by default as many as the first.
std::vector<std::vector<double>> read_number_rows(std::string_view text, char delimiter,
                                                  std::optional<std::int64_t> size, std::size_t most_rows,
                                                  scalar_type scalar);

// The numbers in a row, and then all numbers, between spaces: what the program of ctnn_quantize() reads.
std::string as_plain_numbers(std::string_view text, scalar_type scalar);

} // namespace ctnn::importer::csv
