// Working memory that the caller owns, and so can put where it likes.
// Technique: its type says only how large it is, so one workspace serves every model that needs no more.
#pragma once

#include <ctnn/kernels/scratch.hpp>
#include <ctnn/meta/boxed.hpp>
#include <ctnn/meta/sentence.hpp>

#include <cstddef>
#include <type_traits>

namespace ctnn {

/// It holds nothing between calls, and needs no initialising. Calls that overlap need one each.
template <std::size_t Bytes>
struct basic_workspace {
    static constexpr std::size_t size = Bytes;

    alignas(kernels::scratch_alignment) unsigned char bytes[Bytes == 0 ? 1 : Bytes];
};

/// `workspace<decltype(net)> memory;` and then `net(x, memory)`. The model may be an int8 network or a stream too.
template <class Model>
    requires requires { std::remove_cvref_t<Model>::workspace_bytes; }
using workspace = basic_workspace<std::remove_cvref_t<Model>::workspace_bytes>;

namespace concepts {

template <class Memory>
concept workspace = std::is_same_v<Memory, basic_workspace<Memory::size>>;

} // namespace concepts
} // namespace ctnn

namespace ctnn::detail::inline CTNN_TARGET {

/// The bytes of a workspace, of which a call needs `Needed`.
template <std::size_t Needed, std::size_t Bytes>
[[gnu::always_inline]] constexpr unsigned char* bytes_of(basic_workspace<Bytes>& memory) {
    static_assert(meta::accepted<meta::require(Needed <= Bytes, "this workspace has ", meta::counted{Bytes, "byte"},
                                               " but the call needs ", Needed)>{});
    return memory.bytes;
}

/// For a call that was given none. It lies on the stack, unless it would fill half of a thread's 512 KB.
template <std::size_t Bytes>
using own_workspace = meta::boxed<basic_workspace<Bytes>, 256 * 1024UL>;

} // namespace ctnn::detail::inline CTNN_TARGET
