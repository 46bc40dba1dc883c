// The weighted sums of a large layer on a processor with no vectors, a panel of columns at a time.
// Technique: the 32 floating-point registers hold three panels: the totals, the sums of one group, and one row of
// weights. So a product costs one load, one multiplication and one addition, and nothing is stored until the end.
#pragma once

#include <ctnn/kernels/registers.hpp>
#include <ctnn/math/lanes.hpp>
#include <ctnn/math/order.hpp>

#include <cstddef>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::scalar_core {

/// A width that divides the columns, or 0 if the layer is too small to be worth a panel's code.
template <class T>
constexpr std::size_t panel_width(std::size_t inputs, std::size_t columns) {
    for (std::size_t width = 10; width >= 5 && inputs >= 32 && sizeof(T) == 4; --width) {
        if (columns % width == 0) {
            return width;
        }
    }
    return 0;
}

/// A formula that treats two numbers as a ReLU does, or leaves them alone, is short enough to write out for each
/// column.
template <class Formula>
concept short_formula = std::bool_constant<math::on_scalars(Formula{}, 0.375F) == 0.375F &&
                                           (math::on_scalars(Formula{}, -0.375F) == 0 ||
                                            math::on_scalars(Formula{}, -0.375F) == -0.375F)>::value;

template <class T, std::size_t Columns, std::size_t... K>
struct column_panel {
    using lanes = math::processor_lanes<T, 1>;
    using numbers = panel<lanes, K...>;

    [[gnu::always_inline]] static numbers load(const T* row) { return {{math::in_sequence(lanes::of(row[K]))...}}; }

    /// Of input number `I` in a group, which is loaded in one run with its weights. It moves `row` on.
    template <std::size_t I>
    [[gnu::always_inline]] static numbers products(const T*& row, const T* x) {
        // A load reaches 1 KB beyond a pointer. Left to itself, GCC would find each further number anew.
        if constexpr (I % (1 + ((256 - sizeof...(K)) / Columns)) == 0) {
            asm("" : "+r"(row));
        }
        const numbers weights = load(row);
        row += Columns;
        return weights * math::in_sequence(lanes::of(x[I])).numbers;
    }

    template <std::size_t... Later>
    [[gnu::always_inline]] static numbers group(const T*& row, const T* x, std::index_sequence<Later...> /*inputs*/) {
        numbers sums = products<0>(row, x);
        ((sums = sums + products<Later + 1>(row, x)), ...);
        return sums;
    }

    template <std::size_t Inputs>
    [[gnu::always_inline]] static void compute(T* y, const T* rows, const T* biases, const T* x, const auto& finish) {
        constexpr std::size_t odd = Inputs % math::group_size;
        constexpr bool two_a_turn = Inputs * Columns >= 2048 && Inputs / math::group_size % 2 == 0;
        numbers totals{{(static_cast<void>(K), lanes(-T(0)))...}}; // Unlike 0, it changes nothing that is added to it.
        if constexpr (odd != 0) {
            totals = group(rows, x, std::make_index_sequence<odd - 1>{});
        }
        x += odd;
        const auto add_group = [&]() __attribute__((always_inline)) {
            totals = totals + group(rows, x, std::make_index_sequence<math::group_size - 1>{});
            x += math::group_size;
        };
        const T* const end = x + (Inputs - odd);
#pragma GCC unroll 1
        do {
            add_group();
            if constexpr (two_a_turn) {
                add_group();
            }
        } while (x != end);
        totals = totals + load(biases);
        ((y[K] = finish(totals.at[K]).numbers), ...);
    }
};

template <std::size_t Inputs, std::size_t Columns, class T, std::size_t... K>
[[gnu::always_inline]] inline void affine_by_panels(T* y, const T* weights, const T* biases, const T* x,
                                                    const auto& finish, std::index_sequence<K...> /*panel*/) {
#pragma GCC unroll 1
    for (std::size_t c = 0; c != Columns; c += sizeof...(K)) {
        column_panel<T, Columns, K...>::template compute<Inputs>(y + c, weights + c, biases + c, x, finish);
    }
}

} // namespace ctnn::kernels::inline CTNN_TARGET::scalar_core
