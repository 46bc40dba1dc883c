// How well a network does on a data set: its loss, its accuracy, and which classes it confuses.
// Technique: a pack of at most one threshold is an optional argument whose absence is known while compiling.
#pragma once

#include <ctnn/meta/sentence.hpp>
#include <ctnn/meta/stages.hpp>
#include <ctnn/network/network.hpp>
#include <ctnn/train/checks.hpp>
#include <ctnn/train/losses.hpp>
#include <ctnn/train/scoring_job.hpp>
#include <ctnn/train/split.hpp>

#include <array>
#include <cstddef>
#include <limits>

namespace ctnn {

/// `counts[actual][predicted]`. A sample whose output is a NaN has no predicted class, and counts as wrong.
template <std::size_t Classes>
struct confusion {
    std::array<std::array<std::size_t, Classes>, Classes> counts{};
    std::size_t correct = 0;
    std::size_t total = 0;

    CTNN_PER_TARGET constexpr const auto& operator[](std::size_t actual) const { return counts[actual]; }

    /// From 0 to 1, and 0 where there were no samples.
    CTNN_PER_TARGET [[nodiscard]] constexpr double accuracy() const {
        return total == 0 ? 0 : static_cast<double>(correct) / static_cast<double>(total);
    }

    friend constexpr bool operator==(const confusion&, const confusion&) = default;
};

namespace detail::inline CTNN_TARGET {

template <class Net>
struct class_tally {
    using T = typename Net::value_type;

    double threshold = 0.5;
    confusion<class_count<sample_for<Net>>> result{};

    constexpr void operator()(const typename Net::output_type& output, const typename Net::output_type& target) {
        ++result.total;
        for (const T score : output) {
            if (math::is_nan(score)) {
                return;
            }
        }
        const std::size_t actual = class_of(target);
        const std::size_t predicted = class_of(output, threshold);
        ++result.counts[actual][predicted];
        result.correct += actual == predicted ? 1 : 0;
    }
};

template <class Net, class Loss>
struct loss_tally {
    using values = math::values<typename Net::value_type, Net::output_size>;

    Loss loss;
    double result = 0;

    constexpr void operator()(const typename Net::output_type& output, const typename Net::output_type& target) {
        values ignored;
        result += loss(__builtin_bit_cast(values, output), __builtin_bit_cast(values, target), ignored,
                       typename Net::value_type{0});
    }
};

template <class Net, class Rows, std::size_t Thresholds>
inline constexpr meta::sentence classifier_complaint =
    data_complaint<Net, Rows> |
    meta::require(Thresholds == 1 || Net::output_size > 1 || Net::gives_probabilities,
                  "this network has 1 output and no final sigmoid, so it needs a threshold: accuracy(net, rows, 0.0)") |
    meta::require(Thresholds == 0 || Net::output_size == 1, "a threshold is for 1 output, but this network has ",
                  Net::output_size);

struct scoring_kind {
    static constexpr const char* as_declarations = "use CTNN_SCORED";
    static constexpr const char* as_build_step = "call confusion_matrix at run time";

    template <concepts::model Net, concepts::data Rows, std::convertible_to<double>... Threshold>
    static constexpr auto start(const Net& net, const Rows& rows, Threshold... threshold) {
        return scoring_job<Net, class_tally<Net>>(net, samples_for<Net>(rows), {static_cast<double>(threshold)...},
                                                  classifier_complaint<Net, Rows, sizeof...(Threshold)>);
    }
};

} // namespace detail::inline CTNN_TARGET

/// A class is the index of the largest output. A lone output is cut at 0.5 after a sigmoid, or else at `threshold`;
/// its target is always cut at 0.5.
template <concepts::model Net, concepts::data Rows, std::convertible_to<double>... Threshold>
    requires(sizeof...(Threshold) <= 1)
CTNN_PER_TARGET [[nodiscard]] constexpr auto confusion_matrix(const Net& net, const Rows& rows,
                                                              Threshold... threshold) {
    static_assert(meta::accepted<detail::classifier_complaint<Net, Rows, sizeof...(Threshold)>>{});
    return detail::score(net, detail::samples_for<Net>(rows),
                         detail::class_tally<Net>{static_cast<double>(threshold)...});
}

/// The share of the samples that get the right class.
template <concepts::model Net, concepts::data Rows, std::convertible_to<double>... Threshold>
    requires(sizeof...(Threshold) <= 1)
CTNN_PER_TARGET [[nodiscard]] constexpr double accuracy(const Net& net, const Rows& rows, Threshold... threshold) {
    static_assert(meta::accepted<detail::classifier_complaint<Net, Rows, sizeof...(Threshold)>>{});
    return detail::score(net, detail::samples_for<Net>(rows),
                         detail::class_tally<Net>{static_cast<double>(threshold)...})
        .accuracy();
}

/// The mean loss of a sample, or a NaN where there are none.
template <concepts::model Net, concepts::data Rows, concepts::loss Loss = squared_error>
CTNN_PER_TARGET [[nodiscard]] constexpr double mean_loss(const Net& net, const Rows& rows, const Loss& loss = {}) {
    static_assert(meta::accepted<detail::learning_complaint<Net, Rows, Loss>>{});
    const auto samples = detail::samples_for<Net>(rows);
    return samples.empty()
               ? std::numeric_limits<double>::quiet_NaN()
               : detail::score(net, samples, detail::loss_tally<Net, Loss>{loss}) / static_cast<double>(samples.size());
}

/// `confusion_matrix` in stages, for more rows than one constant expression allows.
template <const auto& Net, const auto& Rows, const auto&... Threshold>
inline constexpr auto scored =
    meta::staged_result<meta::named_plan<detail::scoring_kind, Net, Rows, Threshold...>, meta::template_stages>::value;

} // namespace ctnn

/// `CTNN_SCORED(name, net, rows);` defines the confusion matrix `name`, for more rows than `scored<>` allows.
#define CTNN_SCORED(name, ...)                                                                                         \
    CTNN_DETAIL_STAGES(name##_ctnn_stages, ::ctnn::detail::scoring_kind, __VA_ARGS__)                                  \
    inline constexpr auto name =                                                                                       \
        ::ctnn::meta::staged_result<name##_ctnn_stages::plan, ::ctnn::meta::declared_stages>::value
