// The ways to make an int8 network: a plain call, a chain of constant expressions, and a chain of declarations.
// Technique: a constant expression that calls a function which is not constexpr fails with that function's name, so a
// plain call can give a message that depends on values.
#pragma once

#include <ctnn/meta/sentence.hpp>

#include <ctnn/meta/stages.hpp>
#include <ctnn/network/network.hpp>
#include <ctnn/network/sample.hpp>
#include <ctnn/quantize/calibration_job.hpp>
#include <ctnn/quantize/int8_network.hpp>

#include <cstdint>

namespace ctnn {

namespace detail::int8 {

template <bool InLanes, class Net, class Rows>
constexpr int8_network<Net> calibrate(const Net& net, const Rows& rows, const int8_options& options) {
    using job_type = calibration_job<Net, Rows, InLanes>;
    // Windows cost Clang nearly all of their stated effort, and dense layers a fraction of theirs.
    constexpr std::uint64_t fitting =
        (integer_network<typename Net::graph>::window_effort == 0 ? 2 : 1) * meta::stage_budget / job_type::row_effort;
    constexpr std::uint64_t fewest = 32; // Fewer would misjudge the ranges: better that the compiler gives up.
    job_type job(net, rows, options, fitting < fewest ? fewest : fitting);
    job.advance(~std::uint64_t{0});
    return job.result();
}

/// Not constexpr, so that its name is the compiler's error.
inline void calibration_met_a_nan_or_a_huge_number_or_a_bad_input_encoding() {}

struct quantizing_kind {
    static constexpr const char* as_declarations = "use CTNN_QUANTIZED";
    static constexpr const char* as_build_step = "calibrate on fewer rows, with int8_options{.rows = ...}";

    template <concepts::network Net, concepts::data Rows>
    static constexpr auto start(const Net& net, const Rows& rows, const int8_options& options = {}) {
        return calibration_job<Net, Rows, true>(net, rows, options, std::size(rows));
    }
};

} // namespace detail::int8

/// `net` in int8, calibrated on the inputs of `rows`. At run time the result converts to false if that failed.
template <concepts::network Net, concepts::data Rows>
[[nodiscard]] constexpr int8_network<Net> quantize(const Net& net, const Rows& rows, const int8_options& options = {}) {
    static_assert(meta::accepted<detail::int8::complaint_of<Net, Rows>>{});
    if (!__builtin_is_constant_evaluated()) {
        return detail::int8::calibrate<false>(net, rows, options);
    }
    const int8_network<Net> result = detail::int8::calibrate<true>(net, rows, options);
    if (!result && detail::int8::complaint_of<Net, Rows>.empty()) {
        detail::int8::calibration_met_a_nan_or_a_huge_number_or_a_bad_input_encoding();
    }
    return result;
}

/// `quantize` in stages, on every row.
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
