// A problem as the search reads it, with no trace of the network's type or the claim's.
// Technique: type erasure by function pointers, which work in constant expressions too.
#pragma once

#include <ctnn/prove/circuit.hpp>
#include <ctnn/prove/margin.hpp>
#include <ctnn/prove/plain_box.hpp>
#include <ctnn/prove/pools.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET {

template <math::scalar T>
struct problem_view {
    circuit<T> net;
    std::size_t cases = 0;
    std::size_t largest_tree = 0;
    std::uint64_t call_effort = 0;

    /// The network itself, on one input.
    void (*call)(const circuit_owner&, T* y, const T* x){};
    /// The condition of one of the claim's cases. Given a box, it fills that too.
    condition_view (*open_case)(const circuit_owner&, std::size_t which, const box_view<T>* box){};
};

} // namespace ctnn::detail::inline CTNN_TARGET
