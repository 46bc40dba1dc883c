// What a column holds, and which numbers each of its cells becomes.
#pragma once

#include "options.hpp"
#include "refusal.hpp"
#include "table.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace ctnn::importer::csv {

struct column {
    enum class holding : std::uint8_t { numbers, truths, words };

    std::size_t index = 0;
    holding kind = holding::numbers;
    bool takes_exact_words = false; // Then only an empty cell is missing.

    [[nodiscard]] bool lacks(const record& row) const;
};

// Refuses free text, and words among numbers. `is_categorical` takes any cell for a word.
column input_column(const table& data, std::size_t index, bool is_categorical, const options& given);

// It holds numbers or truths.
column predicted_column(const table& data, std::size_t index);

// 1 for TRUE and 0 for FALSE.
double truth_in(const std::string& cell);

// The distinct words of a column, each of which becomes an input. Case, accents and spacing make no difference.
class vocabulary {
public:
    vocabulary(const table& data, const column& words);

    // Each in its commonest spelling, sorted regardless of case.
    [[nodiscard]] const std::vector<std::string>& words() const { return words_; }
    [[nodiscard]] std::size_t number_of(const std::string& cell) const { return numbers_.at(cell); }
    [[nodiscard]] std::size_t commonest() const { return commonest_; }

private:
    std::vector<std::string> words_;
    std::map<std::string, std::size_t> numbers_; // for every spelling
    std::size_t commonest_ = 0;
};

} // namespace ctnn::importer::csv
