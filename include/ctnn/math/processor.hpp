// What the kernels need to know of the processor, and how they keep the optimiser from changing a result.
// Technique: an empty `asm` that claims to change a register emits no instruction, yet no optimisation can see past it.
#pragma once

#include <ctnn/meta/supported.hpp>

#include <cstddef>
#include <type_traits>

// Under GCC, `flatten` on a kernel inlines all that it calls. Under Clang it reaches one level, so each link says it.
#if defined(__clang__) && !defined(__OPTIMIZE_SIZE__)
#define CTNN_DETAIL_FLATTEN __attribute__((flatten))
#else
#define CTNN_DETAIL_FLATTEN
#endif

// So a formula that other formulas call says this. Left as a call, it would miss a target that is chosen at run time.
#if defined(__clang__) && CTNN_DETAIL_CHOOSES_TARGET
#define CTNN_DETAIL_FORMULA __attribute__((always_inline))
#else
#define CTNN_DETAIL_FORMULA
#endif

// `a = name(a, b)` as one x86 instruction, on registers of any width.
#define CTNN_DETAIL_AVX(name, a, b) asm("v" name " {%2, %1, %0|%0, %1, %2}" : "=v"(a) : "v"(a), "v"(b))
#ifdef __AVX__
#define CTNN_DETAIL_X86 CTNN_DETAIL_AVX
#elif defined(__SSE2__) && !defined(__clang__) // `%v` and `%d` give the AVX form where it is inlined into such code.
#define CTNN_DETAIL_X86(name, a, b) asm("%v" name " {%1, %d0|%d0, %1}" : "+x"(a) : "x"(b))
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

/// Whether kernels may find wider ones while the program runs.
inline constexpr bool chooses_target = CTNN_DETAIL_CHOOSES_TARGET;

/// The widest that a kernel may then use.
inline constexpr std::size_t most_register_bytes = chooses_target ? 64 : register_bytes;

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

/// How many there are on the target whose registers have `bytes`.
constexpr std::size_t registers_with(std::size_t bytes) { return chooses_target && bytes == 64 ? 32 : register_count; }

inline constexpr bool prefers_small_code = CTNN_DETAIL_SMALL_CODE;

namespace detail {

/// Whether a vector needs a register that only the choice at run time provides.
template <class Vector>
concept beyond_flags = chooses_target && sizeof(Vector) > register_bytes;

} // namespace detail

/// Hides a result from the optimiser, which then cannot fuse or reorder it with the next operation. Costs nothing.
template <class Register>
    requires(!detail::beyond_flags<Register>)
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

/// Only the kernel that this is inlined into has such a register. Clang checks an `asm` before it inlines.
template <detail::beyond_flags Register>
[[gnu::always_inline]] inline Register rounded(const Register& result) {
#ifdef __clang__
#pragma clang fp reassociate(on) // Without which the fence is left out.
    if constexpr (std::is_floating_point_v<std::remove_cvref_t<decltype(result[0])>>) {
        return __arithmetic_fence(result);
    } else {
        return result;
    }
#else
    Register hidden = result;
    asm("" : "+v"(hidden));
    return Register(hidden);
#endif
}

/// One number in every lane, for a kernel.
template <class Register>
[[gnu::always_inline]] constexpr Register repeated(auto number) {
    Register all = number - Register{};
#ifndef __clang__ // Before it knows of the wider target, it would store the lanes one by one.
    if constexpr (detail::beyond_flags<Register>) {
        asm("" : "+v"(all));
    }
#endif
    return Register(all); // A copy, so that `all` is not built in the memory through which it is returned.
}

/// On a microcontroller, hiding a sum costs a register move. It needs hiding only from fast maths and from Helium.
template <class Register>
[[gnu::always_inline]] inline Register rounded_sum(const Register& result) {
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
[[gnu::always_inline]] inline Lanes in_sequence(const Lanes& result) {
#if defined(__ARM_FP) && !defined(__aarch64__)
    if constexpr (sizeof(result) == 4) {
        asm volatile("" : : "t"(result.numbers));
    }
#endif
    return result;
}

} // namespace ctnn::math::inline CTNN_TARGET
