// The products of a table, in the compiler: each row is one vector, so all neurons take a step together.
// Technique: a `lane_table` holds its rows as vectors. A plain table gets there through a view that converts each row.
#pragma once

#include <ctnn/kernels/evaluator/rows.hpp>
#include <ctnn/math/values.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::evaluator {

/// The rows of a plain table, each converted when it is asked for.
template <class Table>
struct converted_rows {
    const Table& table;
    constexpr auto operator[](std::size_t r) const { return to_lanes(table.at[r]); }
};

/// A plain table that reads like a `lane_table`.
template <class Table>
struct converted {
    static constexpr std::size_t columns = Table::columns;
    static constexpr bool in_lanes = true;

    converted_rows<Table> at;
};

template <std::size_t First, std::size_t Bias, std::size_t... I>
constexpr void add_multiples(auto& rows, const auto& x, auto delta, std::index_sequence<I...> /*rows*/) {
    static_cast<void>(all_at_once{(rows[First + I] += delta * x[I], 0)..., (rows[Bias] += delta, 0)});
}

/// Each row times `delta`, summed across its lanes.
template <std::size_t First, std::size_t Columns, class T, std::size_t... I>
constexpr math::values<T, sizeof...(I)> row_dots(const auto& rows, const auto& delta,
                                                 std::index_sequence<I...> /*rows*/) {
#ifdef __clang__ // It cannot evaluate `v[i]`.
    return {folded<Columns>::sum(__builtin_bit_cast(padded<T, Columns>, rows[First + I] * delta).row.at)...};
#else
    return {folded<Columns>::sum(rows[First + I] * delta)...};
#endif
}

} // namespace ctnn::kernels::inline CTNN_TARGET::evaluator

namespace ctnn::kernels::inline CTNN_TARGET::evaluator::in_lanes {

template <std::size_t First, std::size_t Bias, class Y, class Table, class X>
    requires Table::in_lanes
constexpr void affine(Y&& y, const Table& table, const X& x, const auto& finish) {
    using whole = padded<typename X::value_type, Table::columns>;
    using terms = folded<X::count>;
    if constexpr (is_view<std::remove_cvref_t<Y>>) {
        math::values<typename X::value_type, Table::columns> results;
        in_lanes::affine<First, Bias>(results, table, x, finish);
        scatter(y, results, std::make_index_sequence<Table::columns>{});
    } else {
        nearby<Table> weights = table;
        nearby<X> inputs = x;
        y = __builtin_bit_cast(whole,
                               finish(terms::template weighted_sum<First>(weights.at, inputs.at) + weights.at[Bias]))
                .row;
    }
}

template <std::size_t First, class Dx, class Table>
    requires Table::in_lanes
constexpr void affine_input_gradient(Dx&& dx, const Table& table, const typename Table::row& delta) {
    using T = typename Table::value_type;
    using inputs = std::make_index_sequence<std::remove_cvref_t<Dx>::count>;
    if constexpr (is_view<std::remove_cvref_t<Dx>>) {
        scatter(dx, row_dots<First, Table::columns, T>(table.at, delta, inputs{}), inputs{});
    } else {
        static_cast<math::values<T, inputs::size()>&>(dx) =
            row_dots<First, Table::columns, T>(table.at, delta, inputs{});
    }
}

template <std::size_t First, std::size_t Bias, class Table, class X>
    requires Table::in_lanes
constexpr void add_affine_gradient(Table& gradient, const X& x, const typename Table::row& delta) {
    nearby<X> inputs = x;
    if constexpr (X::count <= longest_piece) {
        add_multiples<First, Bias>(gradient.at, inputs.at, delta, std::make_index_sequence<X::count>{});
    } else { // Piece by piece, as in `map`. A turn of a loop for each input would use up Clang's statements.
        const auto add_piece = []<std::size_t... I>(auto& rows, const auto& from, auto step, std::size_t first,
                                                    std::index_sequence<I...> /*places*/) {
            static_cast<void>(all_at_once{(rows[First + first + I] += step * from[first + I], 0)...});
        };
        constexpr std::size_t last = ((X::count - 1) % longest_piece) + 1;
        for (std::size_t first = 0; first < X::count - last; first += longest_piece) {
            add_piece(gradient.at, inputs.at, delta, first, std::make_index_sequence<longest_piece>{});
        }
        add_piece(gradient.at, inputs.at, delta, X::count - last, std::make_index_sequence<last>{});
        gradient.at[Bias] += delta;
    }
}

} // namespace ctnn::kernels::inline CTNN_TARGET::evaluator::in_lanes

namespace ctnn::kernels::inline CTNN_TARGET::evaluator {

template <std::size_t First, std::size_t Bias, class Table>
constexpr void affine(auto& y, const Table& table, const auto& x, const auto& finish) {
    in_lanes::affine<First, Bias>(y, converted<Table>{{table}}, x, finish);
}

template <std::size_t First, class Dx>
constexpr void affine_input_gradient(Dx& dx, const auto& table, const auto& delta) {
    for (std::size_t i = 0; i < Dx::count; ++i) {
        dx.at[i] = evaluator::dot(table.at[First + i], delta);
    }
}

template <std::size_t First, std::size_t Bias, class X>
constexpr void add_affine_gradient(auto& gradient, const X& x, const auto& delta) {
    evaluator::map(gradient.at[Bias], [](const auto& g, const auto& d) { return g + d; }, gradient.at[Bias], delta);
    for (std::size_t i = 0; i < X::count; ++i) {
        const auto add_multiple = [input = x.at[i]](const auto& g, const auto& d) { return g + d * input; };
        evaluator::map(gradient.at[First + i], add_multiple, gradient.at[First + i], delta);
    }
}

} // namespace ctnn::kernels::inline CTNN_TARGET::evaluator
