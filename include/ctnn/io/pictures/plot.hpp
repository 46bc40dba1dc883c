// Two axes with ticks at round numbers, and the map from data to pixels.
// Technique: the step between ticks is 1, 2 or 5 times a power of ten, whichever first gives few enough of them.
#pragma once

#include <ctnn/io/pictures/frame.hpp>
#include <ctnn/io/pictures/magnitude.hpp>
#include <ctnn/io/pictures/svg.hpp>
#include <ctnn/io/readable.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace ctnn::io::inline CTNN_TARGET::svg {

/// What the numbers along an axis are. On a logarithmic axis they are powers of ten.
enum class scale { real, whole, logarithmic };

struct axis {
    std::string name;
    extent range; ///< Not flat.
    double length;
    scale kind = scale::real;

    struct tick {
        double offset;
        std::string label;
    };

    /// Pixels from the lower end. A value beyond an end lands on it.
    [[nodiscard]] double offset_of(double value) const {
        return (std::clamp(value, range.lower, range.upper) - range.lower) / range.length() * length;
    }

    [[nodiscard]] double value_at(double offset) const { return range.lower + (offset / length * range.length()); }

    [[nodiscard]] std::vector<tick> ticks() const {
        const double least_step = (std::max)(range.length() / 7, kind == scale::real ? 0.0 : 1.0);
        const double power = std::pow(10.0, std::floor(std::log10(least_step)));
        const double ratio = least_step / power;
        const double step = power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);

        constexpr double slack = 1e-6; // Keeps a tick at an end that rounding has moved.
        std::vector<tick> found;
        for (auto count = std::llround(std::ceil((range.lower / step) - slack));
             static_cast<double>(count) <= (range.upper / step) + slack; ++count) {
            const double value = static_cast<double>(count) * step;
            found.push_back({offset_of(value), kind == scale::logarithmic ? short_number(std::pow(10.0, value), 4)
                                                                          : short_number(value, 12)});
        }
        return found;
    }
};

struct plot {
    axis across, up;

    [[nodiscard]] point place(double x, double y) const { return {across.offset_of(x), up.length - up.offset_of(y)}; }

    [[nodiscard]] bool shows(double x, double y) const {
        return is_plottable(x) && is_plottable(y) && across.range.meets({x, x}) && up.range.meets({y, y});
    }

    /// The axes and their grid, under `content` that was put in `place`.
    [[nodiscard]] drawing around(const std::string& content) const {
        std::string grid;
        std::string labels;
        double left = 0;
        double right = across.length + 6;
        for (const axis::tick& tick : up.ticks()) {
            const double y = up.length - tick.offset;
            grid += through({{0, y}, {across.length, y}});
            labels += text({-8, y}, tick.label, "muted end");
            left = (std::min)(left, -8 - width_of(tick.label));
        }
        double taken = -across.length;
        for (const axis::tick& tick : across.ticks()) {
            grid += through({{tick.offset, 0}, {tick.offset, up.length}});
            if (const double half = width_of(tick.label) / 2; tick.offset - half > taken + 8) {
                labels += text({tick.offset, up.length + 15}, tick.label, "muted middle");
                taken = tick.offset + half;
                left = (std::min)(left, tick.offset - half);
                right = (std::max)(right, taken);
            }
        }
        labels += text({left, -18}, up.name);
        labels += text({across.length / 2, up.length + 33}, across.name, "ink middle");

        constexpr double top = 24;
        return {right - left, top + up.length + 40,
                moved({-left, top}, path(grid, "faint line") +
                                        rectangle({0, 0}, across.length, up.length, "muted line") + content + labels)};
    }
};

} // namespace ctnn::io::inline CTNN_TARGET::svg
