// Calibration as a job that can stop after any sample (meta/stages.hpp).
// Technique: it runs the float network on samples, and each tensor's 256 bytes then span what that tensor held.
//
// The job surveys the rows for outliers, observes the float network on them, converts it, and compares the two.
// An outlier may be a mistake or a rare event, so it is clipped only if a trial shows that keeping it ruins the rest.
#pragma once

#include <ctnn/meta/boxed.hpp>
#include <ctnn/meta/sentence.hpp>
#include <ctnn/network/network.hpp>
#include <ctnn/network/sample.hpp>
#include <ctnn/quantize/calibration_effort.hpp>
#include <ctnn/quantize/comparison.hpp>
#include <ctnn/quantize/conversion.hpp>
#include <ctnn/quantize/int8_network.hpp>
#include <ctnn/quantize/labels.hpp>
#include <ctnn/quantize/observations.hpp>
#include <ctnn/quantize/outliers.hpp>
#include <ctnn/quantize/spread_rows.hpp>
#include <ctnn/quantize/status.hpp>
#include <ctnn/quantize/yardsticks.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

namespace ctnn {

struct int8_options {
    /// The most rows to calibrate on, spread over the data set. With 0 it reads them all.
    std::size_t rows = 0;

    /// The encoding of every input, for bytes that come ready-made from a sensor. With a scale of 0 it is calibrated.
    int8_encoding input{.scale = 0};

    /// The outputs are scores of classes, and so must share one encoding. One-hot targets say the same.
    bool classifier = false;
};

namespace detail::inline CTNN_TARGET::int8 {

template <class Net, class Rows>
inline constexpr meta::sentence complaint_of =
    integer_network<typename Net::graph>::complaint | input_complaint<Net, sample_of<Rows>> |
    meta::require(row_count<Rows> != 0, "the data set has 0 samples, but needs at least 1");

constexpr std::size_t rows_to_read(std::size_t rows, const int8_options& options) {
    return options.rows == 0 || options.rows > rows ? rows : options.rows;
}

template <class Net, class Rows, bool InLanes>
class calibration_job {
    using T = typename Net::value_type;
    using graph = typename Net::graph;
    using sample = sample_of<Rows>;
    using outputs = math::values<T, Net::output_size>;
    using output_comparison = comparison<T, Net::output_size>;

    static constexpr meta::sentence misfit = complaint_of<Net, Rows>;
    static constexpr std::size_t trial_rows = 16;

    /// A softmax magnifies errors where classes are close, so a deep classifier that is sound errs by more than 3%.
    static constexpr double allowed_error = concepts::has_form<typename graph::last, forms::softmax> ? 0.08 : 0.03;

    enum class phase : std::uint8_t { surveying, observing, trying_kept, trying_clipped, comparing, done };

public:
    /// The comparison reads as many rows as `comparison_effort` pays for, beyond its fewest.
    constexpr calibration_job(const Net& net, const Rows& rows, const int8_options& options,
                              const calibration_effort& costs, std::uint64_t comparison_effort)
        : net_(&net), rows_(std::data(rows), misfit.empty() ? std::size(rows) : 0), options_(options), costs_(costs),
          count_(rows_to_read(rows_.size(), options)), pass_(rows_.size(), count_), picks_(count_, count_) {
        const std::uint64_t affordable = (comparison_effort / costs.compare) + costs.fewest_compared;
        compared_ = affordable >= count_ ? count_ : static_cast<std::size_t>(affordable);
        extremes_allowed_ = compared_ == count_ ? 0 : compared_ / 4;
        if (!input_fits()) {
            finish(int8_status::bad_input_encoding);
        } else if (count_ == 0) {
            finish(int8_status::no_rows);
        } else if constexpr (misfit.empty()) {
            if constexpr (InLanes) {
                weights_.assign(net);
            }
            if (count_ >= fewest_rows_for_fences) {
                outliers_.place_fences(rows_);
            }
        }
    }

    [[nodiscard]] constexpr bool done() const { return phase_ == phase::done; }

