#include "write_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>
#include <vector>

namespace ctnn::importer::vnnlib {
namespace {

// A compiler takes about ten seconds and 1 GB for either.
constexpr std::size_t most_listed_limits = 1'000'000;
constexpr std::size_t most_listed_terms = 250'000;

std::string range_literal(const math::range& x) {
    return fmt::format("{{{}, {}}}", number_literal(x.lower + 0, scalar_type::float64),
                       number_literal(x.upper + 0, scalar_type::float64));
}

// The conditions of all the boxes, as ctnn/prove/condition.hpp lays them out.
class forest {
public:
    std::vector<std::string> nodes, terms;
    std::size_t inputs = 0, outputs = 0; // That a network needs.

    // Adds a node whose subtree `add_parts` adds.
    void add_group(bool is_all, const auto& add_parts) {
        const std::size_t own = nodes.size();
        nodes.emplace_back();
        add_parts();
        nodes[own] = fmt::format("{{{}, {}, 0, 0, {{}}}}", kind(is_all ? "all" : "any"), nodes.size() - own);
    }

    // De Morgan's laws, and "not x > 0" is "-x >= 0".
    void add_negation(const formula& given) {
        if (!given.compares()) {
            add_group(given.kind == formula::form::any, [&] {
                for (const formula& part : given.parts) {
                    add_negation(part);
                }
            });
            return;
        }
        std::vector<std::string> own;
        for (const auto& [name, factor] : given.sum.factors) {
            own.push_back(fmt::format("{{{}, {}, {}}}", name.is_output, name.index, range_literal(-factor)));
            std::size_t& needed = name.is_output ? outputs : inputs;
            needed = std::max(needed, name.index + 1);
        }
        const auto [known, is_new] = first_terms_.emplace(own, terms.size());
        if (is_new) {
            terms.insert(terms.end(), own.begin(), own.end());
        }
        nodes.push_back(fmt::format("{{{}, 1, {}, {}, {}}}",
                                    kind(given.kind == formula::form::positive ? "not_negative" : "positive"),
                                    known->second, own.size(), range_literal(-given.sum.constant)));
        if (nodes.size() + terms.size() > most_listed_terms) {
            throw refusal("the conditions have more than {} terms, which is the limit: split the file",
                          most_listed_terms);
        }
    }

    // That not all of them hold.
    void add_negation(const std::vector<const formula*>& conditions) {
        if (conditions.size() == 1) {
            add_negation(*conditions[0]);
            return;
        }
        add_group(false, [&] {
            for (const formula* one : conditions) {
                add_negation(*one);
            }
        });
    }

private:
    static std::string kind(std::string_view name) { return fmt::format("ctnn::detail::node_kind::{}", name); }

    std::map<std::vector<std::string>, std::size_t> first_terms_; // Comparisons of the same sum share its terms.
};

// Files often repeat a box for each side of a limit, and one search serves both.
std::vector<std::vector<const unsafe_box*>> grouped(std::span<const unsafe_box> boxes) {
    const auto precedes = [](const unsafe_box* a, const unsafe_box* b) {
        return a->lower != b->lower ? a->lower < b->lower : a->upper < b->upper;
    };
    std::map<const unsafe_box*, std::size_t, decltype(precedes)> places;
    std::vector<std::vector<const unsafe_box*>> groups;
    for (const unsafe_box& box : boxes) {
        const std::size_t place = places.emplace(&box, groups.size()).first->second;
        groups.resize(places.size());
        groups[place].push_back(&box);
    }
    return groups;
}

} // namespace

std::string write_table(std::span<const unsafe_box> boxes, std::string_view name, scalar_type scalar) {
    forest trees;
    std::vector<std::size_t> roots;
    std::vector<std::size_t> ends;
    std::vector<std::size_t> axes;
    std::vector<double> lower;
    std::vector<double> upper;
    std::size_t largest_tree = 0;
    for (const auto& group : grouped(boxes)) {
        roots.push_back(trees.nodes.size());
        trees.add_group(true, [&] {
            for (const unsafe_box* box : group) {
                trees.add_negation(box->conditions);
            }
        });
        largest_tree = std::max(largest_tree, trees.nodes.size() - roots.back());
        for (std::size_t i = 0; i < group[0]->lower.size(); ++i) {
            if (group[0]->lower[i] != 0 || group[0]->upper[i] != 0 || axes.empty()) {
                axes.push_back(i);
                lower.push_back(group[0]->lower[i]);
                upper.push_back(group[0]->upper[i]);
            }
        }
        ends.push_back(axes.size());
        if (axes.size() > most_listed_limits) {
            throw refusal("the boxes limit more than {} inputs in all, which is the limit: split the file",
                          most_listed_limits);
        }
    }
    return fmt::format(
        "// Each case has the root of its condition and the end of its limits. An input with none is zero.\n"
        "inline constexpr ctnn::detail::claim_table<{}, {}, {}, {}, {}, ctnn::detail::condition<{}, {}, {}, {}>> {}{{\n"
        "    .roots = {{{}}},\n    .ends = {{{}}},\n    .axes = {{{}}},\n    .lower = {{{}}},\n    .upper = {{{}}},\n"
        "    .trees = {{\n        {{{}}},\n        {{{}}},\n        {}, {}}}}};\n",
        keyword_for(scalar), boxes[0].lower.size(), roots.size(), axes.size(), largest_tree, trees.nodes.size(),
        trees.terms.size(), trees.inputs, trees.outputs, name, fmt::join(roots, ", "), fmt::join(ends, ", "),
        fmt::join(axes, ", "), number_literals(lower, scalar), number_literals(upper, scalar),
        fmt::join(trees.nodes, ",\n         "), fmt::join(trees.terms, ",\n         "), trees.nodes.size(),
        trees.terms.size());
}

} // namespace ctnn::importer::vnnlib
