// Numbers as model files store them: packed, with the lowest byte first.
#pragma once

#include "refusal.hpp"
#include "value.hpp"

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string_view>
#include <vector>

namespace ctnn::importer::onnx {

// IEEE's half precision: a sign, 5 bits of exponent and 10 of fraction.
struct float16 {
    std::uint16_t bits;

    operator double() const {
        using limits = std::numeric_limits<double>;
        const int exponent = (bits >> 10) & 31;
        const int fraction = bits & 1023;
        const double size = exponent == 31  ? (fraction == 0 ? limits::infinity() : limits::quiet_NaN())
                            : exponent == 0 ? std::ldexp(fraction, -24)
                                            : std::ldexp(1024 + fraction, exponent - 25);
        return (bits >> 15) == 0 ? size : -size;
    }
};

// The upper half of a float.
struct bfloat16 {
    std::uint16_t bits;

    operator double() const { return std::bit_cast<float>(std::uint32_t{bits} << 16); }
};

template <class Stored>
std::vector<double> numbers_in_bytes(std::string_view bytes, std::size_t count) {
    static_assert(std::endian::native == std::endian::little);
    if (bytes.size() != count * sizeof(Stored)) {
        throw refusal("it has {} bytes, but its shape needs {}", bytes.size(), count * sizeof(Stored));
    }
    std::vector<double> list(count);
    for (std::size_t i = 0; i < count; ++i) {
        Stored number;
        std::memcpy(&number, bytes.data() + (i * sizeof number), sizeof number);
        list[i] = static_cast<double>(number);
    }
    return list;
}

inline value without_nan(const value& tensor) {
    for (std::size_t i = 0; tensor.data && i < tensor.data->size(); ++i) {
        if (std::isnan((*tensor.data)[i])) {
            throw refusal("element {} is NaN", i);
        }
    }
    return tensor;
}

} // namespace ctnn::importer::onnx
