// The inner loop of an int8 convolution on a microcontroller: a few filters on a few patches of 16-bit numbers.
// Technique: register tiling. A word of weights serves two filters, as kernels/int8_product.hpp explains. With Arm's
// DSP extension, two words on two patches make sixteen products from four loads, two extensions and eight
// multiply-adds, and take all fourteen registers.
#pragma once

#include <ctnn/definitions/int8_affine.hpp>
#include <ctnn/kernels/scalar_core/int8.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::scalar_core {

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

struct tile_shape {
    std::size_t pairs;   ///< Of inputs, in a patch.
    std::size_t patches; ///< That go together,
    std::size_t spacing; ///< and lie so many numbers apart.
    std::size_t width;   ///< The columns of the matrix that go together,
    std::size_t columns; ///< of so many.
    bool is_large;       ///< The layer is worth more code.
};

/// Sum number I is that of column I / patches on patch I % patches. A column is two filters, the low and the high.
template <class Step, tile_shape Shape, class = std::make_index_sequence<Shape.patches * Shape.width>>
class tile;

template <class Step, tile_shape Shape, std::size_t... I>
class tile<Step, Shape, std::index_sequence<I...>> {
public:
    /// The low filters' sums begin with their biases.
    [[gnu::always_inline]] tile(const std::int32_t* column, const std::int16_t* patches, const std::int32_t* biases)
        : low_{biases[I / Shape.patches]...}, high_{}, mixed_{}, column_(column), patches_(patches) {
        constexpr std::size_t run = even_share(Shape.pairs, definitions::longest_mixed_run / 2);
#pragma GCC unroll 1
        for (std::size_t i = 0; i != Shape.pairs / run; ++i) {
            add_run<run>();
        }
        if constexpr (Shape.pairs % run != 0) {
            add_run<Shape.pairs % run>();
        }
    }

    template <bool High, std::size_t Number>
    [[gnu::always_inline]] [[nodiscard]] std::int32_t of() const {
        if constexpr (High) {
            return high_[Number] + (mixed_[Number] >> 8);
        } else {
            return low_[Number];
        }
    }

private:
    /// The steps that share the cost of a branch. Their rows must lie within reach of one pointer.
    static constexpr std::size_t turn_of(std::size_t steps) {
        const std::size_t in_reach = 1 + (1022 / (Step::pairs * Shape.columns));
        const std::size_t wanted = math::prefers_small_code ? 2 : Step::longest_turn * (Shape.is_large ? 5 : 3) / 8;
        const std::size_t most = in_reach < wanted ? in_reach : wanted;
        const std::size_t without_loop = Shape.is_large && !math::prefers_small_code ? Step::longest_turn : wanted;
        if (steps <= without_loop && steps <= in_reach) {
            return steps + 1;
        }
        std::size_t best = most;
        for (std::size_t turn = best; 2 * turn > most; --turn) {
            best = steps % turn < steps % best ? turn : best;
        }
        return best;
    }

    template <std::size_t Pairs>
    [[gnu::always_inline]] void add_run() {
        constexpr std::size_t steps = Pairs / Step::pairs;
        constexpr std::size_t turn = turn_of(steps);
        ((high_[I] += mixed_[I] >> 8, mixed_[I] = low_[I]), ...);
        if constexpr (steps >= turn) {
            const std::int16_t* const end = patches_ + (2 * Step::pairs * (steps - (steps % turn)));
#pragma GCC unroll 1
            do {
                add_steps<Step>(std::make_index_sequence<turn>{});
            } while (steps >= 2 * turn && patches_ != end);
        }
        add_steps<Step>(std::make_index_sequence<steps % turn>{});
        add_steps<one_pair>(std::make_index_sequence<Pairs % Step::pairs>{});
        // A mixed sum may wrap, since it began with a bias too.
        ((mixed_[I] = static_cast<std::int32_t>(std::int64_t{mixed_[I]} - low_[I])), ...);
    }

    template <class Kind, std::size_t... Nth>
    [[gnu::always_inline]] void add_steps(std::index_sequence<Nth...> /*steps*/) {
        if constexpr (sizeof...(Nth) > 0) {
            column_ = words::pinned(column_);
            patches_ = words::pinned(patches_);
            (add_step<Kind>(column_ + (Nth * Kind::pairs * Shape.columns), patches_ + (2 * Nth * Kind::pairs),
                            std::make_index_sequence<Shape.width>{}, std::make_index_sequence<Shape.patches>{}),
             ...);
            column_ += sizeof...(Nth) * Kind::pairs * Shape.columns;
            patches_ += 2 * sizeof...(Nth) * Kind::pairs;
        }
    }

    template <class Kind, std::size_t... Column, std::size_t... Patch>
    [[gnu::always_inline]] void add_step(const std::int32_t* row, const std::int16_t* inputs,
                                         std::index_sequence<Column...> /*columns*/,
                                         std::index_sequence<Patch...> /*patches*/) {
        using word = decltype(Kind::template weights<1>(row));
        const word weights[] = {Kind::template weights<Shape.columns>(row + Column)...};
        const decltype(Kind::patch(inputs)) x[] = {Kind::patch(inputs + (Patch * Shape.spacing))...};
        (Kind::add_products(mixed_[I], Kind::halves(weights[I / Shape.patches]), x[I % Shape.patches]), ...);
        const decltype(Kind::low_bytes(weights[0])) lows[] = {Kind::low_bytes(weights[Column])...};
        (Kind::add_products(low_[I], lows[I / Shape.patches], x[I % Shape.patches]), ...);
    }

    std::int32_t low_[sizeof...(I)];
    std::int32_t high_[sizeof...(I)];  ///< Before the last run.
    std::int32_t mixed_[sizeof...(I)]; ///< After a run, 256 times the high filter's sum in it.
    const std::int32_t* column_;
    const std::int16_t* patches_;
};

} // namespace ctnn::kernels::inline CTNN_TARGET::scalar_core
