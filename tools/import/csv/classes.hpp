// A column of labels as a sorted list of classes.
#pragma once

#include "options.hpp"
#include "refusal.hpp"
#include "table.hpp"

#include <cstddef>
#include <string>
#include <vector>

namespace ctnn::importer::csv {

struct classes {
    std::vector<std::string> names;  // by value where all are numbers, otherwise by their bytes
    std::vector<std::size_t> of_row; // an index into names
};

// Unless the user asked for exact classes, refuses labels that look like slips, since each would quietly become a
// class of its own.
classes read_classes(const table& data, std::size_t column, const options& given, notes& remarks);

} // namespace ctnn::importer::csv
