// What the user says about a CSV file. Whatever is left unset is read off the file.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace ctnn::importer::csv {

struct options {
    std::optional<std::string> classify{};
    std::vector<std::string> predict{};
    std::vector<std::string> ignore{};
    std::vector<std::string> keep{}; // inputs, though they look like row numbers

    std::optional<char> delimiter{};
    std::optional<char> decimal_mark{};
    std::optional<bool> has_header{};
    std::size_t skip = 0; // lines
    bool exact_classes = false;
    bool keep_totals = false;

    // Every column that an option names.
    [[nodiscard]] std::vector<std::string> columns() const {
        std::vector<std::string> all = classify ? std::vector{*classify} : predict;
        all.insert(all.end(), ignore.begin(), ignore.end());
        all.insert(all.end(), keep.begin(), keep.end());
        return all;
    }

    friend bool operator==(const options&, const options&) = default;
};

} // namespace ctnn::importer::csv
