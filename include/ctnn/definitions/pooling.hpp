// Pooling: the largest or the mean of each window, channel by channel.
// Technique: one walk over the windows takes a lambda, and so serves the forward step, the gradient, the bounds and
// int8.
#pragma once

#include <ctnn/layers/window.hpp>
#include <ctnn/math/lanes.hpp>

#include <cstddef>

namespace ctnn::definitions::inline CTNN_TARGET {

template <class T, tensor_shape In, sliding Window>
struct pooling {
    using value_type = T;
    static constexpr tensor_shape input = In;
    static constexpr sliding options = Window;
    static constexpr detail::geometry window{In, Window, true};

    /// The places in a channel that one output reads. Padding is left out.
    struct [[gnu::may_alias]] places {
        std::size_t at[window.taps];
        std::size_t count;
    };

    /// Calls `visit(index in y, position, start of the channel in x)` for each output, with its places in `read`.
    static constexpr void for_each_window(places& read, const auto& visit) {
        for (std::size_t position = 0; position < window.positions; ++position) {
            std::size_t count = 0;
            for (std::size_t tap = 0; tap < window.taps; ++tap) {
                const std::size_t place = window.source(position, tap);
                read.at[count] = place;
                count += place == window.outside ? 0U : 1U;
            }
            read.count = count;
            for (std::size_t channel = 0; channel < In.extent[0]; ++channel) {
                visit((channel * window.positions) + position, position, channel * window.plane);
            }
        }
    }

    /// The index in x of a window's largest number. A NaN always wins.
    static constexpr std::size_t winner(const auto& x, const places& read, std::size_t start) {
        std::size_t best = start + read.at[0];
        for (std::size_t i = 1; i < read.count; ++i) {
            const std::size_t at = start + read.at[i];
            best = x.at[at] > x.at[best] || __builtin_isnan(x.at[at]) ? at : best;
        }
        return best;
    }

    /// What a window's total is divided by, when `inside` of its taps lie in the input.
    static constexpr std::size_t divisor(std::size_t position, std::size_t inside, bool count_padding) {
        return count_padding && inside < window.taps ? window.taps_inside(position, true) : inside;
    }
};

template <class Pool>
constexpr void max_pool(auto& scratch, auto& y, const auto& x) {
    Pool::for_each_window(scratch.read, [&](std::size_t i, std::size_t /*position*/, std::size_t start) {
        y.at[i] = x.at[Pool::winner(x, scratch.read, start)];
    });
}

/// The taps are added from left to right, beginning with zero.
template <class Pool, bool CountPadding>
constexpr void average_pool(auto& scratch, auto& y, const auto& x) {
    using T = typename Pool::value_type;
    const auto& read = scratch.read;
    Pool::for_each_window(scratch.read, [&](std::size_t i, std::size_t position, std::size_t start) {
        T total = 0;
        for (std::size_t k = 0; k < read.count; ++k) {
            total = math::added(total, x.at[start + read.at[k]]);
        }
        y.at[i] = math::quotient(total, static_cast<T>(Pool::divisor(position, read.count, CountPadding)));
    });
}

} // namespace ctnn::definitions::inline CTNN_TARGET
