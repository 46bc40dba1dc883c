#include "delimiter.hpp"

#include "cell.hpp"
#include "records.hpp"

#include <algorithm>
#include <array>

namespace ctnn::importer::csv {
namespace {

// A cut within a quoted cell leaves one of its quotes on either side.
bool has_lone_quote(const std::string& cell) { return std::ranges::count(cell, '"') % 2 != 0; }

} // namespace

char find_delimiter(std::string_view text, std::size_t skip, std::string_view candidates, std::size_t most_cells) {
    constexpr std::size_t sampled_rows = 100;
    char best = ',';
    std::array<std::ptrdiff_t, 3> best_score{};
    for (const char delimiter : candidates) {
        std::ptrdiff_t numbers = 0;
        std::ptrdiff_t numbers_in_sound_rows = 0;
        std::ptrdiff_t rows_cut = 0;
        for (const record& row : parse_records(text, delimiter, skip, sampled_rows, most_cells).records) {
            if (row.cells.size() > 1) {
                const std::ptrdiff_t count = std::ranges::count_if(row.cells, is_number);
                ++rows_cut;
                numbers += count;
                numbers_in_sound_rows += std::ranges::any_of(row.cells, has_lone_quote) ? 0 : count;
            }
        }
        const std::array score{numbers_in_sound_rows, numbers, numbers == 0 ? rows_cut : 0};
        if (score > best_score) {
            best = delimiter;
            best_score = score;
        }
    }
    return best;
}

} // namespace ctnn::importer::csv
