#include "table.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <iterator>
#include <set>
#include <vector>

namespace bench {
namespace {

const char* name_of(task kind) {
    constexpr const char* names[] = {"chain", "independent", "batch", "stream",   "conv",
                                     "train", "pruned",      "int8",  "imported", "limits"};
    return names[static_cast<std::size_t>(kind)];
}

/// For each peer, and for the fastest of them, its time over ctnn's in every row so far.
using ratios = std::map<std::string, std::vector<double>>;

constexpr const char* nearest = "ratio";

double geometric_mean(const std::vector<double>& numbers) {
    double logarithms = 0;
    for (const double number : numbers) {
        logarithms += std::log(number);
    }
    return std::exp(logarithms / static_cast<double>(numbers.size()));
}

void print_means(const char* label, const std::vector<std::string>& columns, const ratios& seen) {
    std::printf("| %-11s | %-29s | %10s |", label, "geometric mean", "");
    for (const std::string& column : columns) {
        if (seen.contains(column)) {
            std::printf(" %11.2fx |", geometric_mean(seen.at(column)));
        } else {
            std::printf(" %12s |", "");
        }
    }
    std::printf("\n");
}

/// Among limits, it is the slowest that counts.
void add_ratios(ratios& seen, task kind, const std::map<std::string, double>& times) {
    std::vector<double> row;
    for (const auto& [side, time] : times) {
        if (side != "ctnn") {
            seen[side].push_back(time / times.at("ctnn"));
            row.push_back(seen[side].back());
        }
    }
    if (!row.empty()) {
        seen[nearest].push_back(kind == task::limits ? std::ranges::max(row) : std::ranges::min(row));
    }
}

} // namespace

std::string row_name(const entry& one) { return name_of(one.kind) + (' ' + one.network.name); }

void table::add(const entry& one, double nanoseconds) {
    times& row = rows_[{one.kind, one.network.parameters, one.network.name}];
    double& least = row.try_emplace(one.side, nanoseconds).first->second;
    least = std::min(least, nanoseconds);
}

void table::print() const {
    if (rows_.empty()) {
        return;
    }
    std::set<std::string> peers;
    for (const auto& [key, row] : rows_) {
        for (const auto& [side, time] : row) {
            peers.insert(side);
        }
    }
    std::vector<std::string> columns{"ctnn"};
    peers.erase("ctnn");
    columns.insert(columns.end(), peers.begin(), peers.end());
    columns.emplace_back(nearest);

    std::printf("\n| %-11s | %-29s | %10s |", "task", "network", "parameters");
    std::string rule = "|---|---|--:|";
    for (const std::string& column : columns) {
        std::printf(" %12s |", column.c_str());
        rule += "--:|";
    }
    std::printf("\n%s\n", rule.c_str());

    std::set<std::string> headline_names;
    headline::for_each([&](auto shape) { headline_names.insert(shape.name()); });
    ratios of_task;
    ratios of_headline;
    for (auto row = rows_.begin(); row != rows_.end(); ++row) {
        const auto& [kind, parameters, name] = row->first;
        add_ratios(of_task, kind, row->second);
        if ((kind == task::chain || kind == task::stream) && headline_names.contains(name)) {
            add_ratios(of_headline, kind, row->second);
        }

        std::printf("| %-11s | %-29s | %10zu |", name_of(kind), name.c_str(), parameters);
        for (const std::string& column : columns) {
            if (row->second.contains(column)) {
                std::printf(" %12.1f |", row->second.at(column));
            } else if (column == nearest && row->second.size() > 1) {
                std::printf(" %11.2fx |", of_task[nearest].back());
            } else {
                std::printf(" %12s |", "");
            }
        }
        std::printf("\n");

        if (std::next(row) == rows_.end() || std::get<task>(std::next(row)->first) != kind) {
            print_means(name_of(kind), columns, of_task);
            of_task.clear();
        }
    }
    if (of_headline[nearest].size() == headline_names.size()) {
        print_means("headline", columns, of_headline);
    }
}

} // namespace bench
