// Measures numbers before they become lengths and colours.
// Technique: one test keeps NaNs and infinities out of every coordinate, so a broken network still gives a valid file.
#pragma once

#include <ctnn/io/pictures/theme.hpp>
#include <ctnn/math/lanes.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace ctnn::io::inline CTNN_TARGET::svg {

/// A NaN or an infinity is not, and nor is a number so large that a difference might overflow.
inline bool is_plottable(double value) { return math::is_within(value, 1e300); }

/// The least and the greatest of some numbers.
struct extent {
    double lower = 1e300, upper = -1e300;

    void include(double value) {
        lower = (std::min)(lower, value);
        upper = (std::max)(upper, value);
    }

    [[nodiscard]] bool empty() const { return lower > upper; }
    [[nodiscard]] bool meets(const extent& other) const { return other.upper >= lower && other.lower <= upper; }
    [[nodiscard]] double length() const { return upper - lower; }
    [[nodiscard]] double magnitude() const { return (std::max)(std::fabs(lower), std::fabs(upper)); }

    /// Too short for ticks that differ.
    [[nodiscard]] bool is_flat() const { return length() <= (std::max)(magnitude() * 1e-9, 1e-290); }

    [[nodiscard]] bool can_be_an_axis() const { return is_plottable(lower) && is_plottable(upper) && !is_flat(); }

    /// Longer at each end by a share of its length, and never flat.
    [[nodiscard]] extent widened(double share) const {
        const double around_a_point = magnitude() < 1e-280 ? 1 : magnitude() / 2;
        const double margin = is_flat() ? around_a_point : length() * share;
        return {lower - margin, upper + margin};
    }
};

/// From 0 to 1: the size of a value beside the largest of its kind.
inline double strength(double value, double largest) {
    return is_plottable(value) && largest > 0 ? std::fabs(value) / largest : 0;
}

inline double largest_of(const std::vector<double>& values) {
    double largest = 0;
    for (const double value : values) {
        largest = is_plottable(value) ? (std::max)(largest, std::fabs(value)) : largest;
    }
    return largest;
}

inline std::string hue_of_sign(double value) {
    return !is_plottable(value) || value == 0 ? "muted" : hue(value < 0 ? 1 : 0);
}

} // namespace ctnn::io::inline CTNN_TARGET::svg
