#include "classes.hpp"

#include "cell.hpp"
#include "limits.hpp"
#include "unicode.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <utility>

namespace ctnn::importer::csv {
namespace {

constexpr std::size_t shortest_word = 3; // Shorter labels are codes, and are bound to resemble each other.
constexpr std::size_t rows_in_a_large_class = 10;

// Every row has a label by now.
label_uses count_labels(const table& data, std::size_t column) {
    label_uses labels;
    for (const record& row : data.rows) {
        ++labels.try_emplace(composed(row.cells[column]), label_use{.first_row = &row}).first->second.row_count;
        if (labels.size() > most_classes) {
            throw refusal("{}: the limit is {} classes; for a quantity, use --predict", data.place(row, column),
                          most_classes);
        }
    }
    return labels;
}

// Words that differ only in case are one class, in its commonest spelling. Returns that for each label.
std::map<std::string, std::string> merge_cases(label_uses& labels) {
    const auto key_of = [](const std::string& label) {
        return label.size() < shortest_word ? label : case_folded(label);
    };
    std::map<std::string, std::string> commonest;
    for (const auto& [label, use] : labels) {
        std::string& best = commonest.try_emplace(key_of(label), label).first->second;
        best = use.row_count > labels.at(best).row_count ? label : best;
    }
    std::map<std::string, std::string> merged_into;
    for (const auto& [label, use] : std::exchange(labels, {})) {
        const std::string& usual = merged_into[label] = commonest.at(key_of(label));
        labels[usual].row_count += use.row_count;
        labels[usual].first_row = label == usual ? use.first_row : labels[usual].first_row;
    }
    return merged_into;
}

// The same for setosa and Setosa, and for 1 and 1.0. In a whole alphabet, a and A are two classes.
std::string likeness(const std::string& label, std::size_t class_count) {
    constexpr std::size_t letters = 26;
    if (const auto value = to_number(label)) {
        return fmt::format("{}", *value + 0);
    }
    return label.size() == 1 && class_count > letters ? label : loose_spelling(label);
}

// Whether one letter was added, dropped or changed, or two were exchanged. A digit that differs is meant to.
bool differ_by_a_typo(std::string_view a, std::string_view b) {
    if (std::min(a.size(), b.size()) < shortest_word) {
        return false;
    }
    for (; !a.empty() && b.starts_with(a.front()); a.remove_prefix(1)) {
        b.remove_prefix(1);
    }
    for (; !a.empty() && b.ends_with(a.back()); a.remove_suffix(1)) {
        b.remove_suffix(1);
    }
    const bool are_exchanged = a.size() == 2 && std::ranges::is_permutation(a, b);
    return (are_exchanged || std::max(a.size(), b.size()) == 1) &&
           std::ranges::all_of(std::string(a).append(b), [](unsigned char c) { return std::isalpha(c) != 0; });
}

// As **oak** and <b>oak</b> are of oak.
bool is_marked_up(const std::string& label, const std::string& plain) {
    return plain.size() >= shortest_word && label.find_first_of("*<`'\"\t\n\x1B") != std::string::npos &&
           label.find(plain) != std::string::npos;
}

void check_spellings(const table& data, std::size_t column, const label_uses& labels) {
    std::map<std::string, const record*> seen;
    for (const auto& [label, use] : labels) {
        if (const auto [other, is_new] = seen.try_emplace(likeness(label, labels.size()), use.first_row); !is_new) {
            throw two_spellings(data, column, *use.first_row, *other->second);
        }
    }
}

// A class with one row among large ones may be rare, misspelt, or the last cell of a header that is otherwise numbers.
void check_lone_classes(const table& data, std::size_t column, const label_uses& labels, const options& given,
                        notes& remarks) {
    for (const auto& [label, use] : labels) {
        if (use.row_count > 1 || data.rows.size() < rows_in_a_large_class * labels.size()) {
            continue;
        }
        const std::string finding =
            fmt::format("{}: no other row has the class {}", data.place(*use.first_row, column), excerpt(label));
        if (use.first_row == data.rows.data() && !data.header_line && !given.has_header && !is_number(label)) {
            throw refusal("{}, so this row may be names or data: pass --header or --no-header", finding);
        }
        remarks.push_back(finding + "; is it misspelt?");
    }
}

} // namespace

refusal two_spellings(const table& data, std::size_t column, const record& one, const record& other) {
    return refusal("{}: {} looks like {} on line {}; spell them alike, or pass --exact-classes",
                   data.place(one, column), excerpt(one.cells[column]), excerpt(other.cells[column]), other.line);
}

void check_for_typos(const table& data, std::size_t column, const label_uses& labels) {
    for (const auto& [label, use] : labels) {
        for (const auto& [other, other_use] : labels) {
            if (use.row_count == 1 && ((other_use.row_count > 1 && is_marked_up(label, other)) ||
                                       (other_use.row_count >= rows_in_a_large_class &&
                                        differ_by_a_typo(loose_spelling(label), loose_spelling(other))))) {
                throw two_spellings(data, column, *use.first_row, *other_use.first_row);
            }
        }
    }
}

std::set<std::string> missing_classes(const table& data, std::size_t column, const options& given) {
    std::set<std::string> labels;
    for (const record& row : data.rows) {
        labels.insert(row.cells[column]);
    }
    const auto has_capital = [](const std::string& label) {
        return label != "None" && std::isupper(static_cast<unsigned char>(label[0])) != 0 && !is_missing(label);
    };
    // "-" is a class beside "+". "None" is one beside "Mild" and "Severe", and elsewhere is Python's word for no value.
    const bool has_plus = labels.contains("+");
    const bool has_capitals = std::ranges::any_of(labels, has_capital);
    std::erase_if(labels, [&](const std::string& label) {
        const bool is_stand_in =
            label == "None" ? !has_capitals : is_missing(label) && !(label.starts_with('-') && has_plus);
        return !label.empty() && (given.exact_classes || !is_stand_in);
    });
    return labels;
}

classes read_classes(const table& data, std::size_t column, const options& given, notes& remarks) {
    label_uses labels = count_labels(data, column);
    std::map<std::string, std::string> merged_into;
    if (!given.exact_classes) {
        merged_into = merge_cases(labels);
        check_spellings(data, column, labels);
        check_for_typos(data, column, labels);
        check_lone_classes(data, column, labels, given, remarks);
    }

    classes result;
    for (const auto& [label, use] : labels) {
        result.names.push_back(label);
    }
    if (std::ranges::all_of(result.names, [](const std::string& label) { return to_number(label).has_value(); })) {
        std::ranges::sort(result.names, {},
                          [](const std::string& label) { return std::pair(to_number(label), label); });
    }
    for (std::size_t index = 0; index < result.names.size(); ++index) {
        labels[result.names[index]].class_index = index;
    }
    for (const record& row : data.rows) {
        const std::string label = composed(row.cells[column]);
        result.of_row.push_back(labels[given.exact_classes ? label : merged_into[label]].class_index);
    }
    return result;
}

} // namespace ctnn::importer::csv
