// Layers whose outputs each weigh one or two inputs, in integers: scalings and sums.
// Technique: two scales become integer factors over one shared unit, so bytes of different encodings can be added.
#pragma once

#include <ctnn/definitions/views.hpp>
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

struct addends {
    meaning first, second;
};

/// Two bytes times integer factors, as a byte of another encoding.
struct blend {
    /// The larger factor. It leaves the smaller one 12 bits, and the output may be 2,000 times finer than an input.
    static constexpr double resolution = 4096;

    std::int16_t first = 0;
    std::int16_t second = 0;
    rescale to_byte;

    static constexpr double unit_for(const meaning& a, const meaning& b = {}) {
        return math::quotient(math::larger(math::absolute(a.scale), math::absolute(b.scale)), resolution);
    }

    static constexpr blend of(const meaning& a, const meaning& b, const int8_encoding& to) {
        const double unit = math::larger(unit_for(a, b), to.scale * rescale::least_ratio);
        const auto first = static_cast<std::int16_t>(nearest(math::quotient(a.scale, unit)));
        const auto second = static_cast<std::int16_t>(nearest(math::quotient(b.scale, unit)));
        const double at_anchors = math::times(unit, (first * a.anchor) + (second * b.anchor));
        return {first, second, rescale_to(unit, a.value + b.value - at_anchors, to)};
    }

    [[gnu::always_inline]] constexpr byte operator()(byte a, byte b = 0) const {
        return kernels::requantize((first * a) + (second * b), to_byte);
    }

    friend constexpr bool operator==(const blend&, const blend&) = default;
};

/// Chooses the encodings of `output`, and the blends that give them. `terms(i)` tells what blend i adds up.
template <std::size_t Count>
constexpr void convert_blends(blend (&blends)[Count], const layer_output& output, const auto& terms) {
    const std::size_t count = output.layout.count;
    for (std::size_t c = 0; c < count; ++c) {
        double unit = 0;
        for (std::size_t i = c; i < Count; i += count) {
            const addends added = terms(i);
            unit = math::larger(unit, blend::unit_for(added.first, added.second));
        }
        output.span(c, unit);
    }
    for (std::size_t i = 0; i < Count; ++i) {
        const addends added = terms(i);
        blends[i] = blend::of(added.first, added.second, output.encodings[i % count]);
    }
}

/// Over `Size` numbers, in `Length` channels that lie `Stride` apart.
template <std::size_t Size, std::size_t Length, std::size_t Stride, bool PerChannel = false>
class integer_scaling : public integer_layer_defaults {
public:
    using per_channel = integer_scaling<Size, Length, Stride, true>;

    static constexpr auto takes = Size == Length ? source_encodings::per_number : source_encodings::shared;

    static constexpr channels output_channels(const channels& /*of_source*/) {
        return {PerChannel ? Length : 1, Stride};
    }

    constexpr void convert(const layer_output& output, const auto& table, const auto& source) {
        convert_blends(channels_, output,
                       [&](std::size_t c) { return addends{scaled(source(c * Stride), table, c), {}}; });
    }

    constexpr void forward(byte* y, const byte* x) const {
        for (std::size_t i = 0; i < Size; ++i) {
            y[i] = channels_[i / Stride % Length](x[i]);
        }
    }

    constexpr void bounds(byte_ranges y, byte_ranges x) const {
        for (std::size_t i = 0; i < Size; ++i) {
            const blend& channel = channels_[i / Stride % Length];
            const bool falls = channel.first < 0;
            y.lower[i] = channel((falls ? x.upper : x.lower)[i]);
            y.upper[i] = channel((falls ? x.lower : x.upper)[i]);
        }
    }

    friend constexpr bool operator==(const integer_scaling&, const integer_scaling&) = default;

private:
    blend channels_[Length];
};

/// `a + Weight b`, where a has the shape `Left` and b the shape `Right`.
template <tensor_shape Output, tensor_shape Left, tensor_shape Right, double Weight, bool PerChannel = false>
class integer_sum : public integer_layer_defaults {
    static constexpr std::size_t size = Output.size();
    static constexpr std::size_t encodings = PerChannel ? size : 1;

    /// A blend for each number suits a list of measurements, and would cost a whole picture too much flash.
    static constexpr bool separable = size <= 64 && Left.size() == size && Right.size() == size;

public:
    using per_channel = integer_sum<Output, Left, Right, Weight, separable>;

    static constexpr auto takes = PerChannel ? source_encodings::per_number : source_encodings::shared;
    static constexpr channels output_channels(const channels& /*of_source*/) { return {encodings, 1}; }

    constexpr void convert(const layer_output& output, const auto& /*table*/, const auto& left, const auto& right) {
        convert_blends(blends_, output, [&](std::size_t i) {
            const meaning b = right(i);
            return addends{left(i), {b.scale * Weight, b.anchor, math::times(b.value, Weight)}};
        });
    }

    constexpr void forward(byte* y, const byte* a, const byte* b) const {
        for_each_element<broadcast_view(Left, Output)>([&](std::size_t i, std::size_t at) { y[i] = a[at]; });
        for_each_element<broadcast_view(Right, Output)>(
            [&](std::size_t i, std::size_t at) { y[i] = blends_[PerChannel ? i : 0](y[i], b[at]); });
    }

    constexpr void bounds(byte_ranges y, byte_ranges a, byte_ranges b) const {
        forward(y.lower, a.lower, Weight < 0 ? b.upper : b.lower);
        forward(y.upper, a.upper, Weight < 0 ? b.lower : b.upper);
    }

    friend constexpr bool operator==(const integer_sum&, const integer_sum&) = default;

private:
    blend blends_[encodings];
};

} // namespace ctnn::detail::inline CTNN_TARGET::int8
