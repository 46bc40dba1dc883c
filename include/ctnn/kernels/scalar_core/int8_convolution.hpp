// int8 convolution on a microcontroller.
// Technique: patches are widened to 16 bits once, and then meet every filter. Neighbours along the window's first axis
// share most of their patches, so a *strip* holds what several of them read, with nothing twice.
#pragma once

#include <ctnn/definitions/int8_convolution.hpp>
#include <ctnn/kernels/int8_windows.hpp>
#include <ctnn/kernels/scalar_core/int8.hpp>
#include <ctnn/kernels/scalar_core/int8_depthwise.hpp>
#include <ctnn/kernels/scalar_core/int8_tile.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::scalar_core {

/// How a convolution is cut into strips and tiles. A strip holds the patches of up to `length` positions of one *line*.
template <class Conv>
struct tiling {
    using walk = definitions::window_walk<Conv>;
    static constexpr std::size_t columns = definitions::int8_filters<Conv>::matrix::columns;
    static constexpr bool is_flat = walk::sheets.size * walk::sheets.output == 1;
    static constexpr bool has_rows = walk::rows.size * walk::rows.output > 1;
    static constexpr auto first_axis = has_rows ? walk::rows : walk::columns;

    /// What one place of the window's first axis reads.
    static constexpr std::size_t slice = Conv::inputs / first_axis.size;

    /// Two columns on two patches are fastest, unless many of those patches would be spare.
    static constexpr bool fills(std::size_t count, std::size_t tile) { return count % tile == 0 || count > 24 * tile; }
    static constexpr std::size_t patches_for(std::size_t count) {
        return count < 3 ? count : (count == 4 || (columns % 2 == 0 && fills(count, 2)) ? 2 : 3);
    }

    /// Otherwise each patch is gathered whole, and all positions are one line.
    static constexpr bool slides = is_flat && first_axis.dilation == 1 && first_axis.stride < first_axis.size &&
                                   first_axis.stride * slice % 2 == 0 && first_axis.output >= 4 &&
                                   fills(first_axis.output, patches_for(first_axis.output));

