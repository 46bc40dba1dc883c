// The weighted sums of a block of steps, for layers whose neurons would leave most lanes idle.
// Technique: steps fill those lanes. Two steps share a register, or for a lone neuron each step has one lane.
#pragma once

#include <ctnn/definitions/steps.hpp>
#include <ctnn/kernels/registers.hpp>
#include <ctnn/kernels/simd/transpose.hpp>
#include <ctnn/kernels/unrolled_sum.hpp>

#include <cstddef>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::simd {

/// Each register holds the neurons of two steps. A shuffle spreads one input of each over its half, which pays only
/// where registers are widest.
template <class T, std::size_t Bytes, class Window, std::size_t Columns, class = std::make_index_sequence<4>>
struct paired_steps;

template <class T, std::size_t Bytes, class Window, std::size_t Columns, std::size_t... K>
struct paired_steps<T, Bytes, Window, Columns, std::index_sequence<K...>> {
    static constexpr bool pays = Bytes == 64 && 2 * Columns * sizeof(T) == 64 && Window::groups == 1 &&
                                 Window::channels <= Columns && Window::inputs <= 128 && !math::prefers_small_code;
    static constexpr std::size_t steps = 2 * sizeof...(K);

    [[gnu::always_inline]] static void run(T* y, const T* table, const T* const* taps, std::size_t t) {
        const auto product = [&]<std::size_t I>(terms<I>, std::size_t k) __attribute__((always_inline)) {
            const T* const pair = taps[I % Window::taps] + ((t + (2 * k)) * Window::channels);
            return row(table, I) * spread<I / Window::taps>(load_some<2 * Window::channels, width>(pair), each_lane);
        };
        const auto group = [&]<std::size_t First, std::size_t... Later>(terms<First>, std::index_sequence<Later...>)
                               __attribute__((always_inline)) {
                                   sums sum{{product(terms<First>{}, K)...}};
                                   [[maybe_unused]] const auto add = [&](auto term) __attribute__((always_inline)) {
                                       sum = {{(sum.at[K] + product(term, K))...}};
                                   };
                                   (add(terms<First + 1 + Later>{}), ...);
                                   return sum;
                               };
        constexpr std::size_t head = math::detail::first_group_size(Window::inputs);
        sums total = group(terms<0>{}, std::make_index_sequence<head - 1>{});
        [&]<std::size_t... Group>(std::index_sequence<Group...>) __attribute__((always_inline)) {
            [[maybe_unused]] constexpr std::make_index_sequence<math::group_size - 1> later;
            ((total = total + group(terms<head + (Group * math::group_size)>{}, later)), ...);
        }(std::make_index_sequence<(Window::inputs - head) / math::group_size>{});
        (block<T, width, width>{K * width}.store(y + (t * Columns), total.at[K] + row(table, Window::bias)), ...);
    }

private:
    static constexpr std::size_t width = 2 * Columns;
    static constexpr std::make_index_sequence<width> each_lane{};
    using lanes = math::processor_lanes<T, 64 / sizeof(T)>;
    using sums = panel<lanes, K...>;

    /// A row of the table, twice.
    [[gnu::always_inline]] static lanes row(const T* table, std::size_t i) {
        const auto once = load_some<Columns, Columns>(table + (i * Columns));
        return lanes::of(lanes_from<0>(once, once, each_lane));
    }

    template <std::size_t Channel, std::size_t... Lane>
    [[gnu::always_inline]] static lanes spread(const auto& pair, std::index_sequence<Lane...> /*lanes*/) {
        return lanes::of(__builtin_shufflevector(pair, pair, ((Lane / Columns * Window::channels) + Channel)...));
    }
};

/// The roles are swapped: the steps' inputs are a table, and the neuron's weights its input. With one channel, each
/// tap is a row of that table as it lies. With one tap, the steps are turned on their side.
template <class T, std::size_t Bytes, class Window, std::size_t Columns>
struct lone_neuron {
    static constexpr bool pays =
        Columns == 1 &&
        (Window::channels == 1 || (Window::taps == 1 && Window::channels >= 4 && Window::channels <= 256));
    static constexpr std::size_t steps = math::processor_width<T, 64, Bytes>;

    [[gnu::always_inline]] static void run(T* y, const T* table, const T* const* taps, std::size_t t) {
        if constexpr (Window::channels == 1) {
            weigh(y + t, table, [&](std::size_t i) __attribute__((always_inline)) { return taps[i] + t; });
        } else {
            alignas(64) T turned[Window::channels * steps];
            simd::transpose_into<steps, Window::channels, Bytes>(turned, taps[0] + (t * Window::channels));
            weigh(y + t, table, [&](std::size_t i) __attribute__((always_inline)) { return turned + (i * steps); });
        }
    }

private:
    template <class Row>
    struct rows {
        Row row;
        [[gnu::always_inline]] auto operator[](std::size_t i) const { return block<T, steps, steps>{0}.load(row(i)); }
    };

    template <class Row>
    [[gnu::always_inline]] static void weigh(T* y, const T* table, const Row& row) {
        block<T, steps, steps>{0}.store(y, unrolled_weighted_sum<Window::inputs, 0>(rows<Row>{row}, table) +
                                               table[Window::bias]);
    }
};

} // namespace ctnn::kernels::inline CTNN_TARGET::simd
