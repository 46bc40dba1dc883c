// The CSV reader as the tests call it.
#pragma once

#include "csv/data_set.hpp"

#include <string>
#include <string_view>
#include <vector>

using namespace ctnn::importer;
using strings = std::vector<std::string>;
using samples = std::vector<csv::sample>;

// In double, so that expected values can be plain literals.
inline csv::data_set read(std::string_view text, const csv::options& given) {
    notes remarks;
    return csv::read_data_set(text, given, scalar_type::float64, remarks);
}

inline notes notes_on(std::string_view text, const csv::options& given) {
    notes remarks;
    csv::read_data_set(text, given, scalar_type::float32, remarks);
    return remarks;
}

inline std::string refusal_of(std::string_view text, const csv::options& given = {.classify = "kind"}) {
    try {
        notes_on(text, given);
    } catch (const refusal& error) {
        return error.what();
    }
    return "accepted";
}

inline std::string repeated(std::string_view text, std::size_t times) {
    std::string result;
    for (std::size_t time = 0; time < times; ++time) {
        result += text;
    }
    return result;
}
