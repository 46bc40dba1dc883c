// Refuses a proof where the program might not compute what was proved: under -ffast-math or any of its parts.
// Technique: GCC defines a macro for each part. Clang does not, so it is given expressions that it can simplify only
// under one of them, and `__builtin_constant_p` asks whether it did.
#pragma once

#include <ctnn/math/lanes.hpp>
#include <ctnn/meta/sentence.hpp>

#define CTNN_DETAIL_NEEDS_STRICT_FLOATS "a proof needs strict floats: compile without -ffast-math and its parts"

namespace ctnn::detail::inline CTNN_TARGET {

#ifdef __clang__
[[gnu::error(CTNN_DETAIL_NEEDS_STRICT_FLOATS)]] void the_optimiser_would_change_the_proved_bits();

template <class T>
struct optimiser_check {
    /// Never called. It is compiled, and optimised, wherever the class is instantiated.
    [[gnu::used]] static void simplify(T x) {
        using bits = math::unsigned_like<T>;
        if (__builtin_constant_p(__builtin_bit_cast(bits, x * 3 * 5) == __builtin_bit_cast(bits, x * 15)) ||
            __builtin_constant_p(__builtin_bit_cast(bits, x / 3) == __builtin_bit_cast(bits, x * (T(1) / 3))) ||
            __builtin_constant_p(__builtin_bit_cast(bits, x + 0) == __builtin_bit_cast(bits, x)) ||
            __builtin_constant_p(x == x) || __builtin_constant_p(x == math::infinity<T>)) {
            the_optimiser_would_change_the_proved_bits();
        }
    }
};
#else
template <class T>
struct optimiser_check {};
#endif

/// 16 and 32 say that a float is computed as one, as 0 does.
inline constexpr bool rounds_each_operation =
    __FLT_EVAL_METHOD__ == 0 || __FLT_EVAL_METHOD__ == 16 || __FLT_EVAL_METHOD__ == 32;

template <class T>
inline constexpr meta::sentence float_complaint =
    meta::require(!CTNN_DETAIL_FAST_MATH && sizeof(optimiser_check<T>) != 0, CTNN_DETAIL_NEEDS_STRICT_FLOATS) |
    meta::require(rounds_each_operation, "a proof needs strict floats, but this target keeps extra digits");

} // namespace ctnn::detail::inline CTNN_TARGET
