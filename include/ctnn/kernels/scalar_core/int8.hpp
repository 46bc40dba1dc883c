// int8 on a microcontroller.
// Technique: Arm's DSP extension multiplies two pairs of 16-bit numbers and adds both products in one instruction.
#pragma once

#include <ctnn/definitions/int8.hpp>
#include <ctnn/definitions/int8_affine.hpp>
#include <ctnn/kernels/int8_product.hpp>
#include <ctnn/kernels/int8_tables.hpp>
#include <ctnn/kernels/targets.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::scalar_core {

/// `definitions::requantize` for one ratio below 1/2, with no branch. It takes a sum with its bias.
class requantizer {
public:
    [[gnu::always_inline]] requantizer(const auto& by, std::size_t n)
        : multiplier_(by.ratio_of(n).multiplier), shift_(~by.ratio_of(n).exponent), offset_((2 * by.zero) + 1) {}

    /// All but the last bit is shifted out first, so that one addition both rounds and adds the zero point.
    [[gnu::always_inline]] std::int8_t operator()(std::int32_t sum) const {
#ifdef __ARM_FEATURE_DSP // Twice the multiplier is read as 2^32 less than it is, which adding the sum makes good.
        asm("smmlar %0, %1, %2, %3" : "=r"(sum) : "r"(sum), "r"(multiplier_ << 1), "r"(sum + (sum >> 31)));
        asm("asr %0, %1, %2" : "=r"(sum) : "r"(sum), "r"(shift_));
        asm("ssat %0, #8, %1, asr #1" : "=r"(sum) : "r"(sum + offset_));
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
    return requantizer(by, n)(sum + by.biases[n]);
}

template <std::size_t Count, int Sign>
[[gnu::noinline]] void int8_add(auto& room, std::int8_t* y, const std::int8_t* a, const std::int8_t* b,
                                const definitions::int8_adder& adder) {
    if constexpr (Count < addend_tables::least_sums) {
        definitions::int8_add<Count, Sign>(room, y, a, b, adder);
    } else {
        add_by_tables<Count, Sign>(room.template as<addend_tables>(), y, a, b, adder, requantizer(adder.to_byte, 0));
    }
}

/// Loads come in runs, which is cheaper.
template <std::size_t Count, std::ptrdiff_t Stride, class Number>
[[gnu::always_inline]] inline void copy_bytes(Number* y, const std::int8_t* x) {
    constexpr std::size_t each_turn = math::prefers_small_code ? 4 : 16;
    const auto copy = [&]<std::size_t... I>(std::index_sequence<I...>) __attribute__((always_inline)) {
        const Number run[] = {static_cast<const volatile std::int8_t*>(x)[static_cast<std::ptrdiff_t>(I) * Stride]...};
        const auto store = [](volatile Number& to, Number number) __attribute__((always_inline)) { to = number; };
        (store(y[I], run[I]), ...);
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
    template <class Number>
    [[gnu::always_inline]] static Number* pinned(Number* row) {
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
    const auto store = [&](std::size_t n, std::int32_t sum)
                           __attribute__((always_inline)) { y[n] = scalar_core::requantize(sum, by, n); };
    int8_product<Inputs, Neurons, words, false>::of(weights, x, store);
}

} // namespace ctnn::kernels::inline CTNN_TARGET::scalar_core
