// From a vector of 32-bit sums to bytes: what `rescale` and `saturated` do to one number.
// Technique: shuffles written over an index pack serve registers of every width.
#pragma once

#include <ctnn/math/lanes.hpp>
#include <ctnn/math/transfer.hpp>
#include <ctnn/quantize/encoding.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace ctnn::detail::int8 {

template <class Sums>
inline constexpr std::size_t lanes_in = sizeof(Sums) / sizeof(std::int32_t);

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
[[gnu::always_inline]] inline Sums rescaled(Sums sums, const rescale* rescales, std::index_sequence<Lane...> lanes) {
    Sums pairs[2];
    __builtin_memcpy(pairs, rescales, sizeof pairs[0]);
    __builtin_memcpy(pairs + 1, rescales + (sizeof...(Lane) / 2), sizeof pairs[0]);
    const Sums biases = __builtin_shufflevector(pairs[0], pairs[1], (2 * Lane)...);
    const Sums multipliers = __builtin_shufflevector(pairs[0], pairs[1], ((2 * Lane) + 1)...);
    return upper_products(sums + biases, multipliers, lanes);
}

template <class Sums>
[[gnu::always_inline]] inline void store_saturated(byte* y, Sums sums) {
#ifdef __SSE2__
    const auto quarter = [&]<std::size_t First>(std::index_sequence<First>) __attribute__((always_inline)) {
        return math::detail::lanes_from<First % lanes_in<Sums>>(sums, sums, std::make_index_sequence<4>{});
    };
    const auto bytes = __builtin_ia32_packsswb128(
        __builtin_ia32_packssdw128(quarter(std::index_sequence<0>{}), quarter(std::index_sequence<4>{})),
        __builtin_ia32_packssdw128(quarter(std::index_sequence<8>{}), quarter(std::index_sequence<12>{})));
    __builtin_memcpy(y, &bytes, lanes_in<Sums>);
#else
    for (std::size_t lane = 0; lane < lanes_in<Sums>; ++lane) {
        y[lane] = saturated(sums[lane]);
    }
#endif
}

} // namespace ctnn::detail::int8
