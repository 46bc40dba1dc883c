#include "column_kinds.hpp"

#include "cell.hpp"
#include "classes.hpp"
#include "is_one_of.hpp"
#include "limits.hpp"
#include "lower_case.hpp"
#include "unicode.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>

namespace ctnn::importer::csv {
namespace {

bool is_truth(const std::string& cell) { return lower_case(cell) == "true" || lower_case(cell) == "false"; }

// 12%, $5, 3 kg, 1,234.5, 2024-01-31 or 12:30. As words these would lose their order. 1st, 3+ and 20-29 are words.
bool is_quantity(std::string_view cell) {
    for (const std::string_view sign : {"-", "$", "\xE2\x82\xAC", "\xC2\xA3", "\xC2\xA5", "-"}) {
        cell.remove_prefix(cell.starts_with(sign) ? sign.size() : 0);
    }
    const std::string_view digits = cell.substr(0, cell.find_first_not_of("0123456789.,'/:-"));
    const std::string_view unit = cell.substr(digits.size());
    const auto dashes = std::ranges::count(digits, '-');
    return digits.find_first_of("0123456789") == 0 &&
           (dashes > 1 || (dashes == 0 && unit.size() <= 4 && !is_one_of(unit, {"st", "nd", "rd", "th", "+"})));
}

// The cells of a column that are not missing.
struct census {
    std::size_t numbers = 0, truths = 0, words = 0;
    const record* first_number = nullptr;
    const record* first_word = nullptr; // or truth
    std::set<std::string> spellings;    // of the first few words

    census(const table& data, const column& counted) {
        for (const record& row : data.rows) {
            const std::string& cell = row.cells[counted.index];
            if (is_number(cell)) {
                first_number = ++numbers == 1 ? &row : first_number;
            } else if (!counted.lacks(row)) {
                ++(is_truth(cell) ? truths : words);
                first_word = first_word == nullptr ? &row : first_word;
                if (spellings.size() <= most_words) {
                    spellings.insert(loose_spelling(cell));
                }
            }
        }
    }
};

refusal not_a_number(const table& data, const record& row, std::size_t index, std::string_view advice) {
    const bool could_be_a_heading = !data.header_line || std::ranges::none_of(row.cells, is_number);
    const std::string if_first = could_be_a_heading ? data.advice_if_first(row) : "";
    return refusal("{}: {} is not a number{}", data.place(row, index), excerpt(row.cells[index]),
                   if_first.empty() ? advice : if_first);
}

// The same for texts that are one word.
std::string word_in(const std::string& cell, bool is_exact) {
    if (const std::optional<double> number = to_number(cell); number && !is_exact) {
        return fmt::format("{}", *number + 0);
    }
    return is_exact ? composed(cell) : loose_spelling(cell);
}

} // namespace

bool column::lacks(const record& row) const {
    const std::string& cell = row.cells[index];
    const bool is_pythons = kind != holding::words && cell == "None";
    return cell.empty() || is_pythons || (!takes_exact_words && !is_number(cell) && is_missing(cell));
}

column input_column(const table& data, std::size_t index, bool is_categorical, const options& given) {
    const census plain(data, {.index = index});
    const std::string option = data.option_for(index);
    if (plain.numbers + plain.truths + plain.words == 0) {
        throw refusal("{}: the whole column is missing; to leave it out, pass --ignore {}",
                      data.place(data.rows[0], index), option);
    }
    if (!is_categorical && plain.truths + plain.words == 0) {
        return {.index = index};
    }
    if (!is_categorical && plain.numbers + plain.words == 0) {
        return {.index = index, .kind = column::holding::truths};
    }
    const column found{.index = index,
                       .kind = column::holding::words,
                       .takes_exact_words =
                           given.exact_classes || plain.spellings.contains("+")}; // Then "-" is one too.
    const census cells(data, found);
    if (is_categorical) {
        return found;
    }

    const std::string otherwise =
        fmt::format("pass --ignore {0}, or --categorical {0} to take each cell for a word", option);
    const std::size_t distinct = cells.spellings.size();
    const bool is_free_text = distinct > most_words || (distinct > 2 && 2 * distinct > cells.words + cells.truths);
    if (cells.numbers >= cells.words + cells.truths) {
        throw not_a_number(data, *cells.first_word, index,
                           cells.words + cells.truths > 1 ? "; correct it, " + otherwise : "");
    }
    if (std::ranges::all_of(cells.spellings, is_quantity)) {
        throw refusal("{}: {} is not a number; save plain numbers, {}", data.place(*cells.first_word, index),
                      excerpt(cells.first_word->cells[index]), otherwise);
    }
    if (is_free_text) {
        throw refusal(
            "{}: {} is not a number, and few cells of this column are alike; to leave it out, pass --ignore {}",
            data.place(*cells.first_word, index), excerpt(cells.first_word->cells[index]), option);
    }
    if (cells.numbers > 0) {
        throw refusal("{}: {} is a number among words; correct it, {}", data.place(*cells.first_number, index),
                      excerpt(cells.first_number->cells[index]), otherwise);
    }
    return found;
}

column predicted_column(const table& data, std::size_t index) {
    const census cells(data, {.index = index});
    if (cells.words > 0 || (cells.truths > 0 && cells.numbers > 0)) {
        throw not_a_number(data, *cells.first_word, index, cells.numbers == 0 ? "; for classes, use --classify" : "");
    }
    return {.index = index, .kind = cells.truths > 0 ? column::holding::truths : column::holding::numbers};
}

double truth_in(const std::string& cell) { return lower_case(cell) == "true" ? 1 : 0; }

vocabulary::vocabulary(const table& data, const column& words) {
    std::map<std::string, label_use> spellings;
    for (const record& row : data.rows) {
        if (!words.lacks(row)) {
            ++spellings.try_emplace(row.cells[words.index], label_use{.first_row = &row}).first->second.row_count;
        }
        if (spellings.size() > most_classes) {
            throw refusal("{}: the limit is {} words in a column; to leave it out, pass --ignore {}",
                          data.place(row, words.index), most_classes, data.option_for(words.index));
        }
    }

    // Numbers come first, by value.
    std::map<std::tuple<bool, double, std::string>, std::vector<std::string>> alike;
    for (const auto& [cell, use] : spellings) {
        alike[{!is_number(cell), to_number(cell).value_or(0), word_in(cell, words.takes_exact_words)}].push_back(cell);
    }
    label_uses uses;
    std::size_t most_rows = 0;
    for (const auto& [key, cells] : alike) {
        const auto rows_with = [&](const std::string& cell) { return spellings.at(cell).row_count; };
        const std::string& usual = *std::ranges::max_element(cells, {}, rows_with);
        label_use& use = uses[composed(usual)] = {.first_row = spellings.at(usual).first_row};
        for (const std::string& cell : cells) {
            // In a short code, such as the genotypes Aa and aa, case may matter.
            if (cell != usual && cell.size() == 2 && !is_number(cell) && loose_spelling(cell) != "no") {
                throw two_spellings(data, words.index, *spellings.at(cell).first_row, *use.first_row);
            }
            numbers_[cell] = words_.size();
            use.row_count += rows_with(cell);
        }
        commonest_ = use.row_count > most_rows ? words_.size() : commonest_;
        most_rows = std::max(most_rows, use.row_count);
        words_.push_back(composed(usual));
    }
    if (!words.takes_exact_words) {
        check_for_typos(data, words.index, uses);
    }
}

} // namespace ctnn::importer::csv
