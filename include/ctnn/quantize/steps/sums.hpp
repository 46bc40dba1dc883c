// Layers whose outputs each weigh one or two inputs, in integers: scale_shift, add and subtract.
// Technique: two scales become integer factors over one shared unit, so bytes of different encodings can be added.
#pragma once

#include <ctnn/layers/view.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/quantize/steps/step.hpp>
#include <ctnn/quantize/words.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::detail::int8 {

/// A scale_shift layer's view of its source: the same bytes, which now stand for its outputs.
template <class Layer, class Table, class Source>
struct scaled_source {
    const Table& table;
    Source source;

    constexpr meaning operator()(std::size_t index) const {
        const std::size_t channel = index / Layer::stride % Layer::length;
        const auto weight = table.at[0].at[channel];
        const auto bias = table.at[1].at[channel];
        const meaning given = source(index);
        if (given.scale == 0) { // A constant may be huge, so it is rounded just as the float layer rounds it.
            return {0, given.anchor, math::times(weight, static_cast<decltype(weight)>(given.value)) + bias};
        }
        return {given.scale * weight, given.anchor, math::times<double>(given.value, weight) + bias};
    }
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
        return {first, second, rescale::of(unit, a.value + b.value - at_anchors, to)};
    }

    [[gnu::always_inline]] constexpr byte operator()(byte a, byte b = 0) const {
        return to_byte((first * a) + (second * b));
    }

    friend constexpr bool operator==(const blend&, const blend&) = default;
};

/// Chooses the encodings of `output`, and the blends that give them. `terms(i)` tells what blend i adds up.
template <std::size_t Count>
constexpr void convert_blends(blend (&blends)[Count], const step_output& output, const auto& terms) {
    const std::size_t count = output.layout.count;
    for (std::size_t c = 0; c < count; ++c) {
        double unit = 0;
        for (std::size_t i = c; i < Count; i += count) {
            const two<meaning> added = terms(i);
            unit = math::larger(unit, blend::unit_for(added.first, added.second));
        }
        output.span(c, unit);
    }
    for (std::size_t i = 0; i < Count; ++i) {
        const two<meaning> added = terms(i);
        blends[i] = blend::of(added.first, added.second, output.encodings[i % count]);
    }
}

template <class Layer, bool PerChannel = false>
class scale_shift_step : public step_defaults {
public:
    using per_channel = scale_shift_step<Layer, true>;

    static constexpr auto takes = Layer::lines == 1 ? source_encodings::per_number : source_encodings::shared;

    static constexpr channels output_channels(const channels& /*of_source*/) {
        return {PerChannel ? Layer::length : 1, Layer::stride};
    }

    template <class Table, class Source>
    constexpr void convert(const step_output& output, const Table& table, const Source& source) {
        const scaled_source<Layer, Table, Source> scaled{table, source};
        convert_blends(channels_, output, [&](std::size_t c) { return two<meaning>{scaled(c * Layer::stride), {}}; });
    }

    constexpr void forward(byte* y, const byte* x) const {
        Layer::for_each_place([&](std::size_t i, std::size_t c) { y[i] = channels_[c](x[i]); });
    }

    constexpr void bounds(byte_ranges y, byte_ranges x) const {
        Layer::for_each_place([&](std::size_t i, std::size_t c) {
            const bool falls = channels_[c].first < 0;
            y.lower[i] = channels_[c]((falls ? x.upper : x.lower)[i]);
            y.upper[i] = channels_[c]((falls ? x.lower : x.upper)[i]);
        });
    }

    friend constexpr bool operator==(const scale_shift_step&, const scale_shift_step&) = default;

private:
    blend channels_[Layer::length];
};

/// `a + w b`, where `Left` and `Right` are the layers that give a and b.
template <class Layer, class Left, class Right, bool PerChannel = false>
class sum_step : public step_defaults {
    static constexpr std::size_t size = Layer::output.size();
    static constexpr std::size_t encodings = PerChannel ? size : 1;

    /// A blend for each number suits a list of measurements, and would cost a whole picture too much flash.
    static constexpr bool separable = size <= 64 && Left::output.size() == size && Right::output.size() == size;

public:
    using per_channel = sum_step<Layer, Left, Right, separable>;

    static constexpr auto takes = PerChannel ? source_encodings::per_number : source_encodings::shared;
    static constexpr channels output_channels(const channels& /*of_source*/) { return {encodings, 1}; }

    constexpr void convert(const step_output& output, const auto& /*table*/, const auto& left, const auto& right) {
        convert_blends(blends_, output, [&](std::size_t i) {
            const meaning b = right(i);
            return two<meaning>{left(i), {b.scale * weight, b.anchor, math::times(b.value, weight)}};
        });
    }

    constexpr void forward(byte* y, const byte* a, const byte* b) const {
        for_each_element<broadcast_view(Left::output, Layer::output)>(
            [&](std::size_t i, std::size_t at) { y[i] = a[at]; });
        for_each_element<broadcast_view(Right::output, Layer::output)>(
            [&](std::size_t i, std::size_t at) { y[i] = blends_[PerChannel ? i : 0](y[i], b[at]); });
    }

    constexpr void bounds(byte_ranges y, byte_ranges a, byte_ranges b) const {
        forward(y.lower, a.lower, weight < 0 ? b.upper : b.lower);
        forward(y.upper, a.upper, weight < 0 ? b.lower : b.upper);
    }

    friend constexpr bool operator==(const sum_step&, const sum_step&) = default;

private:
    static constexpr double weight = Layer::operation::right_weight;

    blend blends_[encodings];
};

} // namespace ctnn::detail::int8