    /// Trials come on top of it.
    [[nodiscard]] constexpr std::uint64_t effort() const {
        return phase_ == phase::surveying ? costs_.least(count_) + (compared_ * costs_.compare) : 0;
    }

    constexpr void advance(std::uint64_t budget) {
        if constexpr (misfit.empty()) {
            for (std::uint64_t spent = 0; !done() && spent < budget;) {
                if (picks_.left() > 0) {
                    spent += read(next_row());
                } else if (const std::size_t* extreme = unseen_extreme()) {
                    --extremes_allowed_;
                    const meta::boxed<both_outputs> y(*this, rows_[*extreme]);
                    comparison_.include_extreme(y.value.in_floats, y.value.in_int8);
                    spent += costs_.compare;
                } else if (phase_ == phase::surveying || phase_ == phase::comparing) {
                    end_pass();
                } else if (spent == 0 || budget - spent >= costs_.convert) {
                    end_pass();
                    spent += costs_.convert;
                } else { // A conversion cannot pause, so it waits for a new stage.
                    return;
                }
            }
        }
    }

    [[nodiscard]] constexpr meta::sentence complaint() const {
        return misfit | (done() ? result_.complaint() : meta::sentence{});
    }

    [[nodiscard]] constexpr const int8_network<Net>& result() const { return result_; }

private:
    [[nodiscard]] constexpr bool input_fits() const {
        const int8_encoding& input = options_.input;
        return input.scale == 0 ||
               (input.scale >= finest_scale && input.scale <= 0x1p32 && input.zero == saturated(input.zero));
    }

    [[nodiscard]] constexpr const auto& weights() const {
        if constexpr (InLanes) {
            return weights_;
        } else {
            return static_cast<const typename Net::tables&>(*net_);
        }
    }

    [[nodiscard]] constexpr bool classifies() const { return options_.classifier || labels_.are_classes(); }

    constexpr std::size_t next_row() {
        const std::size_t pick = picks_.next();
        if (count_ == rows_.size()) {
            return pick;
        }
        while (count_ - pass_.left() < pick) {
            pass_.next();
        }
        return pass_.next();
    }

    /// A rare row that the spread ones missed.
    [[nodiscard]] constexpr const std::size_t* unseen_extreme() const {
        return phase_ == phase::comparing && extremes_allowed_ > 0 ? comparison_.unseen_among(extremes_) : nullptr;
    }

    /// What the two networks make of one row.
    struct both_outputs {
        typename Net::output_type returned;
        outputs in_floats, in_int8;

        constexpr both_outputs(const calibration_job& job, const sample& row) {
            forward_pass<graph>::call_into(returned, job.weights(), row.input);
            math::detail::copy(in_floats, returned);
            job.result_.call_into(returned, row.input);
            math::detail::copy(in_int8, returned);
        }
    };

    /// Returns what the row cost.
    constexpr std::uint64_t read(std::size_t index) {
        const sample& row = rows_[index];
        if (phase_ == phase::surveying) {
            labels_.survey(row);
            return costs_.survey * (count_ < fewest_rows_for_fences ? 1 : outliers_.survey(row.input));
        }
        const bool is_outlier = outliers_.are_in(row.input);
        if (phase_ == phase::observing) {
            observe(index, is_outlier);
            return costs_.observe;
        }
        if (!is_outlier) {
            const meta::boxed<both_outputs> y(*this, row);
            comparison_.include(y.value.in_floats, y.value.in_int8,
                                labels_.are_classes() ? labels_.of(row) : labels_.none);
        }
        return costs_.compare;
    }

    constexpr void observe(std::size_t index, bool is_outlier) {
        const sample& row = rows_[index];
        if (outliers_.count() != 0) {
            labels_.count(row, is_outlier);
        }
        if (!is_outlier) {
            usual_.include(weights(), row.input, [&](const outputs& y) {
                if (extremes_allowed_ > 0) {
                    extremes_.include(y, index);
                }
            });
        } else if (!outliers_.has_huge()) { // The evaluator would refuse to overflow on a huge one.
            all_.include(weights(), row.input, [](const outputs& /*y*/) {});
        }
    }

