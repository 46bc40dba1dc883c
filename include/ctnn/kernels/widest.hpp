// Chooses the target while the program runs: a kernel takes the widest registers that the processor and the system
// have, though the flags allow only SSE. Equal bits make that choice invisible, except in the time.
// Technique: a kernel is a template on the size of a register. A function with a `target` attribute inlines all of it,
// and so compiles the same source for other instructions.
#pragma once

#include <ctnn/math/processor.hpp>
#include <ctnn/math/wide_instructions.hpp>

#include <cstddef>
#include <cstdint>

/// The head of a kernel's lambda, after its captures. `name` is then the bytes in a register.
#define CTNN_DETAIL_KERNEL(name)                                                                                       \
    <std::size_t name>(::ctnn::kernels::registers_of<name>) __attribute__((always_inline)) CTNN_DETAIL_FLATTEN

namespace ctnn::kernels::inline CTNN_TARGET {

/// Tells a kernel the bytes in a register.
template <std::size_t Bytes>
struct registers_of {};

/// Stands for those bytes where the kernel is to choose. One that calls another passes its own choice on.
inline constexpr std::size_t widest = ~std::size_t{0};

/// Whether a kernel for such registers will run only on the few processors that lack AVX2. It should be quick to
/// compile.
constexpr bool is_fallback(std::size_t bytes) { return math::chooses_target && bytes == 16; }

#if CTNN_DETAIL_CHOOSES_TARGET

/// 16, 32 or 64, or 0 until the first kernel has asked. It is initialised by no code, and threads may race to set it.
/// Tests and benchmarks lower it, to run the narrower forms.
inline constinit std::uint8_t found_register_bytes = 0;

[[gnu::cold, gnu::noinline]] inline std::uint8_t find_register_bytes() {
    struct answer {
        std::uint32_t a, b, c, d;
    };
    const auto cpuid = [](std::uint32_t leaf) {
        answer got{};
        asm volatile("cpuid" : "=a"(got.a), "=b"(got.b), "=c"(got.c), "=d"(got.d) : "a"(leaf), "c"(0));
        return got;
    };
    const auto has = [](std::uint32_t bits, std::uint32_t wanted) { return (bits & wanted) == wanted; };

    constexpr std::uint32_t xsave_and_avx = 0x18000000, avx2 = 0x20, avx512_f_dq_bw_vl = 0xC0030000;
    constexpr std::uint32_t ymm_state = 0x06, zmm_state = 0xE6;
    std::uint8_t bytes = 16;
    if (cpuid(0).a >= 7 && has(cpuid(1).c, xsave_and_avx)) {
        std::uint32_t saved = 0; // The registers that the system keeps when it switches threads.
        asm volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
        const std::uint32_t features = cpuid(7).b;
        if (has(features, avx2) && has(saved, ymm_state)) {
            bytes = has(features, avx512_f_dq_bw_vl) && has(saved, zmm_state) ? 64 : 32;
        }
    }
    __atomic_store_n(&found_register_bytes, bytes, __ATOMIC_RELAXED);
    return bytes;
}

// Each runs a copy of the kernel, whose captures no store can change, and which so stay in registers.
template <class Kernel>
[[gnu::flatten, gnu::noinline]] void run_with_sse(const Kernel& kernel) {
    Kernel{kernel}(registers_of<16>{});
}

template <class Kernel>
[[CTNN_DETAIL_AVX2, gnu::flatten, gnu::noinline]] void run_with_avx2(const Kernel& kernel) {
    Kernel{kernel}(registers_of<32>{});
    __builtin_ia32_vzeroupper(); // Below -O2 GCC leaves this out, and all later SSE code is then slow.
}

template <class Kernel>
#ifdef __clang__ // Tuned for some processors, it would split each register in two.
[[clang::min_vector_width(512)]]
#endif
[[CTNN_DETAIL_AVX512, gnu::flatten, gnu::noinline]] void
run_with_avx512(const Kernel& kernel) {
    Kernel{kernel}(registers_of<64>{});
    __builtin_ia32_vzeroupper();
}

#endif

/// Calls `kernel(registers_of<...>{})`, a lambda with the head above. It has a use for registers of up to `Useful`
/// bytes: a kernel that is too short to pay for the choice says 0.
template <std::size_t Bytes, std::size_t Useful>
[[gnu::always_inline]] inline void with_registers(const auto& kernel) {
    if constexpr (Bytes != widest) {
        kernel(registers_of<Bytes>{});
#if CTNN_DETAIL_CHOOSES_TARGET && !defined(__NO_INLINE__)
    } else if constexpr (Useful > math::register_bytes) {
        std::uint8_t bytes = __atomic_load_n(&found_register_bytes, __ATOMIC_RELAXED);
        if (bytes == 0) [[unlikely]] {
            bytes = find_register_bytes();
        }
        if constexpr (Useful > 32) {
            if (bytes == 64) {
                return kernels::run_with_avx512(kernel);
            }
        }
        return bytes >= 32 ? kernels::run_with_avx2(kernel) : kernels::run_with_sse(kernel);
#endif
    } else {
        kernel(registers_of<math::register_bytes>{});
    }
}

} // namespace ctnn::kernels::inline CTNN_TARGET
