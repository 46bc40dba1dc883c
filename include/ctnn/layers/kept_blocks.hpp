// Which weights of a sparse layer exist.
// A *band* is `Block` neighbouring neurons, and a *block* is their weights for one input: what one vector load fetches.
// Technique: the pattern is a pack of integers, so it is part of the network's type and takes no room in its value.
#pragma once

#include <ctnn/meta/target.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace ctnn {

/// Block number `band * inputs + input` is kept if that bit of `Words` is set, counting from the first word's lowest.
template <std::size_t Block, std::uint32_t... Words>
    requires(std::has_single_bit(Block) && Block <= 16 && sizeof...(Words) > 0)
struct kept_blocks {
    static constexpr std::size_t block = Block;
    static constexpr std::uint32_t words[sizeof...(Words)] = {Words...};

    static constexpr std::size_t count = [] {
        std::size_t ones = 0;
        for (const std::uint32_t word : words) {
            ones += static_cast<std::size_t>(__builtin_popcountl(word));
        }
        return ones;
    }();

    /// Calls `visit` with the number of each kept block, in order.
    static constexpr void for_each(const auto& visit) {
        for (std::size_t w = 0; w < sizeof...(Words); ++w) {
            for (std::uint32_t left = words[w]; left != 0; left &= left - 1) {
                visit((w * 32) + static_cast<std::size_t>(__builtin_ctzl(left)));
            }
        }
    }
};

namespace concepts {

template <class Pattern>
concept block_pattern = requires(Pattern pattern) { kept_blocks{pattern}; };

} // namespace concepts

namespace detail::inline CTNN_TARGET {

/// The narrowest type that counts to `Most`, since these numbers lie in flash.
template <std::size_t Most>
using counter_for = std::conditional_t<(Most <= 0xFF), std::uint8_t,
                                       std::conditional_t<(Most <= 0xFFFF), std::uint16_t, std::uint32_t>>;

/// A pattern as lists, for a layer of a known size.
template <class Pattern, std::size_t Inputs, std::size_t Bands>
struct block_lists {
    using counter = counter_for<Inputs>;

    counter source[Pattern::count == 0 ? 1 : Pattern::count]{}; ///< Each block's input.
    counter length[Bands == 0 ? 1 : Bands]{};                   ///< Each band's number of blocks.

    constexpr block_lists() {
        std::size_t found = 0;
        Pattern::for_each([&](std::size_t number) {
            if (number < Inputs * Bands) {
                source[found++] = static_cast<counter>(number % Inputs);
                ++length[number / Inputs];
            }
        });
    }

    /// How many blocks the bands before this one have.
    [[nodiscard]] constexpr std::size_t first_of(std::size_t band) const {
        std::size_t before = 0;
        for (std::size_t earlier = 0; earlier < band; ++earlier) {
            before += length[earlier];
        }
        return before;
    }

    [[nodiscard]] constexpr std::size_t longest() const {
        std::size_t most = 1;
        for (const std::size_t blocks : length) {
            most = blocks > most ? blocks : most;
        }
        return most;
    }

    /// Calls `visit(block, its band, its input)` for each block.
    constexpr void for_each(const auto& visit) const {
        for (std::size_t band = 0, k = 0; band < Bands; ++band) {
            for (const std::size_t end = k + length[band]; k < end; ++k) {
                visit(k, band, std::size_t{source[k]});
            }
        }
    }
};

} // namespace detail::inline CTNN_TARGET
} // namespace ctnn