    constexpr void begin(phase next, std::size_t rows) {
        phase_ = next;
        pass_ = spread_rows(rows_.size(), count_);
        picks_ = spread_rows(count_, rows);
    }

    constexpr void begin_comparing(phase next) {
        comparison_ = meta::boxed<output_comparison>().value;
        begin(next, next == phase::comparing ? compared_ : trial_rows);
    }

    /// Converts the network for the ranges in `seen`, and begins to compare the result.
    constexpr void begin_with(const observations<graph>& seen, phase next) {
        const bool usable = meta::boxed<conversion<Net>>(&result_, *net_, seen).value.run(options_.input, classifies());
        finish(usable ? int8_status::ok : int8_status::bad_number);
        if (usable) {
            begin_comparing(next);
        }
    }

    constexpr void finish(int8_status status) {
        result_.codec_.status = status;
        phase_ = phase::done;
    }

    constexpr void end_pass() {
        if (phase_ == phase::surveying) {
            if (outliers_.has_non_number() || (outliers_.has_huge() && !outliers_.are_few())) {
                finish(int8_status::bad_number);
            } else {
                begin(phase::observing, count_);
            }
        } else if (phase_ == phase::observing) {
            end_observing();
        } else if (phase_ == phase::comparing) {
            const std::size_t lost = comparison_.lost_output(yardsticks_.lengths, allowed_error);
            result_.codec_.lost_output = lost == output_comparison::none ? 0 : static_cast<std::uint32_t>(lost);
            finish(lost == output_comparison::none ? int8_status::ok : int8_status::lost_output);
        } else {
            end_trial();
        }
    }

    constexpr void end_observing() {
        const bool has_outliers = outliers_.count() != 0 && !outliers_.has_huge();
        const bool may_clip = has_outliers && outliers_.are_few() && !labels_.vouch_for_outliers();
        if (has_outliers) {
            all_.include(usual_);
        }
        const observations<graph>* seen = has_outliers ? &all_ : &usual_;
        begin_with(*seen, may_clip ? phase::trying_kept : phase::comparing);
        if (done() && may_clip) {
            begin_with(*(seen = &usual_), phase::comparing);
        }
        if (!done()) {
            yardsticks_.measure(usual_, *seen, count_ - outliers_.count(), classifies());
        }
    }

    /// Outliers stay if the other rows hardly err, or if clipping does not halve their error.
    constexpr void end_trial() {
        constexpr double harmless = 0.004; // One level in 255.
        const double error = comparison_.worst_error(yardsticks_.lengths);
        if (phase_ == phase::trying_kept ? error <= harmless : 2 * error <= error_if_kept_) {
            begin_comparing(phase::comparing);
        } else if (phase_ == phase::trying_kept) {
            error_if_kept_ = error;
            begin_with(usual_, phase::trying_clipped);
        } else {
            begin_with(all_, phase::comparing);
        }
    }

    const Net* net_;
    [[no_unique_address]] std::conditional_t<InLanes, tables_of<graph, true>, no_parameters> weights_;
    std::span<const sample> rows_;
    int8_options options_;
    calibration_effort costs_;
    std::size_t count_;
    std::size_t compared_ = 0;
    std::size_t extremes_allowed_ = 0; ///< How many extreme rows the comparison may still read besides.

    phase phase_ = phase::surveying;
    spread_rows pass_;  ///< Over the rows that the options allow.
    spread_rows picks_; ///< Over those in turn, so that no pass reads a row that was not observed.
    labels<sample, Net::output_size> labels_;
    outliers<T, Net::input_size> outliers_;
    observations<graph> usual_; ///< Of the rows that hold no outlier.
    observations<graph> all_;
    yardsticks<graph> yardsticks_;
    output_comparison comparison_;
    extreme_rows<T, Net::output_size> extremes_; ///< Kept only if the comparison cannot read every row.
    double error_if_kept_ = 0;
    int8_network<Net> result_{};
};

} // namespace detail::inline CTNN_TARGET::int8
} // namespace ctnn
