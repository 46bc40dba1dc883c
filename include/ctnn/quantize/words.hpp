// The lanes of the int8 matrix kernel: all of it that differs between processors.
// A *word* is 32 bits, read as a *pair* of signed 16-bit halves. Each target has:
//
//     load(words)               `width` words
//     halves(w), low_bytes(w)   the pair of halves, and the pair of their signed low bytes << `low_shift`
//     inputs(x)                 four bytes as two pairs, (x0, x2) and (x1, x3), in every lane
//     add_products(sum, a, b)   sum + a.first b.first + a.second b.second
//     most_registers            how many registers of words one pass can sum
//
// Technique: a traits class for each target, chosen by the preprocessor, keeps the kernel itself free of `#if`.
#pragma once

#include <ctnn/math/lanes.hpp>
#include <ctnn/math/transfer.hpp>
#include <ctnn/quantize/encoding.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace ctnn::detail::int8 {

template <class Number>
struct two {
    Number first, second;
};

/// Ordinary arithmetic, for the evaluator and for any processor. Spare lanes repeat the last word.
template <std::size_t Width, class = std::make_index_sequence<std::bit_ceil(Width)>>
struct plain_words;

template <std::size_t Width, std::size_t... Lane>
struct plain_words<Width, std::index_sequence<Lane...>> {
    static constexpr std::size_t width = Width;
    static constexpr std::size_t most_registers = 2;
    static constexpr int low_shift = 0;
    using type = std::conditional_t<Width == 1, std::int32_t, math::vector<std::int32_t, sizeof...(Lane)>>;

    [[gnu::always_inline]] static constexpr type load(const std::int32_t* words) {
        return type{words[math::detail::or_last<Lane, Width>]...};
    }
    [[gnu::always_inline]] static constexpr two<type> halves(const type& w) { return {w << 16 >> 16, w >> 16}; }
    [[gnu::always_inline]] static constexpr two<type> low_bytes(const type& w) { return {w << 24 >> 24, w << 8 >> 24}; }
    [[gnu::always_inline]] static constexpr two<two<std::int32_t>> inputs(const byte* x) {
        return {{x[0], x[2]}, {x[1], x[3]}};
    }
    [[gnu::always_inline]] static constexpr void add_products(type& sum, const two<type>& a,
                                                              const two<std::int32_t>& b) {
        sum += (a.first * b.first) + (a.second * b.second);
    }
};

/// Has the compiler forget where a pointer came from. GCC would split it into more than a 32-bit Arm has registers for.
template <class Pointee>
[[gnu::always_inline]] constexpr Pointee* pinned(Pointee* pointer) {
#ifdef __arm__
    if (!__builtin_is_constant_evaluated()) {
        asm("" : "+r"(pointer));
    }
#endif
    return pointer;
}

template <class Word>
[[gnu::always_inline]] inline Word unaligned(const void* bytes) {
    Word word;
    __builtin_memcpy(&word, bytes, sizeof word);
    return word;
}

#if defined(__ARM_FEATURE_SIMD32) && !defined(__ARM_BIG_ENDIAN)

/// Arm's DSP extension, as on a Cortex-M4 or M7. Everything is volatile, so that it stays in the order written:
/// loads are cheaper side by side, and GCC would spread them out.
struct dsp_words {
    static constexpr std::size_t width = 1;
    static constexpr std::size_t most_registers = 2;
    static constexpr int low_shift = 0;
    using type = std::int32_t;

    [[gnu::always_inline]] static type load(const std::int32_t* words) {
        return *static_cast<const volatile type*>(words);
    }
    [[gnu::always_inline]] static type halves(type w) { return w; }
    [[gnu::always_inline]] static type low_bytes(type w) {
        asm volatile("sxtb16 %0, %1" : "=r"(w) : "r"(w));
        return w;
    }
    [[gnu::always_inline]] static two<type> inputs(const byte* x) {
        using anywhere [[gnu::aligned(1), gnu::may_alias]] = type;
        const type four = *reinterpret_cast<const volatile anywhere*>(x);
        type odd;
        asm volatile("sxtb16 %0, %1, ror #8" : "=r"(odd) : "r"(four));
        return {low_bytes(four), odd};
    }
    [[gnu::always_inline]] static void add_products(type& sum, type a, type b) {
        asm volatile("smlad %0, %1, %2, %0" : "+r"(sum) : "r"(a), "r"(b));
    }
};

/// The widest lanes that `Count` words fill.
template <std::size_t Count>
using processor_words = dsp_words;

#elif defined(__SSE2__)

/// PMADDWD, on `Width` words in the narrowest register that holds them.
template <std::size_t Width>
struct sse_words {
    static constexpr std::size_t width = Width;
    static constexpr std::size_t most_registers = math::register_count == 32 ? 12 : 4;
    static constexpr int low_shift = 8; // Shifting back once a sum is cheaper than once a word.
    static constexpr std::size_t lanes = Width < 4 ? 4 : std::bit_ceil(Width);
    using type = math::vector<std::int32_t, lanes>;
    using pair = math::vector<short, 2 * lanes>;

    [[gnu::always_inline]] static type load(const std::int32_t* words) {
        return math::detail::load_some<Width, lanes>(words);
    }
    [[gnu::always_inline]] static pair halves(type w) { return __builtin_bit_cast(pair, w); }
    [[gnu::always_inline]] static pair low_bytes(type w) { return halves(w) << low_shift; }
    [[gnu::always_inline]] static two<pair> inputs(const byte* x) {
        const type four = type{} + unaligned<std::int32_t>(x);
        return {low_bytes(four) >> low_shift, halves(four) >> 8};
    }
    [[gnu::always_inline]] static void add_products(type& sum, pair a, pair b) {
        CTNN_DETAIL_X86("pmaddwd", a, b);
        sum = math::rounded(sum + __builtin_bit_cast(type, a)); // Or GCC saves up the products, and adds them last.
    }
};

#ifdef __AVX512BW__
inline constexpr std::size_t widest_words = 16;
#elif defined(__AVX2__)
inline constexpr std::size_t widest_words = 8;
#else
inline constexpr std::size_t widest_words = 4;
#endif

template <std::size_t Count>
using processor_words = sse_words<(Count < widest_words ? Count : widest_words)>;

#else

template <std::size_t Count>
using processor_words = plain_words<(Count < 4 || math::register_bytes == 0 ? 1 : 4)>;

#endif

} // namespace ctnn::detail::int8
