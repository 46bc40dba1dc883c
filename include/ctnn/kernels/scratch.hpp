// Memory that a kernel borrows from the network's plan, to lay out as suits its target.
// Technique: the size is the most that any kernel of this architecture needs, so it does not depend on flags.
#pragma once

#include <ctnn/math/processor.hpp>

#include <cstddef>

namespace ctnn::kernels::inline CTNN_TARGET {

inline constexpr bool may_have_vectors = math::detail::widest_register_bytes > 0;

/// Of planned scratch, and so of a workspace.
inline constexpr std::size_t scratch_alignment = may_have_vectors ? 64 : 8;

/// Less than this stays on the stack, where the optimiser can keep it in registers.
inline constexpr std::size_t least_planned_scratch = may_have_vectors ? 4096 : 128;

template <std::size_t Bytes>
struct scratch {
    alignas(scratch_alignment) unsigned char bytes[Bytes == 0 ? 1 : Bytes];

    template <class Layout>
    [[gnu::always_inline]] Layout& as() {
        static_assert(sizeof(Layout) <= sizeof bytes && alignof(Layout) <= scratch_alignment);
        return *reinterpret_cast<Layout*>(bytes);
    }
};

} // namespace ctnn::kernels::inline CTNN_TARGET
