// Layers that only move numbers, in integers.
// Technique: the compiler runs the float layer once on inputs that hold their own numbers, and so learns where each
// goes.
#pragma once

#include <ctnn/layers/parameters.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/math/values.hpp>
#include <ctnn/quantize/steps/step.hpp>
#include <ctnn/quantize/steps/sums.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace ctnn::detail::int8 {

/// Where each output of `Layer` comes from, with its sources counted as if they lay end to end.
template <class T, class Layer, std::size_t... Sizes>
struct routes {
    static constexpr std::size_t size = Layer::output.size();
    static constexpr std::size_t padding = (Sizes + ...); ///< Stands for the layer's constant.

    std::conditional_t<(padding < 65'536), std::uint16_t, std::uint32_t> from[size];
    T constant = 0;
    std::size_t constants = 0; ///< Counts a change of value, so it is at most 1 if there is only one.
    bool in_place = sizeof...(Sizes) == 1;

    constexpr routes() {
        const auto moved = move_numbers(1);
        const auto negated = move_numbers(-1);
        for (std::size_t i = 0; i < size; ++i) {
            const bool is_constant = !math::is_finite(moved.at[i]) || moved.at[i] == negated.at[i];
            if (is_constant && (constants == 0 || moved.at[i] != constant)) {
                constant = moved.at[i];
                ++constants;
            }
            from[i] = static_cast<std::remove_extent_t<decltype(from)>>(
                is_constant ? padding : static_cast<std::size_t>(moved.at[i]) - 1);
            in_place = in_place && !is_constant && from[i] == i;
        }
    }

private:
    template <std::size_t Size>
    static constexpr math::values<T, Size> count_on(T& last, T step) {
        math::values<T, Size> numbers;
        for (T& number : numbers.at) {
            number = last += step;
        }
        return numbers;
    }

    /// Braces number the sources from left to right.
    struct mover {
        math::values<T, size> moved;
        constexpr mover(const math::values<T, Sizes>&... x) { Layer::forward(no_parameters{}, moved, x...); }
    };

    static constexpr math::values<T, size> move_numbers(T step) {
        T last = 0;
        return mover{count_on<Sizes>(last, step)...}.moved;
    }
};

template <class T, class Layer, std::size_t... Sizes>
inline constexpr routes<T, Layer, Sizes...> routes_of{};

/// One source and no constant: the bytes keep their encoding.
template <class T, class Layer, std::size_t Size>
struct copy_step : step_defaults {
    static constexpr auto& found = routes_of<T, Layer, Size>;
    using per_channel = copy_step;

    static constexpr auto takes = source_encodings::as_output;
    static constexpr bool keeps_encoding = true;

    static constexpr channels output_channels(const channels& of_source) {
        return found.in_place || of_source.count == 1 ? of_source : channels{found.size, 1};
    }

    constexpr void convert(const step_output& output, const auto& /*table*/, const encoded_tensor& source) {
        output.keep(source, [](std::size_t i) { return found.from[i]; });
    }

    constexpr void forward(byte* y, const byte* x) const {
        for (std::size_t i = 0; i < found.size; ++i) {
            if constexpr (found.in_place) {
                y[i] = x[i];
            } else {
                y[i] = x[found.from[i]];
            }
        }
    }
};

/// A join or a padding. Each source is brought to the output's encoding, or else every number keeps its own.
template <class T, class Layer, bool PerChannel, std::size_t... Sizes>
class basic_merge_step : public step_defaults {
    static constexpr auto& found = routes_of<T, Layer, Sizes...>;

public:
    static constexpr meta::sentence complaint = meta::require(found.constants <= 1 && math::is_finite(found.constant),
                                                              "int8 can pad only with one finite number");

    using per_channel = basic_merge_step<T, Layer, true, Sizes...>;

    static constexpr auto takes = PerChannel ? source_encodings::as_output : source_encodings::shared;
    static constexpr channels output_channels(const channels& /*of_source*/) {
        return {PerChannel ? found.size : 1, 1};
    }

    constexpr void convert(const step_output& output, const auto& /*table*/, const auto&... source) {
        const encoded_tensor sources[] = {source...};
        if (output.layout.count == 1) {
            convert_blends(blends_, output, [&](std::size_t s) { return two<meaning>{sources[s](0), {}}; });
            constant_ = encoded(found.constant, output.encodings[0]);
            return;
        }
        for (blend& unchanged : blends_) {
            unchanged = blend::of(meaning::of({}), {}, {});
        }
        const int8_encoding of_constant = spanning(math::range::of(found.constant));
        constant_ = encoded(found.constant, of_constant);
        for (std::size_t i = 0; i < found.size; ++i) {
            const origin from = origin_of(i);
            output.encodings[i] = from.source == padded ? of_constant : sources[from.source].encoding_of(from.index);
        }
    }

    constexpr void forward(byte* y, const auto*... x) const {
        const byte* const sources[] = {x...};
        for (std::size_t i = 0; i < found.size; ++i) {
            const origin from = origin_of(i);
            y[i] = from.source == padded ? constant_ : blends_[from.source](sources[from.source][from.index]);
        }
    }

    static constexpr std::size_t scratch_bytes = sizeof...(Sizes) * (sizeof(byte*) + sizeof(std::size_t));

    friend constexpr bool operator==(const basic_merge_step&, const basic_merge_step&) = default;

private:
    static constexpr std::size_t padded = sizeof...(Sizes); ///< The source of the layer's constant.
    static constexpr std::size_t sizes[sizeof...(Sizes)] = {Sizes...};

    struct origin {
        std::size_t source, index;
    };

    [[gnu::always_inline]] static constexpr origin origin_of(std::size_t output) {
        origin from{0, found.from[output]};
        while (from.source != padded && from.index >= sizes[from.source]) {
            from.index -= sizes[from.source++];
        }
        return from;
    }

    blend blends_[sizeof...(Sizes)];
    byte constant_ = 0;
};

template <class T, class Layer, std::size_t... Sizes>
using merge_step = basic_merge_step<T, Layer, false, Sizes...>;

} // namespace ctnn::detail::int8
