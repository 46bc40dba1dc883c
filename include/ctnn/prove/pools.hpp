// The memory of a proof: one array for each type of element, from which its parts take what their sizes need.
// Technique: each part lists its arrays once, in `take_from(pools, sizes)`. With no arrays behind the pools, that same
// call counts how large they must be, or sets the part's pointers to null so that the job can be copied.
#pragma once

#include <ctnn/math/curve.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/prove/circuit.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET {

/// Up to so many inputs that vary are followed one by one, and cut. With more the prover splits neurons. That ends a
/// hinge's loss at once but only lessens a curve's, so the second limit is for networks with curves or products.
inline constexpr std::size_t always_few = 8;
inline constexpr std::size_t most_axes = 12;

struct proof_sizes {
    std::size_t inputs, outputs, neurons, blocks, widest;
    std::size_t nodes; ///< Of the largest condition.

    [[nodiscard]] constexpr std::size_t axes() const { return inputs < most_axes ? inputs : most_axes; }

    /// A longer list of splits would lose only tightness.
    [[nodiscard]] constexpr std::size_t splits() const {
        return inputs <= always_few ? 0 : neurons < 500 ? 2 * neurons : 1000;
    }
};

/// That a neuron's sum is on one side of a cut, which linear bounds can use through a Lagrange multiplier.
struct neuron_split {
    neuron_id neuron;
    double side;  ///< 1 if the sum is at least its range's lower end, and -1 if it is at most the upper one.
    double scale; ///< Of a likely multiplier.
    double multiplier;
};

template <class Element>
struct pool {
    Element* first = nullptr;
    std::size_t used = 0;
};

template <class... Elements>
struct pools_of : pool<Elements>... {
    bool attached = false;

    template <class Element>
    constexpr void take(Element*& array, std::size_t count) {
        pool<Element>& from = *this;
        array = attached ? from.first + from.used : nullptr;
        from.used += count;
    }

    template <class Element, class... More>
    constexpr void take_each(std::size_t count, Element*& array, More*&... more) {
        take(array, count);
        (take(more, count), ...);
    }
};

using pools = pools_of<float, double, math::range, math::line, row_pick, neuron_split, std::uint32_t, std::uint64_t>;

template <class Element, std::size_t Count>
struct pool_array {
    Element at[Count + 1];
};

/// The arrays that a `Part` of those sizes takes.
template <class Part, proof_sizes Sizes, class = pools>
struct pool_memory;

template <class Part, proof_sizes Sizes>
inline constexpr pools counted_pools = [] {
    pools counting;
    Part{}.take_from(counting, Sizes);
    return counting;
}();

template <class Part, proof_sizes Sizes, class... Elements>
struct pool_memory<Part, Sizes, pools_of<Elements...>>
    : pool_array<Elements, static_cast<const pool<Elements>&>(counted_pools<Part, Sizes>).used>... {
    constexpr pools attach() { return {{first_of<Elements>(*this)}..., true}; }

private:
    template <class Element, std::size_t Count>
    static constexpr Element* first_of(pool_array<Element, Count>& array) {
        return array.at;
    }
};

} // namespace ctnn::detail::inline CTNN_TARGET