    static constexpr std::size_t line = slides ? first_axis.output : Conv::positions;
    static constexpr std::size_t lines = Conv::positions / line;
    static constexpr tile_shape shape{.pairs = (Conv::inputs + 1) / 2,
                                      .patches = patches_for(line),
                                      .spacing = slides ? first_axis.stride * slice : (Conv::inputs + 1) / 2 * 2,
                                      .width = patches_for(line) < 3 && columns % 2 == 0 ? 2 : 1,
                                      .columns = columns,
                                      .is_large = Conv::positions * Conv::filters * Conv::inputs >= 250'000};
    static constexpr std::size_t length = shape.patches * (slides ? even_share(parts_of(line, shape.patches), 8) : 1);

    struct [[gnu::may_alias]] strip {
        alignas(4) std::int16_t at[((length - 1) * shape.spacing) + (2 * shape.pairs)];
    };
};

/// All filters of a group on one tile of patches. Their outputs lie `Step` apart, and a filter's `Stride` from the
/// next one's. Layers of one shape share this.
template <class Lanes, tile_shape Shape, std::size_t Step, std::size_t Stride, std::size_t Filters>
[[gnu::noinline]] void filter_patches(std::int8_t* y, const std::int32_t* weights, const auto& by, std::size_t first,
                                      const std::int16_t* patches) {
    // The biases, multipliers and exponents follow each other, so one pointer reaches all.
    constexpr std::size_t count = sizeof by.biases / sizeof by.biases[0];
    static_assert(sizeof by == ((3 * count) + 1) * sizeof by.biases[0]);

    // The tile needs every register. Left to itself, GCC would keep these in some, and spill sums at each step.
    volatile struct {
        const std::int32_t *biases, *weights, *end;
        const std::int16_t* patches;
        std::int8_t* y;
        std::int32_t offset;
    } kept{reinterpret_cast<const std::int32_t*>(&by) + first,
           weights,
           weights + Shape.columns,
           patches,
           y,
           (2 * by.zero) + 1};

    do {
        const std::int32_t* biases = kept.biases;
        const std::int16_t* inputs = kept.patches;
        tile<Lanes, Shape> sums(kept.weights, inputs, biases);
        biases = kept.biases;
        y = kept.y;
        const std::int32_t offset = kept.offset;
        unrolled<2 * Shape.width>([&]<std::size_t Nth>() __attribute__((always_inline)) {
            constexpr std::size_t column = Nth / 2;
            constexpr std::size_t n = column + (Nth % 2 * Shape.columns);
            if (Filters % 2 == 0 || Nth + 1 < 2 * Shape.width || kept.weights + Shape.width != kept.end) {
                in_this_order();
                const std::int32_t bias = Nth % 2 == 0 ? 0 : biases[n];
                const requantizer to_byte({biases[count + n], biases[(2 * count) + n]}, offset);
                unrolled<Shape.patches>([&]<std::size_t Patch>() __attribute__((always_inline)) {
                    const std::int32_t sum = sums.template of<Nth % 2, (column * Shape.patches) + Patch>();
                    y[(n * Stride) + (Patch * Step)] = to_byte(sum + bias);
                });
            }
        });
        kept.biases = biases + Shape.width;
        kept.y = y + (Shape.width * Stride);
        weights = kept.weights + Shape.width;
        kept.weights = weights;
    } while (weights != kept.end);
}

/// Widens all channels at one place, and returns the end of what it wrote.
template <class Conv>
[[gnu::always_inline]] inline std::int16_t* widen(std::int16_t* to, const std::int8_t* x, bool is_inside,
                                                  std::size_t place, std::int16_t padding) {
    if (is_inside) [[likely]] {
        scalar_core::copy_bytes<Conv::channels, static_cast<std::ptrdiff_t>(Conv::window.plane)>(to, x + place);
    } else {
#pragma GCC unroll 4
        for (std::size_t c = 0; c != Conv::channels; ++c) {
            static_cast<volatile std::int16_t*>(to)[c] = padding;
        }
    }
    return to + Conv::channels;
}

/// For `count` positions of a line, from number `first` on.
template <class Conv>
[[gnu::always_inline]] inline void fill_strip(std::int16_t* to, const std::int8_t* x, std::size_t line,
                                              std::size_t first, std::size_t count, std::int8_t padding) {
    using cut = tiling<Conv>;
    if constexpr (cut::slides) {
        constexpr auto along = cut::first_axis;
        constexpr auto across = cut::has_rows ? cut::walk::columns : cut::walk::rows;
        const std::size_t left = (line * across.stride) - across.before;
        const std::size_t end = along.padded_place(first + count - 1, along.size) - along.before;
        for (std::size_t r = (first * along.stride) - along.before; r != end; ++r) {
            const auto widen_at = [&](std::size_t c) __attribute__((always_inline)) {
                const bool is_inside = !cut::walk::pads || (r < along.input && c < across.input);
                to = widen<Conv>(to, x, is_inside, (r * across.input) + c, padding);
            };
            if constexpr (cut::slice <= 24 && !math::prefers_small_code) {
                unrolled<across.size>([&]<std::size_t C>()
                                          __attribute__((always_inline)) { widen_at(left + (C * across.dilation)); });
            } else {
#pragma GCC unroll 1
                for (std::size_t c = left; c != left + (across.size * across.dilation); c += across.dilation) {
                    widen_at(c);
                }
            }
        }
    } else {
#pragma GCC unroll 1
        for (std::size_t p = 0; p != count; ++p, to += cut::shape.spacing - Conv::inputs) {
            cut::walk::for_each_tap(first + p, [&](bool is_inside, std::size_t place) __attribute__((always_inline)) {
                to = widen<Conv>(to, x, is_inside, place, padding);
            });
        }
    }
}

/// The last tile of a line overlaps the one before, so that one piece of code serves all.
template <class Conv, class Lanes>
[[gnu::noinline]] void convolve_by_tiles(auto& room, std::int8_t* y, const definitions::int8_filters<Conv>& filters,
                                         const auto& by, const std::int8_t* x, std::int8_t padding) {
    using cut = tiling<Conv>;
    constexpr std::size_t together = cut::shape.patches;
    std::int16_t* const strip = room.template as<typename cut::strip>().at;
    for (std::size_t filter = 0, group = 0; group != Conv::groups; ++group, filter += Conv::filters_each) {
        for (std::size_t line = 0; line != cut::lines; ++line) {
            for (std::size_t next = 0; next < cut::line; next += cut::length) {
                const std::size_t first = next + together <= cut::line ? next : cut::line - together;
                const std::size_t count =
                    !cut::slides || first + cut::length < cut::line ? cut::length : cut::line - first;
                fill_strip<Conv>(strip, x + Conv::index_of(group, 0, 0), line, first, count, padding);
                for (std::size_t done = 0; done < count; done += together) {
                    const std::size_t p = done + together <= count ? done : count - together;
                    filter_patches<Lanes, cut::shape, cut::lines, Conv::positions, Conv::filters_each>(
                        y + (filter * Conv::positions) + ((first + p) * cut::lines) + line, filters.groups[group].words,
                        by, filter, strip + (p * cut::shape.spacing));
                }
            }
        }
    }
}

template <class Conv>
[[gnu::always_inline]] inline void int8_convolve(auto& room, std::int8_t* y,
                                                 const definitions::int8_filters<Conv>& filters, const auto& by,
                                                 const std::int8_t* x, std::int8_t padding) {
    if constexpr (flat_depthwise<Conv>) {
        scalar_core::int8_depthwise<Conv>(room, y, filters, by, x, padding);
    } else if constexpr (definitions::depthwise<Conv>) {
        definitions::int8_convolve<Conv>(room, y, filters, by, x, padding);
    } else {
        convolve_by_tiles<Conv, one_pair>(room, y, filters, by, x, padding);
    }
}

} // namespace ctnn::kernels::inline CTNN_TARGET::scalar_core
