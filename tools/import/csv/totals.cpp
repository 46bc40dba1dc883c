#include "totals.hpp"

#include "cell.hpp"
#include "is_one_of.hpp"
#include "refusal.hpp"

#include <algorithm>
#include <cmath>

namespace ctnn::importer::csv {
namespace {

constexpr std::string_view advice = "delete the row, or pass --keep-totals if it is a sample";

bool is_caption(const std::string& cell) {
    return is_one_of(loose_spelling(cell.ends_with(':') ? cell.substr(0, cell.size() - 1) : cell),
                     {"total", "totals", "grandtotal", "subtotal", "sum", "average", "avg", "mean", "median", "summe",
                      "gesamt", "mittelwert", "somme", "moyenne", "totale", "totaal", "suma"});
}

// As in "North Total", which is how spreadsheets caption a subtotal.
bool mentions_total(const record& row) {
    return std::ranges::any_of(row.cells, [](const std::string& cell) {
        return is_caption(cell) || loose_spelling(cell).find("total") != std::string::npos;
    });
}

// The sum of each column over some rows.
class column_sums {
public:
    void add(const std::vector<double>& numbers) {
        columns_.resize(numbers.size());
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            columns_[i].sum += numbers[i];
            columns_[i].largest = std::max(columns_[i].largest, std::abs(numbers[i]));
        }
        ++rows_;
    }

    // A few small numbers may add up by chance, as in 1, 2, 3 or a truth table. So a row needs more evidence where
    // totals are less usual, and hardly any if it has a caption.
    [[nodiscard]] bool are_repeated_by(const std::vector<double>& row, const record& text,
                                       bool is_first_or_last) const {
        const std::size_t agreeing = columns_that_agree(row);
        const bool is_beyond_chance = rows_ >= (is_first_or_last ? 3 : 10) && agreeing * rows_ >= 6;
        return agreeing > 0 && (is_beyond_chance || mentions_total(text));
    }

private:
    // None unless they are the majority. A total that is no larger than one of its terms says nothing either way.
    [[nodiscard]] std::size_t columns_that_agree(const std::vector<double>& totals) const {
        std::size_t agreeing = 0;
        std::size_t differing = 0;
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            const auto [sum, largest] = columns_[i];
            const double size = std::abs(totals[i]);
            // A spreadsheet adds its numbers before it rounds them. But in 1, 2, 4, 8... each is nearly such a sum too.
            const double tolerance = size > 2.5 * largest ? 1e-2 : 1e-6;
            if (std::abs(totals[i] - sum) > tolerance * size) {
                ++differing;
            } else if (size > largest) {
                ++agreeing;
            }
        }
        return agreeing > differing ? agreeing : 0;
    }

    struct column {
        double sum = 0;
        double largest = 0;
    };
    std::vector<column> columns_;
    std::size_t rows_ = 0;
};

} // namespace

void check_for_captions(const table& data, std::optional<std::size_t> class_column) {
    constexpr std::size_t most_footer_rows = 3;
    for (std::size_t index = 0; index < data.rows.size(); ++index) {
        if (index > 0 && index + most_footer_rows < data.rows.size()) {
            continue;
        }
        const record& row = data.rows[index];
        for (std::size_t column = 0; column < data.names.size(); ++column) {
            // "Average" may also be a class, which then recurs, or has one row as the other classes do.
            const auto rows_like = [&](const record& one) {
                return std::ranges::count(data.rows, one.cells[column],
                                          [column](const record& other) { return other.cells[column]; });
            };
            const record& middle = data.rows[data.rows.size() / 2];
            if (is_caption(row.cells[column]) && rows_like(row) == 1 &&
                (column != class_column || rows_like(middle) > 1)) {
                throw refusal("{}: {} looks like the caption of a row of totals; {}", data.place(row, column),
                              excerpt(row.cells[column]), advice);
            }
        }
    }
}

void check_for_sums(const table& data, std::span<const std::vector<double>> samples) {
    const auto check = [&](const column_sums& sums, std::size_t index, const char* side) {
        if (sums.are_repeated_by(samples[index], data.rows[index], index == 0 || index + 1 == samples.size())) {
            throw refusal("line {}: this row holds the totals of the rows {} it; {}", data.rows[index].line, side,
                          advice);
        }
    };
    column_sums above;
    column_sums below_the_first;
    for (std::size_t index = 1; index < samples.size(); ++index) {
        above.add(samples[index - 1]);
        below_the_first.add(samples[index]);
        check(above, index, "above");
    }
    check(below_the_first, 0, "below");
}

} // namespace ctnn::importer::csv
