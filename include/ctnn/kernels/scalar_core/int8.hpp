// int8 on a microcontroller.
// Technique: Arm's DSP extension multiplies two pairs of 16-bit numbers and adds both products in one instruction.
#pragma once

#include <ctnn/definitions/int8.hpp>
#include <ctnn/definitions/int8_affine.hpp>
#include <ctnn/kernels/int8_product.hpp>
#include <ctnn/kernels/targets.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::scalar_core {

/// Keeps loads after this point, and stores before it. The optimiser would load early, and then run out of registers.
[[gnu::always_inline]] inline void in_this_order() { asm volatile("" : : : "memory"); }

/// `definitions::requantize` for one ratio below 1/2, with no branch. It takes a sum with its bias.
class requantizer {
#ifdef __ARM_FEATURE_DSP
    static constexpr bool has_dsp = true;
#else
    static constexpr bool has_dsp = false;
#endif

public:
    [[gnu::always_inline]] requantizer(definitions::ratio by, std::int32_t offset)
        : multiplier_(by.multiplier << (has_dsp ? 1 : 0)), shift_(~by.exponent), offset_(offset) {}

    /// For a loop. Hidden from the optimiser, which would compute it anew for each sum.
    [[gnu::always_inline]] static std::int32_t offset_for(const auto& by) {
        std::int32_t offset = (2 * by.zero) + 1;
        asm("" : "+r"(offset));
        return offset;
    }

    /// All but the last bit is shifted out first, so that one addition both rounds and adds the zero point.
    [[gnu::always_inline]] std::int8_t operator()(std::int32_t sum) const {
#ifdef __ARM_FEATURE_DSP // Twice the multiplier is read as 2^32 less than it is, which adding the sum makes good.
        asm volatile("smmlar %0, %0, %1, %0\n"
                     "add %0, %0, %0, asr #31\n"
                     "asr %0, %0, %2\n"
                     "add %0, %0, %3\n"
                     "ssat %0, #8, %0, asr #1"
                     : "+&r"(sum)
                     : "r"(multiplier_), "r"(shift_), "r"(offset_));
        return static_cast<std::int8_t>(sum);
#else
        const auto product = static_cast<std::int32_t>(((std::int64_t{sum} * multiplier_) + (1 << 30)) >> 31);
        return definitions::saturated((((product + (sum >> 31)) >> (shift_ & 31)) + offset_) >> 1);
#endif
    }

private:
    std::int32_t multiplier_, shift_, offset_;
};

[[gnu::always_inline]] inline std::int8_t requantize(std::int32_t sum, const auto& by, std::size_t n) {
    return requantizer(by.ratio_of(n), (2 * by.zero) + 1)(sum + by.biases[n]);
}

/// Adds large tensors. A byte has 256 values, so two of the three requantisations become tables, filled once a call.
struct [[gnu::may_alias]] addend_tables {
    /// Fewer sums than this do not pay for the tables.
    static constexpr std::size_t least_sums = 1024;

    std::int32_t left[256], right[256];

    [[gnu::noinline]] void add(std::int8_t* __restrict y, const std::int8_t* a, const std::int8_t* b, std::size_t count,
                               const definitions::int8_adder& adder, int sign) {
        for (std::size_t i = 0; i < 256; ++i) {
            left[i] = adder.left(static_cast<std::int8_t>(i)) + adder.to_byte.biases[0];
            right[i] = sign * adder.right(static_cast<std::int8_t>(i));
        }
        const requantizer to_byte(adder.to_byte.ratio_of(0), requantizer::offset_for(adder.to_byte));
        const std::int32_t* rights = right;
        asm("" : "+r"(rights)); // Or GCC finds it anew for each byte.
        const auto sum = [&](std::size_t i) __attribute__((always_inline)) {
            return left[static_cast<std::uint8_t>(a[i])] + rights[static_cast<std::uint8_t>(b[i])];
        };
        for (; count % 4 != 0; --count, ++y, ++a, ++b) {
            *y = to_byte(sum(0));
        }
        for (const std::int8_t* const end = y + count; y != end; y += 4, a += 4, b += 4) {
            const std::int32_t sums[] = {sum(0), sum(1), sum(2), sum(3)};
#pragma GCC unroll 4
            for (std::size_t i = 0; i != 4; ++i) {
                y[i] = to_byte(sums[i]);
            }
        }
    }
};

