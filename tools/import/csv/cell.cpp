#include "cell.hpp"

#include "is_one_of.hpp"
#include "unicode.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

namespace ctnn::importer::csv {
namespace {

template <class Scalar>
std::errc parse(std::string_view cell, char decimal_mark, Scalar& value) {
    if (cell.find(decimal_mark == '.' ? ',' : '.') != std::string_view::npos || cell.ends_with(',')) {
        return std::errc::invalid_argument;
    }
    // from_chars knows neither a plus sign nor a decimal comma.
    std::string text(cell.substr(cell.starts_with('+') && !cell.starts_with("+-") ? 1 : 0));
    std::ranges::replace(text, decimal_mark, '.');
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    return stop == end && std::isfinite(value) ? error : std::errc::invalid_argument;
}

template <class Scalar>
std::optional<double> value_as(std::string_view cell, char decimal_mark) {
    Scalar value = 0;
    return parse(cell, decimal_mark, value) == std::errc{} ? std::optional<double>(value) : std::nullopt;
}

char mark_in(std::string_view cell) { return cell.find(',') == std::string_view::npos ? '.' : ','; }

// Each language has its own, such as #VALUE! and #WERT!, but they have one form. A column too narrow shows ####.
bool is_error_value(std::string_view lower) {
    return lower.starts_with("err:") ||
           (lower.starts_with('#') &&
            (lower.ends_with('!') || lower.ends_with('?') || lower.starts_with("#n/") || lower.starts_with("###") ||
             is_one_of(lower, {"#na", "#nv", "#error", "#getting_data"})));
}

} // namespace

bool is_number(std::string_view cell) {
    double value = 0;
    return parse(cell, mark_in(cell), value) != std::errc::invalid_argument;
}

std::optional<double> to_number(std::string_view cell, char decimal_mark, scalar_type scalar) {
    return scalar == scalar_type::float32 ? value_as<float>(cell, decimal_mark) : value_as<double>(cell, decimal_mark);
}

std::optional<double> to_number(std::string_view cell) { return value_as<double>(cell, mark_in(cell)); }

bool is_missing(std::string_view cell) {
    const std::string lower = folded(cell);
    const bool is_stand_in =
        is_one_of(lower, {"na", "n/a", "n.a.", "n.a", "<na>", "nan", "-nan", "null", "(null)", "<null>", "(blank)",
                          "undefined", "\\n", "1.#ind", "-1.#ind", "1.#qnan"});
    const bool is_sodium = cell == "Na";
    return (is_stand_in && !is_sodium) || cell == "NaT" || is_error_value(lower) ||
           lower.find_first_not_of("-.? ") == std::string::npos;
}

std::string loose_spelling(std::string_view text) {
    const std::string plain = folded(text);
    std::string loose;
    for (std::size_t i = 0; i < plain.size(); ++i) {
        // The hyphens of "A-" and "-1" are signs, and join no words.
        const bool joins = plain[i] == '-' && i > 0 && std::isalpha(static_cast<unsigned char>(plain[i + 1])) != 0;
        if (!joins && plain[i] != ' ' && plain[i] != '_') {
            loose += plain[i];
        }
    }
    return loose.ends_with('.') ? loose.substr(0, loose.size() - 1) : loose;
}

} // namespace ctnn::importer::csv
