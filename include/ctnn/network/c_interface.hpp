// Calls a model on bare pointers, for the C functions that `ctnn-import --c-source` writes.
// Technique: placement `new` builds the output in the caller's array, so that no copy of it lies on the stack.
#pragma once

#include <ctnn/network/workspace.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>

namespace ctnn::detail::inline CTNN_TARGET {

/// So many hold a `Workspace`, wherever they begin.
template <class Workspace>
inline constexpr std::size_t unaligned_bytes = sizeof(Workspace) + alignof(Workspace) - 1;

/// Returns 0, or -1 if the memory cannot hold a `Workspace`. The sizes are those that the C header states.
template <class Workspace, std::size_t Inputs, std::size_t Outputs, class Model, class T>
[[gnu::noinline]] int call_from_c(Model& model, void* memory, std::size_t bytes, const T* input, T* output) {
    using input_type = std::array<T, Inputs>;
    using output_type = std::array<T, Outputs>;
    static_assert(std::is_same_v<typename Model::input_type, input_type> &&
                  std::is_same_v<typename Model::output_type, output_type>);

    const std::size_t skipped = (0 - reinterpret_cast<std::uintptr_t>(memory)) % alignof(Workspace);
    if (memory == nullptr || bytes < skipped + sizeof(Workspace)) {
        return -1;
    }
    auto& aligned = *new (static_cast<unsigned char*>(memory) + skipped) Workspace;
    new (output) output_type(model(*reinterpret_cast<const input_type*>(input), aligned));
    return 0;
}

} // namespace ctnn::detail::inline CTNN_TARGET
