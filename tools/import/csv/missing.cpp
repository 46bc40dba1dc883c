#include "missing.hpp"

#include <algorithm>

namespace ctnn::importer::csv {
namespace {

// Such as `2 in "mass", 11 in "sex"`.
std::string counts_by_column(const table& data, const std::vector<needed_column>& columns) {
    constexpr std::size_t most_shown = 12;
    std::string text;
    std::size_t shown = 0;
    for (const needed_column& one : columns) {
        const auto count = std::ranges::count_if(data.rows, one.lacks);
        if (count != 0 && ++shown <= most_shown) {
            text += fmt::format("{}{} in {}", text.empty() ? "" : ", ", count, excerpt(data.names[one.index]));
        }
    }
    return shown > most_shown ? fmt::format("{}, and some in {} more columns", text, shown - most_shown) : text;
}

} // namespace

void settle_missing_cells(table& data, std::vector<needed_column> columns, missing_cells choice, notes& remarks) {
    std::ranges::sort(columns, {}, &needed_column::index);
    const auto first_gap = [&](const record& row) {
        return std::ranges::find_if(columns, [&](const needed_column& one) { return one.lacks(row); });
    };
    const auto has_gap = [&](const record& row) { return first_gap(row) != columns.end(); };
    const auto first = std::ranges::find_if(data.rows, has_gap);
    if (first == data.rows.end()) {
        return;
    }

    const std::string counts = counts_by_column(data, columns);
    const std::size_t all_rows = data.rows.size();
    if (choice == missing_cells::refuse) {
        const needed_column& gap = *first_gap(*first);
        const std::string& cell = first->cells[gap.index];
        const bool is_class = gap.use == needed_column::role::classes;
        const std::string what =
            cell.empty()
                ? ""
                : fmt::format(" ({}{})", excerpt(cell), is_class ? "; if that is a class, pass --exact-classes" : "");
        throw refusal("{}: the {} is missing{}. {} of {} rows lack values: {}; pass --missing drop to leave those rows "
                      "out, or --missing fill to give each input its column's median or commonest word",
                      data.place(*first, gap.index), is_class ? "class" : "value", what,
                      std::ranges::count_if(data.rows, has_gap), all_rows, counts);
    }

    if (choice == missing_cells::fill) {
        std::erase_if(columns, [](const needed_column& one) { return one.use == needed_column::role::input; });
    }
    const std::size_t dropped = std::erase_if(data.rows, has_gap);
    if (data.rows.empty()) {
        throw refusal("every row lacks a value: {}; leave such a column out with --ignore", counts);
    }
    remarks.push_back(fmt::format("values are missing: {}. {} of {} rows were left out{}", counts, dropped, all_rows,
                                  choice == missing_cells::fill ? " for lack of a target, and the rest filled" : ""));
}

} // namespace ctnn::importer::csv
