// Draws a small network neuron by neuron, with each weight on its wire.
// Technique: the wires into a neuron run side by side just before it, and carry their weights there. So the weights
// read downwards as that neuron's row does in the source, and no two can touch however the wires cross.
#pragma once

#include <ctnn/io/outline.hpp>
#include <ctnn/io/pictures/frame.hpp>
#include <ctnn/io/pictures/magnitude.hpp>
#include <ctnn/io/pictures/picture.hpp>
#include <ctnn/io/pictures/signal.hpp>
#include <ctnn/io/pictures/svg.hpp>
#include <ctnn/io/pictures/wires.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace ctnn {

/// The neurons' names are drawn only where the neurons are.
struct network_labels {
    std::string title{};
    name_list inputs{};
    name_list hidden{}; ///< Layer by layer.
    name_list outputs{};
};

namespace io::inline CTNN_TARGET::svg {

class neuron_diagram {
public:
    neuron_diagram(network_outline layers, std::vector<layer_wires> wires, network_signal signal, network_labels labels)
        : layers_(std::move(layers)), wires_(std::move(wires)), signal_(std::move(signal)), labels_(std::move(labels)) {
        double x = names_width(labels_.inputs, layers_.front().size) + (neuron_width / 2);
        for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
            column placed = measure(layer);
            x += layer == 0 ? 0 : neuron_width + gap_before(layer, placed);
            placed.x = x;
            columns_.push_back(placed);
            height_ = (std::max)(height_, real(layers_[layer].size) * placed.pitch);
        }
    }

    /// Each layer is a group with its number in `data-layer`, and what depends on the input has the class "signal".
    [[nodiscard]] drawing drawn() const {
        const std::size_t last = layers_.size() - 1;
        const double overhang = (neuron_width / 2) + names_width(labels_.outputs, layers_[last].size);
        drawing all{columns_[last].x + (std::max)(overhang, width_of(heading(last)) / 2), heading_height + height_};
        std::size_t hidden = 0;
        for (std::size_t layer = 0; layer <= last; ++layer) {
            std::string group = text({columns_[layer].x, 6}, heading(layer), "muted middle") + wires_into(layer);
            for (std::size_t i = 0; i < layers_[layer].size; ++i) {
                const point at = centre(layer, i);
                constexpr double beside = (neuron_width / 2) + 8;
                group += neuron(layer, i);
                if (layer == 0) {
                    group += text({at.x - beside, at.y}, labels_.inputs.at(i), "ink bold end");
                } else if (layer == last) {
                    group += text({at.x + beside, at.y}, labels_.outputs.at(i), "ink bold");
                } else {
                    group += text({at.x, at.y - 32}, printable(labels_.hidden.at(hidden++), 12), "ink bold middle");
                }
            }
            all.body += element("g", {{"data-layer", std::to_string(layer)}}, group);
        }
        all.legend = {line_entry("positive", hue(0) + " line thick"), line_entry("negative", hue(1) + " line thick")};
        if (!signal_.empty()) {
            all.legend.push_back({std::string(sigma) + " sum; activation in bold"});
        }
        return all;
    }

private:
    static constexpr double neuron_width = 84;
    static constexpr double neuron_height = 44;
    static constexpr double heading_height = 16;
    static constexpr double weight_pitch = 17;
    static constexpr double merging_length = 20; ///< From the weights to their neuron.
    static constexpr const char* sigma = "\xCE\xA3";

    struct column {
        double x = 0;
        double pitch = 0;        ///< From one neuron to the next.
        std::size_t weights = 0; ///< Of each neuron.
        double weights_width = 0;
        double heaviest = 0;
    };

    /// With no plus, the wire before a weight would read as a minus.
    static std::string with_sign(double weight) {
        return std::string(weight > 0 ? 1 : 0, '+').append(short_number(weight));
    }

    static double names_width(const name_list& names, std::size_t count) {
        double widest = 0;
        for (std::size_t i = 0; i < count; ++i) {
            widest = names.at(i).empty() ? widest : (std::max)(widest, width_of(names.at(i)) + 8);
        }
        return widest;
    }

    [[nodiscard]] column measure(std::size_t layer) const {
        column measured;
        std::vector<double> weights;
        for (const wire& one : wires_[layer].wires) {
            if (one.weight) {
                weights.push_back(*one.weight);
                measured.weights_width = (std::max)(measured.weights_width, width_of(with_sign(*one.weight)) + 6);
            }
        }
        measured.weights = weights.size() / layers_[layer].size;
        measured.pitch = (std::max)(100.0, weight_pitch * real(measured.weights + 1));
        measured.heaviest = largest_of(weights);
        return measured;
    }

