#include "write_header.hpp"

#include "boxes.hpp"
#include "query.hpp"
#include "write_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

namespace ctnn::importer::vnnlib {
namespace {

using form = formula::form;

// A larger claim is a table. Each operator copies the expression so far, so the compiler's work grows with its square.
constexpr std::size_t most_spelt_terms = 512;
constexpr std::size_t most_spelt_boxes = 64;
constexpr std::size_t most_spelt_limits = 4096;

std::size_t terms_in(const formula& given) {
    std::size_t count = std::max<std::size_t>(given.sum.factors.size(), given.parts.empty() ? 1 : 0);
    for (const formula& part : given.parts) {
        count += terms_in(part);
    }
    return count;
}

bool is_short(const std::vector<unsafe_box>& boxes) {
    std::size_t terms = 0;
    for (const unsafe_box& box : boxes) {
        for (const formula* one : box.conditions) {
            terms += terms_in(*one);
        }
    }
    return terms <= most_spelt_terms && boxes.size() <= most_spelt_boxes &&
           boxes.size() * boxes[0].lower.size() <= most_spelt_limits;
}

class speller {
public:
    static std::string conditions(const std::vector<const formula*>& parts, form kind) {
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

    static std::string comparison(const formula& given) {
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

    const std::vector<unsafe_box> boxes = unsafe_boxes(given, scalar, remarks);
    constexpr std::string_view opening = "#pragma once\n#include <ctnn/prove/claim.hpp>\n";
    if (!is_short(boxes)) {
        return fmt::format("{}{}", opening, write_table(boxes, name, scalar));
    }
    std::vector<std::string> claims;
    claims.reserve(boxes.size());
    for (const unsafe_box& box : boxes) {
        claims.push_back(fmt::format("    ctnn::for_all(\n        ctnn::box<{}, {}>{{\n            .lower = {},\n      "
                                     "      .upper = {}}},\n        !({}))",
                                     given.inputs, type, limits(box.lower), limits(box.upper),
                                     speller::conditions(box.conditions, form::all)));
    }
    return fmt::format("{}inline constexpr auto {} =\n{};\n", opening, name, fmt::join(claims, " &&\n"));
}

} // namespace ctnn::importer::vnnlib
