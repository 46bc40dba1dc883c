// TFLite's integer arithmetic on one byte, for the tables that the importer fills.
#pragma once

#include <ctnn/definitions/int8.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <compare>
#include <cstdint>
#include <functional>

namespace ctnn::importer::int8 {

using definitions::multiplied, definitions::ratio;

// The byte q stands for scale (q - zero). Bytes without a sign are these with 128 added, as is their zero point.
struct encoding {
    double scale = 1;
    std::int32_t zero = 0;

    friend auto operator<=>(const encoding&, const encoding&) = default;
};

inline std::int32_t saturated(std::int64_t x) {
    return static_cast<std::int32_t>(std::clamp<std::int64_t>(x, -128, 127));
}

// A function from bytes to bytes.
class byte_table {
public:
    // It saturates what `function` gives. By default it changes nothing.
    explicit byte_table(const std::function<std::int64_t(std::int32_t)>& function = std::identity{}) {
        for (std::int32_t byte = -128; std::int8_t& entry : entries_) {
            entry = static_cast<std::int8_t>(saturated(function(byte++)));
        }
    }

    std::int32_t operator()(std::int32_t byte) const { return entries_.at(static_cast<std::uint8_t>(byte + 128)); }

    [[nodiscard]] bool changes_nothing() const { return *this == byte_table{}; }

    friend auto operator<=>(const byte_table&, const byte_table&) = default;

private:
    std::array<std::int8_t, 256> entries_{};
};

// From one encoding to another, with one factor above zero and one below, as QUANTIZE and LEAKY_RELU have it.
byte_table hinge_table(const encoding& from, const encoding& to, double above, double below);

// HARD_SWISH, which TFLite computes in 16 bits.
byte_table hard_swish_table(const encoding& from, const encoding& to);

// MEAN's ratio, which has the division by `count` in it.
ratio mean_ratio(ratio between_scales, std::int64_t count);

} // namespace ctnn::importer::int8
