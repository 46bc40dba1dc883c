// Draws the plane of two inputs: each class's region, with samples and claims on top.
// Technique: the network arrives as a `std::function`, so none of this is a template.
#pragma once

#include <ctnn/io/pictures/contour.hpp>
#include <ctnn/io/pictures/frame.hpp>
#include <ctnn/io/pictures/plot.hpp>
#include <ctnn/io/pictures/svg.hpp>
#include <ctnn/prove/answer.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ctnn::io::inline CTNN_TARGET::svg {

/// The probabilities at which a region's shade deepens.
inline constexpr double sure = 0.7;
inline constexpr double surer = 0.9;

struct decision {
    std::size_t chosen;
    std::size_t shades; ///< 1, and more where the network is surer.
};

/// Gives nothing where an output is a NaN.
using classifier = std::function<std::optional<decision>(double, double)>;

struct plane_sample {
    double x, y;
    std::size_t wanted;
};

/// One box of a claim, with what the prover said of it.
struct judged_box {
    extent x, y;
    verdict answer;
    std::array<double, 2> counterexample;
};

/// Tints are translucent, so a region darkens where a surer one lies over it.
inline drawing class_regions(const classifier& classify, const plot& axes) {
    const auto decide = [&](point at) {
        return classify(axes.across.value_at(at.x), axes.up.value_at(contour::side - at.y));
    };
    std::map<std::pair<std::size_t, std::size_t>, std::set<contour::node>> regions; // By class and shade.
    std::set<contour::node> undecided;
    for (int row = 0; row <= contour::cells; ++row) {
        for (int column = 0; column <= contour::cells; ++column) {
            const std::optional<decision> made = decide(contour::place({column, row}));
            for (std::size_t shade = 0; made && shade < made->shades; ++shade) {
                regions[{made->chosen, shade}].insert({column, row});
            }
            if (!made) {
                undecided.insert({column, row});
            }
        }
    }

    drawing drawn;
    for (const auto& region : regions) {
        const std::size_t chosen = region.first.first;
        const std::size_t shade = region.first.second;
        const auto contains = [&](point at) {
            const std::optional<decision> made = decide(at);
            return made && made->chosen == chosen && made->shades > shade;
        };
        drawn.body +=
            path(contour::outline(region.second, contains), hue(chosen) + (shade == 0 ? " line tint" : " tint"));
    }
    if (!undecided.empty()) {
        drawn.body += path(contour::outline(undecided, [&](point at) { return !decide(at); }), "muted solid");
        drawn.legend.push_back({"NaN", rectangle({-6, -6}, 12, 12, "muted solid")});
    }
    if (std::ranges::any_of(regions, [](const auto& region) { return region.first.second > 0; })) {
        drawn.legend.push_back({"shades step at probabilities " + short_number(sure) + " and " + short_number(surer)});
    }
    return drawn;
}

/// Classes differ in shape too, for readers who cannot tell the hues apart.
inline std::string class_marks(std::size_t wanted, const std::vector<point>& places) {
    constexpr std::string_view shapes[] = {dot, "m-3.5-3.5h7v7h-7z", "m0-5l5 9h-10z"};
    std::string data;
    for (const point at : places) {
        data += figure(at, shapes[wanted % std::size(shapes)]);
    }
    // One outline in the paper's colour sets them off from the tint.
    return path(data, "paper line thick") + path(data, hue(wanted) + " solid");
}

/// The classes take turns, so that in a crowd the last does not bury the others.
inline std::string sample_marks(const std::vector<plane_sample>& samples, const plot& axes) {
    constexpr std::size_t samples_a_turn = 100;
    std::map<std::pair<std::size_t, std::size_t>, std::vector<point>> places; // By turn and class.
    for (std::size_t i = 0; i < samples.size(); ++i) {
        places[{i / samples_a_turn, samples[i].wanted}].push_back(axes.place(samples[i].x, samples[i].y));
    }
    std::string marks;
    for (const auto& [turn_and_class, of_both] : places) {
        marks += class_marks(turn_and_class.second, of_both);
    }
    return marks;
}

/// Only a proved box has an unbroken outline.
inline drawing claim_boxes(const std::vector<judged_box>& boxes, const plot& axes) {
    struct verdict_style {
        verdict answer;
        const char* words;
        const char* look;
    };
    constexpr verdict_style styles[] = {{verdict::holds, "proved", "ink line thick"},
                                        {verdict::violated, "false", "ink line dashed"},
                                        {verdict::unknown, "undecided", "ink line thick dotted"}};
    drawing drawn;
    std::string crosses;
    for (const verdict_style& style : styles) {
        std::string outlines;
        for (const judged_box& one : boxes) {
            if (one.answer != style.answer || !axes.across.range.meets(one.x) || !axes.up.range.meets(one.y)) {
                continue;
            }
            const point a = axes.place(one.x.lower, one.y.upper);
            const point b = axes.place(one.x.upper, one.y.lower);
            outlines += through({a, {b.x, a.y}, b, {a.x, b.y}}) + 'z';
            if (const auto [x, y] = one.counterexample; one.answer == verdict::violated && axes.shows(x, y)) {
                crosses += figure(axes.place(x, y), cross);
            }
        }
        if (!outlines.empty()) {
            drawn.body += element("path", {{"d", outlines}, {"class", style.look}, {"data-verdict", style.words}});
            drawn.legend.push_back({style.words, rectangle({-8, -6}, 16, 12, style.look)});
        }
    }
    if (!crosses.empty()) {
        drawn.body += path(crosses, "ink line thick");
        drawn.legend.push_back({"counterexample", path(figure({0, 0}, cross), "ink line thick")});
    }
    return drawn;
}

} // namespace ctnn::io::inline CTNN_TARGET::svg
