// The decision boundary of a network with two inputs, with its samples and the boxes of a claim.
// Technique: the picture takes a claim and not a verdict. It asks the prover itself, box by box, so it cannot show as
// proved what is not.
#pragma once

#include <ctnn/io/pictures/boundary_plot.hpp>
#include <ctnn/io/pictures/frame.hpp>
#include <ctnn/io/pictures/picture.hpp>
#include <ctnn/math/random.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/meta/sentence.hpp>
#include <ctnn/network/network.hpp>
#include <ctnn/network/sample.hpp>
#include <ctnn/prove/prove.hpp>
#include <ctnn/train/checks.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ctnn {

template <math::scalar T = float>
struct boundary_options {
    std::string title{};
    name_list inputs{};
    name_list classes{};
    std::optional<box<2, T>> view{};   ///< By default, a little more than the samples and the claim cover.
    std::optional<double> threshold{}; ///< Where a lone output is cut. After a sigmoid it may be left out.
    proof_budget budget{100'000'000};  ///< For each box of a claim.
};

namespace io::inline CTNN_TARGET::svg {

template <class Net, class Rows>
inline constexpr meta::sentence boundary_complaint =
    meta::require(Net::input_size == 2, "a boundary is drawn for 2 inputs, but this network takes ", Net::input_size) |
    ctnn::detail::data_complaint<Net, Rows>;

/// Chooses a class as `accuracy` does.
template <concepts::model Net>
classifier classifier_for(const Net& net, std::optional<double> threshold) {
    return [&net, threshold](double x, double y) -> std::optional<decision> {
        using T = typename Net::value_type;
        const auto nearest = [](double value) {
            constexpr double largest = (std::numeric_limits<T>::max)();
            return math::nearest_to<T>(std::clamp(value, -largest, largest));
        };
        const auto scores = net(typename Net::input_type{nearest(x), nearest(y)});
        if (std::ranges::any_of(scores, math::is_nan<T>)) {
            return std::nullopt;
        }
        const std::size_t chosen = class_of(scores, threshold.value_or(0.5));
        const double chance = Net::output_size > 1 ? scores[chosen] : chosen == 1 ? scores[0] : 1 - scores[0];
        return decision{chosen, !Net::gives_probabilities || chance < sure ? 1U : chance < surer ? 2U : 3U};
    };
}

/// The samples that can be drawn. If they are many, a random choice among them: every tenth might be of one class.
template <concepts::sample Sample>
std::vector<plane_sample> samples_in_view(std::span<const Sample> rows, const plot& axes) {
    constexpr std::size_t most = 2000;
    std::vector<plane_sample> shown;
    const math::permutation shuffled(rows.size());
    for (std::size_t i = 0; i < rows.size() && shown.size() < most; ++i) {
        const Sample& row = rows[shuffled(i)];
        if (axes.shows(row.input[0], row.input[1]) &&
            std::ranges::none_of(row.target, math::is_nan<typename Sample::value_type>)) {
            shown.push_back({row.input[0], row.input[1], class_of(row.target)});
        }
    }
    return shown;
}

template <class T, concepts::sample Sample>
std::array<extent, 2> view_of(const std::optional<box<2, T>>& given, std::span<const Sample> rows,
                              const std::vector<judged_box>& boxes) {
    if (given) {
        return {{{given->lower[0], given->upper[0]}, {given->lower[1], given->upper[1]}}};
    }
    extent x;
    extent y;
    const auto include = [&](double across, double up) {
        if (is_plottable(across) && is_plottable(up)) {
            x.include(across);
            y.include(up);
        }
    };
    for (const Sample& row : rows) {
        include(row.input[0], row.input[1]);
    }
    for (const judged_box& one : boxes) {
        include(one.x.lower, one.y.lower);
        include(one.x.upper, one.y.upper);
    }
    return x.empty() ? std::array{x, y} : std::array{x.widened(0.12), y.widened(0.12)};
}

template <concepts::model Net>
picture boundary_plot(const Net& net, std::span<const ctnn::detail::sample_for<Net>> rows,
                      const boundary_options<typename Net::value_type>& options, const std::vector<judged_box>& boxes) {
    if (Net::output_size == 1 && !Net::gives_probabilities && !options.threshold) {
        return {.error = "this network has 1 output and no final sigmoid, so it needs a .threshold"};
    }
    if (options.threshold && (Net::output_size > 1 || !is_plottable(*options.threshold))) {
        return {.error = "a .threshold must be finite, and is only for a network with 1 output"};
    }
    const auto [x, y] = view_of(options.view, rows, boxes);
    if (options.view && !(x.can_be_an_axis() && y.can_be_an_axis())) {
        return {.error = "the .view must be finite, with each lower limit below its upper limit"};
    }
    if (x.empty()) {
        return {.error = "no sample can be drawn, so the picture needs a .view"};
    }

    const axis across{options.inputs.at(0, "in<0>"), x, contour::side};
    const plot axes{across, {options.inputs.at(1, "in<1>"), y, contour::side}};
    const std::vector<plane_sample> shown = samples_in_view(rows, axes);
    const drawing regions = class_regions(classifier_for(net, options.threshold), axes);
    const drawing claims = claim_boxes(boxes, axes);
    drawing drawn = axes.around(regions.body + sample_marks(shown, axes) + claims.body);

    constexpr std::size_t classes = std::max<std::size_t>(Net::output_size, 2);
    constexpr std::size_t listed = (std::min)(classes, 3 * hue_count); // Then both hue and shape repeat.
    for (std::size_t i = 0; i < listed; ++i) {
        drawn.legend.push_back({options.classes.at(i, "class " + std::to_string(i)), class_marks(i, {{0, 0}})});
    }
    if (listed < classes) {
        drawn.legend.push_back({"and " + with_commas(classes - listed) + " more"});
    }
    drawn.legend.insert(drawn.legend.end(), claims.legend.begin(), claims.legend.end());
    drawn.legend.insert(drawn.legend.end(), regions.legend.begin(), regions.legend.end());
    if (shown.size() < rows.size()) {
        drawn.legend.push_back({with_commas(shown.size()) + " of " + count_of(rows.size(), "sample") + " shown"});
    }
    return framed(drawn, options.title,
                  "The class that a network gives each pair of inputs, with " + count_of(shown.size(), "sample") + '.');
}

} // namespace io::inline CTNN_TARGET::svg

