// Single instructions of AVX2 and AVX-512, for a program whose flags allow neither (kernels/widest.hpp).
// Technique: each is a function with a `target` attribute of its own, so any function may call it. It takes vectors by
// reference, since targets disagree on how to pass them, and is inlined wherever the caller has that target too.
#pragma once

#include <ctnn/math/processor.hpp>

#include <cstddef>
#include <type_traits>

// GCC's `flatten` passes over a function that it has cloned.
#ifdef __clang__
#define CTNN_DETAIL_FOR(features) gnu::target(features)
#else
#define CTNN_DETAIL_FOR(features) gnu::target(features), gnu::noclone
#endif
#define CTNN_DETAIL_AVX2 CTNN_DETAIL_FOR("avx2")
#define CTNN_DETAIL_AVX512 CTNN_DETAIL_FOR("avx512f,avx512vl,avx512bw,avx512dq")

// An attribute cannot depend on a template argument, so macros write these for both targets.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define CTNN_DETAIL_INSTRUCTIONS(target)                                                                               \
    [[target]] static void pmaddwd(auto& a, const auto& b) { CTNN_DETAIL_AVX("pmaddwd", a, b); }                       \
    [[target]] static void pmuludq(auto& a, const auto& b) { CTNN_DETAIL_AVX("pmuludq", a, b); }                       \
    [[target]] static void maxps(auto& a, const auto& b) { CTNN_DETAIL_AVX("maxps", a, b); }                           \
    [[target]] static void minps(auto& a, const auto& b) { CTNN_DETAIL_AVX("minps", a, b); }                           \
    [[target]] static void hide(auto& a) { asm("" : "+v"(a)); }                                                        \
    [[target, gnu::flatten]] static void apply(auto& y, const auto& formula, const auto&... x) { y = formula(x...); }

// GCC would take these lane by lane, were they written in a function of the flags' target.
#define CTNN_DETAIL_CHOICES(target)                                                                                    \
    template <class Vector>                                                                                            \
    [[target]] static constexpr void repeat(Vector& y, auto number) {                                                  \
        y = number - Vector{};                                                                                         \
    }                                                                                                                  \
    template <class Mask>                                                                                              \
    [[target]] static void less(Mask& mask, const auto& a, const auto& b) {                                            \
        mask = Mask(a < b);                                                                                            \
    }                                                                                                                  \
    template <class Mask>                                                                                              \
    [[target]] static void less_or_equal(Mask& mask, const auto& a, const auto& b) {                                   \
        mask = Mask(a <= b);                                                                                           \
    }                                                                                                                  \
    [[target]] static void select(auto& y, const auto& mask, const auto& yes, const auto& no) {                        \
        using compared = decltype(yes < no); /* In that type, GCC sees the comparison that made the mask. */           \
        y = compared(mask) != 0 ? yes : no;                                                                            \
    }
// NOLINTEND(bugprone-macro-parentheses)

namespace ctnn::math::inline CTNN_TARGET::detail {

/// For registers of `Bytes`.
template <std::size_t Bytes>
struct wide_instructions;

#if CTNN_DETAIL_CHOOSES_TARGET

template <>
struct wide_instructions<32> {
    CTNN_DETAIL_INSTRUCTIONS(CTNN_DETAIL_AVX2)
#ifdef __clang__
    CTNN_DETAIL_CHOICES(gnu::always_inline)
#else
    CTNN_DETAIL_CHOICES(CTNN_DETAIL_AVX2)
#endif

    template <class Floats>
    [[CTNN_DETAIL_AVX2]] static bool all_below(const Floats& a, const Floats& b) {
        return __builtin_ia32_movmskps256(Floats(a < b)) == 0xFF;
    }
};

template <>
struct wide_instructions<64> {
    CTNN_DETAIL_INSTRUCTIONS(CTNN_DETAIL_AVX512)
#ifdef __clang__
    CTNN_DETAIL_CHOICES(gnu::always_inline)
#else
    CTNN_DETAIL_CHOICES(CTNN_DETAIL_AVX512)
#endif

    template <class Floats>
    [[CTNN_DETAIL_AVX512]] static bool all_below(const Floats& a, const Floats& b) {
        constexpr int not_less = 0x15, usual_rounding = 4;
        return __builtin_ia32_cmpps512_mask(a, b, not_less, 0xFFFF, usual_rounding) == 0;
    }
};

#endif

} // namespace ctnn::math::inline CTNN_TARGET::detail
