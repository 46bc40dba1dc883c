// A factor and a shift for each channel, in integers.
// Technique: a byte is first multiplied by 4096, so that the shift, which is a whole number, has fractions of a level.
#pragma once

#include <ctnn/kernels/int8.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/quantize/layers/integer_layer.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

/// What a byte stands for after a channel's factor and shift, which are the two rows of `table`.
constexpr meaning scaled(const meaning& given, const auto& table, std::size_t channel) {
    const auto factor = table.at[0].at[channel];
    const auto shift = table.at[1].at[channel];
    if (given.scale == 0) { // A constant may be huge, so it is rounded just as the float layer rounds it.
        return {0, given.anchor, math::times(factor, static_cast<decltype(factor)>(given.value)) + shift};
    }
    return {given.scale * factor, given.anchor, math::times<double>(given.value, factor) + shift};
}

/// Brings bytes of `Count` meanings to the encodings of an output.
template <std::size_t Count>
struct recoding {
    /// The output may be 2,000 times finer than an input.
    static constexpr double resolution = 4096;

    rescaling<Count> to_bytes;
    std::int16_t factors[Count]{};

    /// Chooses the encodings of `output`, and takes `meaning_of(i)` to each in turn.
    constexpr void convert(const layer_output& output, const auto& meaning_of) {
        const std::size_t distinct = output.layout.count;
        for (std::size_t c = 0; c < distinct; ++c) {
            double scale = 0;
            for (std::size_t i = c; i < Count; i += distinct) {
                scale = math::larger(scale, math::absolute(meaning_of(i).scale));
            }
            output.span(c, scale / resolution);
        }
        for (std::size_t i = 0; i < Count; ++i) {
            set(i, meaning_of(i), output.encodings[i % distinct]);
        }
    }

    constexpr void set(std::size_t i, const meaning& from, const int8_encoding& to) {
        const double unit = math::larger(math::absolute(from.scale) / resolution, to.scale * least_ratio);
        factors[i] = static_cast<std::int16_t>(nearest(math::quotient(from.scale, unit)));
        rescale_to(to_bytes, i, unit, from.value - math::times(unit, factors[i] * from.anchor), to);
    }

    static constexpr void for_each_field(auto& self, auto& field) {
        field(self.factors, -resolution, resolution);
        rescaling_fields(self.to_bytes, field);
    }

    [[gnu::always_inline]] constexpr byte operator()(byte x, std::size_t i) const {
        return kernels::requantize(factors[i] * x, to_bytes, i);
    }

    friend constexpr bool operator==(const recoding&, const recoding&) = default;
};

/// Over `Size` numbers, in `Length` channels that lie `Stride` apart.
template <std::size_t Size, std::size_t Length, std::size_t Stride, bool PerChannel = false>
struct integer_scaling : integer_layer_defaults {
    using per_channel = integer_scaling<Size, Length, Stride, true>;

    static constexpr auto takes = Size == Length ? source_encodings::per_number : source_encodings::shared;
    static constexpr channels scaled_channels{Length, Stride};

    static constexpr channels output_channels(const channels& /*of_source*/) {
        return {PerChannel ? Length : 1, Stride};
    }

    recoding<Length> recoded;

    constexpr void convert(const layer_output& output, const auto& table, const auto& source) {
        recoded.convert(output, [&](std::size_t c) { return scaled(source(c * Stride), table, c); });
    }

    static constexpr void for_each_field(auto& self, auto& field) {
        recoding<Length>::for_each_field(self.recoded, field);
    }

    constexpr void forward(byte* __restrict y, const byte* x) const {
        for (std::size_t run = 0; run < Size / Stride; ++run) {
            for (std::size_t i = run * Stride; i < (run + 1) * Stride; ++i) {
                y[i] = recoded(x[i], run % Length);
            }
        }
    }

    constexpr void bounds(byte_ranges y, byte_ranges x) const {
        for (std::size_t i = 0; i < Size; ++i) {
            const std::size_t c = i / Stride % Length;
            const bool falls = recoded.factors[c] < 0;
            y.lower[i] = recoded((falls ? x.upper : x.lower)[i], c);
            y.upper[i] = recoded((falls ? x.lower : x.upper)[i], c);
        }
    }

    friend constexpr bool operator==(const integer_scaling&, const integer_scaling&) = default;
};

} // namespace ctnn::detail::inline CTNN_TARGET::int8
