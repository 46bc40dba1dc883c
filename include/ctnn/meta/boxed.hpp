// A local variable that cannot overflow the stack: where there is a heap, a large one lies there.
// Technique: `new` needs no header and works in constant expressions, so the same code serves the compiler, a server
// and a microcontroller.
#pragma once

#include <ctnn/meta/supported.hpp>

#include <cstddef>

namespace ctnn::meta::inline CTNN_TARGET {

/// A few of these nest within a thread's 512 KB.
inline constexpr std::size_t largest_local = 32 * 1024UL;

/// Bare metal may have `new` but no memory behind it.
#if __STDC_HOSTED__ && (defined(__unix__) || defined(__APPLE__) || defined(_WIN32))
inline constexpr bool has_heap = true;
#else
inline constexpr bool has_heap = false;
#endif

/// `boxed<T> local(arguments...);` and then `local.value`. With no arguments it is uninitialised, as `T local;` is.
template <class T, std::size_t LargestLocal = largest_local>
struct boxed {
    T value;

    [[gnu::always_inline]] constexpr boxed() {}
    constexpr explicit boxed(const auto&... arguments) : value(arguments...) {}
    boxed(const boxed&) = delete;
};

template <class T, std::size_t LargestLocal>
    requires(has_heap && sizeof(T) > LargestLocal)
struct boxed<T, LargestLocal> {
    T& value;

    constexpr boxed() : value(*new T) {}
    constexpr explicit boxed(const auto&... arguments) : value(*new T(arguments...)) {}
    boxed(const boxed&) = delete;
    constexpr ~boxed() { delete &value; }
};

/// The same, filled with zeros.
template <class T>
struct zeroed : T {
    constexpr zeroed() : T{} {}
};

} // namespace ctnn::meta::inline CTNN_TARGET
