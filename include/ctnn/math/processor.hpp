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

namespace ctnn::math {

/// The bytes in a vector register, or 0 on a processor that has none. No result depends on it.
#if defined(CTNN_REGISTER_BYTES)
inline constexpr std::size_t register_bytes = CTNN_REGISTER_BYTES;
#elif defined(__AVX512F__)
inline constexpr std::size_t register_bytes = 64;
#elif defined(__AVX2__)
inline constexpr std::size_t register_bytes = 32;
#elif defined(__SSE2__) || defined(__aarch64__)
inline constexpr std::size_t register_bytes = 16;
#else
inline constexpr std::size_t register_bytes = 0;
#endif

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

/// A sum needs hiding only from fast maths, and on a microcontroller hiding it costs a register move.
template <class Register>
[[gnu::always_inline]] inline Register rounded_sum(Register result) {
#if defined(__ARM_FP) && !defined(__aarch64__) && !defined(__FAST_MATH__) && !defined(__ASSOCIATIVE_MATH__)
    return result;
#else
    return rounded(result);
#endif
}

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

} // namespace ctnn::math
