// How the pictures look, on a light page and on a dark one.
// Technique: an image cannot see the page around it, and `prefers-color-scheme` may tell it the system's theme and not
// the page's. So each picture paints its own paper, and is legible whichever way that query answers.
#pragma once

#include <ctnn/meta/target.hpp>

#include <cstddef>
#include <string>

namespace ctnn::io::inline CTNN_TARGET::svg {

inline constexpr std::size_t hue_count = 10;

/// The class of a colour that tells one thing from another. They repeat after `hue_count`.
inline std::string hue(std::size_t index) { return "hue" + std::to_string(index % hue_count); }

/// A look is a colour, such as "muted" or a hue, and a way to use it, such as "line" or "tint". Every rule begins with
/// ".ctnn", so that a picture that is pasted into HTML leaves the page alone.
inline std::string style_sheet() {
    struct colour {
        std::string name, on_light, on_dark;
    };
    const colour colours[] = {
        {"paper", "#ffffff", "#12161c"}, {"ink", "#1f2328", "#e6edf3"},  {"muted", "#59636e", "#9ba5b0"},
        {"faint", "#d8dee4", "#353c45"}, {hue(0), "#0b62c4", "#62aeff"}, {hue(1), "#b84a00", "#ffa04d"},
        {hue(2), "#14783a", "#56d07a"},  {hue(3), "#8040cf", "#c79bff"}, {hue(4), "#c2255c", "#ff85ad"},
        {hue(5), "#08757f", "#45d0dc"},  {hue(6), "#846a00", "#e0cb45"}, {hue(7), "#7a4b32", "#c9a088"},
        {hue(8), "#3f3f9e", "#9c9cf5"},  {hue(9), "#55663f", "#adc28f"}};
    std::string light;
    std::string dark;
    for (const colour& one : colours) {
        light += ".ctnn ." + one.name + "{color:" + one.on_light + '}';
        dark += ".ctnn ." + one.name + "{color:" + one.on_dark + '}';
    }
    return R"(
.ctnn text{font:12px Menlo,Consolas,"DejaVu Sans Mono",monospace;fill:currentColor}
.ctnn .bold{font-weight:bold}.ctnn .middle{text-anchor:middle}.ctnn .end{text-anchor:end}
.ctnn .line{fill:none;stroke:currentColor;stroke-linecap:round;stroke-linejoin:round}
.ctnn .solid{fill:currentColor}.ctnn .tint{fill:currentColor;fill-opacity:.13;fill-rule:evenodd}
.ctnn .thick{stroke-width:2}.ctnn .dashed{stroke-dasharray:6 5}.ctnn .dotted{stroke-dasharray:.1 5}
)" + light +
           "\n@media(prefers-color-scheme:dark){" + dark + "}\n";
}

} // namespace ctnn::io::inline CTNN_TARGET::svg
