#include "classes.hpp"

#include "cell.hpp"
#include "limits.hpp"
#include "unicode.hpp"

#include <algorithm>
#include <cctype>
#include <map>

namespace ctnn::importer::csv {
namespace {

constexpr std::size_t shortest_word = 3; // Shorter labels are codes, and are bound to resemble each other.

struct label_use {
    const record* first_row = nullptr;
    std::size_t row_count = 0;
    std::size_t class_index = 0;
};
using label_uses = std::map<std::string, label_use>;

label_uses count_labels(const table& data, std::size_t column) {
    label_uses labels;
    for (const record& row : data.rows) {
        const std::string label = composed(row.cells[column]);
        if (label.empty()) {
            throw refusal("{}: the class is missing", data.place(row, column));
        }
        ++labels.try_emplace(label, label_use{.first_row = &row}).first->second.row_count;
        if (labels.size() > most_classes) {
            throw refusal("{}: the limit is {} classes; for a quantity, use --predict", data.place(row, column),
                          most_classes);
        }
    }
    return labels;
}

// "-" is a class beside "+". "None" is one beside "Mild" and "Severe", and elsewhere is Python's word for no value.
bool stands_for_nothing(const std::string& label, const label_uses& labels) {
    const auto is_capitalised = [&](const auto& other) {
        return other.first != label && std::isupper(static_cast<unsigned char>(other.first[0])) != 0;
    };
    if (label == "None") {
        return std::ranges::none_of(labels, is_capitalised);
    }
    return is_missing(label) && !(label.starts_with('-') && labels.contains("+"));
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

refusal two_spellings(const table& data, std::size_t column, const record& one, const record& other) {
    return refusal("{}: {} looks like {} on line {}; spell them alike, or pass --exact-classes",
                   data.place(one, column), excerpt(one.cells[column]), excerpt(other.cells[column]), other.line);
}

void check_spellings(const table& data, std::size_t column, const label_uses& labels) {
    std::map<std::string, const record*> seen;
    for (const auto& [label, use] : labels) {
        if (stands_for_nothing(label, labels)) {
            throw refusal("{}: the class is missing; correct the row or, if {} is a class, pass --exact-classes",
                          data.place(*use.first_row, column), excerpt(label));
        }
        if (const auto [other, is_new] = seen.try_emplace(likeness(label, labels.size()), use.first_row); !is_new) {
            throw two_spellings(data, column, *use.first_row, *other->second);
        }
    }
}

// A class with one row among large ones may be rare, misspelt, or the last cell of a header that is otherwise numbers.
void check_lone_classes(const table& data, std::size_t column, const label_uses& labels, const options& given,
                        notes& remarks) {
    constexpr std::size_t rows_in_a_large_class = 10;
    for (const auto& [label, use] : labels) {
        if (use.row_count > 1) {
            continue;
        }
        for (const auto& [other, other_use] : labels) {
            if ((other_use.row_count > 1 && is_marked_up(label, other)) ||
                (other_use.row_count >= rows_in_a_large_class &&
                 differ_by_a_typo(loose_spelling(label), loose_spelling(other)))) {
                throw two_spellings(data, column, *use.first_row, *other_use.first_row);
            }
        }
        if (data.rows.size() < rows_in_a_large_class * labels.size()) {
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

classes read_classes(const table& data, std::size_t column, const options& given, notes& remarks) {
    label_uses labels = count_labels(data, column);
    if (!given.exact_classes) {
        check_spellings(data, column, labels);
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
        result.of_row.push_back(labels[composed(row.cells[column])].class_index);
    }
    return result;
}

} // namespace ctnn::importer::csv
