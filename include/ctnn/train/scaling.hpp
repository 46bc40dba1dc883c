// Feature scaling that becomes the first layer of a network, so that the network takes raw measurements.
// Technique: a function takes a network's pack apart by deduction, and returns a type with one more layer.
#pragma once

#include <ctnn/layers/scale_shift.hpp>
#include <ctnn/math/logarithm.hpp>
#include <ctnn/math/map.hpp>
#include <ctnn/network/network.hpp>
#include <ctnn/train/checks.hpp>

#include <cstddef>
#include <limits>
#include <span>

namespace ctnn {
namespace detail {

/// A feature is mapped so that `origin` becomes 0 and `origin + unit` becomes 1.
struct feature_range {
    double origin, unit;
};

/// `range_of(places)` gives a channel's range; `places(visit)` visits that channel's indices in the input.
template <int Axis, class T, class Input, class... Layers>
constexpr auto with_scaling(const basic_network<T, Input, Layers...>& net, const auto& range_of) {
    using original = basic_network<T, Input, Layers...>;
    using scaled = basic_network<T, Input, input_scaling<Axis>, Layers...>;
    using scaling = typename scaled::graph::template node<1>;
    scaled result;
    const auto copy = [&]<class Node>(Node /*node*/, const auto& table) {
        result.template table<typename scaled::graph::template node<Node::index + 1>>() = table;
    };
    original::tables::for_each_table(copy, net);

    for (std::size_t channel = 0; channel < scaling::layer::length; ++channel) {
        const feature_range range = range_of([&](const auto& visit) {
            for (std::size_t line = 0; line < scaling::layer::lines; ++line) {
                visit(scaling::layer::first_of(line) + (channel * scaling::layer::stride));
            }
        });
        const double unit = range.unit > std::numeric_limits<T>::min() ? range.unit : 1; // A constant is only shifted.
        result.template table<scaling>().at[0].at[channel] = static_cast<T>(1 / unit);
        result.template table<scaling>().at[1].at[channel] = static_cast<T>(-range.origin / unit);
    }
    return result;
}

} // namespace detail

/// `net` behind a frozen layer that brings each feature of `rows` to mean 0 and deviation 1. Pass only training rows.
/// The features lie along `Axis`; for channels-first inputs that is 0.
template <int Axis = -1, concepts::network Net, concepts::data Rows>
[[nodiscard]] constexpr auto standardized(const Net& net, const Rows& rows) {
    static_assert(meta::accepted<detail::data_complaint<Net, Rows>>{});
    using T = typename Net::value_type;
    using input = math::values<T, Net::input_size>;

    // Welford's running mean and variance, which lose nothing to a feature that lies far from zero.
    input mean{};
    input variance{};
    std::size_t seen = 0;
    for (const auto& row : detail::samples_for<Net>(rows)) {
        const T share = 1 / static_cast<T>(++seen);
        const input offset = math::mapped(math::minus, __builtin_bit_cast(input, row.input), mean);
        math::map(mean, [share](const auto& m, const auto& d) { return m + d * share; }, mean, offset);
        math::map(
            variance,
            [share, rest = 1 - share](const auto& v, const auto& d) { return v + (d * rest * d - v) * share; },
            variance, offset);
    }

    return detail::with_scaling<Axis>(net, [&](const auto& places) {
        double count = 0;
        double middle = 0;
        double spread = 0;
        places([&](std::size_t i) { middle += (mean[i] - middle) / ++count; });
        places([&](std::size_t i) { spread += variance[i] + math::times(mean[i] - middle, mean[i] - middle); });
        return detail::feature_range{middle, math::sqrt(spread / count)};
    });
}

/// The same, bringing each feature of `rows` between 0 and 1.
template <int Axis = -1, concepts::network Net, concepts::data Rows>
[[nodiscard]] constexpr auto min_max_scaled(const Net& net, const Rows& rows) {
    static_assert(meta::accepted<detail::data_complaint<Net, Rows>>{});
    using input = math::values<typename Net::value_type, Net::input_size>;
    const auto samples = detail::samples_for<Net>(rows);

    input low = samples.empty() ? input{} : __builtin_bit_cast(input, samples[0].input);
    input high = low;
    for (const auto& row : samples) {
        const auto x = __builtin_bit_cast(input, row.input);
        math::map(low, [](const auto& a, const auto& b) { return math::where(b < a, b, a); }, low, x);
        math::map(high, [](const auto& a, const auto& b) { return math::where(b > a, b, a); }, high, x);
    }

    return detail::with_scaling<Axis>(net, [&](const auto& places) {
        double least = std::numeric_limits<double>::max();
        double most = -least;
        places([&](std::size_t i) {
            least = low[i] < least ? low[i] : least;
            most = high[i] > most ? high[i] : most;
        });
        return detail::feature_range{least, most - least};
    });
}

} // namespace ctnn
