// Gradual magnitude pruning: as training goes on, the weakest weights of each dense layer become zero and stay so.
// They go in blocks, the weights from one input to neighbouring neurons, because that is what a vector load fetches.
// Technique: `no_pruning` is a type of its own, so a recipe that does not prune compiles none of the pruner.
#pragma once

#include <ctnn/math/lanes.hpp>

#include <cstddef>
#include <type_traits>

namespace ctnn {

struct no_pruning {};

/// A `Block` of 1 prunes single weights, and one as wide as a layer prunes whole neurons of the layer before.
template <std::size_t Block = 8>
    requires(Block > 0)
struct magnitude_pruning {
    double share = 0.9; ///< Of the weights of the dense layers that learn.
    double start = 0.1; ///< Pruning begins when this share of the epochs has passed,
    double end = 0.7;   ///< and is complete by this one.

    static constexpr std::size_t block = Block;

    CTNN_PER_TARGET [[nodiscard]] constexpr bool is_valid() const {
        const auto is_share = [](double value) { return math::is_within(value, 2.0) && value >= 0 && value <= 1; };
        return is_share(share) && is_share(start) && is_share(end) && share < 1 && start <= end;
    }

    /// The share that is zero during `epoch`, which counts from 1. It rises fast while there are weights to spare, and
    /// then ever more slowly: the cubic of Zhu and Gupta.
    CTNN_PER_TARGET [[nodiscard]] constexpr double share_in(std::size_t epoch, std::size_t epochs) const {
        const double now = math::quotient(static_cast<double>(epoch), static_cast<double>(epochs));
        const double left = now >= end ? 0 : now <= start ? 1 : math::quotient(end - now, end - start);
        return math::times(share, 1 - math::times(left, math::times(left, left)));
    }
};

namespace detail::inline CTNN_TARGET {

template <class Pruning>
inline constexpr bool is_magnitude_pruning = false;
template <std::size_t Block>
inline constexpr bool is_magnitude_pruning<magnitude_pruning<Block>> = true;

} // namespace detail::inline CTNN_TARGET

namespace concepts {

template <class Pruning>
concept pruning = std::is_same_v<Pruning, no_pruning> || detail::is_magnitude_pruning<Pruning>;

} // namespace concepts
} // namespace ctnn
