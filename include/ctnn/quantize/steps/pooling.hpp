// Pooling in integers, over the float layers' own windows.
// Technique: the float layer's walk takes a lambda, so bytes go through the same windows with no second geometry.
#pragma once

#include <ctnn/quantize/steps/step.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace ctnn::detail::int8 {

/// Bytes are in the order of their numbers, so the encoding stays.
template <class Layer>
struct max_pool_step : step_defaults {
    static constexpr std::size_t scratch_bytes = sizeof(typename Layer::places);

    constexpr int8_encoding convert(const auto& /*table*/, const observed& /*seen*/, const int8_encoding& source) {
        return source;
    }

    constexpr void forward(byte* y, const byte* x) const {
        Layer::for_each_window([&](std::size_t i, std::size_t /*position*/, const auto& read, std::size_t start) {
            byte largest = -128;
            for (std::size_t k = 0; k < read.count; ++k) {
                largest = x[start + read.at[k]] > largest ? x[start + read.at[k]] : largest;
            }
            y[i] = largest;
        });
    }
};

/// Means span less than their inputs do, so they are taken in fractions of a step, and encoded afresh.
template <class Layer>
class average_pool_step : public step_defaults {
    static constexpr std::int32_t fractions = 128;
    static constexpr std::size_t most_taps = 65'535;

    /// Listed by the compiler, since the layer gives each as a float.
    static constexpr auto divisors = [] {
        std::array<std::uint16_t, Layer::window.positions> listed{};
        for (std::size_t position = 0; position < listed.size(); ++position) {
            const auto divisor = Layer::divisor(position, Layer::window.taps_inside(position, false));
            listed[position] = static_cast<std::uint16_t>(divisor < most_taps ? divisor : most_taps);
        }
        return listed;
    }();

public:
    static constexpr meta::sentence complaint =
        meta::require(Layer::window.taps <= most_taps, "its window holds ", Layer::window.taps,
                      " numbers, but a 32-bit sum holds at most ", most_taps);
    static constexpr std::size_t scratch_bytes = sizeof(typename Layer::places);

    constexpr int8_encoding convert(const auto& /*table*/, const observed& seen, const int8_encoding& source) {
        const int8_encoding output = encoding_of_sums(seen.outputs, source.scale / fractions);
        zero_ = source.zero;
        rescale_ = rescale::of(source.scale / fractions, 0, output);
        return output;
    }

    constexpr void forward(byte* y, const byte* x) const {
        Layer::for_each_window([&](std::size_t i, std::size_t position, const auto& read, std::size_t start) {
            std::int32_t total = 0;
            for (std::size_t k = 0; k < read.count; ++k) {
                total += x[start + read.at[k]] - zero_;
            }
            y[i] = rescale_(total * fractions / divisors[position]);
        });
    }

    friend constexpr bool operator==(const average_pool_step&, const average_pool_step&) = default;

private:
    std::int32_t zero_ = 0;
    rescale rescale_;
};

} // namespace ctnn::detail::int8
