// Where an int8 network keeps its tensors, and its layers their scratch, while it runs.
// Technique: the planner of float networks serves again, at a byte a number.
#pragma once

#include <ctnn/kernels/scratch.hpp>
#include <ctnn/network/memory_plan.hpp>
#include <ctnn/network/workspace.hpp>
#include <ctnn/quantize/encoding_plan.hpp>

#include <boost/hana/unpack.hpp>

#include <array>
#include <cstddef>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

template <class Layer>
concept takes_scratch = requires { typename Layer::scratch_space; };

template <class Layer>
inline constexpr std::size_t scratch_bytes = 0;
template <takes_scratch Layer>
inline constexpr std::size_t scratch_bytes<Layer> = sizeof(typename Layer::scratch_space);

/// The rest stays on the stack.
template <class Layer>
inline constexpr std::size_t planned_bytes =
    scratch_bytes<Layer> >= kernels::least_planned_scratch ? scratch_bytes<Layer> : 0;

/// With `HoldsEnds`, for a call on floats, the bytes of the input and of the output lie in the plan too.
template <class Graph, bool HoldsEnds>
inline constexpr auto integer_plan = hana::unpack(typename Graph::nodes{}, []<class... Node>(Node... /*nodes*/) {
    std::array<memory_needs, Graph::depth + 1> needs{
        memory_needs{HoldsEnds ? Graph::first::result::size : 0, 0},
        memory_needs{
            Node::index > folded_layers<Graph> && (HoldsEnds || Node::index < Graph::depth) ? Node::result::size : 0,
            planned_bytes<integer_layer_for<Graph, Node>>}...};
    auto last_reader = Graph::last_reader;
    last_reader[0] = last_reader[folded_layers<Graph>];
    return memory_plan(needs, last_reader, kernels::may_have_vectors ? 16 : 4);
});

/// A constant expression cannot reinterpret a workspace. This is a frame of its own, which no processor ever has.
template <std::size_t Bytes>
constexpr void with_bytes_in_compiler(const auto& use) {
    byte bytes[Bytes == 0 ? 1 : Bytes];
    use(bytes);
}

template <std::size_t Bytes>
[[gnu::always_inline]] inline void with_own_bytes(const auto& use) {
    own_workspace<Bytes> memory;
    use(reinterpret_cast<byte*>(memory.value.bytes));
}

/// Calls `use` with `Bytes` of working memory: of its own, or those of a workspace, which must have `Promised`.
template <std::size_t Bytes, std::size_t Promised = Bytes>
[[gnu::always_inline]] constexpr void with_bytes(const auto& use, auto&... memory) {
    if (__builtin_is_constant_evaluated()) {
        with_bytes_in_compiler<Bytes>(use);
    } else if constexpr (sizeof...(memory) == 0) {
        with_own_bytes<Bytes>(use);
    } else {
        use(reinterpret_cast<byte*>(bytes_of<Promised>(memory...)));
    }
}

} // namespace ctnn::detail::inline CTNN_TARGET::int8
