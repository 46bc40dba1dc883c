// The outline of a region of the plane, from nothing but a test of whether a point lies in it.
// Technique: marching squares. Wherever two neighbours on a grid disagree, bisection finds the crossing between them,
// and the crossings are joined by walking with the region on one hand.
#pragma once

#include <ctnn/io/pictures/svg.hpp>

#include <array>
#include <functional>
#include <set>
#include <string>
#include <vector>

namespace ctnn::io::inline CTNN_TARGET::svg::contour {

/// The grid covers a square of pixels. A feature that is smaller than a cell may be missed.
inline constexpr int cells = 72;
inline constexpr double spacing = 5;
inline constexpr double side = cells * spacing;

/// A column and a row, each from 0 to `cells`. Those beyond count as outside, which closes every outline.
using node = std::array<int, 2>;

/// A node that is inside, and its neighbour that is outside.
using crossing = std::array<node, 2>;

using region_test = std::function<bool(point)>;

inline point place(node at) { return {at[0] * spacing, at[1] * spacing}; }

/// The side by which the outline leaves the cell that it enters at `now`.
inline crossing next_after(const crossing& now, const std::set<node>& inside) {
    const auto [inner, outer] = now;
    const node ahead{inner[1] - outer[1], outer[0] - inner[0]};
    const node past_inner{inner[0] + ahead[0], inner[1] + ahead[1]};
    const node past_outer{outer[0] + ahead[0], outer[1] + ahead[1]};
    if (!inside.contains(past_inner)) {
        return {inner, past_inner};
    }
    return inside.contains(past_outer) ? crossing{past_outer, outer} : crossing{past_inner, past_outer};
}

inline point locate(const crossing& between, const region_test& contains) {
    point inner = place(between[0]);
    point outer = place(between[1]);
    if (outer.x < 0 || outer.y < 0 || outer.x > side || outer.y > side) {
        return inner;
    }
    const auto middle = [&] { return point{(inner.x + outer.x) / 2, (inner.y + outer.y) / 2}; };
    for (int halving = 0; halving < 5; ++halving) {
        const point probe = middle();
        (contains(probe) ? inner : outer) = probe;
    }
    return middle();
}

/// A level or upright stretch, such as the square's edge, needs only its ends.
inline void extend(std::vector<point>& loop, point next) {
    if (loop.size() >= 2) {
        const point a = loop[loop.size() - 2];
        const point b = loop.back();
        if ((a.x == b.x && b.x == next.x) || (a.y == b.y && b.y == next.y)) {
            loop.pop_back();
        }
    }
    loop.push_back(next);
}

/// Path data, with a loop for each part of the region and for each hole. `inside` has the nodes that pass `contains`.
inline std::string outline(const std::set<node>& inside, const region_test& contains) {
    std::string data;
    std::set<crossing> seen;
    for (const node& at : inside) {
        const crossing start{at, node{at[0] - 1, at[1]}}; // Every loop has the region on its right somewhere.
        if (inside.contains(start[1]) || seen.contains(start)) {
            continue;
        }
        std::vector<point> loop;
        for (crossing now = start; seen.insert(now).second; now = next_after(now, inside)) {
            extend(loop, locate(now, contains));
        }
        data += through(loop) + 'z';
    }
    return data;
}

} // namespace ctnn::io::inline CTNN_TARGET::svg::contour
