// A copy of a layer's input in which what a tap reads for neighbouring positions lies side by side, as vectors need it.
// Technique: count positions along the rows of the padded input, and deal a strided input out into planes, one for
// each remainder of the stride. A tap is then a fixed offset. The few positions past the end of each row are dropped.
#pragma once

#include <ctnn/kernels/registers.hpp>
#include <ctnn/layers/window.hpp>
#include <ctnn/math/lanes.hpp>

#include <cstddef>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::simd {

/// to[i] = from[i * Stride], for `Count` numbers. Nothing beyond the last is read.
template <std::size_t Stride, std::size_t Count, std::size_t Bytes, class T>
[[gnu::always_inline]] inline void copy_every(T* to, const T* from) {
    if constexpr (Stride == 1) {
        for_each_block<T, Count, Bytes>([&](auto here)
                                            __attribute__((always_inline)) { here.store(to, here.load(from)); });
    } else if constexpr (Stride == 2) {
        for_each_block<T, Count, Bytes>(
            [&]<std::size_t Some, std::size_t Width>(block<T, Some, Width> here) __attribute__((always_inline)) {
                // Two loads that overlap cover the stretch, where two side by side would pass its end.
                constexpr std::size_t span = (2 * Some) - 1;
                constexpr std::size_t each = span < Width ? span : Width;
                const T* first = from + (2 * here.first);
                [&]<std::size_t... Lane>(std::index_sequence<Lane...>) __attribute__((always_inline)) {
                    const auto low = load_some<each, Width>(first);
                    const auto high = load_some<each, Width>(first + (span - each));
                    store_some<Some>(
                        to + here.first,
                        __builtin_shufflevector(
                            low, high,
                            (2 * Lane < each ? 2 * Lane : (Lane < Some ? Width + (2 * Lane) - (span - each) : 0))...));
                }(std::make_index_sequence<Width>{});
            });
    } else {
        for (std::size_t i = 0; i < Count; ++i) {
            to[i] = from[i * Stride];
        }
    }
}

/// `Batch` positions are computed at once, for `Channels` channels of output.
template <class T, tensor_shape In, sliding Window, bool Pooling, std::size_t Channels, std::size_t Batch>
class [[gnu::may_alias]] flat_windows {
    static constexpr ctnn::detail::geometry window{In, Window, Pooling};

    /// The places in a plane, over the axes from `first` on.
    static constexpr std::size_t places_from(std::size_t first) {
        std::size_t places = 1;
        for (std::size_t i = first; i < window.rank; ++i) {
            const auto& axis = window.axes[i];
            places *= (axis.before + axis.input + axis.after + axis.stride - 1) / axis.stride;
        }
        return places;
    }

    /// The same over the planes too: one for each remainder on those axes.
    static constexpr std::size_t planes_from(std::size_t first) {
        return first == window.rank ? places_from(0) : window.axes[first].stride * planes_from(first + 1);
    }

    /// What a place on a padded axis adds to the index in a channel.
    template <std::size_t Axis>
    static constexpr std::size_t index_of(std::size_t place) {
        constexpr std::size_t stride = window.axes[Axis].stride;
        constexpr std::size_t next_plane = planes_from(Axis + 1);
        constexpr std::size_t next_place = places_from(Axis + 1);
        return (place % stride * next_plane) + (place / stride * next_place);
    }

public:
    static constexpr std::size_t channel_size = planes_from(0);

    /// How many to compute, the dropped ones included.
    static constexpr std::size_t positions = [] {
        std::size_t last = 0;
        for (std::size_t i = 0; i < window.rank; ++i) {
            last += (window.axes[i].output - 1) * places_from(i + 1);
        }
        return ((last / Batch) + 1) * Batch;
    }();

    /// Most positions must be real ones, the planes few, and the copies must fit a cache.
    static constexpr bool pays = !Window.ceil && positions <= 3 * window.positions &&
                                 channel_size <= 64 * places_from(0) &&
                                 ((In.along(0) * channel_size) + (Channels * positions)) * sizeof(T) <= 512 * 1024UL;

    /// Where a tap reads in a channel, for the first position.
    template <std::size_t Axis = 0>
    static constexpr std::size_t offset_of(std::size_t tap, std::size_t taps = window.taps) {
        if constexpr (Axis == window.rank) {
            return 0;
        } else {
            const std::size_t later = taps / window.axes[Axis].size;
            return index_of<Axis>(tap / later * window.axes[Axis].dilation) + offset_of<Axis + 1>(tap % later, later);
        }
    }

    alignas(64) T source[(In.along(0) * channel_size) + Batch];
    alignas(64) T results[Channels * positions];

    template <std::size_t Bytes = math::register_bytes>
    [[gnu::always_inline]] void fill(const T* x, T padding) {
        // Places that no input reaches are read too, as padding or for a dropped position.
        constexpr std::size_t reached = channel_size == window.plane ? In.size() : 0;
        for (std::size_t i = reached; i < sizeof source / sizeof(T); ++i) {
            source[i] = padding;
        }
        for (std::size_t channel = 0; channel < In.along(0); ++channel) {
            deal<0, Bytes>(source + (channel * channel_size), x + (channel * window.plane));
        }
    }

    /// Copies the results at real positions to `y`.
    template <std::size_t Bytes = math::register_bytes>
    [[gnu::always_inline]] void collect(T* y) const {
        for (std::size_t channel = 0; channel < Channels; ++channel) {
            collect_along<0, Bytes>(y + (channel * window.positions), results + (channel * positions));
        }
    }

private:
    template <std::size_t Axis, std::size_t Bytes>
    [[gnu::always_inline]] static void deal(T* to, const T* from) {
        constexpr auto axis = window.axes[Axis];
        if constexpr (Axis + 1 < window.rank) {
            constexpr std::size_t inner = In.after(Axis + 1);
            for (std::size_t i = 0; i < axis.input; ++i) {
                deal<Axis + 1, Bytes>(to + index_of<Axis>(axis.before + i), from + (i * inner));
            }
        } else {
            deal_line<Axis, Bytes>(to, from,
                                   std::make_index_sequence<(axis.stride < axis.input ? axis.stride : axis.input)>{});
        }
    }

    template <std::size_t Axis, std::size_t Bytes, std::size_t... First>
    [[gnu::always_inline]] static void deal_line(T* to, const T* from, std::index_sequence<First...> /*remainders*/) {
        constexpr auto axis = window.axes[Axis];
        (copy_every<axis.stride, ((axis.input - First - 1) / axis.stride) + 1, Bytes>(
             to + index_of<Axis>(axis.before + First), from + First),
         ...);
    }

    template <std::size_t Axis, std::size_t Bytes>
    [[gnu::always_inline]] static void collect_along(T* to, const T* from) {
        constexpr std::size_t length = window.axes[Axis].output;
        if constexpr (Axis + 1 < window.rank) {
            constexpr std::size_t inner = window.output.after(Axis + 1);
            constexpr std::size_t next_place = places_from(Axis + 1);
            for (std::size_t i = 0; i < length; ++i) {
                collect_along<Axis + 1, Bytes>(to + (i * inner), from + (i * next_place));
            }
        } else {
            copy_every<1, length, Bytes>(to, from);
        }
    }
};

} // namespace ctnn::kernels::inline CTNN_TARGET::simd
