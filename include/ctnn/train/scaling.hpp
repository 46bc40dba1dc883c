// Scaling that becomes the first or the last layer of a network, so that it takes and gives raw measurements.
// Technique: a function takes a network's pack apart by deduction, and returns a type with one more layer.
#pragma once

#include <ctnn/layers/scale_shift.hpp>
#include <ctnn/math/logarithm.hpp>
#include <ctnn/math/map.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/meta/boxed.hpp>
#include <ctnn/meta/limits.hpp>
#include <ctnn/network/nesting.hpp>
#include <ctnn/network/network.hpp>
#include <ctnn/train/checks.hpp>
#include <ctnn/train/statistics.hpp>

#include <cstddef>
#include <limits>

namespace ctnn::detail::inline CTNN_TARGET {

/// A feature is mapped so that `origin` becomes 0 and `origin + unit` becomes 1. Both are in multiples of `scale`.
struct feature_range {
    double origin, unit, scale;
};

template <class T>
struct factor_and_shift {
    T factor, shift;
};

template <class T>
constexpr bool varies(const feature_range& range) {
    return range.unit > (std::numeric_limits<T>::min)() / range.scale;
}

template <class T>
constexpr factor_and_shift<T> scaling_for(const feature_range& range) {
    if (!varies<T>(range)) { // A constant is only shifted.
        return {1, math::nearest_to<T>(-range.origin * range.scale)};
    }
    // Far from zero, rounding the shift would move the whole feature. Some factor nearby has a shift that `T` can hold.
    factor_and_shift<T> best{};
    double least_error = 0x1p1000;
    T factor = math::nearest_to<T>(1 / range.unit / range.scale);
    for (int tried = 0; tried < 256 && least_error > 0x1p-10; ++tried, factor = math::next_above(factor)) {
        const double exact = math::times(-range.origin, factor * range.scale);
        const T shift = math::nearest_to<T>(exact);
        if (!(math::absolute(shift - exact) >= least_error)) {
            least_error = math::absolute(shift - exact);
            best = {factor, shift};
        }
    }
    return best;
}

/// The mean and the deviation of the columns that `places(visit)` visits, taken together.
constexpr feature_range pooled(const auto& moments, const auto& places) {
    double scale = 0;
    places([&](std::size_t i) { scale = math::larger(scale, moments.scale[i]); });
    const auto mean = [&](std::size_t i) { return math::times(moments.mean[i], moments.scale[i] / scale); };
    double count = 0;
    double middle = 0;
    double spread = 0;
    places([&](std::size_t i) { middle += (mean(i) - middle) / ++count; });
    places([&](std::size_t i) {
        const double ratio = moments.scale[i] / scale;
        spread += math::times(moments.variance[i], ratio * ratio) + math::times(mean(i) - middle, mean(i) - middle);
    });
    return {middle, math::sqrt(spread / count), scale};
}

/// `scaling_of(places)` gives a channel's factor and shift; `places(visit)` visits that channel's indices.
template <class Node>
constexpr void fill_scaling(auto& net, const auto& scaling_of) {
    using lines = typename Node::layer::lines;
    for (std::size_t channel = 0; channel < lines::length; ++channel) {
        const auto [factor, shift] = scaling_of([&](const auto& visit) {
            for (std::size_t line = 0; line < lines::count; ++line) {
                visit(lines::first_of(line) + (channel * lines::stride));
            }
        });
        net.template table<Node>().at[0].at[channel] = factor;
        net.template table<Node>().at[1].at[channel] = shift;
    }
}

/// The return type is spelt out, since with `auto` Clang would build the result on the stack and then copy it.
template <int Axis, class T, class Input, class... Layers>
constexpr basic_network<T, Input, input_scaling<Axis>, Layers...>
with_scaling(const basic_network<T, Input, Layers...>& net, const auto& range_of) {
    using scaled = basic_network<T, Input, input_scaling<Axis>, Layers...>;
    scaled result;
    copy_tables<1, typename scaled::graph>(result, net);
    fill_scaling<typename scaled::graph::template node<1>>(
        result, [&](const auto& places) { return scaling_for<T>(range_of(places)); });
    return result;
}

template <class T, class... Layers>
constexpr basic_network<T, Layers..., output_scaling> with_output_scaling(const basic_network<T, Layers...>& net,
                                                                          const auto& range_of) {
    using scaled = basic_network<T, Layers..., output_scaling>;
    scaled result;
    copy_tables<0, typename scaled::graph>(result, net);
    fill_scaling<typename scaled::graph::last>(result, [&](const auto& places) {
        const feature_range range = range_of(places);
        return factor_and_shift<T>{varies<T>(range) ? math::nearest_to<T>(range.unit * range.scale) : T{1},
                                   math::nearest_to<T>(range.origin * range.scale)};
    });
    return result;
}

inline constexpr meta::sentence too_many_to_scale =
    meta::require(false, "the compiler cannot scale by so many rows: pass some of them, or scale at run time");

} // namespace ctnn::detail::inline CTNN_TARGET

