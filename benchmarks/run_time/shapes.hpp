// The networks to be timed, in no library's terms. Every side builds them from the same flat parameters.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace bench {

/// The number at `place` of a fixed sequence that is spread evenly over [-1, 1).
constexpr float noise(std::uint64_t place) {
    std::uint64_t bits = (place + 1) * 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 31U)) * 0xBF58476D1CE4E5B9;
    return (static_cast<float>(bits >> 40U) * 0x1p-23F) - 1;
}

/// Appends `count` parameters, at a scale that keeps a sum of `fan_in` terms near 1.
inline void draw(std::vector<float>& parameters, std::size_t count, std::size_t fan_in) {
    const float limit = std::sqrt(3.0F / static_cast<float>(fan_in));
    for (std::size_t i = 0; i < count; ++i) {
        parameters.push_back(noise(parameters.size() + 1'000'000) * limit);
    }
}

enum class curve { linear, relu, sigmoid, tanh };

/// Dense layers. The last is linear, unless the others are sigmoids. Parameters are in PyTorch's order throughout.
template <curve Hidden, std::size_t Inputs, std::size_t... Widths>
struct stack {
    static constexpr std::size_t depth = sizeof...(Widths);
    static constexpr std::array<std::size_t, depth + 1> widths{Inputs, Widths...};
    static constexpr std::size_t inputs = Inputs;
    static constexpr std::size_t outputs = widths[depth];

    static constexpr curve activation(std::size_t layer) {
        return layer + 1 < depth || Hidden == curve::sigmoid ? Hidden : curve::linear;
    }

    static std::string name() {
        std::string text = std::to_string(Inputs);
        for (std::size_t first = 1, end = 1; first <= depth; first = end) {
            while (end <= depth && widths[end] == widths[first]) {
                ++end;
            }
            end = end - first > 2 ? end : first + 1;
            text += '-' + std::to_string(widths[first]) + (end - first > 1 ? 'x' + std::to_string(end - first) : "");
        }
        return text + (Hidden == curve::relu ? " relu" : Hidden == curve::tanh ? " tanh" : " sigmoid");
    }

    static std::vector<float> parameters() {
        std::vector<float> all;
        for (std::size_t layer = 0; layer < depth; ++layer) {
            draw(all, (widths[layer] + 1) * widths[layer + 1], widths[layer]);
        }
        return all;
    }
};

enum class cell { gru, lstm };

/// One recurrent layer, then one linear neuron.
template <cell Cell, std::size_t Inputs, std::size_t Width>
struct recurrence {
    static constexpr cell kind = Cell;
    static constexpr std::size_t inputs = Inputs;
    static constexpr std::size_t width = Width;
    static constexpr std::size_t gates = Cell == cell::gru ? 3 : 4;
    static constexpr std::size_t outputs = 1;

    static std::string name() {
        return std::to_string(Inputs) + (Cell == cell::gru ? "-GRU " : "-LSTM ") + std::to_string(Width) + "-1";
    }

    static std::vector<float> parameters() {
        std::vector<float> all;
        draw(all, (gates * Width * (Inputs + Width + 2)) + Width + 1, Inputs + Width);
        return all;
    }
};

/// A convolution with no padding, a ReLU, and a dense layer of 10. An image of one row has a window of one row.
template <std::size_t Channels, std::size_t Height, std::size_t Width, std::size_t Filters, std::size_t Window>
struct convolution {
    static constexpr std::size_t channels = Channels, height = Height, width = Width, filters = Filters;
    static constexpr std::size_t window_width = Window, window_height = Height == 1 ? 1 : Window;
    static constexpr std::size_t result_width = Width - Window + 1, result_height = Height - window_height + 1;
    static constexpr std::size_t patch = Channels * window_height * Window;
    static constexpr std::size_t features = Filters * result_height * result_width;
    static constexpr std::size_t inputs = Channels * Height * Width;
    static constexpr std::size_t outputs = 10;

    static std::string name() {
        return std::to_string(Channels) + (Height == 1 ? "" : 'x' + std::to_string(Height)) + 'x' +
               std::to_string(Width) + "-conv " + std::to_string(Filters) + '/' + std::to_string(Window) + "-10";
    }

    static std::vector<float> parameters() {
        std::vector<float> all;
        draw(all, Filters * (patch + 1), patch);
        draw(all, outputs * (features + 1), features);
        return all;
    }
};

template <class First, class... More>
struct shape_list {
    /// Calls `visit(Shape{})` for each.
    static void for_each(const auto& visit) {
        visit(First{});
#ifndef __clang_analyzer__ // The linter would spend most of its time on these, and learn nothing new.
        (visit(More{}), ...);
#endif
    }
};

using digit_reader = stack<curve::relu, 64, 32, 10>;
using collision_avoider = stack<curve::relu, 5, 50, 50, 50, 50, 50, 50, 5>;
using controller = stack<curve::tanh, 16, 64, 64, 4>;
using mid_sized = stack<curve::relu, 64, 128, 128, 10>;
using large = stack<curve::relu, 784, 320, 144, 10>;
using lstm_16 = recurrence<cell::lstm, 8, 16>;
using gru_16 = recurrence<cell::gru, 8, 16>;

#ifdef DRAWN_SHAPES
/// A number from `least` to `most`, for one place in one shape. `DRAWN_SHAPES` is the seed.
constexpr std::size_t drawn(std::size_t shape, std::size_t place, std::size_t least, std::size_t most) {
    const float share = (noise((((DRAWN_SHAPES * 100) + shape) * 8) + place) + 1) / 2;
    return least + static_cast<std::size_t>(share * share * static_cast<float>(most - least)); // Small ones more often.
}

template <std::size_t N, curve Hidden = (N % 3 == 2 ? curve::tanh : curve::relu)>
using drawn_stack =
    std::conditional_t<N % 2 == 0, stack<Hidden, drawn(N, 0, 3, 80), drawn(N, 1, 8, 100), drawn(N, 3, 1, 16)>,
                       stack<Hidden, drawn(N, 0, 3, 80), drawn(N, 1, 8, 100), drawn(N, 2, 6, 60), drawn(N, 3, 1, 16)>>;

template <std::size_t... N>
shape_list<stack<curve::relu, 40, 48, 24, 6>, drawn_stack<N>...> drawn_stacks(std::index_sequence<N...> numbers);

using stacks = decltype(drawn_stacks(std::make_index_sequence<23>{}));
using learners = decltype(drawn_stacks(std::make_index_sequence<5>{}));
#else
using stacks =
    shape_list<stack<curve::sigmoid, 2, 2, 1>, stack<curve::sigmoid, 4, 6, 3>, stack<curve::relu, 13, 37, 19, 7>,
               digit_reader, controller, collision_avoider, mid_sized, large>;
using learners =
    shape_list<stack<curve::sigmoid, 4, 6, 3>, stack<curve::sigmoid, 64, 32, 10>, digit_reader, controller>;
#endif
using pruned_stacks = shape_list<digit_reader, controller, collision_avoider, mid_sized>;
using recurrences = shape_list<lstm_16, gru_16, recurrence<cell::gru, 3, 21>, recurrence<cell::lstm, 8, 64>>;
using convolutions = shape_list<convolution<1, 8, 8, 8, 3>, convolution<4, 1, 64, 7, 5>, convolution<3, 16, 16, 16, 3>>;

/// The shapes of the mean that sums up a single call.
using headline = shape_list<digit_reader, collision_avoider, controller, lstm_16, gru_16>;

} // namespace bench
