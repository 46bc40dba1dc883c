// What the user says about a CSV file. Whatever is left unset is read off the file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ctnn::importer::csv {

enum class missing_cells : std::uint8_t { refuse, drop, fill };

struct options {
    std::optional<std::string> classify{};
    std::vector<std::string> predict{};
    std::vector<std::string> ignore{};
    std::vector<std::string> keep{};        // inputs, though they look like row numbers
    std::vector<std::string> categorical{}; // inputs whose cells are all taken for words
    missing_cells missing = missing_cells::refuse;

    std::optional<char> delimiter{};
    std::optional<char> decimal_mark{};
    std::optional<bool> has_header{};
    std::size_t skip = 0; // lines
    bool exact_classes = false;
    bool keep_totals = false;
    bool plain = false; // Write bare numbers in place of a header.

    // Every column that an option names.
    [[nodiscard]] std::vector<std::string> columns() const {
        std::vector<std::string> all = classify ? std::vector{*classify} : predict;
        all.insert(all.end(), ignore.begin(), ignore.end());
        all.insert(all.end(), keep.begin(), keep.end());
        all.insert(all.end(), categorical.begin(), categorical.end());
        return all;
    }

    friend bool operator==(const options&, const options&) = default;
};

} // namespace ctnn::importer::csv
