// Where a network keeps its tensors, and its layers their scratch, while it runs.
// Technique: the compiler plans one buffer in which each takes the place of what no layer will read again, so working
// memory follows the widest point of the graph, and not its depth.
#pragma once

#include <ctnn/kernels/scratch.hpp>
#include <ctnn/network/graph.hpp>

#include <array>
#include <cstddef>

namespace ctnn::detail::inline CTNN_TARGET {

/// What one layer needs, in bytes.
struct memory_needs {
    std::size_t result = 0;  ///< Until its last reader has run. 0 for a tensor that the caller owns.
    std::size_t scratch = 0; ///< While it runs.
};

template <std::size_t Count>
class memory_plan {
public:
    std::array<memory_needs, Count> offsets{};
    std::size_t bytes = 0;

    /// Puts each in the first gap that holds it. If that leaves holes, it tries using both ends of the buffer.
    constexpr memory_plan(const std::array<memory_needs, Count>& needs,
                          const std::array<std::size_t, Count>& last_reader, std::size_t alignment) {
        const std::size_t most_in_use = place(needs, last_reader, alignment, 0);
        if (bytes > most_in_use + alignment) {
            memory_plan from_both_ends = *this;
            from_both_ends.place(needs, last_reader, alignment, most_in_use);
            *this = from_both_ends.bytes < bytes ? from_both_ends : *this;
        }
    }

private:
    /// Returns the most bytes that are in use at once.
    constexpr std::size_t place(const std::array<memory_needs, Count>& needs,
                                const std::array<std::size_t, Count>& last_reader, std::size_t alignment,
                                std::size_t top) {
        occupied live{.top = top};
        for (std::size_t i = 0; i < Count; ++i) {
            live.release_before(i);
            offsets[i].result = live.claim(needs[i].result, alignment, last_reader[i] > i ? last_reader[i] : i);
            offsets[i].scratch = live.claim(needs[i].scratch, kernels::scratch_alignment, i);
        }
        bytes = live.peak;
        return live.most_in_use;
    }

    struct occupied {
        struct block {
            std::size_t first, end, last_use;
        };
        block blocks[Count + 1]{}; ///< In order of place.
        std::size_t count = 0;
        std::size_t peak = 0;
        std::size_t most_in_use = 0;
        std::size_t top = 0; ///< What does not fit at the bottom ends here, if it can.

        constexpr void release_before(std::size_t layer) {
            std::size_t kept = 0;
            for (std::size_t k = 0; k < count; ++k) {
                if (blocks[k].last_use >= layer) {
                    blocks[kept++] = blocks[k];
                }
            }
            count = kept;
        }

        constexpr std::size_t claim(std::size_t size, std::size_t alignment, std::size_t last_use) {
            std::size_t first = 0;
            if (size == 0) {
                return first;
            }
            std::size_t place = 0;
            for (; place < count && first + size > blocks[place].first; ++place) {
                first = (blocks[place].end + alignment - 1) / alignment * alignment;
            }
            const std::size_t at_top = top < size ? 0 : (top - size + alignment - 1) / alignment * alignment;
            if (first != 0 && at_top >= blocks[count - 1].end) {
                first = at_top;
                place = count;
            }
            std::size_t in_use = size;
            for (std::size_t k = 0; k < count; ++k) {
                in_use += (blocks[k].end - blocks[k].first + alignment - 1) / alignment * alignment;
            }
            most_in_use = in_use > most_in_use ? in_use : most_in_use;
            for (std::size_t k = count++; k > place; --k) {
                blocks[k] = blocks[k - 1];
            }
            blocks[place] = {first, first + size, last_use};
            peak = first + size > peak ? first + size : peak;
            return first;
        }
    };
};

/// The plan for tensors of `NumberBytes` a number between the caller's input and output, and for each layer's
/// `scratch`.
template <class Graph>
constexpr auto plan_between_ends(std::size_t number_bytes, const std::array<std::size_t, Graph::depth + 1>& scratch,
                                 std::size_t alignment) {
    std::array<memory_needs, Graph::depth + 1> needs{};
    for (std::size_t i = 1; i <= Graph::depth; ++i) {
        needs[i] = {i < Graph::depth ? Graph::facts[i].size * number_bytes : 0, scratch[i]};
    }
    return memory_plan(needs, Graph::last_reader, alignment);
}

/// The bytes of scratch that a node gets from the plan.
template <class Node>
inline constexpr std::size_t planned_scratch = 0;

template <concepts::takes_scratch Node>
    requires(sizeof(typename Node::layer::scratch_space) >= kernels::least_planned_scratch)
inline constexpr std::size_t planned_scratch<Node> = sizeof(typename Node::layer::scratch_space);

/// Of one call of a network.
template <class Graph>
inline constexpr auto call_plan = hana::unpack(typename Graph::nodes{}, []<class... Node>(Node... /*nodes*/) {
    constexpr std::size_t number_bytes = sizeof(typename Graph::value_type);
    return plan_between_ends<Graph>(number_bytes, {0, planned_scratch<Node>...},
                                    kernels::may_have_vectors ? 16 : number_bytes);
});

/// On a microcontroller: the tensors, the output, saved registers, and the temporaries of the hungriest layer. Those
/// count twice, since an inlined layer keeps its own in the frame while another layer is called.
template <class Graph>
inline constexpr std::size_t working_bytes = [] {
    constexpr std::size_t saved = 96;
    std::size_t scratch = 0;
    for (const node_facts& one : Graph::facts) {
        scratch = one.scratch > scratch ? one.scratch : scratch;
    }
    const std::size_t tensors = plan_between_ends<Graph>(1, {}, 1).bytes;
    return (tensors + Graph::last::result::size + (2 * scratch) + saved) * sizeof(typename Graph::value_type);
}();

} // namespace ctnn::detail::inline CTNN_TARGET
