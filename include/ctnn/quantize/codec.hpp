// All that an int8 network holds beside its integers: how floats become its input, and its output becomes floats.
// Technique: a calibrated network has an encoding for each channel, and an imported one for each tensor that its ends
// are joined from. The two codecs have the same members, so the network takes either.
#pragma once

#include <ctnn/kernels/int8.hpp>
#include <ctnn/quantize/encoding.hpp>
#include <ctnn/quantize/encoding_plan.hpp>
#include <ctnn/quantize/origin.hpp>
#include <ctnn/quantize/status.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

/// Names a float that must be finite and above zero.
template <class T>
constexpr void scale_field(T& scale, auto& field) {
    using limits = std::numeric_limits<std::remove_cv_t<std::remove_extent_t<T>>>;
    field(scale, (limits::min)(), (limits::max)() / 1024);
}

template <class Graph>
struct calibrated_codec {
    using T = typename Graph::value_type;
    static constexpr std::size_t input_size = Graph::first::result::size;
    static constexpr channels inputs = encoding_plan_of<Graph>.layouts[0];
    static constexpr channels outputs = encoding_plan_of<Graph>.layouts[Graph::depth];

    encoder<T> encoders[inputs.count];
    T output_scales[outputs.count]{};
    std::int32_t output_zeros[outputs.count]{};
    std::uint32_t lost_output = 0;
    int8_status status = int8_status::no_rows;
    bool inputs_share = false;
    bool outputs_share = false;

    template <class Field>
    static constexpr void for_each_field(auto& self, Field& field) {
        field(self.inputs_share, 0, 1);
        field(self.outputs_share, 0, 1);
        for (auto& one : self.encoders) {
            scale_field(one.inverse, field);
            field(one.offset, INT32_MIN, INT32_MAX);
        }
        scale_field(self.output_scales, field);
        field(self.output_zeros, -0x1.8p30, 0x1.8p30);
        if constexpr (Field::reads) {
            self.status = int8_status::ok;
        }
    }

    [[nodiscard]] [[gnu::always_inline]] constexpr const encoder<T>& encoder_for(std::size_t index) const {
        return encoders[index / inputs.stride % inputs.count];
    }

    constexpr void encode(byte* bytes, const T* input, bool& all_numbers) const {
        if constexpr (inputs.count == 1 || reads_a_signal<Graph>) {
            if (inputs.count == 1 || inputs_share) {
                kernels::encode<input_size>(bytes, input, encoders[0], all_numbers);
                return;
            }
        }
        for (std::size_t i = 0; i < input_size; ++i) {
            bytes[i] = encoder_for(i)(input[i], all_numbers);
        }
    }

    [[nodiscard]] [[gnu::always_inline]] constexpr T decoded(byte level, std::size_t index) const {
        const std::size_t c = index / outputs.stride % outputs.count;
        return math::times(static_cast<T>(level - output_zeros[c]), output_scales[c]);
    }

    [[nodiscard]] constexpr int8_encoding input_encoding(std::size_t index) const {
        return int8::encoding_of(encoder_for(index));
    }

    [[nodiscard]] constexpr int8_encoding output_encoding(std::size_t index) const {
        return {output_scales[outputs.of(index)], output_zeros[outputs.of(index)]};
    }

    friend constexpr bool operator==(const calibrated_codec&, const calibrated_codec&) = default;
};

template <class Graph>
struct imported_codec {
    using T = typename Graph::value_type;

    struct tensor : definitions::dividing_encoder<T> {
        std::uint32_t size = 0;

        friend constexpr bool operator==(const tensor&, const tensor&) = default;
    };

    static constexpr std::uint32_t lost_output = 0;

    tensor inputs[origin_of<Graph>.inputs], outputs[origin_of<Graph>.outputs];
    int8_status status = int8_status::no_rows;
    bool outputs_share = true;

    template <class Field>
    static constexpr void for_each_field(auto& self, Field& field) {
        const auto name = [&](auto& tensors, std::size_t size) {
            for (auto& one : tensors) {
                field(one.size, 1, static_cast<double>(size));
                scale_field(one.scale, field);
                field(one.zero);
                size -= one.size;
            }
            return size == 0;
        };
        const bool fit = name(self.inputs, Graph::first::result::size) && name(self.outputs, Graph::last::result::size);
        if constexpr (Field::reads) {
            Field::require(fit);
            for (const tensor& one : self.outputs) {
                self.outputs_share &= one.scale == self.outputs[0].scale && one.zero == self.outputs[0].zero;
            }
            self.status = int8_status::ok;
        }
    }

    [[nodiscard]] constexpr const tensor& encoder_for(std::size_t index) const { return holding(inputs, index); }

    constexpr void encode(byte* __restrict bytes, const T* input, bool& all_numbers) const {
        for (std::size_t i = 0; i < Graph::first::result::size; ++i) {
            bytes[i] = encoder_for(i)(input[i], all_numbers);
        }
    }

    [[nodiscard]] [[gnu::always_inline]] constexpr T decoded(byte level, std::size_t index) const {
        const tensor& part = holding(outputs, index);
        return math::times(static_cast<T>(level - part.zero), part.scale);
    }

    [[nodiscard]] constexpr int8_encoding input_encoding(std::size_t index) const {
        return {encoder_for(index).scale, encoder_for(index).zero};
    }

    [[nodiscard]] constexpr int8_encoding output_encoding(std::size_t index) const {
        return {holding(outputs, index).scale, holding(outputs, index).zero};
    }

    friend constexpr bool operator==(const imported_codec&, const imported_codec&) = default;

private:
    template <std::size_t Count>
    [[gnu::always_inline]] static constexpr const tensor& holding(const tensor (&all)[Count], std::size_t index) {
        std::size_t i = 0;
        for (; i + 1 < Count && index >= all[i].size; ++i) {
            index -= all[i].size;
        }
        return all[i];
    }
};

template <class Graph>
using codec_for = std::conditional_t<imported<Graph>, imported_codec<Graph>, calibrated_codec<Graph>>;

} // namespace ctnn::detail::inline CTNN_TARGET::int8