    /// More wires need more room to cross.
    [[nodiscard]] double gap_before(std::size_t layer, const column& placed) const {
        const double crossing_length = 32 + (3 * real(wires_[layer].wires.size()));
        return (std::max)(84.0, crossing_length + placed.weights_width + merging_length);
    }

    [[nodiscard]] std::string heading(std::size_t layer) const {
        return printable(layers_[layer].title, layer == 0 ? 14 : 22);
    }

    /// How many places the one at `index` lies below the middle of `count`.
    static double from_middle(std::size_t index, std::size_t count) { return real(index) - (real(count - 1) / 2); }

    [[nodiscard]] point centre(std::size_t layer, std::size_t index) const {
        return {columns_[layer].x,
                heading_height + (height_ / 2) + (from_middle(index, layers_[layer].size) * columns_[layer].pitch)};
    }

    /// Beside the liveliest of its layer, or beside 1 if that is more, so that a layer of tiny values looks quiet.
    [[nodiscard]] double activity(std::size_t layer, std::size_t index) const {
        const std::vector<double>& activations = signal_[layer].activations;
        return strength(activations[index], (std::max)(1.0, largest_of(activations)));
    }

    /// Path data that goes on from `start` to `end`, and is level at both.
    static std::string bend(point start, point end) {
        const double halfway = (start.x + end.x) / 2;
        return 'C' + pixels({halfway, start.y}) + ' ' + pixels({halfway, end.y}) + ' ' + pixels(end);
    }

    /// A wire is as thick as its weight, and pale if little passes along it.
    [[nodiscard]] std::string wires_into(std::size_t layer) const {
        const column& here = columns_[layer];
        std::string lines;
        std::string numbers;
        for (const wire& one : wires_[layer].wires) {
            const point start{columns_[layer - 1].x + (neuron_width / 2), centre(layer - 1, one.source).y};
            const point end{here.x - (neuron_width / 2), centre(layer, one.target).y};
            const double y = end.y + (here.weights > 1 ? from_middle(one.source, here.weights) * weight_pitch : 0);
            const point right{end.x - merging_length, y};
            const point left{right.x - here.weights_width, y};
            const double weight = one.weight.value_or(0);
            lines +=
                element("path", {{"d", figure(start, bend(start, left) + 'H' + pixels(right.x) + bend(right, end))},
                                 {"class", hue_of_sign(weight) + " line"},
                                 {"stroke-width", 1 + (2 * strength(weight, here.heaviest))},
                                 {"opacity", signal_.empty() ? 0.7 : 0.3 + (0.7 * activity(layer - 1, one.source))}});
            if (one.weight) {
                const std::string words = with_sign(weight);
                const double width = width_of(words) + 6;
                numbers += rectangle({right.x - width, y - 7}, width, 14, "paper solid");
                numbers += text({right.x - (width / 2), y}, words, hue_of_sign(weight) + " middle weight");
            }
        }
        return lines + numbers;
    }

    [[nodiscard]] std::string neuron(std::size_t layer, std::size_t index) const {
        const point at = centre(layer, index);
        const auto body = [&](const std::string& look) {
            return rectangle({at.x - (neuron_width / 2), at.y - (neuron_height / 2)}, neuron_width, neuron_height, look,
                             16);
        };
        const std::vector<double>& biases = wires_[layer].biases;
        const std::string bias = biases.empty() ? "" : "bias " + short_number(biases[index]);
        const std::string outside = body("muted line") + text({at.x, at.y + 32}, bias, "muted middle bias");
        if (signal_.empty()) {
            return body("muted tint") + outside;
        }

        const double activation = signal_[layer].activations[index];
        std::string inside =
            element("g", {{"opacity", 0.3 * activity(layer, index)}}, body(hue_of_sign(activation) + " solid"));
        if (!biases.empty()) {
            inside +=
                text({at.x, at.y - 9}, sigma + (' ' + short_number(signal_[layer].sums[index])), "ink middle sum");
        }
        inside += text({at.x, at.y + (biases.empty() ? 0 : 9)}, short_number(activation), "ink bold middle activation");
        return element("g", {{"class", "signal"}}, inside) + outside;
    }

    network_outline layers_;
    std::vector<layer_wires> wires_;
    network_signal signal_;
    network_labels labels_;
    std::vector<column> columns_;
    double height_ = 0; ///< Of the tallest column.
};

} // namespace io::inline CTNN_TARGET::svg
} // namespace ctnn
