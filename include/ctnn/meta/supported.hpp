// Refuses, in one line, the compilers and targets on which ctnn cannot keep its promise of equal bits.
// Technique: the preprocessor tests come before any C++20, so an old compiler's first error is ours.
#pragma once

#if __cplusplus < 202002L
#error "ctnn needs C++20: compile with -std=c++20"
#elif defined(__apple_build_version__) && __clang_major__ < 17 // Apple counts for itself, and its 17 is LLVM 19.
#error "ctnn needs Apple Clang 17 or later, which comes with Xcode 16.3"
#elif defined(__clang__) && !defined(__apple_build_version__) && __clang_major__ < 19
#error "ctnn needs Clang 19 or later, or GCC 12 or later"
#elif !defined(__clang__) && __GNUC__ < 12
#error "ctnn needs GCC 12 or later, or Clang 19 or later"
#elif defined(__i386__) && !defined(__SSE2_MATH__) || defined(__x86_64__) && __FLT_EVAL_METHOD__ != 0
#error "ctnn refuses x87 arithmetic, which rounds twice: compile with -msse2 -mfpmath=sse"
#endif

#include <ctnn/meta/target.hpp>

static_assert(sizeof(1.0) == sizeof(double), "ctnn refuses -fsingle-precision-constant, which changes its constants");

// Vectors wider than the flags' registers are passed only in constant expressions and to functions that are always
// inlined, so there is no calling convention to change. Compilers warn all the same, GCC at users' own formulas too.
#if !defined(__clang__) || CTNN_DETAIL_CHOOSES_TARGET
#pragma GCC diagnostic ignored "-Wpsabi"
#endif
