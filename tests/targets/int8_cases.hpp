// int8 computations whose every bit must be the same everywhere, in the form of ../equal_bits/cases.hpp.
#pragma once

#include "../equal_bits/cases.hpp"
#include "../quantize/networks.hpp"

#include <cstdint>
#include <span>

namespace cases {

/// Calibrates on three rows, and runs those and a fourth.
template <class Net>
constexpr std::uint64_t quantizes(std::uint64_t seed) {
    const auto rows = int8_networks::random_inputs<Net, 4>(seed);
    const auto in_int8 = quantize(int8_networks::drawn<Net>(seed), std::span(rows).first(3));
    fingerprint seen;
    for (const auto& row : rows) {
        seen << in_int8(row.input);
    }
    return in_int8 ? seen.hash : 0;
}

inline constexpr pinned_case in_int8[] = {
    {"int8 layers", quantizes<int8_networks::layered>, 0x8F680C9DA91D6C9B},
    {"int8 windows", quantizes<int8_networks::windowed>, 0x72DFC12656EE3706},
    {"int8 graph", quantizes<int8_networks::branched>, 0x7DD99500550292E8},
    {"int8 long sums", quantizes<network<input<523>, dense<3>>>, 0x7B4CD20ECEB58596},
};

} // namespace cases
