#include "delimiter.hpp"

#include "cell.hpp"
#include "records.hpp"

#include <algorithm>

namespace ctnn::importer::csv {

char find_delimiter(std::string_view text, std::size_t skip, std::string_view candidates) {
    constexpr std::size_t sampled_rows = 100;
    char best = ',';
    std::ptrdiff_t best_score = 0;
    for (const char delimiter : candidates) {
        std::ptrdiff_t numbers = 0;
        bool cuts_any_row = false;
        for (const record& row : parse_records(text, delimiter, skip, sampled_rows).records) {
            if (row.cells.size() > 1) {
                cuts_any_row = true;
                numbers += std::ranges::count_if(row.cells, is_number);
            }
        }
        const std::ptrdiff_t score = cuts_any_row ? numbers + 1 : 0;
        if (score > best_score) {
            best = delimiter;
            best_score = score;
        }
    }
    return best;
}

} // namespace ctnn::importer::csv
