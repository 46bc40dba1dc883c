// The largest CSV input. The limits bound the importer's time and memory, and the size of the header.
#pragma once

#include <cstddef>

namespace ctnn::importer::csv {

inline constexpr std::size_t most_mebibytes = 64;
inline constexpr std::size_t most_columns = 10'000;
inline constexpr std::size_t most_numbers_in_a_row = 250'000; // of a file that holds nothing else
inline constexpr std::size_t most_words = 64;                 // in a column of inputs, unless the user vouches for it
inline constexpr std::size_t most_classes = 1'000;
inline constexpr std::size_t most_values = 5'000'000; // cells read, and also numbers written

} // namespace ctnn::importer::csv
