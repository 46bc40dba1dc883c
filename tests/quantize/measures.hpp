// How far an int8 network is from its float network, and from its own bounds.
#pragma once

#include <ctnn/ctnn.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

namespace int8_networks {

using namespace ctnn;

/// The largest error over `rows`, as a share of the range of the float output that it is in.
template <class Net>
double worst_error(const Net& net, const int8_network<Net>& in_int8, const auto& rows) {
    std::array<math::range, Net::output_size> ranges;
    ranges.fill({1e300, -1e300});
    std::array<double, Net::output_size> errors{};
    for (const auto& row : rows) {
        const auto expected = net(row.input);
        const auto got = in_int8(row.input);
        for (std::size_t i = 0; i < Net::output_size; ++i) {
            ranges[i] = {std::min<double>(ranges[i].lower, expected[i]),
                         std::max<double>(ranges[i].upper, expected[i])};
            errors[i] = std::isnan(got[i]) ? 1e300 : std::max<double>(errors[i], std::abs(got[i] - expected[i]));
        }
    }
    double worst = 0;
    for (std::size_t i = 0; i < Net::output_size; ++i) {
        worst = std::max(worst, errors[i] / (ranges[i].width() > 0 ? ranges[i].width() : ranges[i].magnitude()));
    }
    return worst;
}

/// How many outputs leave their bounds, in boxes of several sizes around some of `rows`. A point's must be exact.
template <class Net>
std::size_t escapes_from_bounds(const int8_network<Net>& in_int8, const auto& rows, std::uint64_t seed) {
    using T = typename Net::value_type;
    math::random_numbers random(seed);
    std::size_t outside = 0;
    for (const T radius : {T(0), T(0.01), T(0.05), T(1), T(1e30)}) {
        math::intervals<T, Net::input_size> box;
        math::intervals<T, Net::output_size> bounds;
        const auto& middle = rows[random.below(rows.size())].input;
        for (std::size_t i = 0; i < middle.size(); ++i) {
            box.at[i] = {middle[i] - radius, middle[i] + radius};
        }
        in_int8.bounds(bounds, box);
        for (int probe = 0; probe < 100; ++probe) {
            auto x = middle;
            for (T& number : x) {
                number += std::clamp(random.uniform(4 * radius), -radius, radius); // Mostly at the faces.
            }
            const auto y = in_int8(x);
            for (std::size_t i = 0; i < y.size(); ++i) {
                outside += bounds.at[i].contains(y[i]) && (radius > 0 || bounds.at[i].width() == 0) ? 0U : 1U;
            }
        }
    }
    return outside;
}

} // namespace int8_networks
