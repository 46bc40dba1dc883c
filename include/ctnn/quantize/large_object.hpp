// Room for an object that may be too large for the stack.
// Technique: `new` is given the very call that makes the object, so that it is built on the heap and never copied.
#pragma once

#include <cstddef>

namespace ctnn::detail::int8 {

/// Anything smaller stays on the stack, so that firmware which quantises a tiny network links no allocator.
inline constexpr std::size_t most_bytes_on_stack = 32'768;

template <class Make, class Use>
constexpr auto with_object_on_stack(const Make& make, const Use& use) {
    auto object = make();
    return use(object);
}

template <class Make, class Use>
auto with_object_on_heap(const Make& make, const Use& use) {
    struct owner {
        decltype(make())* object;

        explicit owner(const Make& maker) : object(new auto(maker())) {}
        owner(const owner&) = delete;
        owner& operator=(const owner&) = delete;
        ~owner() { delete object; }
    };
    return use(*owner(make).object);
}

/// `use(object)`, for the object that `make()` returns. On a hosted system a large one lives on the heap.
template <class Make, class Use>
constexpr auto with_large_object(const Make& make, const Use& use) {
    if constexpr (__STDC_HOSTED__ != 0 && sizeof(decltype(make())) > most_bytes_on_stack) {
        if (!__builtin_is_constant_evaluated()) {
            return with_object_on_heap(make, use);
        }
    }
    return with_object_on_stack(make, use);
}

} // namespace ctnn::detail::int8
