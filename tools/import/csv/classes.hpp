// A column of labels as a sorted list of classes.
#pragma once

#include "options.hpp"
#include "refusal.hpp"
#include "table.hpp"

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace ctnn::importer::csv {

struct classes {
    std::vector<std::string> names;  // by value where all are numbers, otherwise by their bytes
    std::vector<std::size_t> of_row; // an index into names
};

struct label_use {
    const record* first_row = nullptr;
    std::size_t row_count = 0;
    std::size_t class_index = 0;
};
using label_uses = std::map<std::string, label_use>;

refusal two_spellings(const table& data, std::size_t column, const record& one, const record& other);

// Refuses a label with one row that is a typo of a common one, or another in markup.
void check_for_typos(const table& data, std::size_t column, const label_uses& labels);

// The cells of a class column that stand for no class.
std::set<std::string> missing_classes(const table& data, std::size_t column, const options& given);

// Unless the user asked for exact classes, refuses labels that look like slips, since each would quietly become a
// class of its own.
classes read_classes(const table& data, std::size_t column, const options& given, notes& remarks);

} // namespace ctnn::importer::csv
