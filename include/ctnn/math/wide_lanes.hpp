// The lanes that a formula receives from a kernel that has found wider registers than the flags allow.
// Technique: a formula is compiled for the flags' target, and then inlined into the kernel. A user's may call what is
// not inlined, so only speed may rest on that: these types work in a function of any target, and between two.
#pragma once

#include <ctnn/math/processor.hpp>
#include <ctnn/math/wide_instructions.hpp>

namespace ctnn::math::inline CTNN_TARGET::detail {

/// A vector alone would be passed in a register by one target and in memory by another. The array makes it memory.
template <class Vector, class Element>
struct in_memory {
    union {
        Vector numbers;
        Element never_used[sizeof(Vector) / sizeof(Element)];
    };

    in_memory() = default;
    [[gnu::always_inline]] constexpr explicit in_memory(Element every) : numbers{} {
        wide_instructions<sizeof(Vector)>::repeat(numbers, every);
    }
};

/// The bits of such lanes, or the result of a comparison. It has the operators of a GNU vector.
template <class Vector, class Word>
struct wide_bits : in_memory<Vector, Word> {
    using self = wide_bits;
    using instructions = wide_instructions<sizeof(Vector)>;
    using in_memory<Vector, Word>::numbers;

    wide_bits() = default;
    [[gnu::always_inline]] constexpr wide_bits(Word every) : in_memory<Vector, Word>(every) {}

    [[gnu::always_inline]] static self of(const Vector& given) {
        self made;
        made.numbers = given;
        return made;
    }

#define CTNN_DETAIL_OPERATOR(symbol)                                                                                   \
    [[gnu::always_inline]] friend self operator symbol(const self& a, const self& b) {                                 \
        return of(a.numbers symbol b.numbers);                                                                         \
    }                                                                                                                  \
    [[gnu::always_inline]] friend self& operator symbol##=(self & a, const self & b) { return a = a symbol b; }
    CTNN_DETAIL_OPERATOR(+)
    CTNN_DETAIL_OPERATOR(-)
    CTNN_DETAIL_OPERATOR(*)
    CTNN_DETAIL_OPERATOR(/)
    CTNN_DETAIL_OPERATOR(%)
    CTNN_DETAIL_OPERATOR(&)
    CTNN_DETAIL_OPERATOR(|)
    CTNN_DETAIL_OPERATOR(^)
    CTNN_DETAIL_OPERATOR(<<)
    CTNN_DETAIL_OPERATOR(>>)
#undef CTNN_DETAIL_OPERATOR

    [[gnu::always_inline]] friend self operator~(const self& a) { return of(~a.numbers); }
    [[gnu::always_inline]] friend self operator-(const self& a) { return of(-a.numbers); }

    [[gnu::always_inline]] friend self operator<(const self& a, const self& b) {
        self mask;
        instructions::less(mask.numbers, a.numbers, b.numbers);
        return mask;
    }
    [[gnu::always_inline]] friend self operator>(const self& a, const self& b) { return b < a; }
    [[gnu::always_inline]] friend self operator<=(const self& a, const self& b) { return ~(b < a); }
    [[gnu::always_inline]] friend self operator>=(const self& a, const self& b) { return ~(a < b); }
    [[gnu::always_inline]] friend self operator==(const self& a, const self& b) { return !(a ^ b); }
    [[gnu::always_inline]] friend self operator!=(const self& a, const self& b) { return ~(a == b); }
    [[gnu::always_inline]] friend self operator!(const self& a) { return a < Word{1}; }
    [[gnu::always_inline]] friend self operator&&(const self& a, const self& b) { return ~((!a) | (!b)); }
    [[gnu::always_inline]] friend self operator||(const self& a, const self& b) { return ~((!a) & (!b)); }
};

/// It has the operators of `processor_lanes`.
template <class Vector, class T, class Bits>
struct wide_lanes : in_memory<Vector, T> {
    using self = wide_lanes;
    using instructions = wide_instructions<sizeof(Vector)>;
    using in_memory<Vector, T>::numbers;

    wide_lanes() = default;
    [[gnu::always_inline]] constexpr wide_lanes(T every) : in_memory<Vector, T>(every) {}

    [[gnu::always_inline]] static self of(const Vector& given) {
        self made;
        made.numbers = given;
        return made;
    }

    [[gnu::always_inline]] explicit wide_lanes(const Bits& pattern) { numbers = Vector(pattern.numbers); }
    [[gnu::always_inline]] explicit operator Bits() const { return Bits::of(decltype(Bits::numbers)(numbers)); }

    [[gnu::always_inline]] friend self operator+(const self& a, const self& b) {
        return settled(a.numbers + b.numbers);
    }
    [[gnu::always_inline]] friend self operator-(const self& a, const self& b) {
        return settled(a.numbers - b.numbers);
    }
    [[gnu::always_inline]] friend self operator*(const self& a, const self& b) {
        return settled(a.numbers * b.numbers);
    }
    [[gnu::always_inline]] friend self operator/(const self& a, const self& b) {
#ifdef __clang__
#pragma clang fp reciprocal(off)
#endif
        return settled(a.numbers / b.numbers);
    }
    [[gnu::always_inline]] friend self operator-(const self& a) { return of(-a.numbers); }

    [[gnu::always_inline]] friend Bits operator<(const self& a, const self& b) {
        Bits mask;
        instructions::less(mask.numbers, a.numbers, b.numbers);
        return mask;
    }
    [[gnu::always_inline]] friend Bits operator<=(const self& a, const self& b) {
        Bits mask;
        instructions::less_or_equal(mask.numbers, a.numbers, b.numbers);
        return mask;
    }
    [[gnu::always_inline]] friend Bits operator>(const self& a, const self& b) { return b < a; }
    [[gnu::always_inline]] friend Bits operator>=(const self& a, const self& b) { return b <= a; }

private:
    /// `rounded`, in any function.
    [[gnu::always_inline]] static self settled(const Vector& result) {
#ifdef __clang__
        return of(rounded(result));
#else
        Vector hidden = result;
        instructions::hide(hidden);
        return of(hidden);
#endif
    }
};

template <class V>
inline constexpr bool is_wide = false;
template <class Vector, class T, class Bits>
inline constexpr bool is_wide<wide_lanes<Vector, T, Bits>> = true;

} // namespace ctnn::math::inline CTNN_TARGET::detail
