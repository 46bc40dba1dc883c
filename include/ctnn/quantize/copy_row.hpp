// Copies an array that may be too large for the stack into a row.
// Technique: at run time a `bit_cast` may leave a copy on the stack, and in the compiler a loop costs a statement a
// number, so each gets its own way.
#pragma once

#include <ctnn/math/values.hpp>

#include <array>
#include <cstddef>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

template <class T, std::size_t Size>
constexpr void copy_row(math::values<T, Size>& to, const std::array<T, Size>& from) {
    if (__builtin_is_constant_evaluated()) {
        [&] { to = __builtin_bit_cast(math::values<T, Size>, from); }(); // In a frame that no processor has.
    } else {
        __builtin_memcpy(to.at, from.data(), sizeof to.at);
    }
}

} // namespace ctnn::detail::inline CTNN_TARGET::int8
