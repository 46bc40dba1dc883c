// Layers whose outputs each weigh one or two inputs, in integers: scale_shift, add and subtract.
// Technique: two scales become integer factors over one shared unit, so bytes of different encodings can be added.
#pragma once

#include <ctnn/layers/view.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/quantize/steps/step.hpp>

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
        const double weight = table.at[0].at[channel];
        const meaning given = source(index);
        return {given.scale * weight, given.anchor, math::times(given.value, weight) + table.at[1].at[channel]};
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

template <class Layer>
class scale_shift_step : public step_defaults {
public:
    template <class Table, class Source>
    constexpr int8_encoding convert(const Table& table, const observed& seen, const Source& source) {
        const scaled_source<Layer, Table, Source> scaled{table, source};
        double unit = 0;
        for (std::size_t c = 0; c < Layer::length; ++c) {
            unit = math::larger(unit, blend::unit_for(scaled(c * Layer::stride)));
        }
        const int8_encoding output = encoding_of_sums(seen.outputs, unit);
        for (std::size_t c = 0; c < Layer::length; ++c) {
            channels_[c] = blend::of(scaled(c * Layer::stride), {}, output);
        }
        return output;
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
template <class Layer, class Left, class Right>
class sum_step : public step_defaults {
public:
    constexpr int8_encoding convert(const auto& /*table*/, const observed& seen, const uniform_source& left,
                                    const uniform_source& right) {
        constexpr double w = Layer::operation::right_weight;
        const meaning a = left(0);
        const meaning b{right.scale * w, right(0).anchor, math::times(right(0).value, w)};
        const int8_encoding output = encoding_of_sums(seen.outputs, blend::unit_for(a, b));
        blend_ = blend::of(a, b, output);
        return output;
    }

    constexpr void forward(byte* y, const byte* a, const byte* b) const {
        for_each_element<broadcast_view(Left::output, Layer::output)>(
            [&](std::size_t i, std::size_t at) { y[i] = a[at]; });
        for_each_element<broadcast_view(Right::output, Layer::output)>(
            [&](std::size_t i, std::size_t at) { y[i] = blend_(y[i], b[at]); });
    }

    constexpr void bounds(byte_ranges y, byte_ranges a, byte_ranges b) const {
        forward(y.lower, a.lower, blend_.second < 0 ? b.upper : b.lower);
        forward(y.upper, a.upper, blend_.second < 0 ? b.lower : b.upper);
    }

    friend constexpr bool operator==(const sum_step&, const sum_step&) = default;

private:
    blend blend_;
};

} // namespace ctnn::detail::int8
