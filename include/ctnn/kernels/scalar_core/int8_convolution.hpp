// int8 convolution on a microcontroller.
// Technique: the patches of three positions are widened to 16 bits, and each word of weights, which serves two filters
// as kernels/int8_product.hpp explains, meets all three. With Arm's DSP extension twelve products then take four loads,
// one extension and six multiply-adds, and just fit the registers.
#pragma once

#include <ctnn/definitions/int8_convolution.hpp>
#include <ctnn/kernels/int8_windows.hpp>
#include <ctnn/kernels/scalar_core/int8.hpp>
#include <ctnn/kernels/scalar_core/int8_depthwise.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::scalar_core {

/// How many positions go together.
template <class Conv>
inline constexpr std::size_t tile_positions = Conv::positions == 4 ? 2 : (Conv::positions < 3 ? Conv::positions : 3);

template <std::size_t Inputs, std::size_t Positions>
struct [[gnu::may_alias]] wide_patches {
    static constexpr std::size_t pairs = (Inputs + 1) / 2;

    alignas(4) std::int16_t at[Positions][2 * pairs];
};

/// One step of a tile: a pair of inputs. Helium has a step of several pairs.
struct one_pair : words {
    static constexpr std::size_t pairs = 1;

    template <std::size_t Columns>
    [[gnu::always_inline]] static std::int32_t weights(const std::int32_t* column) {
        return load(column);
    }
    [[gnu::always_inline]] static auto patch(const std::int16_t* inputs) {
        using word [[gnu::may_alias]] = std::uint32_t;
        const std::uint32_t both = *reinterpret_cast<const volatile word*>(inputs);
        return halves(static_cast<std::int32_t>(std::rotl(both, std::endian::native == std::endian::big ? 16 : 0)));
    }
};

/// The sums of one column of a matrix, which is two filters, at a few positions.
template <class Step, std::size_t Pairs, std::size_t Columns, std::size_t... Position>
class tile {
public:
    std::int32_t low[sizeof...(Position)], high[sizeof...(Position)];

    [[gnu::always_inline]] tile(const std::int32_t* column, const std::int16_t* patches, std::int32_t low_bias)
        : low{(static_cast<void>(Position), low_bias)...}, high{}, mixed_{low[Position]...}, column_(column),
          patches_(patches) {
        constexpr std::size_t run = definitions::longest_mixed_run / 2;
#pragma GCC unroll 1
        for (std::size_t i = 0; i != Pairs / run; ++i) {
            add_run<run>();
        }
        add_run<Pairs % run>();
    }

private:
    /// The steps that share the cost of a branch. Their rows must lie within reach of one pointer.
    static constexpr std::size_t turn_of(std::size_t steps) {
        const std::size_t most = math::prefers_small_code ? 2 : Step::longest_turn / 2;
        const std::size_t in_reach = 1 + (1023 / (Step::pairs * Columns));
        if (steps <= most + (most / 4)) {
            return steps == 0 ? 1 : steps;
        }
        std::size_t best = in_reach < most ? in_reach : most;
        for (std::size_t turn = best; 4 * turn > 3 * most; --turn) {
            best = steps % turn < steps % best ? turn : best;
        }
        return best;
    }

    template <std::size_t Count>
    [[gnu::always_inline]] void add_run() {
        constexpr std::size_t steps = Count / Step::pairs;
        constexpr std::size_t turn = turn_of(steps);
        if constexpr (steps >= turn) {
            const std::int16_t* const end = patches_ + (2 * Step::pairs * (steps - (steps % turn)));
#pragma GCC unroll 1
            do {
                add_steps<Step>(std::make_index_sequence<turn>{});
            } while (steps >= 2 * turn && patches_ != end);
        }
        add_steps<Step>(std::make_index_sequence<steps % turn>{});
        add_steps<one_pair>(std::make_index_sequence<Count % Step::pairs>{});
        // The differences may wrap, since both sums began with the bias.
        ((high[Position] += static_cast<std::int32_t>(static_cast<std::uint32_t>(mixed_[Position]) -
                                                      static_cast<std::uint32_t>(low[Position])) >>
                            8,
          mixed_[Position] = low[Position]),
         ...);
    }

