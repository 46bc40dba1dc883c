// Which columns are inputs and which are targets.
#pragma once

#include "options.hpp"
#include "table.hpp"

#include <cstddef>
#include <vector>

namespace ctnn::importer::csv {

struct column_roles {
    std::vector<std::size_t> inputs;      // in file order
    std::vector<std::size_t> targets;     // the class column, or the predicted ones in the order given
    std::vector<std::size_t> kept;        // the inputs that the user vouches for
    std::vector<std::size_t> categorical; // the inputs that the user says hold words
};

column_roles assign_columns(const table& data, const options& given);

} // namespace ctnn::importer::csv
