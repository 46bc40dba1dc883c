// How the int8 convolutions of every target lay out their input: as patches, or as one padded channel.
// Technique: im2col, a few positions at a time. Either copy has its padding written out, so the loops that multiply
// make no tests.
#pragma once

#include <ctnn/definitions/int8_convolution.hpp>
#include <ctnn/kernels/scratch.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::kernels::inline CTNN_TARGET {

/// Calls `put(place, byte)` for each byte of a patch, in the order of `grouped_filters`. `x` is the group's channels.
template <class Conv>
[[gnu::always_inline]] constexpr void gather_patch(const std::int8_t* x, std::size_t position, std::int8_t padding,
                                                   const auto& put) {
    std::size_t first = 0;
    definitions::window_walk<Conv>::for_each_tap(
        position, [&](bool is_inside, std::size_t place) __attribute__((always_inline)) {
            for (std::size_t c = 0; c < Conv::channels; ++c) {
                put(first + c, is_inside ? x[place + (c * Conv::window.plane)] : padding);
            }
            first += Conv::channels;
        });
}

/// The patch at each position is the input of `affine`, which is a target's `int8_affine`.
template <class Conv>
[[gnu::always_inline]] constexpr void convolve_by_patches(std::int8_t* patch, std::int8_t* y, const auto& filters,
                                                          const std::int8_t* x, std::int8_t padding,
                                                          const auto& affine) {
    using matrix = typename definitions::int8_filters<Conv>::matrix;
    for (std::size_t i = matrix::inputs - 4; i < matrix::inputs; ++i) { // Their weights are 0, but they are read.
        patch[i] = 0;
    }
    for (std::size_t group = 0; group < Conv::groups; ++group) {
        for (std::size_t position = 0; position < Conv::positions; ++position) {
            gather_patch<Conv>(x + Conv::index_of(group, 0, 0), position, padding,
                               [patch](std::size_t place, std::int8_t byte) __attribute__((always_inline)) {
                                   patch[(place & ~std::size_t{3}) + (place % 2 * 2) + (place / 2 % 2)] = byte;
                               });
            affine(y + position, Conv::positions, group * Conv::filters_each, filters.groups[group], patch);
        }
    }
}

/// A depthwise convolution that the kernels take. Their code grows with the window.
template <class Conv>
concept flat_depthwise =
    definitions::depthwise<Conv> && Conv::taps <= 128 && definitions::window_walk<Conv>::sheets.size == 1 &&
    definitions::window_walk<Conv>::sheets.input == 1 && definitions::window_walk<Conv>::sheets.output == 1;

/// One channel with its padding around it.
template <class Conv>
struct [[gnu::may_alias]] padded_plane {
    static constexpr auto rows = definitions::window_walk<Conv>::rows;
    static constexpr auto columns = definitions::window_walk<Conv>::columns;

    static constexpr std::size_t length_of(const ctnn::detail::geometry::axis& axis) {
        const std::size_t reached = axis.padded_place(axis.output - 1, axis.size - 1) + 1;
        return reached > axis.before + axis.input ? reached : axis.before + axis.input;
    }

    static constexpr std::size_t pitch = (length_of(columns) + 1) / 2 * 2;

    /// A kernel may compute this many outputs at once, past the end of the last row.
    static constexpr std::size_t most_lanes = may_have_vectors ? 32 : 8;

    alignas(4) std::int8_t at[((length_of(rows) * pitch) + (most_lanes * columns.stride) + 7) / 4 * 4];

    /// Where a tap reads, from the first place of its window.
    static constexpr std::size_t offset_of(std::size_t tap) {
        return (tap / columns.size * rows.dilation * pitch) + (tap % columns.size * columns.dilation);
    }

    [[gnu::always_inline]] void pad_with(std::int8_t padding) {
        const std::uint32_t four = static_cast<std::uint8_t>(padding) * 0x01010101U;
#pragma GCC unroll 4
        for (std::size_t i = 0; i != sizeof at; i += 4) {
            __builtin_memcpy(at + i, &four, 4);
        }
    }

    /// By words, since a small C library copies byte by byte.
    [[gnu::always_inline]] void assign(const std::int8_t* channel) {
        constexpr std::size_t width = columns.input;
        constexpr std::size_t piece = may_have_vectors && width >= 16 ? 16 : (width >= 4 ? 4 : 1);
        std::int8_t* row = at + (rows.before * pitch) + columns.before;
#pragma GCC unroll 2
        for (std::size_t r = 0; r != rows.input; ++r, row += pitch, channel += width) {
#pragma GCC unroll 12
            for (std::size_t c = 0; c < width - piece; c += piece) {
                __builtin_memcpy(row + c, channel + c, piece);
            }
            __builtin_memcpy(row + (width - piece), channel + (width - piece), piece);
        }
    }
};

/// Calls `filter_plane(y, filter, plane)` for each channel of the output.
template <class Conv>
[[gnu::always_inline]] inline void for_each_plane(auto& room, std::int8_t* y, const std::int8_t* x, std::int8_t padding,
                                                  const auto& filter_plane) {
    auto& plane = room.template as<padded_plane<Conv>>();
    plane.pad_with(padding);
    for (std::size_t filter = 0; filter != Conv::filters; ++filter, y += Conv::positions) {
        if (filter % Conv::filters_each == 0) {
            plane.assign(x + (filter / Conv::filters_each * Conv::window.plane));
        }
        filter_plane(y, filter, plane.at);
    }
}

} // namespace ctnn::kernels::inline CTNN_TARGET
