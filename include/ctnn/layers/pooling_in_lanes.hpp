// Pooling on a processor with vectors. Each lane takes one window's taps in order, as a plain loop would.
// Technique: the lanes are neighbouring positions or, where one window covers a whole channel, neighbouring channels.
#pragma once

#include <ctnn/layers/flat_windows.hpp>
#include <ctnn/layers/window.hpp>
#include <ctnn/math/lanes.hpp>
#include <ctnn/math/transfer.hpp>
#include <ctnn/math/transpose.hpp>

#include <cstddef>
#include <utility>

namespace ctnn::detail {

template <class T, tensor_shape In, sliding Window>
class pooling_in_lanes {
    static constexpr geometry window{In, Window, true};
    static constexpr std::size_t channels = In.along(0);
    static constexpr std::size_t width = math::processor_width<T, window.positions>;
    using flat = flat_windows<T, In, Window, true, channels, width>;

public:
    static constexpr bool is_padded = [] {
        std::size_t padding = 0;
        for (const auto& axis : window.axes) {
            padding += axis.before + axis.after;
        }
        return padding > 0;
    }();

    static constexpr bool is_global =
        !is_padded && !Window.ceil && window.taps == window.plane && window.taps >= math::group_size;
    static constexpr bool pays = is_global ? math::register_bytes > 0 : flat::pays&& window.taps <= 256;

    /// y = finish(combine(combine(first tap, second tap), ...)), where padding counts as `padding`.
    [[gnu::flatten]] static void forward(T* y, const T* x, T padding, const auto& combine, const auto& finish) {
        if constexpr (is_global) {
            across_channels(y, x, combine, finish);
        } else {
            flat windows(x, padding);
            for (std::size_t channel = 0; channel < channels; ++channel) {
                across_positions(windows.results + (channel * flat::positions),
                                 windows.source + (channel * flat::channel_size), combine, finish,
                                 std::make_index_sequence<window.taps - 1>{});
            }
            windows.collect(y);
        }
    }

private:
    template <std::size_t Tap>
    static constexpr std::size_t offset = flat::offset_of(Tap);

    template <std::size_t... Before>
    [[gnu::always_inline]] static void across_positions(T* y, const T* x, const auto& combine, const auto& finish,
                                                        std::index_sequence<Before...> /*taps*/) {
        for (math::detail::block<T, width> here{0}; here.first < flat::positions; here.first += width) {
            auto pooled = here.load(x);
            ((pooled = combine(pooled, here.load(x + offset<Before + 1>))), ...);
            here.store(y, finish(pooled));
        }
    }

    [[gnu::always_inline]] static void across_channels(T* y, const T* x, const auto& combine, const auto& finish) {
        math::detail::for_each_block<T, channels>(
            [&]<std::size_t Rows>(math::detail::block<T, Rows> rows) CTNN_DETAIL_FLATTEN {
                constexpr std::size_t side = math::detail::turned_at_once<T, Rows, math::group_size>;
                constexpr std::size_t head = ((window.taps - 1) % side) + 1;
                const auto columns_at = [&](std::size_t tap) CTNN_DETAIL_FLATTEN {
                    return math::detail::load_as_columns<Rows, window.taps>(x + (rows.first * window.taps) + tap,
                                                                            std::make_index_sequence<side>{});
                };
                auto columns = columns_at(0);
                auto pooled = columns.at[0];
                const auto take = [&](std::size_t k) CTNN_DETAIL_FLATTEN { pooled = combine(pooled, columns.at[k]); };
                math::detail::repeat<true>(1, head, 1, take);
                for (std::size_t tap = head; tap < window.taps; tap += side) {
                    columns = columns_at(tap);
                    math::detail::repeat<true>(0, side, 1, take);
                }
                rows.store(y, finish(pooled));
            });
    }
};

} // namespace ctnn::detail
