// The few SVG elements that the pictures are made of. Each names its look by the classes of theme.hpp.
// Technique: every element is built by one function that escapes what it is given, so a label never becomes markup.
#pragma once

#include <ctnn/io/readable.hpp>

#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace ctnn::io::inline CTNN_TARGET::svg {

/// In pixels, from the top left.
struct point {
    double x = 0, y = 0;

    friend bool operator==(const point&, const point&) = default;
};

/// A count, to compute a length with.
inline double real(std::size_t count) { return static_cast<double>(count); }

/// The font is monospaced so that text can be measured without it.
inline constexpr double column_width = 7.3;

inline double width_of(std::string_view words) { return real(columns_of(words)) * column_width; }

inline std::string escaped(std::string_view words) {
    std::string markup;
    for (const char c : printable(words)) {
        switch (c) {
        case '&': markup += "&amp;"; break;
        case '<': markup += "&lt;"; break;
        case '>': markup += "&gt;"; break;
        case '"': markup += "&quot;"; break;
        default: markup += c;
        }
    }
    return markup;
}

/// A tenth of a pixel is finer than the eye, and keeps files small.
inline std::string pixels(double length) { return short_number((std::round)(length * 10) / 10, 9); }
inline std::string pixels(point at) { return pixels(at.x) + ' ' + pixels(at.y); }

struct attribute {
    attribute(const std::string& name, std::string_view value) : markup(' ' + name + "=\"" + escaped(value) + '"') {}
    attribute(const std::string& name, double length) : attribute(name, pixels(length)) {}

    std::string markup;
};

/// `content` is markup, so words must be `escaped` first.
inline std::string element(const std::string& name, std::initializer_list<attribute> attributes,
                           const std::string& content = "") {
    std::string markup = '<' + name;
    for (const attribute& one : attributes) {
        markup += one.markup;
    }
    return markup + (content.empty() ? "/>\n" : '>' + content + "</" + name + ">\n");
}

/// One line of text, level with `at`. It starts there, unless its look is "middle" or "end".
inline std::string text(point at, std::string_view words, std::string_view look = "ink") {
    return words.empty() ? "" : element("text", {{"x", at.x}, {"y", at.y + 4}, {"class", look}}, escaped(words));
}

inline std::string rectangle(point corner, double width, double height, std::string_view look, double rounding = 0) {
    return element(
        "rect",
        {{"x", corner.x}, {"y", corner.y}, {"width", width}, {"height", height}, {"rx", rounding}, {"class", look}});
}

/// Path data for straight lines from point to point.
inline std::string through(std::span<const point> points) {
    std::string data;
    for (const point at : points) {
        data += (data.empty() ? 'M' : ' ') + pixels(at);
    }
    return data;
}

inline std::string through(std::initializer_list<point> points) { return through({points.begin(), points.end()}); }

/// Path data for a small figure, which is given in steps from its centre.
inline std::string figure(point centre, std::string_view steps) { return 'M' + pixels(centre) + std::string(steps); }

inline constexpr std::string_view cross = "m-3.5-3.5l7 7m0-7l-7 7";
inline constexpr std::string_view dot = "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0";

inline std::string path(const std::string& data, std::string_view look) {
    return data.empty() ? "" : element("path", {{"d", data}, {"class", look}});
}

inline std::string moved(point by, const std::string& content) {
    return element("g", {{"transform", "translate(" + pixels(by) + ')'}}, content);
}

} // namespace ctnn::io::inline CTNN_TARGET::svg
