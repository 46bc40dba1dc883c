// int8 on a processor with vectors.
// Technique: shuffles written over an index pack serve registers of every width.
#pragma once

#include <ctnn/definitions/int8.hpp>
#include <ctnn/definitions/int8_affine.hpp>
#include <ctnn/kernels/int8_product.hpp>
#include <ctnn/kernels/registers.hpp>
#include <ctnn/kernels/scalar_core/int8.hpp>
#include <ctnn/math/lanes.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::simd {

#ifdef __SSE2__

/// PMADDWD: each word of `a` becomes the sum of its halves' products with those of `b`.
template <class Pairs>
[[gnu::always_inline]] inline void multiply_pairs(Pairs& a, const Pairs& b) {
    if constexpr (sizeof(Pairs) == 16) {
        a = Pairs(__builtin_ia32_pmaddwd128(a, b));
    } else if constexpr (math::detail::beyond_flags<Pairs>) {
        math::detail::wide_instructions<sizeof(Pairs)>::pmaddwd(a, b);
    } else {
        CTNN_DETAIL_X86("pmaddwd", a, b);
    }
}

/// PMULUDQ: each number of `a` becomes the product of its low half and that of `b`.
template <class Wide>
[[gnu::always_inline]] inline void multiply_low_halves(Wide& a, const Wide& b) {
    if constexpr (sizeof(Wide) == 16) {
        using words = math::vector<int, 4>;
        a = Wide(__builtin_ia32_pmuludq128(words(a), words(b)));
    } else if constexpr (math::detail::beyond_flags<Wide>) {
        math::detail::wide_instructions<sizeof(Wide)>::pmuludq(a, b);
    } else {
        CTNN_DETAIL_X86("pmuludq", a, b);
    }
}

/// `Width` words in the narrowest register that holds them, on a target whose widest have `Bytes`.
template <std::size_t Width, std::size_t Bytes>
struct sse_words {
    static constexpr std::size_t width = Width;
    static constexpr std::size_t most_registers = math::registers_with(Bytes) == 32 ? 12 : 4;
    static constexpr std::size_t longest_turn = 8;
    static constexpr int low_shift = 8; // Shifting back once a sum is cheaper than once a word.
    static constexpr std::size_t lanes = Width < 4 ? 4 : std::bit_ceil(Width);
    using type = math::vector<std::int32_t, lanes>;
    using pair = math::vector<short, 2 * lanes>;

    [[gnu::always_inline]] static const std::int32_t* pinned(const std::int32_t* row) { return row; }
    [[gnu::always_inline]] static type load(const std::int32_t* words) { return load_some<Width, lanes>(words); }
    [[gnu::always_inline]] static pair halves(const type& w) { return __builtin_bit_cast(pair, w); }
    [[gnu::always_inline]] static pair low_bytes(const type& w) { return halves(w) << low_shift; }
    [[gnu::always_inline]] static two<pair> inputs(const std::int8_t* x) {
        std::int32_t bytes;
        __builtin_memcpy(&bytes, x, sizeof bytes);
        const type four = math::repeated<type>(bytes);
        return {low_bytes(four) >> low_shift, halves(four) >> 8};
    }
    [[gnu::always_inline]] static void add_products(type& sum, const pair& a, const pair& b) {
        pair products = a;
        multiply_pairs(products, b);
        sum = math::rounded(sum +
                            __builtin_bit_cast(type, products)); // Or GCC saves up the products, and adds them last.
    }
};

#if defined(__AVX512F__) && !defined(__AVX512BW__)
constexpr std::size_t widest_words(std::size_t bytes) { return bytes < 32 ? 4 : 8; }
#else
constexpr std::size_t widest_words(std::size_t bytes) { return bytes / 4; }
#endif

/// The widest lanes that `Count` words fill.
template <std::size_t Count, std::size_t Bytes>
using words_for = sse_words<(Count < widest_words(Bytes) ? Count : widest_words(Bytes)), Bytes>;

#else

constexpr std::size_t widest_words(std::size_t /*bytes*/) { return 4; }

template <std::size_t Count, std::size_t Bytes>
using words_for = plain_words<(Count < 4 ? 1 : 4)>;

#endif

/// (a b + 2^30) >> 31 in each lane, where no `b` is negative.
template <class Sums, std::size_t... Lane>
[[gnu::always_inline]] inline Sums rounded_products(const Sums& a, const Sums& b,
                                                    std::index_sequence<Lane...> /*lanes*/) {
#ifdef __SSE2__ // It multiplies the even lanes alone, as unsigned. So a gains 2^31, and the result b.
    using wide = math::vector<std::uint64_t, sizeof...(Lane) / 2>;
    using narrow = math::vector<std::uint32_t, sizeof...(Lane)>;
    auto even = __builtin_bit_cast(wide, __builtin_bit_cast(narrow, a) ^ 0x80000000U);
    wide odd = even >> 32U;
    const wide odd_b = __builtin_bit_cast(wide, b) >> 32U;
    multiply_low_halves(even, __builtin_bit_cast(wide, b));
    multiply_low_halves(odd, odd_b);
    const narrow both = __builtin_shufflevector(__builtin_bit_cast(narrow, (even + (1U << 30U)) >> 31U),
                                                __builtin_bit_cast(narrow, (odd + (1U << 30U)) << 1U),
                                                (Lane + (Lane % 2 * sizeof...(Lane)))...);
    return __builtin_bit_cast(Sums, both - __builtin_bit_cast(narrow, b));
#else
    return Sums{static_cast<std::int32_t>(((std::int64_t{a[Lane]} * b[Lane]) + (1 << 30)) >> 31)...};
#endif
}

