// How well a network predicts numbers: its root-mean-square error, and the share of the variance that it explains.
// Technique: the targets' variance is updated row by row (Welford, 1962), so one pass serves, and a job can pause in
// it.
#pragma once

#include <ctnn/math/logarithm.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/meta/stages.hpp>
#include <ctnn/network/network.hpp>
#include <ctnn/train/checks.hpp>
#include <ctnn/train/scoring_job.hpp>

#include <array>
#include <cstddef>
#include <limits>

namespace ctnn {

/// With no samples, or after an output that is not finite, each score is a NaN.
template <std::size_t Outputs>
struct regression_fit {
    std::array<double, Outputs> squared_errors{};     ///< Summed over the samples.
    std::array<double, Outputs> squared_deviations{}; ///< Of the targets from their mean, likewise.
    std::size_t total = 0;
    bool is_finite = true;

    /// In the targets' units.
    CTNN_PER_TARGET [[nodiscard]] constexpr double rmse(std::size_t output) const {
        return root_mean(squared_errors[output], 1);
    }

    /// Over all outputs.
    CTNN_PER_TARGET [[nodiscard]] constexpr double rmse() const {
        double sum = 0;
        for (const double one : squared_errors) {
            sum = math::added(sum, one);
        }
        return root_mean(sum, Outputs);
    }

    /// 1 for a perfect fit, and 0 for one as good as the targets' mean. For a constant target it is 1 or 0.
    CTNN_PER_TARGET [[nodiscard]] constexpr double r_squared(std::size_t output) const {
        if (total == 0 || !is_finite) {
            return std::numeric_limits<double>::quiet_NaN();
        }
        if (squared_deviations[output] == 0) {
            return squared_errors[output] == 0 ? 1 : 0;
        }
        return 1 - math::quotient(squared_errors[output], squared_deviations[output]);
    }

    /// The mean over the outputs.
    CTNN_PER_TARGET [[nodiscard]] constexpr double r_squared() const {
        if (total == 0 || !is_finite) {
            return r_squared(0);
        }
        double sum = 0;
        for (std::size_t i = 0; i < Outputs; ++i) {
            sum = math::added(sum, r_squared(i));
        }
        return math::quotient(sum, double{Outputs});
    }

    friend constexpr bool operator==(const regression_fit&, const regression_fit&) = default;

private:
    CTNN_PER_TARGET [[nodiscard]] constexpr double root_mean(double sum, std::size_t outputs) const {
        return total == 0 || !is_finite ? std::numeric_limits<double>::quiet_NaN()
                                        : math::sqrt(math::quotient(sum, static_cast<double>(total * outputs)));
    }
};

namespace detail::inline CTNN_TARGET {

template <class Net>
struct regression_tally {
    regression_fit<Net::output_size> result{};
    double means[Net::output_size]{};

    constexpr void operator()(const typename Net::output_type& output, const typename Net::output_type& target) {
        const auto count = static_cast<double>(++result.total);
        double* const errors = result.squared_errors.data();
        double* const deviations = result.squared_deviations.data();
        const auto* const y = output.data();
        const auto* const wanted = target.data();
        for (std::size_t i = 0; i < Net::output_size; ++i) {
            // The compilers refuse an overflow, so it must be seen coming.
            if (!math::is_within(double{y[i]}, 0x1p400) || !math::is_within(double{wanted[i]}, 0x1p400)) {
                result.is_finite = false;
                return;
            }
            const double error = double{y[i]} - wanted[i];
            const double before = wanted[i] - means[i];
            means[i] += math::quotient(before, count);
            errors[i] += math::times(error, error);
            deviations[i] += math::times(before, wanted[i] - means[i]);
        }
    }
};

struct regression_kind {
    static constexpr const char* as_declarations = "use CTNN_REGRESSION_SCORED";
    static constexpr const char* as_build_step = "call regression_scores at run time";

    template <concepts::model Net, concepts::data Rows>
    static constexpr auto start(const Net& net, const Rows& rows) {
        return scoring_job<Net, regression_tally<Net>>(net, samples_for<Net>(rows), {}, data_complaint<Net, Rows>);
    }
};

} // namespace detail::inline CTNN_TARGET

template <concepts::model Net, concepts::data Rows>
CTNN_PER_TARGET [[nodiscard]] constexpr regression_fit<Net::output_size> regression_scores(const Net& net,
                                                                                           const Rows& rows) {
    static_assert(meta::accepted<detail::data_complaint<Net, Rows>>{});
    return detail::score(net, detail::samples_for<Net>(rows), detail::regression_tally<Net>{});
}

/// `regression_scores` in stages, for more rows than one constant expression allows.
template <const auto& Net, const auto& Rows>
inline constexpr auto regression_scored =
    meta::staged_result<meta::named_plan<detail::regression_kind, Net, Rows>, meta::template_stages>::value;

} // namespace ctnn

/// `CTNN_REGRESSION_SCORED(name, net, rows);` defines the scores `name`, for more rows than `regression_scored<>`
/// allows.
#define CTNN_REGRESSION_SCORED(name, ...)                                                                              \
    CTNN_DETAIL_STAGES(name##_ctnn_stages, ::ctnn::detail::regression_kind, __VA_ARGS__)                               \
    inline constexpr auto name =                                                                                       \
        ::ctnn::meta::staged_result<name##_ctnn_stages::plan, ::ctnn::meta::declared_stages>::value