template <std::size_t Count, int Sign>
[[gnu::always_inline]] inline void int8_add(auto& room, std::int8_t* y, const std::int8_t* a, const std::int8_t* b,
                                            const definitions::int8_adder& adder) {
    if constexpr (Count < addend_tables::least_sums) {
        definitions::int8_add<Count, Sign>(room, y, a, b, adder);
    } else {
        room.template as<addend_tables>().add(y, a, b, Count, adder, Sign);
    }
}

/// Loads come in runs, which is cheaper.
template <std::size_t Count, std::ptrdiff_t Stride, class Number>
[[gnu::always_inline]] inline void copy_bytes(Number* y, const std::int8_t* x) {
    constexpr std::size_t each_turn = math::prefers_small_code ? 4 : 16;
    const auto copy = [&]<std::size_t... I>(std::index_sequence<I...>) __attribute__((always_inline)) {
        const std::int32_t run[] = {x[static_cast<std::ptrdiff_t>(I) * Stride]...};
        in_this_order();
        ((y[I] = static_cast<Number>(run[I])), ...);
        in_this_order();
        x += static_cast<std::ptrdiff_t>(sizeof...(I)) * Stride;
        y += sizeof...(I);
    };
    const auto copy_some = [&]<std::size_t Some>(std::index_sequence<Some>) __attribute__((always_inline)) {
#pragma GCC unroll 4
        for (std::size_t i = 0; i != Some / 4; ++i) {
            copy(std::make_index_sequence<4>{});
        }
        if constexpr (Some % 4 != 0) {
            copy(std::make_index_sequence<Some % 4>{});
        }
    };
#pragma GCC unroll 1
    for (std::size_t turn = 0; turn != Count / each_turn; ++turn) {
        copy_some(std::index_sequence<each_turn>{});
    }
    copy_some(std::index_sequence<Count % each_turn>{});
}

struct pinned_rows {
    /// So many inputs share the cost of a loop's branch.
    static constexpr std::size_t longest_turn = math::prefers_small_code ? 8 : 32;

    /// Has the compiler forget where a pointer came from. GCC would split it into more than there are registers for.
    [[gnu::always_inline]] static auto pinned(auto row) {
        asm volatile("" : "+r"(row));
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
    [[gnu::always_inline]] static type high_bytes(type w) {
        asm volatile("sxtb16 %0, %1, ror #8" : "=r"(w) : "r"(w));
        return w;
    }
    [[gnu::always_inline]] static type load_bytes(const std::int8_t* x) {
        using anywhere [[gnu::aligned(1), gnu::may_alias]] = type;
        return *reinterpret_cast<const volatile anywhere*>(x);
    }
    [[gnu::always_inline]] static two<type> inputs(const std::int8_t* x) {
        const type four = load_bytes(x);
        const type odd = high_bytes(four);
        return {low_bytes(four), odd};
    }
    [[gnu::always_inline]] static void add_products(type& sum, type a, type b) {
        type held = sum; // An element of an array would stay in memory if the `asm` named it.
        asm volatile("smlad %0, %1, %2, %0" : "+r"(held) : "r"(a), "r"(b));
        sum = held;
    }
};

#else

struct words : plain_words<1>, pinned_rows {
    using pinned_rows::pinned;
    static constexpr std::size_t longest_turn = 8;
};

#endif

/// Not inlined, so that layers of one shape share it.
template <std::size_t Inputs, std::size_t Neurons>
[[gnu::noinline]] void int8_dense(std::int8_t* __restrict y, const definitions::int8_matrix<Inputs, Neurons>& weights,
                                  const auto& by, const std::int8_t* x) {
    const std::int32_t offset = requantizer::offset_for(by);
    const auto store = [&](std::size_t n, std::int32_t sum) __attribute__((always_inline)) {
        y[n] = requantizer(by.ratio_of(n), offset)(sum + by.biases[n]);
    };
    int8_product<Inputs, Neurons, words, false>::of(weights, x, store);
}

} // namespace ctnn::kernels::inline CTNN_TARGET::scalar_core
