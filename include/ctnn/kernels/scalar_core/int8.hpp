// int8 on a microcontroller.
// Technique: Arm's DSP extension multiplies two pairs of 16-bit numbers and adds both products in one instruction.
#pragma once

#include <ctnn/definitions/int8.hpp>
#include <ctnn/definitions/int8_affine.hpp>
#include <ctnn/kernels/int8_product.hpp>
#include <ctnn/kernels/targets.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::kernels::inline CTNN_TARGET::scalar_core {

#ifdef __ARM_FEATURE_SAT
/// In a loop, GCC 12 does not find this instruction.
[[gnu::always_inline]] inline std::int8_t requantize(std::int32_t sum, const definitions::rescale& by) {
    auto upper = static_cast<std::int32_t>((std::int64_t{sum + by.bias} * by.multiplier) >> 32);
    asm("ssat %0, #8, %1" : "=r"(upper) : "r"(upper));
    return static_cast<std::int8_t>(upper);
}
#endif

struct pinned_rows {
    /// Has the compiler forget where a pointer came from. GCC would split it into more than there are registers for.
    [[gnu::always_inline]] static const std::int32_t* pinned(const std::int32_t* row) {
        asm("" : "+r"(row));
        return row;
    }
};

#if defined(__ARM_FEATURE_SIMD32) && !defined(__ARM_BIG_ENDIAN)

/// Arm's DSP extension, as on a Cortex-M4 or M7. Everything is volatile, so that it stays in the order written:
/// loads are cheaper side by side, and GCC would spread them out.
struct words : pinned_rows {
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
    [[gnu::always_inline]] static two<type> inputs(const std::int8_t* x) {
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

#else

struct words : plain_words<1>, pinned_rows {
    using pinned_rows::pinned;
};

#endif

template <std::size_t Inputs, std::size_t Neurons>
[[gnu::always_inline]] inline void int8_affine(std::int8_t* y, std::size_t stride, std::size_t first,
                                               const definitions::int8_matrix<Inputs, Neurons>& weights,
                                               const definitions::rescale* rescales, const std::int8_t* x,
                                               const auto& finish) {
    const auto store = [&](std::size_t n, std::int32_t sum) __attribute__((always_inline)) {
        y[(first + n) * stride] = finish(scalar_core::requantize(sum, rescales[first + n]), first + n);
    };
    int8_product<Inputs, Neurons, words, false>::of(weights, x, store);
}

} // namespace ctnn::kernels::inline CTNN_TARGET::scalar_core
