// Draws any network as a column of blocks, one for each layer, with an arrow for each tensor that a layer reads.
// Technique: the pack is already in an order that runs. An arrow that skips layers goes down a lane at the side, and
// lanes are shared like registers: a tensor takes the first that is free from its layer to its last reader.
#pragma once

#include <ctnn/io/outline.hpp>
#include <ctnn/io/pictures/frame.hpp>
#include <ctnn/io/pictures/magnitude.hpp>
#include <ctnn/io/pictures/signal.hpp>
#include <ctnn/io/pictures/svg.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace ctnn::io::inline CTNN_TARGET::svg {

inline constexpr double block_height = 28;
inline constexpr double block_pitch = 44;

/// A tensor that is read further on than by the next layer.
struct skip {
    std::size_t source = 0;
    std::vector<std::size_t> readers; ///< In order.
    std::size_t lane = 0;
};

inline std::vector<skip> skips_of(const network_outline& layers) {
    std::vector<skip> skips(layers.size());
    for (std::size_t reader = 0; reader < layers.size(); ++reader) {
        skips[reader].source = reader;
        for (const std::size_t source : layers[reader].reads) {
            if (source + 1 < reader) {
                skips[source].readers.push_back(reader);
            }
        }
    }
    std::erase_if(skips, [](const skip& one) { return one.readers.empty(); });

    // Those that end first choose first, so a skip that lies within another stays inside it.
    std::ranges::sort(skips, [](const skip& a, const skip& b) {
        return a.readers.back() != b.readers.back() ? a.readers.back() < b.readers.back() : a.source > b.source;
    });
    std::vector<std::size_t> busy_until;
    for (skip& one : skips) {
        while (one.lane < busy_until.size() && busy_until[one.lane] > one.source) {
            ++one.lane;
        }
        busy_until.resize((std::max)(busy_until.size(), one.lane + 1));
        busy_until[one.lane] = one.readers.back();
    }
    return skips;
}

inline double middle_of_block(std::size_t layer) { return (real(layer) * block_pitch) + (block_height / 2); }

/// The blocks begin at x = 0, and the lanes lie to the left.
inline double lane_offset(std::size_t lane) { return 20 + (10 * real(lane)); }

inline std::string skip_arrows(const skip& one) {
    const double x = -lane_offset(one.lane);
    const double start = middle_of_block(one.source) + 6;
    std::string line = through({{0, start}, {x, start}, {x, middle_of_block(one.readers.back()) - 6}});
    std::string heads;
    for (const std::size_t reader : one.readers) {
        const point tip{0, middle_of_block(reader) - 6};
        line += through({{x, tip.y}, {-6, tip.y}});
        heads += figure(tip, "l-8-4v8z");
    }
    return path(line, hue(one.lane + 2) + " line thick skip") + path(heads, hue(one.lane + 2) + " solid");
}

/// A bar for each activation. Where they are many, a bar shows the largest in size of several neighbours.
inline std::string activation_bars(const std::vector<double>& activations, point left, double width) {
    const std::size_t count = std::min<std::size_t>(activations.size(), 32);
    std::vector<double> peaks(count);
    for (std::size_t i = 0; i < activations.size(); ++i) {
        double& peak = peaks[i * count / activations.size()];
        peak = is_plottable(activations[i]) && std::fabs(activations[i]) > std::fabs(peak) ? activations[i] : peak;
    }
    const double largest = largest_of(peaks);
    const double pitch = width / real(count);
    std::map<std::string, std::string> bars; // By hue.
    for (std::size_t i = 0; i < count; ++i) {
        const double height = std::copysign(13 * strength(peaks[i], largest), peaks[i]);
        bars[hue_of_sign(peaks[i])] += figure({left.x + (real(i) * pitch), left.y},
                                              'v' + pixels(-height) + 'h' + pixels(pitch - 1) + 'v' + pixels(height));
    }
    std::string markup = path(through({left, {left.x + width, left.y}}), "faint line");
    for (const auto& [colour, data] : bars) {
        markup += path(data, colour + " solid");
    }
    return markup;
}

/// "-1.2 to 3.4", and how many are not finite.
inline std::string range_in_words(const std::vector<double>& activations) {
    extent range;
    std::size_t not_finite = 0;
    for (const double value : activations) {
        if (is_plottable(value)) {
            range.include(value);
        } else {
            ++not_finite;
        }
    }
    std::string others = with_commas(not_finite) + " not finite";
    if (range.empty()) {
        return others;
    }
    return short_number(range.lower) + (range.lower == range.upper ? "" : " to " + short_number(range.upper)) +
           (not_finite == 0 ? "" : ", " + others);
}

inline drawing block_diagram(const network_outline& layers, const network_signal& signal) {
    const double number_width = width_of(std::to_string(layers.size() - 1));
    double block_width = 0;
    for (const layer_outline& layer : layers) {
        block_width = (std::max)(block_width, number_width + width_of(layer.title) + width_of(layer.shape) + 54);
    }

    std::string body;
    double right = block_width;
    for (std::size_t i = 0; i < layers.size(); ++i) {
        const layer_outline& layer = layers[i];
        const double y = middle_of_block(i);
        const double top = y - (block_height / 2);
        if (std::ranges::count(layer.reads, i - 1) > 0) {
            const point tip{block_width / 2, top};
            body += path(figure(tip, "m0-6v" + pixels(6 + block_height - block_pitch)), "muted line");
            body += path(figure(tip, "l-4-7h8z"), "muted solid");
        }
        body +=
            rectangle({0, top}, block_width, block_height, (layer.parameters > 0 ? hue(0) : "muted") + " line tint", 6);
        body += text({10 + number_width, y}, std::to_string(i), "muted end");
        body += text({20 + number_width, y}, layer.title, "ink bold");
        body += text({block_width - 10, y}, layer.shape, "ink end");

        double x = block_width + 12;
        std::string remark = layer.parameters == 0 ? "" : count_of(layer.parameters, "parameter");
        if (!signal.empty()) {
            constexpr double bars_width = 128;
            body += activation_bars(signal[i].activations, {x, y}, bars_width);
            x += bars_width + 12;
            remark = range_in_words(signal[i].activations);
        }
        body += text({x, y}, remark, "muted");
        right = remark.empty() ? right : (std::max)(right, x + width_of(remark));
    }

    double left = 0;
    for (const skip& one : skips_of(layers)) {
        body += skip_arrows(one);
        left = (std::max)(left, lane_offset(one.lane));
    }
    return {left + right, middle_of_block(layers.size() - 1) + (block_height / 2), moved({left, 0}, body)};
}

} // namespace ctnn::io::inline CTNN_TARGET::svg
