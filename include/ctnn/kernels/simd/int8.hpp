// int8 on a processor with vectors.
// Technique: shuffles written over an index pack serve registers of every width.
#pragma once

#include <ctnn/definitions/int8.hpp>
#include <ctnn/definitions/int8_affine.hpp>
#include <ctnn/kernels/int8_product.hpp>
#include <ctnn/kernels/registers.hpp>
#include <ctnn/math/lanes.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::simd {

#ifdef __SSE2__

/// PMADDWD, on `Width` words in the narrowest register that holds them.
template <std::size_t Width>
struct sse_words {
    static constexpr std::size_t width = Width;
    static constexpr std::size_t most_registers = math::register_count == 32 ? 12 : 4;
    static constexpr int low_shift = 8; // Shifting back once a sum is cheaper than once a word.
    static constexpr std::size_t lanes = Width < 4 ? 4 : std::bit_ceil(Width);
    using type = math::vector<std::int32_t, lanes>;
    using pair = math::vector<short, 2 * lanes>;

    [[gnu::always_inline]] static const std::int32_t* pinned(const std::int32_t* row) { return row; }
    [[gnu::always_inline]] static type load(const std::int32_t* words) { return load_some<Width, lanes>(words); }
    [[gnu::always_inline]] static pair halves(type w) { return __builtin_bit_cast(pair, w); }
    [[gnu::always_inline]] static pair low_bytes(type w) { return halves(w) << low_shift; }
    [[gnu::always_inline]] static two<pair> inputs(const std::int8_t* x) {
        std::int32_t bytes;
        __builtin_memcpy(&bytes, x, sizeof bytes);
        const type four = type{} + bytes;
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

/// The widest lanes that `Count` words fill.
template <std::size_t Count>
using words_for = sse_words<(Count < widest_words ? Count : widest_words)>;

#else

template <std::size_t Count>
using words_for = plain_words<(Count < 4 ? 1 : 4)>;

#endif

/// The upper 32 bits of each product, where no `b` is negative.
template <class Sums, std::size_t... Lane>
[[gnu::always_inline]] inline Sums upper_products(Sums a, Sums b, std::index_sequence<Lane...> /*lanes*/) {
#ifdef __SSE2__ // It multiplies the even lanes alone, and takes a negative number for 2^32 more than it is.
    Sums even = a;
    Sums odd = __builtin_shufflevector(a, a, (Lane | 1U)...);
    const Sums odd_b = __builtin_shufflevector(b, b, (Lane | 1U)...);
    CTNN_DETAIL_X86("pmuludq", even, b);
    CTNN_DETAIL_X86("pmuludq", odd, odd_b);
    return __builtin_shufflevector(even, odd, ((Lane | 1U) + (Lane % 2 * sizeof...(Lane)))...) - ((a >> 31) & b);
#else
    return Sums{static_cast<std::int32_t>((std::int64_t{a[Lane]} * b[Lane]) >> 32)...};
#endif
}

/// Each lane by its own `rescale`, short of saturating.
template <class Sums, std::size_t... Lane>
[[gnu::always_inline]] inline Sums rescaled(Sums sums, const definitions::rescale* rescales,
                                            std::index_sequence<Lane...> lanes) {
    Sums pairs[2];
    __builtin_memcpy(pairs, rescales, sizeof pairs[0]);
    __builtin_memcpy(pairs + 1, rescales + (sizeof...(Lane) / 2), sizeof pairs[0]);
    const Sums biases = __builtin_shufflevector(pairs[0], pairs[1], (2 * Lane)...);
    const Sums multipliers = __builtin_shufflevector(pairs[0], pairs[1], ((2 * Lane) + 1)...);
    return upper_products(sums + biases, multipliers, lanes);
}

template <class Sums>
[[gnu::always_inline]] inline void store_saturated(std::int8_t* y, Sums sums) {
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
    constexpr std::size_t width = math::processor_width<T, Count>;
    std::size_t i = 0;
    if constexpr (width >= 4 && width <= Count) {
        using lanes = math::processor_lanes<T, width>;
        for (; i + width <= Count; i += width) {
            const lanes place = (block<T, width>{i}.load(x) * shared.inverse) + shared.offset;
            if (!math::surely_below(math::magnitude(place), lanes(0x1p30))) {
                break;
            }
            store_saturated(y + i, __builtin_convertvector(place.numbers, math::vector<std::int32_t, width>) - 128);
        }
    }
    for (; i < Count; ++i) {
        y[i] = shared(x[i], all_numbers);
    }
}

template <std::size_t Inputs, std::size_t Neurons, class Finish>
[[gnu::always_inline]] inline void int8_affine(std::int8_t* y, std::size_t stride, std::size_t first,
                                               const definitions::int8_matrix<Inputs, Neurons>& weights,
                                               const definitions::rescale* rescales, const std::int8_t* x,
                                               const Finish& finish) {
    const auto store = [&]<class Sums>(std::size_t n, const Sums& sums) __attribute__((always_inline)) {
        if constexpr (lanes_in<Sums> == 1) {
            y[(first + n) * stride] = finish(definitions::requantize(sums, rescales[first + n]), first + n);
        } else {
            std::int8_t bytes[lanes_in<Sums>];
            store_saturated(bytes, rescaled(sums, rescales + first + n, std::make_index_sequence<sizeof bytes>{}));
            if (Finish::is_identity && stride == 1) {
                __builtin_memcpy(y + first + n, bytes, sizeof bytes);
                return;
            }
            for (std::size_t lane = 0; lane < sizeof bytes; ++lane) {
                y[(first + n + lane) * stride] = finish(bytes[lane], first + n + lane);
            }
        }
    };
    using lanes = words_for<(Neurons + 1) / 2>;
    constexpr bool fills_vectors = lanes::width > 1 && lanes::width == lanes_in<typename lanes::type>;
    int8_product<Inputs, Neurons, lanes, fills_vectors>::of(weights, x, store);
}

} // namespace ctnn::kernels::inline CTNN_TARGET::simd
