#include "write_header.hpp"

#include "boxes.hpp"
#include "query.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

namespace ctnn::importer::vnnlib {
namespace {

using form = formula::form;

// Each operator copies the expression so far, so the compiler's work grows with the square of this.
constexpr std::size_t most_terms = 512;

class speller {
public:
    std::string conditions(const std::vector<const formula*>& parts, form kind) {
        std::vector<std::string> spelt;
        spelt.reserve(parts.size());
        for (const formula* part : parts) {
            spelt.push_back(part->compares() ? comparison(*part)
                                             : '(' + conditions(addresses(part->parts), part->kind) + ')');
        }
        if (spelt.empty()) { // True for `all`, and false for `any`.
            return comparison({kind == form::all ? form::not_negative : form::positive, {}, {}});
        }
        return fmt::to_string(fmt::join(spelt, kind == form::all ? " && " : " || "));
    }

private:
    static std::vector<const formula*> addresses(const std::vector<formula>& parts) {
        std::vector<const formula*> found;
        found.reserve(parts.size());
        for (const formula& part : parts) {
            found.push_back(&part);
        }
        return found;
    }

    static std::string number(const math::range& x) {
        const auto literal = [](double end) { return number_literal(end + 0, scalar_type::float64); };
        return x.lower == x.upper ? literal(x.lower)
                                  : fmt::format("ctnn::math::range{{{}, {}}}", literal(x.lower), literal(x.upper));
    }

    std::string comparison(const formula& given) {
        terms_ += given.sum.factors.empty() ? 1 : given.sum.factors.size();
        if (terms_ > most_terms) {
            throw refusal("the conditions have more than {} terms, which is the limit: split the file", most_terms);
        }
        std::string sum;
        for (const auto& [name, factor] : given.sum.factors) {
            const bool negative = factor.upper < 0;
            const math::range size = negative ? -factor : factor;
            sum += sum.empty() ? (negative ? "-" : "") : (negative ? " - " : " + ");
            sum += size.lower == 1 && size.upper == 1 ? "" : number(size) + " * ";
            sum += fmt::format("ctnn::{}<{}>", name.is_output ? "out" : "in", name.index);
        }
        return fmt::format("{} {} {}", sum.empty() ? "0 * ctnn::in<0>" : sum,
                           given.kind == form::positive ? ">" : ">=", number(-given.sum.constant));
    }

    std::size_t terms_ = 0;
};

} // namespace

std::string write_header(std::string_view text, std::string_view name, scalar_type scalar, notes& remarks) {
    const query given = read_query(text);
    if (std::ranges::count(given.input_types, element_type::float64) != 0) { // A box of floats would leave inputs out.
        scalar = scalar_type::float64;
    }
    const std::string_view type = keyword_for(scalar);
    const auto limits = [&](const std::vector<double>& numbers) {
        return fmt::format("std::array<{}, {}>{{{}}}", type, numbers.size(), number_literals(numbers, scalar));
    };

    speller spell;
    std::vector<std::string> claims;
    for (const unsafe_box& box : unsafe_boxes(given, scalar, remarks)) {
        claims.push_back(fmt::format("    ctnn::for_all(\n        ctnn::box<{}, {}>{{\n            .lower = {},\n      "
                                     "      .upper = {}}},\n        !({}))",
                                     given.inputs, type, limits(box.lower), limits(box.upper),
                                     spell.conditions(box.conditions, form::all)));
    }
    return fmt::format("#pragma once\n#include <ctnn/prove/claim.hpp>\ninline constexpr auto {} =\n{};\n", name,
                       fmt::join(claims, " &&\n"));
}

} // namespace ctnn::importer::vnnlib
