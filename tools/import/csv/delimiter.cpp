#include "delimiter.hpp"

#include "cell.hpp"
#include "records.hpp"

#include <algorithm>
#include <utility>

namespace ctnn::importer::csv {
namespace {

// A cut within a quoted cell leaves one of its quotes on either side.
bool has_lone_quote(const std::string& cell) { return std::ranges::count(cell, '"') % 2 != 0; }

} // namespace

char find_delimiter(std::string_view text, std::size_t skip, std::string_view candidates, std::size_t most_cells) {
    constexpr std::size_t sampled_rows = 100;
    char best = ',';
    std::pair<std::ptrdiff_t, std::ptrdiff_t> best_score;
    for (const char delimiter : candidates) {
        std::ptrdiff_t numbers = 0;
        std::ptrdiff_t numbers_in_sound_rows = 0;
        bool cuts_any_row = false;
        for (const record& row : parse_records(text, delimiter, skip, sampled_rows, most_cells).records) {
            if (row.cells.size() > 1) {
                const std::ptrdiff_t count = std::ranges::count_if(row.cells, is_number);
                cuts_any_row = true;
                numbers += count;
                numbers_in_sound_rows += std::ranges::any_of(row.cells, has_lone_quote) ? 0 : count;
            }
        }
        const std::pair score(numbers_in_sound_rows, cuts_any_row ? numbers + 1 : 0);
        if (score > best_score) {
            best = delimiter;
            best_score = score;
        }
    }
    return best;
}

} // namespace ctnn::importer::csv
