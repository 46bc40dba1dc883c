// Adds two large tensors of bytes, on any processor.
// Technique: a byte has 256 values, so two of the three requantisations become tables that are filled once a call.
#pragma once

#include <ctnn/definitions/int8.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::kernels::inline CTNN_TARGET {

struct [[gnu::may_alias]] addend_tables {
    /// Fewer sums than this do not pay for the tables.
    static constexpr std::size_t least_sums = 1024;

    std::int32_t left[256], right[256];
};

/// `to_byte` takes a sum with its bias.
template <std::size_t Count, int Sign>
[[gnu::always_inline]] inline void add_by_tables(addend_tables& tables, std::int8_t* y, const std::int8_t* a,
                                                 const std::int8_t* b, const definitions::int8_adder& adder,
                                                 const auto& to_byte) {
    for (std::size_t i = 0; i < 256; ++i) {
        tables.left[i] = adder.left(static_cast<std::int8_t>(i)) + adder.to_byte.biases[0];
        tables.right[i] = Sign * adder.right(static_cast<std::int8_t>(i));
    }
    const std::int32_t* left = tables.left;
    const std::int32_t* right = tables.right;
    asm("" : "+r"(right)); // Or GCC finds it anew for each byte.
#pragma GCC unroll 4
    for (std::size_t i = 0; i != Count; ++i) {
        y[i] = to_byte(left[static_cast<std::uint8_t>(a[i])] + right[static_cast<std::uint8_t>(b[i])]);
    }
}

} // namespace ctnn::kernels::inline CTNN_TARGET