    template <class Kind, std::size_t... I>
    [[gnu::always_inline]] void add_steps(std::index_sequence<I...> /*steps*/) {
        if constexpr (sizeof...(I) > 0) {
            column_ = words::pinned(column_);
            patches_ = words::pinned(patches_);
            (add_step<Kind>(column_ + (I * Kind::pairs * Columns), patches_ + (2 * I * Kind::pairs)), ...);
            column_ += sizeof...(I) * Kind::pairs * Columns;
            patches_ += 2 * sizeof...(I) * Kind::pairs;
        }
    }

    template <class Kind>
    [[gnu::always_inline]] void add_step(const std::int32_t* column, const std::int16_t* inputs) {
        const auto weights = Kind::template weights<Columns>(column);
        const decltype(Kind::patch(inputs)) x[] = {Kind::patch(inputs + (Position * 2 * Pairs))...};
        (Kind::add_products(mixed_[Position], Kind::halves(weights), x[Position]), ...);
        const auto low_weights = Kind::low_bytes(weights);
        (Kind::add_products(low[Position], low_weights, x[Position]), ...);
    }

    std::int32_t mixed_[sizeof...(Position)];
    const std::int32_t* column_;
    const std::int16_t* patches_;
};

/// All filters of a group at a few neighbouring positions. Layers of one shape share it.
template <class Step, std::size_t Stride, std::size_t Inputs, class Matrix, std::size_t... Position>
[[gnu::noinline]] void filter_patches(std::int8_t* __restrict y, const Matrix& weights, const auto& by,
                                      std::size_t first, const wide_patches<Inputs, sizeof...(Position)>& patches,
                                      std::index_sequence<Position...> /*positions*/) {
    constexpr std::size_t columns = Matrix::columns;
    for (std::size_t c = 0; c != columns; ++c, y += Stride) {
        const std::size_t n = first + c;
        const tile<Step, (Inputs + 1) / 2, columns, Position...> sums(weights.words + c, patches.at[0], by.biases[n]);
        const requantizer low(by, n);
        ((y[Position] = low(sums.low[Position])), ...);
        if (Matrix::neurons % 2 == 0 || columns + c < Matrix::neurons) {
            const requantizer high(by, n + columns);
            const std::int32_t bias = by.biases[n + columns];
            ((y[(columns * Stride) + Position] = high(sums.high[Position] + bias)), ...);
        }
    }
}

template <class Conv>
[[gnu::always_inline]] inline void widen_patch(std::int16_t* patch, const std::int8_t* x, std::size_t position,
                                               std::int8_t padding) {
    definitions::window_walk<Conv>::for_each_tap(position, [&](bool is_inside,
                                                               std::size_t place) __attribute__((always_inline)) {
        if (is_inside) [[likely]] {
            scalar_core::copy_bytes<Conv::channels, static_cast<std::ptrdiff_t>(Conv::window.plane)>(patch, x + place);
        } else {
#pragma GCC unroll 4
            for (std::size_t c = 0; c != Conv::channels; ++c) {
                static_cast<volatile std::int16_t*>(patch)[c] = padding;
            }
        }
        patch += Conv::channels;
    });
}

/// The last tile overlaps the one before, so that one piece of code serves all.
template <class Conv, class Step>
[[gnu::noinline]] void convolve_by_tiles(auto& room, std::int8_t* y, const definitions::int8_filters<Conv>& filters,
                                         const auto& by, const std::int8_t* x, std::int8_t padding) {
    constexpr std::size_t together = tile_positions<Conv>;
    auto& patches = room.template as<wide_patches<Conv::inputs, together>>();
    for (std::size_t group = 0; group != Conv::groups; ++group) {
        for (std::size_t next = 0; next < Conv::positions; next += together) {
            const std::size_t position = next + together <= Conv::positions ? next : Conv::positions - together;
#pragma GCC unroll 1
            for (std::size_t p = 0; p != together; ++p) {
                widen_patch<Conv>(patches.at[p], x + Conv::index_of(group, 0, 0), position + p, padding);
            }
            const std::size_t first = group * Conv::filters_each;
            filter_patches<Step, Conv::positions>(y + (first * Conv::positions) + position, filters.groups[group], by,
                                                  first, patches, std::make_index_sequence<together>{});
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
