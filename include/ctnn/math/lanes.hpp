// The two lane types that every formula is written over: one for the compiler's evaluator, and one for a processor.
// Technique: in a constant expression a row of any length is one GNU vector, because the evaluator pays for each
// operation and call, and little for each lane. At run time a register is wrapped so that its operators round once
// each: `a * b + c` is never fused, whatever the flags, and so equals what the evaluator computed.
#pragma once

#include <ctnn/math/processor.hpp>
#include <ctnn/math/wide_lanes.hpp>

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace ctnn::math::inline CTNN_TARGET {

/// The types that a network computes in.
template <class T>
concept scalar = std::same_as<T, float> || std::same_as<T, double>;

template <scalar T>
using unsigned_like = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

/// By its bits, since under -ffast-math Clang objects to the usual name.
template <scalar T>
inline constexpr T infinity =
    __builtin_bit_cast(T, static_cast<unsigned_like<T>>(sizeof(T) == 4 ? 0x7F800000 : 0x7FF0000000000000));

namespace detail {

template <class T, std::size_t Width>
struct vector_type {
    using type [[gnu::vector_size(sizeof(T) * Width)]] = T;
};

} // namespace detail

template <class T, std::size_t Width>
using vector = typename detail::vector_type<T, Width>::type;

/// The lanes that the evaluator needs for `Count` numbers: GCC's vectors come only in powers of two.
template <std::size_t Count>
#ifdef __clang__
inline constexpr std::size_t evaluator_width = Count;
#else
inline constexpr std::size_t evaluator_width = std::bit_ceil(Count);
#endif

/// A whole row in a constant expression. Spare lanes repeat the last number, so they are as harmless as it is.
template <scalar T, std::size_t Count>
using evaluator_lanes = vector<T, evaluator_width<Count>>;

/// One register at run time: a vector, or with `Width` 1 a plain scalar. It has the operators of a GNU vector.
template <scalar T, std::size_t Width>
struct processor_lanes {
    using storage = std::conditional_t<Width == 1, T, vector<T, Width>>;
    using bits = std::conditional_t<Width == 1, unsigned_like<T>, vector<unsigned_like<T>, Width>>;
    using self = processor_lanes;

    storage numbers;

    processor_lanes() = default;
    [[gnu::always_inline]] constexpr processor_lanes(T every) : numbers(repeated<storage>(every)) {}

    [[gnu::always_inline]] static self of(const storage& given) {
        if constexpr (detail::beyond_flags<storage>) { // GCC would move the bits in pieces of the flags' size.
            self made;
            made.numbers = given;
            return made;
        } else {
            return __builtin_bit_cast(self, given);
        }
    }

    // As with GNU vectors, a cast to or from `bits` keeps the bit pattern.
    template <std::same_as<bits> Bits>
    [[gnu::always_inline]] explicit processor_lanes(const Bits& pattern)
        : numbers(__builtin_bit_cast(storage, pattern)) {}
    [[gnu::always_inline]] explicit operator bits() const { return __builtin_bit_cast(bits, numbers); }

    [[gnu::always_inline]] friend self operator+(const self& a, const self& b) {
        return of(rounded_sum(a.numbers + b.numbers));
    }
    [[gnu::always_inline]] friend self operator-(const self& a, const self& b) {
        return of(rounded_sum(a.numbers - b.numbers));
    }
    [[gnu::always_inline]] friend self operator*(const self& a, const self& b) {
        return of(rounded(a.numbers * b.numbers));
    }
    [[gnu::always_inline]] friend self operator/(const self& a, const self& b) {
#ifdef __clang__ // Under fast maths it would refine a reciprocal instead, which loses digits near underflow.
#pragma clang fp reciprocal(off)
#elif defined(__RECIPROCAL_MATH__) && defined(__SSE2__) // So would GCC, for a vector of floats.
        if constexpr (Width > 1 && sizeof(T) == 4) {
            self result = a;
            CTNN_DETAIL_X86("divps", result.numbers, b.numbers);
            return result;
        }
#endif
        return of(rounded(a.numbers / b.numbers));
    }
    [[gnu::always_inline]] friend self operator-(const self& a) { return of(-a.numbers); }
    [[gnu::always_inline]] friend auto operator<(const self& a, const self& b) { return a.numbers < b.numbers; }
    [[gnu::always_inline]] friend auto operator>(const self& a, const self& b) { return a.numbers > b.numbers; }
    [[gnu::always_inline]] friend auto operator<=(const self& a, const self& b) { return a.numbers <= b.numbers; }
    [[gnu::always_inline]] friend auto operator>=(const self& a, const self& b) { return a.numbers >= b.numbers; }
};

/// The narrowest register that holds `Count` numbers, or else the widest that there is, which has `Bytes`.
template <scalar T, std::size_t Count, std::size_t Bytes = register_bytes>
inline constexpr std::size_t processor_width = Bytes == 0                   ? 1
                                               : Count * sizeof(T) <= 16    ? 16 / sizeof(T)
                                               : Count * sizeof(T) >= Bytes ? Bytes / sizeof(T)
                                                                            : std::bit_ceil(Count);

namespace detail {

template <class V>
struct lane_traits {};

template <class V>
    requires(!std::is_class_v<V> && !std::is_array_v<V> && !std::is_pointer_v<V>) && requires(V v) { v[0]; }
struct lane_traits<V> {
    using element = std::remove_cvref_t<decltype(V{}[0])>;
#ifdef __clang__
    static constexpr std::size_t width = __builtin_vectorelements(V);
#else
    static constexpr std::size_t width = sizeof(V) / sizeof(element);
#endif
    using bits = vector<unsigned_like<element>, width>;
};

template <class T, std::size_t Width>
struct lane_traits<processor_lanes<T, Width>> {
    using element = T;
    static constexpr std::size_t width = Width;
    using bits = typename processor_lanes<T, Width>::bits;
};

template <class Vector, class T, class Bits>
struct lane_traits<wide_lanes<Vector, T, Bits>> {
    using element = T;
    static constexpr std::size_t width = sizeof(Vector) / sizeof(T);
    using bits = Bits;
};

} // namespace detail

/// Either lane type: what an activation or any other formula takes.
template <class V>
concept lanes = requires { typename detail::lane_traits<V>::element; };

template <lanes V>
using element_of = typename detail::lane_traits<V>::element;

/// Unsigned integers, one for each lane of `V`.
template <lanes V>
using bits_of = typename detail::lane_traits<V>::bits;

/// A constant of a formula, as in `x * number<V, 0.1>`. GCC 12 cannot evaluate a vector with a converted literal.
template <lanes V, auto Number>
inline constexpr element_of<V> number = static_cast<element_of<V>>(Number);

namespace detail {

#if defined(__SSE2__) && !defined(__clang__)
template <bool Larger, bool Single, class Register>
[[gnu::always_inline]] inline Register x86_extreme(Register a, Register b) {
    if constexpr (Larger && Single) {
        CTNN_DETAIL_X86("maxps", a, b);
    } else if constexpr (Larger) {
        CTNN_DETAIL_X86("maxpd", a, b);
    } else if constexpr (Single) {
        CTNN_DETAIL_X86("minps", a, b);
    } else {
        CTNN_DETAIL_X86("minpd", a, b);
    }
    return a;
}
#endif

/// Whether a comparison of the evaluator's lanes came out true in all of them.
template <class Mask>
constexpr bool in_every_lane(const Mask& mask) {
#ifdef __clang__
    struct alignas(Mask) flags {
        wchar_t set[__builtin_vectorelements(Mask) * sizeof(mask[0]) / sizeof(wchar_t)]; // Not its padding.
    };
    return !__builtin_wmemchr(__builtin_bit_cast(flags, mask).set, 0, sizeof(flags::set) / sizeof(wchar_t));
#else
    using word = std::conditional_t<sizeof(Mask) % 8 == 0, std::int64_t, std::int32_t>;
    struct words {
        word at[sizeof(Mask) / sizeof(word)];
    };
    return []<std::size_t... K>(const words& all, std::index_sequence<K...>) {
        return (all.at[K] & ...) == -1;
    }(__builtin_bit_cast(words, mask), std::make_index_sequence<sizeof(Mask) / sizeof(word)>{});
#endif
}

template <std::size_t Lane, std::size_t Count>
inline constexpr std::size_t or_last = Lane < Count ? Lane : Count - 1;

template <lanes V, auto Number>
inline constexpr auto bits = __builtin_bit_cast(unsigned_like<element_of<V>>, number<V, Number>);

} // namespace detail

/// `Number` in every lane. It goes by way of its bits, since Clang's evaluator does no arithmetic on a NaN.
template <lanes V, auto Number>
[[gnu::always_inline]] constexpr V all() {
    return V(bits_of<V>{} | detail::bits<V, Number>);
}

/// `condition ? yes : no`, lane by lane.
template <lanes V>
[[gnu::always_inline]] constexpr V where(const auto& condition, const V& yes, const V& no) {
    if constexpr (detail::is_wide<V> && requires { condition.numbers; }) {
        V chosen;
        V::instructions::select(chosen.numbers, condition.numbers, yes.numbers, no.numbers);
        return chosen;
    } else if constexpr (std::is_class_v<V>) {
        return V::of(condition ? yes.numbers : no.numbers);
    } else {
#ifdef __clang__ // It cannot evaluate `?:` on vectors.
        using bits = bits_of<V>;
        return V(bits(no) ^ ((bits(yes) ^ bits(no)) & bits(condition)));
#else
        return condition ? yes : no;
#endif
    }
}

/// `a > b ? a : b`, or with `Larger` false `a < b ? a : b`. So a NaN in `b` stays.
template <bool Larger, lanes V>
[[gnu::always_inline]] constexpr V extreme(const V& a, const V& b) {
#if defined(__SSE2__) && !defined(__clang__) // One instruction does just that, which GCC 12 does not see.
    if constexpr (detail::is_wide<V> && sizeof(element_of<V>) == 4) {
        V result = a;
        Larger ? V::instructions::maxps(result.numbers, b.numbers) : V::instructions::minps(result.numbers, b.numbers);
        return result;
    } else if constexpr (std::is_class_v<V> && sizeof(V) >= 16 && !detail::beyond_flags<V>) {
        return V::of(detail::x86_extreme < Larger, sizeof(element_of<V>) == 4 > (a.numbers, b.numbers));
    }
#endif
    return where(Larger ? a > b : a < b, a, b);
}

template <lanes V>
[[gnu::always_inline]] constexpr V magnitude(const V& x) {
    if constexpr (std::same_as<V, processor_lanes<float, 1>>) { // It stays in a floating-point register.
        return V::of(__builtin_fabsf(x.numbers));
    } else {
        return V(bits_of<V>(x) & (~unsigned_like<element_of<V>>{0} >> 1U));
    }
}

/// True only if `a < b` in every lane, and false wherever that is not cheap to tell. It lets a formula skip a step that
/// seldom matters: a branch that the processor predicts adds nothing to the wait for the result.
template <lanes V>
[[gnu::always_inline]] constexpr bool surely_below([[maybe_unused]] const V& a, [[maybe_unused]] const V& b) {
    if constexpr (std::same_as<V, processor_lanes<float, 1>>) {
        return a < b;
    } else if constexpr (std::is_class_v<V> && detail::beyond_flags<V> && sizeof(element_of<V>) == 4) {
        return detail::wide_instructions<sizeof(V)>::all_below(a.numbers, b.numbers);
#ifdef __SSE2__
    } else if constexpr (std::same_as<V, processor_lanes<float, 4>>) {
        return __builtin_ia32_movmskps(vector<float, 4>(a < b)) == 0xF;
#endif
#ifdef __AVX__
    } else if constexpr (std::same_as<V, processor_lanes<float, 8>>) {
        return __builtin_ia32_movmskps256(vector<float, 8>(a < b)) == 0xFF;
#endif
#ifdef __AVX512F__
    } else if constexpr (std::same_as<V, processor_lanes<float, 16>>) {
        constexpr int not_less = 0x15, usual_rounding = 4;
        return __builtin_ia32_cmpps512_mask(a.numbers, b.numbers, not_less, 0xFFFF, usual_rounding) == 0;
#endif
    } else {
        return false;
    }
}

/// `x` held between `Low` and `High`. A NaN stays a NaN.
/// A caller to whom it makes no difference while |x| < `Harmless` says so, and may then get `x` as it is.
template <auto Low, auto High, int Harmless = 0, lanes V>
[[gnu::always_inline]] constexpr V clamp(const V& x) {
#ifdef __clang__
    // Nearly always every lane is well inside, which Clang's evaluator can tell from the bits at a third of the price.
    if constexpr (!std::is_class_v<V> && Low < 0 && High > 0) {
        if (detail::in_every_lane(bits_of<V>(x) << 1U < detail::bits<V, (-Low < High ? -Low : High)> << 1U)) {
            return x;
        }
    }
#endif
    if constexpr (std::is_class_v<V>) {
        if constexpr (Harmless > 0) {
            if (surely_below(magnitude(x), V(number<V, Harmless>))) [[likely]] {
                return x;
            }
        }
        return extreme<false>(V(number<V, High>), extreme<true>(V(number<V, Low>), x));
    } else {
        constexpr V low = all<V, Low>();
        constexpr V high = all<V, High>();
#ifdef __clang__
        return where(x < low, low, where(x > high, high, x));
#else // Spares the evaluator two calls.
        return x < low ? low : (x > high ? high : x);
#endif
    }
}

/// `formula(first, more...)`, as a kernel must call it: its registers may be wider than the formula's function has.
template <scalar T, std::size_t Width>
[[gnu::always_inline]] CTNN_DETAIL_FLATTEN inline processor_lanes<T, Width>
applied(const auto& formula, const processor_lanes<T, Width>& first, const auto&... more) {
    using given = processor_lanes<T, Width>;
    if constexpr (detail::beyond_flags<given>) {
        using wide =
            detail::wide_lanes<typename given::storage, T, detail::wide_bits<typename given::bits, unsigned_like<T>>>;
        wide result;
#ifdef __clang__
        result = formula(wide::of(first.numbers), wide::of(more.numbers)...);
#else // It inlines a formula's wide instructions only by way of a function that has their target.
        wide::instructions::apply(result, formula, wide::of(first.numbers), wide::of(more.numbers)...);
#endif
        return given::of(result.numbers);
    } else {
        return formula(first, more...);
    }
}

/// Applies a formula over lanes to scalars.
template <scalar T, std::same_as<T>... More>
CTNN_DETAIL_FLATTEN constexpr T on_scalars(const auto& formula, T first, More... more) {
    if (__builtin_is_constant_evaluated()) {
        return __builtin_bit_cast(T, formula(vector<T, 1>{first}, vector<More, 1>{more}...));
    }
    using lane = processor_lanes<T, 1>;
    return formula(lane::of(detail::kept_scalar(first)), lane::of(detail::kept_scalar(more))...).numbers;
}

/// A product of scalars that is never fused into a sum. Scalar code must use it wherever a product is then added.
template <scalar T>
[[gnu::always_inline]] constexpr T times(T a, std::type_identity_t<T> b) {
    return __builtin_is_constant_evaluated() ? a * b : rounded(a * b);
}

/// A sum that the optimiser neither reorders nor moves to a vector unit that rounds otherwise. Lanes and intervals see
/// to that themselves.
template <class Number>
[[gnu::always_inline]] constexpr Number added(const Number& a, const Number& b) {
    if constexpr (scalar<Number>) {
        return __builtin_is_constant_evaluated() ? a + b : rounded_sum(a + b);
    } else {
        return a + b;
    }
}

/// Like `times`, for a quotient, since compilers turn division by a power of two into a product.
template <scalar T>
[[gnu::always_inline]] constexpr T quotient(T a, std::type_identity_t<T> b) {
#ifdef __clang__
#pragma clang fp reciprocal(off)
#endif
    return __builtin_is_constant_evaluated() ? a / b : rounded(a / b);
}

/// Whether |x| < limit. It compares bits, so that a NaN fails even under -ffast-math.
template <scalar T>
constexpr bool is_within(T x, T limit) {
    return __builtin_bit_cast(unsigned_like<T>, x) << 1U < __builtin_bit_cast(unsigned_like<T>, limit) << 1U;
}

template <scalar T>
constexpr bool is_nan(T x) {
    return __builtin_bit_cast(unsigned_like<T>, x) << 1U > __builtin_bit_cast(unsigned_like<T>, infinity<T>) << 1U;
}

} // namespace ctnn::math::inline CTNN_TARGET
