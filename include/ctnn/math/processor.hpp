// What the kernels need to know of the processor, and how they keep the optimiser from changing a result.
// Technique: an empty `asm` that claims to change a register emits no instruction, yet no optimisation can see past it.
#pragma once

#include <ctnn/meta/supported.hpp>

#include <cstddef>

// Under GCC, `flatten` on a kernel inlines all that it calls. Under Clang it reaches one level, so each link says it.
#if defined(__clang__) && !defined(__OPTIMIZE_SIZE__)
#define CTNN_DETAIL_FLATTEN __attribute__((flatten))
#else
#define CTNN_DETAIL_FLATTEN
#endif

// `a = name(a, b)` as one x86 instruction, on registers of any width.
#ifdef __AVX__
#define CTNN_DETAIL_X86(name, a, b) asm("v" name " {%2, %1, %0|%0, %1, %2}" : "=v"(a) : "v"(a), "v"(b))
#elif defined(__SSE2__)
#define CTNN_DETAIL_X86(name, a, b) asm(name " {%1, %0|%0, %1}" : "+x"(a) : "x"(b))
#endif

#if defined(CTNN_DEFINITIONS_ONLY)
#define CTNN_DETAIL_REGISTER_BYTES 0
#elif defined(CTNN_REGISTER_BYTES)
#define CTNN_DETAIL_REGISTER_BYTES CTNN_REGISTER_BYTES
#elif defined(__AVX512F__)
#define CTNN_DETAIL_REGISTER_BYTES 64
#elif defined(__AVX2__)
#define CTNN_DETAIL_REGISTER_BYTES 32
#elif defined(__SSE2__) || defined(__aarch64__)
#define CTNN_DETAIL_REGISTER_BYTES 16
#else
#define CTNN_DETAIL_REGISTER_BYTES 0
#endif

namespace ctnn::math::inline CTNN_TARGET {

/// The bytes in a vector register, or 0 on a processor that has none. No result depends on it.
inline constexpr std::size_t register_bytes = CTNN_DETAIL_REGISTER_BYTES;

namespace detail {

/// The same for the widest register that any flags could give on this architecture. Workspaces are sized and aligned
/// by it, so that objects built with different flags can share one.
#if defined(__SSE2__) || defined(__aarch64__)
inline constexpr std::size_t widest_register_bytes = 64;
#else
inline constexpr std::size_t widest_register_bytes = register_bytes;
#endif

} // namespace detail

#if defined(__AVX512F__) || defined(__aarch64__)
inline constexpr std::size_t register_count = 32;
#else
inline constexpr std::size_t register_count = 16;
#endif

#ifdef __OPTIMIZE_SIZE__
inline constexpr bool prefers_small_code = true;
#else
inline constexpr bool prefers_small_code = false;
#endif

/// Hides a result from the optimiser, which then cannot fuse or reorder it with the next operation. Costs nothing.
template <class Register>
[[gnu::always_inline]] inline Register rounded(Register result) {
#if defined(__SSE2__)
    asm("" : "+v"(result));
#elif defined(__aarch64__)
    asm("" : "+w"(result));
#elif defined(__ARM_FP)
    if constexpr (sizeof(Register) == 4) {
        asm("" : "+t"(result));
    } else if constexpr ((__ARM_FP & 8) != 0) {
        asm("" : "+w"(result));
    }
#elif !defined(__SOFTFP__)
    asm("" : "+m"(result));
#endif
    return result;
}

/// On a microcontroller, hiding a sum costs a register move. It needs hiding only from fast maths and from Helium.
template <class Register>
[[gnu::always_inline]] inline Register rounded_sum(Register result) {
#if defined(__ARM_FP) && !defined(__aarch64__) && !defined(__ARM_FEATURE_MVE) && !CTNN_DETAIL_FAST_MATH
    return result;
#else
    return rounded(result);
#endif
}

namespace detail {

/// Helium's vector unit always flushes denormals to zero, so compilers must not vectorise a loop over this number.
template <class T>
[[gnu::always_inline]] inline T kept_scalar(T number) {
#ifdef __ARM_FEATURE_MVE
    return rounded(number);
#else
    return number;
#endif
}

} // namespace detail

/// Has a Cortex-M compute this now. Loads in a run take one cycle each, and a result used at once costs one more.
template <class Lanes>
[[gnu::always_inline]] inline Lanes in_sequence(Lanes result) {
#if defined(__ARM_FP) && !defined(__aarch64__)
    if constexpr (sizeof(result) == 4) {
        asm volatile("" : : "t"(result.numbers));
    }
#endif
    return result;
}

} // namespace ctnn::math::inline CTNN_TARGET
