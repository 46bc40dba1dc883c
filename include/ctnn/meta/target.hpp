// Names the target that this source file is compiled for, so that its code gets symbols of its own.
// A linker keeps one copy of each inline function. Were the names equal, an object built for SSE2 could be given the
// AVX2 copy of a kernel, or half of each.
// Technique: functions lie in the inline namespace `CTNN_TARGET`, which shows in symbols and not in source. The types
// that objects pass to each other stay outside it, and their member functions carry the same name as an ABI tag.
#pragma once

#if defined(__AVX512FP16__) || defined(__AVX512VP2INTERSECT__)
#define CTNN_DETAIL_VECTORS avx512_late
#elif defined(__AVX512BF16__)
#define CTNN_DETAIL_VECTORS avx512_bf16
#elif defined(__AVX512VBMI__)
#define CTNN_DETAIL_VECTORS avx512_vbmi
#elif defined(__AVX512VNNI__)
#define CTNN_DETAIL_VECTORS avx512_vnni
#elif defined(__AVX512BW__) && defined(__AVX512DQ__) && defined(__AVX512VL__)
#define CTNN_DETAIL_VECTORS avx512
#elif defined(__AVX512BW__)
#define CTNN_DETAIL_VECTORS avx512_bw
#elif defined(__AVX512F__)
#define CTNN_DETAIL_VECTORS avx512_f
#elif defined(__AVXVNNI__)
#define CTNN_DETAIL_VECTORS avx2_vnni
#elif defined(__AVX2__) && (defined(__FMA__) || defined(__BMI2__))
#define CTNN_DETAIL_VECTORS avx2_fma
#elif defined(__AVX2__)
#define CTNN_DETAIL_VECTORS avx2
#elif defined(__FMA__) || defined(__FMA4__)
#define CTNN_DETAIL_VECTORS avx_fma
#elif defined(__AVX__)
#define CTNN_DETAIL_VECTORS avx
#elif defined(__SSE4_2__)
#define CTNN_DETAIL_VECTORS sse4_2
#elif defined(__SSE4_1__)
#define CTNN_DETAIL_VECTORS sse4_1
#elif defined(__SSSE3__)
#define CTNN_DETAIL_VECTORS ssse3
#elif defined(__SSE3__)
#define CTNN_DETAIL_VECTORS sse3
#elif defined(__SSE2__)
#define CTNN_DETAIL_VECTORS sse2
#elif defined(__ARM_FEATURE_SVE2)
#define CTNN_DETAIL_VECTORS sve2
#elif defined(__ARM_FEATURE_SVE)
#define CTNN_DETAIL_VECTORS sve
#elif defined(__ARM_FEATURE_DOTPROD)
#define CTNN_DETAIL_VECTORS neon_dot
#elif defined(__ARM_NEON)
#define CTNN_DETAIL_VECTORS neon
#elif defined(__ARM_FEATURE_MVE)
#define CTNN_DETAIL_VECTORS helium
#elif defined(__ARM_FP)
#define CTNN_DETAIL_VECTORS vfp
#elif defined(__ARM_FEATURE_SIMD32)
#define CTNN_DETAIL_VECTORS dsp
#elif defined(__riscv_vector)
#define CTNN_DETAIL_VECTORS rvv
#else
#define CTNN_DETAIL_VECTORS plain
#endif

// Flags that let the optimiser change a result. Clang has no macro for most of them: see prove/strict_floats.hpp.
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) ||                         \
    defined(__NO_SIGNED_ZEROS__) || __FINITE_MATH_ONLY__
#define CTNN_DETAIL_FAST_MATH true
#define CTNN_DETAIL_FLOATS _fast
#else
#define CTNN_DETAIL_FAST_MATH false
#define CTNN_DETAIL_FLOATS
#endif

// A program for any x86-64 looks for wider registers while it runs: kernels/widest.hpp. Windows is left out, since GCC
// does not align the stack for them there.
#if defined(CTNN_DEFINITIONS_ONLY)
#define CTNN_DETAIL_KERNELS _defined
#elif defined(CTNN_REGISTER_BYTES)
#define CTNN_DETAIL_KERNELS CTNN_DETAIL_JOINED(_, CTNN_REGISTER_BYTES)
#elif !defined(__x86_64__) || !defined(__SSE2__) || defined(__AVX__) || defined(_WIN32) || defined(__CYGWIN__) ||      \
    defined(__OPTIMIZE_SIZE__)
#define CTNN_DETAIL_KERNELS
#elif defined(CTNN_FIXED_TARGET) || !__STDC_HOSTED__ || CTNN_DETAIL_FAST_MATH
#define CTNN_DETAIL_KERNELS _fixed
#else
#define CTNN_DETAIL_KERNELS
#define CTNN_DETAIL_CHOOSES_TARGET true
#endif

#ifndef CTNN_DETAIL_CHOOSES_TARGET
#define CTNN_DETAIL_CHOOSES_TARGET false
#endif

// Without the optimiser, an unrolled loop costs a microcontroller stack for each of its turns.
#if defined(__OPTIMIZE_SIZE__) || (!defined(__OPTIMIZE__) && !defined(__SSE2__) && !defined(__aarch64__))
#define CTNN_DETAIL_SMALL_CODE true
#define CTNN_DETAIL_SIZE _small
#else
#define CTNN_DETAIL_SMALL_CODE false
#define CTNN_DETAIL_SIZE
#endif

// Each takes two steps, so that its arguments are expanded first.
#define CTNN_DETAIL_JOINED(first, second) CTNN_DETAIL_PASTED(first, second)
#define CTNN_DETAIL_PASTED(first, second) first##second
#define CTNN_DETAIL_TEXT(name) CTNN_DETAIL_QUOTED(name)
#define CTNN_DETAIL_QUOTED(name) #name

/// Such as `for_sse2` or `for_avx2_fma_fast`.
#define CTNN_TARGET                                                                                                    \
    CTNN_DETAIL_JOINED(CTNN_DETAIL_JOINED(CTNN_DETAIL_JOINED(for_, CTNN_DETAIL_VECTORS), CTNN_DETAIL_FLOATS),          \
                       CTNN_DETAIL_JOINED(CTNN_DETAIL_KERNELS, CTNN_DETAIL_SIZE))

/// For a member function of a type that lies outside that namespace.
#define CTNN_PER_TARGET [[gnu::abi_tag(CTNN_DETAIL_TEXT(CTNN_TARGET))]]
