// What all pictures share: the paper, a title above the drawing, and a legend below it.
// Technique: a drawing is made about its own origin and moved into place afterwards, once its size is known.
#pragma once

#include <ctnn/io/pictures/picture.hpp>
#include <ctnn/io/pictures/svg.hpp>
#include <ctnn/io/pictures/theme.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace ctnn::io::inline CTNN_TARGET::svg {

struct legend_entry {
    std::string words;
    std::string mark{}; ///< Drawn about the origin, at most 20 pixels wide. A remark has none.
};

inline legend_entry line_entry(const std::string& words, std::string_view look) {
    return {words, path(through({{-9, 0}, {9, 0}}), look)};
}

struct drawing {
    double width = 0, height = 0;
    std::string body{};
    std::vector<legend_entry> legend{};
};

/// Adds the legend to the body, in as many lines as it needs.
inline void append_legend(drawing& drawn) {
    constexpr double line_height = 20;
    const auto mark_width = [](const legend_entry& entry) { return entry.mark.empty() ? 0 : 26; };
    for (const legend_entry& entry : drawn.legend) {
        drawn.width = (std::max)(drawn.width, mark_width(entry) + width_of(entry.words));
    }
    double left = drawn.width;
    for (const legend_entry& entry : drawn.legend) {
        const double width = mark_width(entry) + width_of(entry.words);
        if (left + width > drawn.width) {
            left = 0;
            drawn.height += line_height;
        }
        drawn.body += entry.mark.empty() ? "" : moved({left + 10, drawn.height}, entry.mark);
        drawn.body += text({left + mark_width(entry), drawn.height}, entry.words, "muted");
        left += width + 16;
    }
    drawn.height += drawn.legend.empty() ? 0 : 6;
}

/// `description` is what a screen reader says of the picture, after its title.
inline picture framed(drawing drawn, std::string_view title, const std::string& description) {
    constexpr double margin = 16;
    const std::string heading = printable(title, 80);
    drawn.width = (std::max)(drawn.width, width_of(heading));
    append_legend(drawn);

    const double top = heading.empty() ? margin : margin + 26;
    const double width = std::ceil(drawn.width + (2 * margin));
    const double height = std::ceil(top + drawn.height + margin);
    return {element("svg",
                    {{"xmlns", "http://www.w3.org/2000/svg"},
                     {"class", "ctnn"},
                     {"width", width},
                     {"height", height},
                     {"viewBox", "0 0 " + pixels({width, height})},
                     {"role", "img"},
                     {"aria-label", heading.empty() ? description : heading + ". " + description}},
                    '\n' + element("style", {}, style_sheet()) + rectangle({0, 0}, width, height, "paper solid", 8) +
                        rectangle({0.5, 0.5}, width - 1, height - 1, "faint line", 8) +
                        text({margin, margin + 6}, heading, "ink bold") + moved({margin, top}, drawn.body))};
}

} // namespace ctnn::io::inline CTNN_TARGET::svg
