// The three products of a table that learning needs. Each has a form for the evaluator and one for a processor, and
// both add in the order of math/order.hpp.
// Technique: `__builtin_is_constant_evaluated()` lets one function take the way that is fastest where it runs.
#pragma once

#include <ctnn/math/lanes.hpp>
#include <ctnn/math/map.hpp>
#include <ctnn/math/order.hpp>
#include <ctnn/math/panels.hpp>
#include <ctnn/math/scalar_affine.hpp>
#include <ctnn/math/short_rows.hpp>
#include <ctnn/math/transfer.hpp>
#include <ctnn/math/transpose.hpp>
#include <ctnn/math/values.hpp>
#include <ctnn/meta/slot.hpp>

#include <cstddef>
#include <utility>

namespace ctnn::math {

namespace detail {

/// Each row in lanes plus its multiple of `delta`, and then the biases. Any order would do.
template <std::size_t First, std::size_t Bias, std::size_t... I>
constexpr void add_multiples(auto& rows, const auto& x, const auto delta, std::index_sequence<I...> /*rows*/) {
    static_cast<void>(meta::in_turn{(rows[First + I] += delta * x[I], 0)..., (rows[Bias] += delta, 0)});
}

/// Each row in lanes times `delta`, summed across its lanes.
template <std::size_t First, std::size_t Columns, class T, std::size_t... I>
constexpr void row_dots(values<T, sizeof...(I)>& dots, const auto& rows, const auto& delta,
                        std::index_sequence<I...> /*rows*/) {
#ifdef __clang__ // It cannot evaluate `v[i]`.
    dots = {in_order<Columns>::sum(__builtin_bit_cast(padded<T, Columns>, rows[First + I] * delta).row.at)...};
#else
    dots = {in_order<Columns>::sum(rows[First + I] * delta)...};
#endif
}

/// A plain table as the evaluator reads it: each row is converted when it is asked for.
template <class Table>
struct converted_rows {
    const Table& table;
    constexpr auto operator[](std::size_t r) const { return to_lanes(table.at[r]); }
};

} // namespace detail

template <scalar T, std::size_t Count>
constexpr T sum(const values<T, Count>& x) {
    return detail::in_order<Count>::sum(x.at);
}

/// Σ a[i] b[i], over `Count` numbers in rows of either form.
template <scalar T, std::size_t Count>
constexpr T dot(const values<T, Count>& a, const values<T, Count>& b) {
    return sum(mapped(product, a, b));
}

/// The forward step of a layer: y = finish(Σ table[First + i] x[i] + table[Bias]).
template <std::size_t First, std::size_t Bias, class Table, scalar T, std::size_t Inputs>
    requires(First + Inputs <= Bias && Bias < Table::rows)
CTNN_DETAIL_FLATTEN constexpr void affine(values<T, Table::columns>& y, const Table& table, const values<T, Inputs>& x,
                                          const auto& finish) {
    using order = detail::in_order<Inputs>;
    using padded = detail::padded<T, Table::columns>;
    if constexpr (Table::in_lanes) {
        y = __builtin_bit_cast(padded, finish(order::template weighted_sum<First>(table.at, x.at) + table.at[Bias]))
                .row;
    } else if (__builtin_is_constant_evaluated()) {
        const detail::converted_rows<Table> rows{table};
        y = __builtin_bit_cast(padded, finish(order::template weighted_sum<First>(rows, x.at) + rows[Bias])).row;
    } else if constexpr (register_bytes == 0) {
        detail::affine_in_scalars<First, Bias>(y, table, x, finish);
    } else if constexpr (Table::columns == 1 &&
                         Inputs >= group_size) { // The lanes of a lone neuron run down its weights.
        const T total = dot(*reinterpret_cast<const values<T, Inputs>*>(table.at + First), x) + table.at[Bias].at[0];
        using lone = detail::block<T, 1>;
        lone{0}.store(y.at, finish(typename lone::lanes(total)));
    } else {
        detail::affine_in_panels<First, Bias>(y, table, x, finish);
    }
}

/// The gradient of `affine` with respect to x: dx[i] = table[First + i] · delta.
template <std::size_t First, class Table, scalar T, std::size_t Inputs>
constexpr void affine_input_gradient(values<T, Inputs>& dx, const Table& table, const typename Table::row& delta) {
    if constexpr (Table::in_lanes) {
        detail::row_dots<First, Table::columns>(dx, table.at, delta, std::make_index_sequence<Inputs>{});
    } else {
        if constexpr (register_bytes > 0 && Table::columns > 1 && First + Inputs < Table::rows) {
            if (!__builtin_is_constant_evaluated()) {
                return detail::row_dots_in_columns<First>(dx, table, delta);
            }
        }
        if constexpr (Table::columns == 1) {
            if (!__builtin_is_constant_evaluated()) { // A lone neuron's weights lie in a row already.
                return map(dx, scaled_by<T>{delta.at[0]},
                           *reinterpret_cast<const values<T, Inputs>*>(table.at + First));
            }
        }
        for (std::size_t i = 0; i < Inputs; ++i) {
            dx.at[i] = dot(table.at[First + i], delta);
        }
    }
}

/// Adds the gradient of `affine` with respect to its table: gradient[First + i] += x[i] delta, gradient[Bias] += delta.
template <std::size_t First, std::size_t Bias, class Table, scalar T, std::size_t Inputs>
constexpr void add_affine_gradient(Table& gradient, const values<T, Inputs>& x, const typename Table::row& delta) {
    if constexpr (Table::in_lanes) {
        detail::add_multiples<First, Bias>(gradient.at, x.at, delta, std::make_index_sequence<Inputs>{});
    } else {
        map(gradient.at[Bias], plus, gradient.at[Bias], delta);
        if constexpr (Table::columns * sizeof(T) < register_bytes) {
            if (!__builtin_is_constant_evaluated()) {
                return detail::add_to_short_rows(reinterpret_cast<T*>(gradient.at + First), x, delta);
            }
        }
        const typename Table::row own = delta; // No store can change a copy, so it may stay in registers.
        for (std::size_t i = 0; i < Inputs; ++i) {
            const auto add_multiple = [input = x.at[i]](const auto& g, const auto& d) { return g + d * input; };
            map(gradient.at[First + i], add_multiple, gradient.at[First + i], own);
        }
    }
}

} // namespace ctnn::math