/// `scalar_core::requantizer` on lanes, short of saturating. `exponents` is a vector, or one number for all.
template <class Sums>
[[gnu::always_inline]] inline Sums rescaled(const Sums& biased, const Sums& multipliers, const auto& exponents,
                                            std::int32_t zero) {
    const Sums products = rounded_products(biased, multipliers, std::make_index_sequence<lanes_in<Sums>>{});
    return (((products + (biased >> 31)) >> (~exponents & 31)) + ((2 * zero) + 1)) >> 1;
}

/// The sums of the neurons from `first` on.
template <class Sums, class Rescaling>
[[gnu::always_inline]] inline Sums rescaled(const Sums& given, const Rescaling& by, std::size_t first) {
    constexpr std::size_t lanes = lanes_in<Sums>;
    const Sums sums = given + load_some<lanes, lanes>(by.biases + first);
    if constexpr (Rescaling::shares_ratio) {
        return rescaled(sums, math::repeated<Sums>(by.multipliers[0]), by.ratio_of(0).exponent, by.zero);
    } else {
        math::vector<std::remove_extent_t<decltype(by.exponents)>, lanes> exponents;
        __builtin_memcpy(&exponents, by.exponents + first, sizeof exponents);
        return rescaled(sums, load_some<lanes, lanes>(by.multipliers + first), __builtin_convertvector(exponents, Sums),
                        by.zero);
    }
}

using scalar_core::int8_add;
using scalar_core::requantize;

template <class Sums>
[[gnu::always_inline]] inline void store_saturated(std::int8_t* y, const Sums& sums) {
#ifdef __SSE2__
    const auto quarter = [&]<std::size_t First>(std::index_sequence<First>) __attribute__((always_inline)) {
        return lanes_from<First % lanes_in<Sums>>(sums, sums, std::make_index_sequence<4>{});
    };
    const auto bytes = __builtin_ia32_packsswb128(
        __builtin_ia32_packssdw128(quarter(std::index_sequence<0>{}), quarter(std::index_sequence<4>{})),
        __builtin_ia32_packssdw128(quarter(std::index_sequence<8>{}), quarter(std::index_sequence<12>{})));
    __builtin_memcpy(y, &bytes, lanes_in<Sums>);
#else
    for (std::size_t lane = 0; lane < lanes_in<Sums>; ++lane) {
        y[lane] = definitions::saturated(sums[lane]);
    }
#endif
}

/// A register at a time, until one may hold a NaN or a huge number.
template <std::size_t Count, class T>
[[gnu::always_inline]] inline void encode(std::int8_t* y, const T* x, definitions::encoder<T> shared,
                                          bool& all_numbers) {
    std::size_t i = 0;
    with_registers<widest, (Count < 32 ? 0 : 64)>([y, x, shared, &done = i] CTNN_DETAIL_KERNEL(Size) {
        constexpr std::size_t width = math::processor_width<T, Count, Size>;
        if constexpr (width >= 4 && width <= Count) {
            using lanes = math::processor_lanes<T, width>;
            std::size_t first = 0;
            for (; first + width <= Count; first += width) {
                const lanes place = (block<T, width, width>{first}.load(x) * shared.inverse) + shared.offset;
                if (!math::surely_below(math::magnitude(place), lanes(0x1p30))) {
                    break;
                }
                store_saturated(y + first,
                                __builtin_convertvector(place.numbers, math::vector<std::int32_t, width>) - 128);
            }
            done = first;
        }
    });
    for (; i < Count; ++i) {
        y[i] = shared(x[i], all_numbers);
    }
}

/// Neuron n of the matrix is number `first + n` of its layer, and writes `y[(first + n) * stride]`.
template <std::size_t Inputs, std::size_t Neurons>
[[gnu::always_inline]] inline void int8_affine(std::int8_t* y, std::size_t stride, std::size_t first,
                                               const definitions::int8_matrix<Inputs, Neurons>& weights, const auto& by,
                                               const std::int8_t* x) {
    constexpr std::size_t half = (Neurons + 1) / 2;
    with_registers<widest, useful_bytes<std::int32_t>(half, Inputs)>([=, &weights, &by] CTNN_DETAIL_KERNEL(Size) {
        const auto store = [&]<class Sums>(std::size_t n, const Sums& sums) __attribute__((always_inline)) {
            if constexpr (lanes_in<Sums> == 1) {
                y[(first + n) * stride] = simd::requantize(sums, by, first + n);
            } else {
                std::int8_t bytes[lanes_in<Sums>];
                store_saturated(bytes, rescaled(sums, by, first + n));
                if (stride == 1) {
                    __builtin_memcpy(y + first + n, bytes, sizeof bytes);
                    return;
                }
#pragma GCC unroll 16
                for (std::size_t lane = 0; lane < sizeof bytes; ++lane) {
                    y[(first + n + lane) * stride] = bytes[lane];
                }
            }
        };
        using lanes = words_for<half, Size>;
        constexpr bool fills_vectors = lanes::width > 1 && lanes::width == lanes_in<typename lanes::type>;
        int8_product<Inputs, Neurons, lanes, fills_vectors>::of(weights, x, store);
    });
}

[[gnu::always_inline]] inline void int8_dense(std::int8_t* y, const auto& weights, const auto& by,
                                              const std::int8_t* x) {
    simd::int8_affine(y, 1, 0, weights, by, x);
}

} // namespace ctnn::kernels::inline CTNN_TARGET::simd
