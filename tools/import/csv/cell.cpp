#include "cell.hpp"

#include "lower_case.hpp"

#include <algorithm>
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

} // namespace

bool is_number(std::string_view cell) {
    double value = 0;
    return parse(cell, cell.find(',') == std::string_view::npos ? '.' : ',', value) != std::errc::invalid_argument;
}

std::optional<double> to_number(std::string_view cell, char decimal_mark, scalar_type scalar) {
    return scalar == scalar_type::float32 ? value_as<float>(cell, decimal_mark) : value_as<double>(cell, decimal_mark);
}

bool is_missing(std::string_view cell) {
    constexpr std::string_view stand_ins[] = {"", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"};
    return std::ranges::count(stand_ins, cell) != 0;
}

std::string loose_spelling(std::string_view text) {
    std::string loose = lower_case(text.ends_with('.') ? text.substr(0, text.size() - 1) : text);
    std::ranges::replace(loose, '_', ' ');
    return loose;
}

} // namespace ctnn::importer::csv