/// The class that `net` gives each pair of inputs. `rows` may be `{}`, if the options have a view.
template <concepts::model Net, concepts::data Rows = std::span<const detail::sample_for<Net>>>
CTNN_PER_TARGET [[nodiscard]] picture boundary_picture(const Net& net, const Rows& rows,
                                                       const boundary_options<typename Net::value_type>& options = {}) {
    static_assert(meta::accepted<io::svg::boundary_complaint<Net, Rows>>{});
    if constexpr (io::svg::boundary_complaint<Net, Rows>.empty()) {
        return io::svg::boundary_plot(net, detail::as_span(rows), options, {});
    } else {
        return {};
    }
}

/// The same, with each box of `claim` drawn as proved, false or undecided.
template <concepts::model Net, concepts::data Rows = std::span<const detail::sample_for<Net>>, concepts::claim Claim>
    requires concepts::provable<Net>
CTNN_PER_TARGET [[nodiscard]] picture boundary_picture(const Net& net, const Rows& rows, const Claim& claim,
                                                       const boundary_options<typename Net::value_type>& options = {}) {
    constexpr meta::sentence complaint = io::svg::boundary_complaint<Net, Rows> | detail::claim_complaint<Net, Claim>;
    static_assert(meta::accepted<complaint>{});
    if constexpr (complaint.empty()) {
        if (!claim.complaint().empty()) {
            return {.error = claim.complaint().data()};
        }
        std::vector<io::svg::judged_box> boxes;
        for (std::size_t i = 0; i < Claim::case_count; ++i) {
            const auto& one = claim.case_at(i);
            using one_box = detail::basic_claim<typename Claim::value_type, 2, 1, decltype(claim.trees)>;
            const auto answer = prove(net, one_box{{one}, claim.trees}, options.budget);
            boxes.push_back({{one.box.lower[0], one.box.upper[0]},
                             {one.box.lower[1], one.box.upper[1]},
                             answer.verdict,
                             {answer.counterexample[0], answer.counterexample[1]}});
        }
        return io::svg::boundary_plot(net, detail::as_span(rows), options, boxes);
    } else {
        return {};
    }
}

} // namespace ctnn
