// The largest or the mean of each window, channel by channel.
// Technique: one walk over the windows takes a lambda, and so serves the forward step, the gradient and the bounds.
#pragma once

#include <ctnn/layers/bounds.hpp>
#include <ctnn/layers/layer.hpp>
#include <ctnn/layers/pooling_in_lanes.hpp>
#include <ctnn/layers/window.hpp>
#include <ctnn/math/map.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn {
namespace detail {

template <tensor_shape In, sliding Window>
struct pooling : layer_defaults {
    static constexpr geometry window{In, Window, true};
    static constexpr meta::sentence complaint = window.complaint;
    static constexpr tensor_shape output = window.output;
    static constexpr std::size_t scratch = window.taps + 1;
    static constexpr std::uint64_t effort = window.positions * window.taps * (25 + (6 * In.along(0)));

    /// The places in x that one output reads. Padding is left out.
    struct places {
        std::size_t at[window.taps];
        std::size_t count = 0;
    };

    /// Calls `visit(index in y, position, places within a channel, start of that channel in x)` for each output.
    static constexpr void for_each_window(const auto& visit) {
        for (std::size_t position = 0; position < window.positions; ++position) {
            places read;
            for (std::size_t tap = 0; tap < window.taps; ++tap) {
                read.at[read.count] = window.source(position, tap);
                read.count += read.at[read.count] == geometry::outside ? 0U : 1U;
            }
            for (std::size_t channel = 0; channel < In.extent[0]; ++channel) {
                visit((channel * window.positions) + position, position, read, channel * window.plane);
            }
        }
    }
};

} // namespace detail

/// Padding never wins, and a NaN always does.
template <sliding Window>
struct max_pool {
    template <math::scalar T, tensor_shape In>
    struct on : detail::pooling<In, Window> {
        static constexpr std::size_t winner(const auto& x, const auto& read, std::size_t start) {
            std::size_t best = start + read.at[0];
            for (std::size_t i = 1; i < read.count; ++i) {
                const std::size_t at = start + read.at[i];
                best = x.at[at] > x.at[best] || __builtin_isnan(x.at[at]) ? at : best;
            }
            return best;
        }

        static constexpr void forward(const auto& /*table*/, auto& y, const auto& x) {
            using in_lanes = detail::pooling_in_lanes<T, In, Window>;
            if constexpr (in_lanes::pays && !(in_lanes::is_padded && __FINITE_MATH_ONLY__)) { // It pads with -infinity.
                if (!__builtin_is_constant_evaluated()) {
                    const auto larger = [](const auto& best, const auto& next) {
                        return math::where(next >= next, math::extreme<true>(next, best), next); // Only a NaN fails.
                    };
                    return in_lanes::forward(y.at, x.at, -math::infinity<T>, larger, math::unchanged);
                }
            }
            on::for_each_window([&](std::size_t i, std::size_t /*position*/, const auto& read, std::size_t start) {
                y.at[i] = x.at[winner(x, read, start)];
            });
        }

        static constexpr void backward(const auto& /*table*/, auto& /*gradient*/, const auto& /*y*/, const auto& dy,
                                       const auto& x, auto& dx) {
            dx = {};
            on::for_each_window([&](std::size_t i, std::size_t /*position*/, const auto& read, std::size_t start) {
                dx.at[winner(x, read, start)] += dy.at[i];
            });
        }

        using bounded = on;

        static constexpr void bounds(const auto& /*table*/, auto& y, const auto& x) {
            on::for_each_window([&](std::size_t i, std::size_t /*position*/, const auto& read, std::size_t start) {
                y.at[i] = x.at[start + read.at[0]];
                for (std::size_t k = 1; k < read.count; ++k) {
                    y.at[i] = math::largest_of(y.at[i], x.at[start + read.at[k]]);
                }
            });
        }
    };
};

/// With `CountPadding`, PyTorch's default, padding counts as zeros. Without it, it is left out of the mean.
template <sliding Window, bool CountPadding = true>
struct average_pool {
    template <math::scalar T, tensor_shape In>
    struct on : detail::pooling<In, Window> {
        static constexpr T divisor(std::size_t position, std::size_t inside) {
            return static_cast<T>(CountPadding && inside < on::window.taps ? on::window.taps_inside(position, true)
                                                                           : inside);
        }

        static constexpr void forward(const auto& /*table*/, auto& y, const auto& x) {
            using in_lanes = detail::pooling_in_lanes<T, In, Window>;
            if constexpr (in_lanes::pays && (CountPadding || !in_lanes::is_padded)) {
                if (!__builtin_is_constant_evaluated()) {
                    // The loop below begins at 0, which shows only where every tap is -0.
                    const auto mean = [](const auto& total) {
                        return (total + T(0)) / static_cast<T>(on::window.taps);
                    };
                    return in_lanes::forward(y.at, x.at, 0, math::plus, mean);
                }
            }
            on::for_each_window([&](std::size_t i, std::size_t position, const auto& read, std::size_t start) {
                T total = 0;
                for (std::size_t k = 0; k < read.count; ++k) {
                    total += x.at[start + read.at[k]];
                }
                y.at[i] = math::quotient(total, divisor(position, read.count));
            });
        }

        static constexpr void backward(const auto& /*table*/, auto& /*gradient*/, const auto& /*y*/, const auto& dy,
                                       const auto& /*x*/, auto& dx) {
            dx = {};
            on::for_each_window([&](std::size_t i, std::size_t position, const auto& read, std::size_t start) {
                const T share = math::quotient(dy.at[i], divisor(position, read.count));
                for (std::size_t k = 0; k < read.count; ++k) {
                    dx.at[start + read.at[k]] += share;
                }
            });
        }

        using bounded = on;
        static constexpr std::size_t terms = on::window.taps;
        static constexpr std::size_t roundings = terms + 1;
        static constexpr double headroom = terms; // The total is larger than the mean, and overflows first.

        static constexpr void list_terms(const auto& /*table*/, auto& sums) {
            on::for_each_window([&](std::size_t i, std::size_t position, const auto& read, std::size_t start) {
                for (std::size_t k = 0; k < read.count; ++k) {
                    sums.add(i, 0, start + read.at[k], 1 / double{divisor(position, read.count)});
                }
            });
        }
    };
};

/// One number for each channel.
struct global_max_pool {
    template <math::scalar T, tensor_shape In>
    struct on : max_pool<sliding{}>::on<T, shape_of<In.along(0), In.after(0)>> {
        static constexpr tensor_shape output = shape_of<In.along(0)>;
    };
};

struct global_average_pool {
    template <math::scalar T, tensor_shape In>
    struct on : average_pool<sliding{}>::on<T, shape_of<In.along(0), In.after(0)>> {
        static constexpr tensor_shape output = shape_of<In.along(0)>;
    };
};

} // namespace ctnn
