// The loss of a training run, epoch by epoch.
// Technique: of the epochs that share a column of pixels only four matter: the first, the last and the two extremes.
// So a run of any length gives a small file, and a spike of one epoch still shows.
#pragma once

#include <ctnn/io/pictures/frame.hpp>
#include <ctnn/io/pictures/picture.hpp>
#include <ctnn/io/pictures/plot.hpp>
#include <ctnn/io/pictures/svg.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <map>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

namespace ctnn {
namespace concepts {

/// A run's `history`, or a range of the `epoch_report`s that a progress callback collected.
template <class History>
concept history = std::ranges::forward_range<const History> && requires(std::ranges::range_value_t<History> entry) {
    { entry.epoch } -> std::convertible_to<std::size_t>;
    { entry.loss } -> std::convertible_to<double>;
    { entry.validation_loss } -> std::convertible_to<double>;
};

} // namespace concepts

namespace io::inline CTNN_TARGET::svg {

struct loss_series {
    std::string name;
    std::string look;
    std::vector<point> losses{}; ///< The epoch, and its loss.
};

/// Logarithmic if the losses span more than two powers of ten, and otherwise from zero.
inline axis loss_axis(extent losses) {
    constexpr double height = 220;
    if (losses.lower > 1e-300 && losses.upper > 100 * losses.lower) {
        const extent powers{std::floor(std::log10(losses.lower)), std::ceil(std::log10(losses.upper))};
        return {"loss (log scale)", powers, height, scale::logarithmic};
    }
    losses.include(0);
    const extent wider = losses.widened(0.05);
    return {"loss", {losses.lower < 0 ? wider.lower : 0, wider.upper}, height};
}

/// A loss that is not finite breaks the line, and gets a cross at the top.
inline std::string loss_curve(const loss_series& series, const plot& axes) {
    struct pixel_column {
        double first = 0, last = 0;
        extent all;
        bool broken = false;
    };
    std::map<double, pixel_column> columns;
    for (const auto [epoch, loss] : series.losses) {
        pixel_column& column = columns[(std::round)(axes.across.offset_of(epoch))];
        if (is_plottable(loss)) {
            column.last = axes.place(epoch, axes.up.kind == scale::logarithmic ? std::log10(loss) : loss).y;
            column.first = column.all.empty() ? column.last : column.first;
            column.all.include(column.last);
        } else {
            column.broken = true;
        }
    }

    std::string line;
    std::string dots;
    std::string crosses;
    std::vector<point> stretch;
    const auto end_stretch = [&] {
        stretch.erase(std::unique(stretch.begin(), stretch.end()), stretch.end());
        if (stretch.size() == 1) {
            dots += figure(stretch[0], dot);
        } else {
            line += through(stretch);
        }
        stretch.clear();
    };
    for (const auto& [x, column] : columns) {
        if (!column.all.empty()) {
            stretch.insert(stretch.end(),
                           {{x, column.first}, {x, column.all.lower}, {x, column.all.upper}, {x, column.last}});
        }
        if (column.broken) {
            end_stretch();
            crosses += figure({x, 0}, cross);
        }
    }
    end_stretch();
    return path(line, series.look + " line thick") + path(dots, series.look + " solid") +
           path(crosses, "ink line thick");
}

inline picture loss_plot(const std::vector<loss_series>& curves, std::string_view title) {
    extent epochs{0, 1};
    extent losses;
    bool all_finite = true;
    for (const loss_series& series : curves) {
        for (const auto [epoch, loss] : series.losses) {
            epochs.include(epoch);
            if (is_plottable(loss)) {
                losses.include(loss);
            } else {
                all_finite = false;
            }
        }
    }
    if (losses.empty()) {
        return {.error = all_finite ? "the history has no epochs" : "no loss in the history is finite"};
    }

    const axis across{"epoch", epochs, 360, scale::whole};
    const plot axes{across, loss_axis(losses)};
    std::string content;
    std::vector<legend_entry> legend;
    for (const loss_series& series : curves) {
        content += loss_curve(series, axes);
        legend.push_back(line_entry(series.name, series.look + " line thick"));
    }
    if (!all_finite) {
        legend.push_back({"not finite", path(figure({0, 0}, cross), "ink line thick")});
    }
    drawing drawn = axes.around(content);
    drawn.legend = legend;
    const std::vector<point>& first = curves.front().losses;
    return framed(drawn, title,
                  "The loss goes from " + short_number(first.front().y) + " to " + short_number(first.back().y) +
                      " by epoch " + short_number(epochs.upper, 12) + '.');
}

} // namespace io::inline CTNN_TARGET::svg

/// `loss_picture(run.history)`. It has the validation loss too, if the run measured one.
template <concepts::history History>
CTNN_PER_TARGET [[nodiscard]] picture loss_picture(const History& history, std::string_view title = "") {
    using namespace io::svg;
    std::vector<loss_series> curves{{"training", hue(0)}, {"validation", hue(1) + " dashed"}};
    bool validated = false;
    for (const auto& entry : history) {
        curves[0].losses.push_back({real(entry.epoch), entry.loss});
        curves[1].losses.push_back({real(entry.epoch), entry.validation_loss});
        validated = validated || entry.validation_loss != 0;
    }
    if (!validated) {
        curves.pop_back();
    }
    return loss_plot(curves, title);
}

} // namespace ctnn
