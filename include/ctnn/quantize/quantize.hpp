// The ways to make an int8 network: a plain call, a chain of constant expressions, and a chain of declarations.
// Technique: all run one job. A plain call in the compiler weighs that job first, and names a longer form if it must.
#pragma once

#include <ctnn/meta/sentence.hpp>

#include <ctnn/meta/boxed.hpp>
#include <ctnn/meta/stages.hpp>
#include <ctnn/network/network.hpp>
#include <ctnn/network/sample.hpp>
#include <ctnn/quantize/calibration_effort.hpp>
#include <ctnn/quantize/calibration_job.hpp>
#include <ctnn/quantize/int8_network.hpp>
#include <ctnn/quantize/status.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace ctnn {

namespace detail::inline CTNN_TARGET::int8 {

inline constexpr std::uint64_t unlimited = ~std::uint64_t{0};

/// What the staged forms spend on comparing their result with the float network.
inline constexpr std::uint64_t staged_comparison_effort = 4 * meta::stage_budget;

template <class Net, class Rows>
int8_network<Net> quantize_at_run_time(const Net& net, const Rows& rows, const int8_options& options) {
    meta::boxed<calibration_job<Net, Rows, false>> job(net, rows, options, effort_for<Net, 1>, unlimited);
    job.value.advance(unlimited);
    return job.value.result();
}

template <class Net, class Rows>
constexpr int8_network<Net> quantize_in_one_expression(const Net& net, const Rows& rows, const int8_options& options) {
    // Nearly all of Clang's 2^20 statements. One expression frees its memory at the end, so it affords more lanes than
    // a stage.
    constexpr std::uint64_t budget = 950'000;
    constexpr calibration_effort costs = effort_for<Net, 4>;
    const std::size_t count = rows_to_read(std::size(rows), options);
    if (costs.least(count) <= budget) {
        calibration_job<Net, Rows, true> job(net, rows, options, costs, (budget - costs.least(count)) / 2);
        job.advance(count < fewest_rows_for_fences ? budget : budget - costs.place_fences);
        if (job.result().status() == int8_status::lost_output) {
            constexpr std::size_t named = Net::output_size < most_named_outputs ? Net::output_size : most_named_outputs;
            error_for_lost(job.result().lost_output(), std::make_index_sequence<named>{})();
        } else if (job.done() && !job.result() && complaint_of<Net, Rows>.empty()) {
            calibration_met_a_nan_or_a_huge_number_or_a_bad_input_encoding();
        }
        if (job.done()) {
            return job.result();
        }
    }
    const std::uint64_t stages = (effort_for<Net, 1>.least(count) + staged_comparison_effort) / meta::stage_budget;
    if (stages + 2 < meta::template_stages) {
        too_many_rows_for_one_constant_expression_so_use_quantized_or_CTNN_QUANTIZED();
    } else if (stages + 2 < meta::declared_stages) {
        too_many_rows_for_one_constant_expression_so_use_CTNN_QUANTIZED();
    } else {
        too_many_rows_for_the_compiler_so_call_quantize_at_run_time();
    }
    return {};
}

struct quantizing_kind {
    static constexpr const char* as_declarations = "use CTNN_QUANTIZED";
    static constexpr const char* as_build_step = "call quantize at run time";

    template <concepts::network Net, concepts::data Rows>
    static constexpr auto start(const Net& net, const Rows& rows, const int8_options& options = {}) {
        return calibration_job<Net, Rows, true>(net, rows, options, effort_for<Net, 1>, staged_comparison_effort);
    }
};

} // namespace detail::inline CTNN_TARGET::int8

/// `net` in int8, calibrated on the inputs of `rows`. At run time the result converts to false if that failed.
template <concepts::network Net, concepts::data Rows>
CTNN_PER_TARGET [[nodiscard]] constexpr int8_network<Net> quantize(const Net& net, const Rows& rows,
                                                                   const int8_options& options = {}) {
    static_assert(meta::accepted<detail::int8::complaint_of<Net, Rows>>{});
    if (__builtin_is_constant_evaluated()) {
        return detail::int8::quantize_in_one_expression(net, rows, options);
    }
    return detail::int8::quantize_at_run_time(net, rows, options);
}

/// `quantize` in stages, for more rows than one constant expression can read.
template <const auto& Net, const auto& Rows, const auto&... Options>
inline constexpr auto quantized =
    meta::staged_result<meta::named_plan<detail::int8::quantizing_kind, Net, Rows, Options...>,
                        meta::template_stages>::value;

} // namespace ctnn

/// `CTNN_QUANTIZED(name, net, rows);` defines the int8 network `name`, for more rows than `quantized<>` allows.
#define CTNN_QUANTIZED(name, ...)                                                                                      \
    CTNN_DETAIL_STAGES(name##_ctnn_stages, ::ctnn::detail::int8::quantizing_kind, __VA_ARGS__)                         \
    inline constexpr auto name =                                                                                       \
        ::ctnn::meta::staged_result<name##_ctnn_stages::plan, ::ctnn::meta::declared_stages>::value
