#include "columns.hpp"

#include "cell.hpp"

#include <algorithm>
#include <charconv>
#include <iterator>

namespace ctnn::importer::csv {
namespace {

template <class Matches>
std::optional<std::size_t> find_by_name(const table& data, Matches matches) {
    std::optional<std::size_t> found;
    for (std::size_t column = 0; column < data.names.size(); ++column) {
        if (!matches(data.names[column])) {
            continue;
        }
        if (found) {
            throw refusal("line {}, column {}: {} also names column {}; choose one by its number",
                          data.header_line.value_or(0), column + 1, excerpt(data.names[column]), *found + 1);
        }
        found = column;
    }
    return found;
}

refusal unknown_column(const table& data, const std::string& wanted) {
    const std::size_t width = data.names.size();
    if (!data.header_line) {
        return refusal("line {}, columns 1 to {}: there is no column {}; no header was found, so give a column's "
                       "number, or pass --skip or --header",
                       data.rows[0].line, width, excerpt(wanted));
    }
    constexpr std::size_t most_shown = 8;
    std::string known = excerpt(data.names[0]);
    for (std::size_t column = 1; column < std::min(width, most_shown); ++column) {
        known += ", " + excerpt(data.names[column]);
    }
    return refusal("line {}, columns 1 to {}: there is no column {} among {}{}", *data.header_line, width,
                   excerpt(wanted), known, width > most_shown ? "..." : "");
}

bool is_a_name(const table& data, const std::string& wanted) { return std::ranges::count(data.names, wanted) != 0; }

std::optional<std::size_t> find_by_number(const table& data, const std::string& wanted) {
    std::size_t number = 0;
    const char* const end = wanted.data() + wanted.size();
    const bool fits = std::from_chars(wanted.data(), end, number).ptr == end && number >= 1;
    return fits && number <= data.names.size() ? std::optional(number - 1) : std::nullopt;
}

// Under the header 0,1,2 a "1" may be a name or a position. It is a position if another number can only be one.
bool gives_positions(const table& data, const options& given) {
    return std::ranges::any_of(given.columns(), [&](const std::string& wanted) {
        return find_by_number(data, wanted) && !is_a_name(data, wanted);
    });
}

// An exact name comes first, then a loosely spelt one, then a position.
std::size_t find_column(const table& data, const std::string& wanted, bool numbers_are_positions) {
    if (const auto column = find_by_number(data, wanted); column && numbers_are_positions) {
        return *column;
    }
    if (const auto column = find_by_name(data, [&](auto& name) { return name == wanted; })) {
        return *column;
    }
    if (const auto column =
            find_by_name(data, [&](auto& name) { return loose_spelling(name) == loose_spelling(wanted); })) {
        return *column;
    }
    for (std::size_t column = 0; column < data.names.size(); ++column) {
        if (wanted == positional_name(column)) {
            return column;
        }
    }
    throw unknown_column(data, wanted);
}

} // namespace

column_roles assign_columns(const table& data, const options& given) {
    if (given.classify.has_value() == !given.predict.empty()) {
        throw refusal("say what to learn, with either --classify COLUMN or --predict COLUMN...");
    }
    const bool numbers_are_positions = gives_positions(data, given);
    std::vector<bool> is_taken(data.names.size());
    const auto take = [&](const std::string& wanted) {
        const std::size_t column = find_column(data, wanted, numbers_are_positions);
        if (is_taken[column]) {
            throw refusal("column {} ({}) is given twice", column + 1, excerpt(data.names[column]));
        }
        is_taken[column] = true;
        return column;
    };

    column_roles roles;
    for (const std::string& wanted : given.classify ? std::vector{*given.classify} : given.predict) {
        roles.targets.push_back(take(wanted));
    }
    std::ranges::for_each(given.ignore, take);
    for (std::size_t column = 0; column < data.names.size(); ++column) {
        if (!is_taken[column]) {
            roles.inputs.push_back(column);
        }
    }
    std::ranges::transform(given.keep, std::back_inserter(roles.kept), take);
    std::ranges::transform(given.categorical, std::back_inserter(roles.categorical), take);
    if (roles.inputs.empty()) {
        throw refusal("no column is left as an input");
    }
    return roles;
}

} // namespace ctnn::importer::csv
