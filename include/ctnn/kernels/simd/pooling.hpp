// Pooling on a processor with vectors. Each lane takes one window's taps in order, as a plain loop would.
// Technique: the lanes are neighbouring positions or, where one window covers a whole channel, neighbouring channels.
#pragma once

#include <ctnn/definitions/pooling.hpp>
#include <ctnn/kernels/registers.hpp>
#include <ctnn/kernels/simd/flat_windows.hpp>
#include <ctnn/kernels/simd/transpose.hpp>
#include <ctnn/math/lanes.hpp>

#include <cstddef>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::simd {

/// For registers of `Width` lanes.
template <class Pool, std::size_t Width>
using flat_pooling =
    flat_windows<typename Pool::value_type, Pool::input, Pool::options, true, Pool::input.along(0), Width>;

template <class Pool>
class pooling_in_lanes {
    using T = typename Pool::value_type;
    static constexpr auto window = Pool::window;
    static constexpr std::size_t channels = Pool::input.along(0);
    template <std::size_t Bytes>
    using flat = flat_pooling<Pool, math::processor_width<T, window.positions, Bytes>>;

public:
    static constexpr bool is_padded = [] {
        std::size_t padding = 0;
        for (const auto& axis : window.axes) {
            padding += axis.before + axis.after;
        }
        return padding > 0;
    }();

    static constexpr bool is_global =
        !is_padded && !Pool::options.ceil && window.taps == window.plane && window.taps >= math::group_size;
    static constexpr bool pays = is_global || (flat<math::register_bytes>::pays && window.taps <= 256);

    /// y = finish(combine(combine(first tap, second tap), ...)), where padding counts as `padding`.
    [[gnu::flatten]] static void forward(auto* room, T* y, const T* x, T padding, const auto& combine,
                                         const auto& finish) {
        // Each target takes time to compile, and AVX-512 adds little, so only a large layer chooses, and up to AVX2.
        constexpr bool chooses =
            Pool::input.size() >= 2048 && (is_global ? channels > 4 : window.positions >= 16 && flat<32>::pays);
        with_registers<widest, (chooses ? 32 : 0)>([=, &combine, &finish] CTNN_DETAIL_KERNEL(Size) {
            if constexpr (is_global) {
                across_channels<Size>(y, x, combine, finish);
            } else {
                auto& windows = room->template as<flat<Size>>();
                windows.template fill<Size>(x, padding);
                for (std::size_t channel = 0; channel < channels; ++channel) {
                    across_positions<Size>(windows.results + (channel * flat<Size>::positions),
                                           windows.source + (channel * flat<Size>::channel_size), combine, finish,
                                           std::make_index_sequence<window.taps - 1>{});
                }
                windows.template collect<Size>(y);
            }
        });
    }

private:
    /// It is the same for registers of any size.
    template <std::size_t Tap>
    static constexpr std::size_t offset = flat<16>::offset_of(Tap);

    template <std::size_t Bytes, std::size_t... Before>
    [[gnu::always_inline]] static void across_positions(T* y, const T* x, const auto& combine, const auto& finish,
                                                        std::index_sequence<Before...> /*taps*/) {
        constexpr std::size_t width = math::processor_width<T, window.positions, Bytes>;
        for (block<T, width, width> here{0}; here.first < flat<Bytes>::positions; here.first += width) {
            auto pooled = here.load(x);
            ((pooled = math::applied(combine, pooled, here.load(x + offset<Before + 1>))), ...);
            here.store(y, math::applied(finish, pooled));
        }
    }

    template <std::size_t Bytes>
    [[gnu::always_inline]] static void across_channels(T* y, const T* x, const auto& combine, const auto& finish) {
        for_each_block<T, channels, Bytes>(
            [&]<std::size_t Rows, std::size_t Width>(block<T, Rows, Width> rows) __attribute__((always_inline)) {
                constexpr std::size_t side = turned_at_once<T, Rows, math::group_size, Bytes>;
                constexpr std::size_t head = ((window.taps - 1) % side) + 1;
                const auto columns_at = [&](std::size_t tap) __attribute__((always_inline)) {
                    return load_as_columns<Rows, window.taps, Bytes>(x + (rows.first * window.taps) + tap,
                                                                     std::make_index_sequence<side>{});
                };
                auto columns = columns_at(0);
                auto pooled = columns.at[0];
                const auto take = [&](std::size_t k) __attribute__((always_inline)) {
                    pooled = math::applied(combine, pooled, columns.at[k]);
                };
                repeat<true>(1, head, 1, take);
                for (std::size_t tap = head; tap < window.taps; tap += side) {
                    columns = columns_at(tap);
                    repeat<true>(0, side, 1, take);
                }
                rows.store(y, math::applied(finish, pooled));
            });
    }
};

template <class Pool>
void max_pool(auto& scratch, auto& y, const auto& x) {
    using in_lanes = pooling_in_lanes<Pool>;
    if constexpr (in_lanes::pays && !(in_lanes::is_padded && __FINITE_MATH_ONLY__)) { // It pads with -infinity.
        const auto larger = [](const auto& best, const auto& next) {
            return math::where(next >= next, math::extreme<true>(next, best), next); // Only a NaN fails.
        };
        in_lanes::forward(&scratch, y.at, x.at, -math::infinity<typename Pool::value_type>, larger,
                          [](const auto& best) { return best; });
    } else {
        definitions::max_pool<Pool>(scratch, y, x);
    }
}

template <class Pool, bool CountPadding>
void average_pool(auto& scratch, auto& y, const auto& x) {
    using T = typename Pool::value_type;
    using in_lanes = pooling_in_lanes<Pool>;
    if constexpr (in_lanes::pays && (CountPadding || !in_lanes::is_padded)) {
        // The definition begins at 0, which shows only where every tap is -0.
        const auto mean = [](const auto& total) { return (total + T(0)) / static_cast<T>(Pool::window.taps); };
        in_lanes::forward(&scratch, y.at, x.at, 0, [](const auto& a, const auto& b) { return a + b; }, mean);
    } else {
        definitions::average_pool<Pool, CountPadding>(scratch, y, x);
    }
}

/// Flat windows pay soonest in narrow registers, and are largest in wide ones.
template <class Pool, class T = typename Pool::value_type>
inline constexpr std::size_t pooling_bytes =
    flat_pooling<Pool, 16 / sizeof(T)>::pays ? sizeof(flat_pooling<Pool, 64 / sizeof(T)>) : 0;

} // namespace ctnn::kernels::inline CTNN_TARGET::simd