namespace ctnn {

/// `net` behind a frozen layer that brings each feature of `rows` to mean 0 and deviation 1. Pass only training rows.
/// The features lie along `Axis`; for channels-first inputs that is 0.
template <int Axis = -1, concepts::network Net, concepts::data Rows>
CTNN_PER_TARGET [[nodiscard]] constexpr auto standardized(const Net& net, const Rows& rows) {
    static_assert(meta::accepted<detail::data_complaint<Net, Rows>>{});
    using moments = detail::column_moments<typename Net::value_type, Net::input_size, &detail::sample_for<Net>::input>;
    const auto samples = detail::samples_for<Net>(rows);
    meta::require_short<detail::too_many_to_scale>(samples.size(), moments::row_cost);
    const meta::boxed<moments> found(samples);
    return detail::with_scaling<Axis>(net, [&](const auto& places) { return detail::pooled(found.value, places); });
}

/// `net` before a frozen layer that turns standard scores into the units of the targets of `rows`. Training measures
/// the loss in standard scores, so one rate serves any units, and no output drowns the others.
template <concepts::network Net, concepts::data Rows>
CTNN_PER_TARGET [[nodiscard]] constexpr auto standardized_targets(const Net& net, const Rows& rows) {
    static_assert(meta::accepted < detail::data_complaint<Net, Rows> |
                  meta::require(!Net::gives_probabilities,
                                "this network ends with a sigmoid or a softmax, so it cannot give a "
                                "target below the mean: end it with a plain dense layer") > {});
    using moments =
        detail::column_moments<typename Net::value_type, Net::output_size, &detail::sample_for<Net>::target>;
    const auto samples = detail::samples_for<Net>(rows);
    meta::require_short<detail::too_many_to_scale>(samples.size(), moments::row_cost);
    const meta::boxed<moments> found(samples);
    return detail::with_output_scaling(net, [&](const auto& places) { return detail::pooled(found.value, places); });
}

/// The same, bringing each feature of `rows` between 0 and 1.
template <int Axis = -1, concepts::network Net, concepts::data Rows>
CTNN_PER_TARGET [[nodiscard]] constexpr auto min_max_scaled(const Net& net, const Rows& rows) {
    static_assert(meta::accepted<detail::data_complaint<Net, Rows>>{});
    using extremes =
        detail::column_extremes<typename Net::value_type, Net::input_size, &detail::sample_for<Net>::input>;
    const auto samples = detail::samples_for<Net>(rows);
    meta::require_short<detail::too_many_to_scale>(samples.size(), extremes::row_cost);
    const meta::boxed<extremes> found(samples);

    return detail::with_scaling<Axis>(net, [&](const auto& places) {
        double least = (std::numeric_limits<double>::max)();
        double most = -least;
        places([&](std::size_t i) {
            least = math::smaller(least, found.value.low[i]);
            most = math::larger(most, found.value.high[i]);
        });
        // In halves, since the width of two doubles may be no double.
        return detail::feature_range{math::quotient(least, 2), math::quotient(most, 2) - math::quotient(least, 2), 2};
    });
}

} // namespace ctnn
