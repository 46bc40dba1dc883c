// The weighted sums of a stream, for one step or a block of them. Each step's numbers lie together.
// Technique: a window is a list of pointers, one for each tap, so the past is read where it lies.
#pragma once

#include <ctnn/math/lanes.hpp>
#include <ctnn/math/order.hpp>

#include <cstddef>

namespace ctnn::definitions::inline CTNN_TARGET {

/// As in a convolution, a neuron's weights run over its group's channels, and then over the taps. They are the first
/// rows of a table, and the biases its row `Bias`.
template <std::size_t Channels, std::size_t Taps = 1, std::size_t Groups = 1,
          std::size_t Bias = Channels / Groups * Taps>
struct step_window {
    static constexpr std::size_t channels = Channels;
    static constexpr std::size_t taps = Taps;
    static constexpr std::size_t groups = Groups;
    static constexpr std::size_t channels_each = Channels / Groups;
    static constexpr std::size_t inputs = channels_each * Taps;
    static constexpr std::size_t bias = Bias;
};

/// y[t][n] = Σ weight[channel, tap][n] taps[tap][t][channel] + bias[n]
template <class Window, class T, class Table>
constexpr void affine_of_steps(T* y, const Table& table, const T* const* taps, std::size_t steps) {
    for (std::size_t t = 0; t < steps; ++t) {
        for (std::size_t n = 0; n < Table::columns; ++n) {
            const std::size_t group = n / (Table::columns / Window::groups);
            const std::size_t first = (t * Window::channels) + (group * Window::channels_each);
            const auto product = [&](std::size_t i) {
                return math::times(table.at[i].at[n], taps[i % Window::taps][first + (i / Window::taps)]);
            };
            y[(t * Table::columns) + n] =
                math::added(math::ordered_sum(Window::inputs, product), table.at[Window::bias].at[n]);
        }
    }
}

template <class Window, class T>
constexpr void affine_of_step(T* y, const auto& table, const T* const* taps) {
    definitions::affine_of_steps<Window>(y, table, taps, 1);
}

template <std::size_t Size, class T>
constexpr void map_steps(T* y, std::size_t steps, const auto& formula, const auto*... x) {
    for (std::size_t i = 0; i < steps * Size; ++i) {
        y[i] = math::on_scalars(formula, x[i]...);
    }
}

} // namespace ctnn::definitions::inline CTNN_TARGET
