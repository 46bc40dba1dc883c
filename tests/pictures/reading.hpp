// Reads back what a picture shows.
#pragma once

#include <ctnn/io/pictures.hpp>

#include <cstddef>
#include <filesystem>
#include <sstream>
#include <string>
#include <vector>

#include "catch.hpp"

namespace reading {

using strings = std::vector<std::string>;

/// Every line of the file that has all of `parts`. Elements without children are one to a line.
inline strings lines_with(const ctnn::picture& drawn, const strings& parts) {
    strings found;
    std::istringstream file(drawn.svg);
    for (std::string line; std::getline(file, line);) {
        if (std::ranges::all_of(parts, [&](const std::string& part) { return line.find(part) != std::string::npos; })) {
            found.push_back(line);
        }
    }
    return found;
}

/// The words of each text whose class ends in `role`, in order.
inline strings texts(const ctnn::picture& drawn, const std::string& role = "") {
    strings found = lines_with(drawn, {"</text>", role + "\">"});
    for (std::string& line : found) {
        line.erase(line.find("</text>"));
        line.erase(0, line.rfind('>') + 1);
    }
    return found;
}

inline bool says(const ctnn::picture& drawn, const std::string& words) {
    return std::ranges::count(texts(drawn), words) > 0;
}

/// The corners of the first path that has `attribute`.
inline std::vector<ctnn::io::svg::point> corners(const ctnn::picture& drawn, const std::string& attribute) {
    std::string data = lines_with(drawn, {"<path", attribute}).at(0);
    data.erase(0, data.find(" d=\"") + 4);
    std::ranges::replace_if(data, [](char c) { return c == 'M' || c == 'z'; }, ' ');
    std::istringstream numbers(data);
    std::vector<ctnn::io::svg::point> found;
    for (double x = 0, y = 0; numbers >> x >> y;) {
        found.push_back({x, y});
    }
    return found;
}

/// Checks what holds for every picture, and keeps it for browser.py, which parses it and measures its text.
inline ctnn::picture kept(const std::string& name, const ctnn::picture& drawn) {
    INFO(name << ": " << drawn.error);
    REQUIRE(drawn);
    for (const char* not_a_length : {"=\"NaN", " NaN ", "MNaN", "=\"inf", "=\"-inf", " inf ", " -inf "}) {
        CHECK(lines_with(drawn, {not_a_length, "/>"}).empty());
    }
    CHECK(drawn.svg.size() < 500'000);
    REQUIRE(drawn.save(std::filesystem::path(KEPT_FOLDER) / (name + ".svg")));
    return drawn;
}

} // namespace reading
