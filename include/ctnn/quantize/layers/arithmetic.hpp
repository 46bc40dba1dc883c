// Sums and products of two tensors, in integers.
// Technique: a sum brings both scales to one far finer unit, so that bytes of different encodings can be added. A
// product needs no such step, since its scale is the product of theirs.
#pragma once

#include <ctnn/definitions/views.hpp>
#include <ctnn/kernels/int8.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/quantize/layers/integer_layer.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

/// Calls `visit(index in the output, index in a, index in b)`, where a and b broadcast.
template <tensor_shape Output, tensor_shape Left, tensor_shape Right>
constexpr void for_each_pair(const auto& visit) {
    if constexpr (Left.size() == Output.size()) {
        for_each_element<broadcast_view(Right, Output)>([&](std::size_t i, std::size_t b) { visit(i, i, b); });
    } else {
        constexpr view right = broadcast_view(Right, Output);
        for_each_element<broadcast_view(Left, Output)>(
            [&](std::size_t i, std::size_t a) { visit(i, a, Right.size() == Output.size() ? i : place_in(right, i)); });
    }
}

/// `a + Weight b`, where a has the shape `Left` and b the shape `Right`.
template <tensor_shape Output, tensor_shape Left, tensor_shape Right, double Weight, bool PerChannel = false>
struct integer_sum : integer_layer_defaults {
    using adder = definitions::int8_adder;
    static constexpr std::size_t size = Output.size();
    static constexpr std::size_t encodings = PerChannel ? size : 1;
    static constexpr int sign = Weight < 0 ? -1 : 1;
    static constexpr bool broadcasts = Left.size() != size || Right.size() != size;

    /// An adder for each number suits a list of measurements, and would cost a whole picture too much flash.
    using per_channel = integer_sum<Output, Left, Right, Weight, size <= 64 && !broadcasts>;
    using scratch_space = kernels::int8_add_scratch<broadcasts ? 0 : size>;

    static constexpr auto takes = PerChannel ? source_encodings::per_number : source_encodings::shared;
    static constexpr channels output_channels(const channels& /*of_source*/) { return {encodings, 1}; }

    adder adders[encodings];

    constexpr void convert(const layer_output& output, const auto& /*table*/, const auto& left, const auto& right) {
        const auto least_unit = [&](std::size_t i) {
            return 2 * math::larger(left(i).scale, right(i).scale * (sign * Weight)) / adder::fractions;
        };
        const std::size_t distinct = output.layout.count;
        for (std::size_t c = 0; c < distinct; ++c) {
            double unit = 0;
            for (std::size_t i = c; i < encodings; i += distinct) {
                unit = math::larger(unit, least_unit(i));
            }
            output.span(c, unit);
        }
        for (std::size_t i = 0; i < encodings; ++i) {
            const int8_encoding& to = output.encodings[i % distinct];
            const double unit = math::larger(least_unit(i), to.scale * least_ratio);
            const meaning a = left(i);
            const meaning b = right(i);
            adders[i].left = {a.anchor, ratio::of(a.scale / (unit * adder::fractions))};
            adders[i].right = {b.anchor, ratio::of(b.scale * (sign * Weight) / (unit * adder::fractions))};
            rescale_to(adders[i].to_byte, 0, unit, a.value + math::times(b.value, Weight), to);
        }
    }

    template <class Field>
    static constexpr void for_each_field(auto& self, Field& field) {
        for (auto& one : self.adders) {
            for (auto* side : {&one.left, &one.right}) {
                field(side->zero);
                field(side->to_unit.multiplier, 0, INT32_MAX);
                field(side->to_unit.exponent, -31, 0);
                settle_ratio<Field>(side->to_unit.multiplier, side->to_unit.exponent,
                                    side->to_unit.multiplier == 1 << 30);
            }
            rescaling_fields(one.to_byte, field);
        }
    }

    [[gnu::always_inline]] constexpr void forward(scratch_space& room, byte* y, const byte* a, const byte* b) const {
        if constexpr (broadcasts || PerChannel) {
            add(y, a, b);
        } else {
            kernels::int8_add<size, sign>(room, y, a, b, adders[0]);
        }
    }

    constexpr void bounds(byte_ranges y, byte_ranges a, byte_ranges b) const {
        add(y.lower, a.lower, sign < 0 ? b.upper : b.lower);
        add(y.upper, a.upper, sign < 0 ? b.lower : b.upper);
    }

    friend constexpr bool operator==(const integer_sum&, const integer_sum&) = default;

private:
    constexpr void add(byte* y, const byte* a, const byte* b) const {
        for_each_pair<Output, Left, Right>([&](std::size_t i, std::size_t in_a, std::size_t in_b) {
            y[i] = adders[i % encodings].template operator()<sign>(a[in_a], b[in_b]);
        });
    }
};

/// `a b`, as in a gate.
template <tensor_shape Output, tensor_shape Left, tensor_shape Right>
struct integer_product : integer_layer_defaults {
    static constexpr bool pads = true;

    rescaling<1, 1, true> to_byte;
    byte left_zero = 0, right_zero = 0;

    constexpr void convert(const layer_output& output, const auto& /*table*/, const auto& left, const auto& right) {
        const double unit = math::times(left(0).scale, right(0).scale);
        left_zero = left(0).anchor;
        right_zero = right(0).anchor;
        rescale_to(to_byte, 0, unit, 0, output.span(0, unit));
    }

    static constexpr void for_each_field(auto& self, auto& field) {
        field(self.left_zero);
        field(self.right_zero);
        rescaling_fields(self.to_byte, field);
    }

    constexpr void forward(byte* __restrict y, const byte* a, const byte* b) const {
        for_each_pair<Output, Left, Right>(
            [&](std::size_t i, std::size_t in_a, std::size_t in_b) { y[i] = product(a[in_a], b[in_b]); });
    }

    /// A product has its extremes at the corners.
    constexpr void bounds(byte_ranges y, byte_ranges a, byte_ranges b) const {
        for_each_pair<Output, Left, Right>([&](std::size_t i, std::size_t in_a, std::size_t in_b) {
            y.lower[i] = y.upper[i] = product(a.lower[in_a], b.lower[in_b]);
            for (const byte corner : {product(a.lower[in_a], b.upper[in_b]), product(a.upper[in_a], b.lower[in_b]),
                                      product(a.upper[in_a], b.upper[in_b])}) {
                y.lower[i] = corner < y.lower[i] ? corner : y.lower[i];
                y.upper[i] = corner > y.upper[i] ? corner : y.upper[i];
            }
        });
    }

    friend constexpr bool operator==(const integer_product&, const integer_product&) = default;

private:
    [[nodiscard]] [[gnu::always_inline]] constexpr byte product(byte a, byte b) const {
        return kernels::requantize((a - left_zero) * (b - right_zero), to_byte);
    }
};

} // namespace ctnn::detail::inline CTNN_TARGET::int8
