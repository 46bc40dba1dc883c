// The operations on rows, in the compiler: a whole row is one vector, and a group of terms one fold expression.
// Technique: `__builtin_bit_cast` is the only reinterpretation that a constant expression allows, so a row is padded to
// the size of its vector.
#pragma once

#include <ctnn/kernels/targets.hpp>
#include <ctnn/math/lanes.hpp>
#include <ctnn/math/order.hpp>
#include <ctnn/math/values.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::evaluator {

/// A row with the size of its vector, so that one `bit_cast` turns the vector into it.
template <class T, std::size_t Count>
struct alignas(sizeof(math::evaluator_lanes<T, Count>)) padded {
    math::values<T, Count> row;
};

/// What an operand is held as, if its parts are read many times. At each reading GCC walks to it from the outermost
/// object, such as a whole job, so there a copy pays.
template <class Operand>
#ifdef __clang__
using nearby = const Operand&;
#else
using nearby = Operand;
#endif

template <class Row>
concept is_view = std::is_pointer_v<decltype(Row::at)>;

/// Spare lanes repeat the last number.
template <class Row, std::size_t... Lane>
constexpr auto gather(const Row& row, std::index_sequence<Lane...> /*lanes*/) {
    return math::evaluator_lanes<typename Row::value_type, Row::count>{
        row.at[math::detail::or_last<Lane, Row::count>]...};
}

template <class Row>
constexpr decltype(auto) to_lanes(const Row& row) {
    if constexpr (math::lanes<Row>) {
        return row;
    } else {
        using T = typename Row::value_type;
        using vector = math::evaluator_lanes<T, Row::count>;
        if constexpr (is_view<Row> || math::evaluator_width<Row::count> != Row::count) {
            return gather(row, std::make_index_sequence<math::evaluator_width<Row::count>>{});
        } else if constexpr (sizeof(vector) == sizeof(Row)) {
            return __builtin_bit_cast(vector, row);
        } else { // Only padding follows the last lane.
            return __builtin_bit_cast(vector, padded<T, Row::count>{row});
        }
    }
}

/// Braces evaluate any number of expressions as one statement, and Clang counts statements.
using all_at_once = const int[];

template <class View, std::size_t... I>
constexpr void scatter(const View& view, const math::values<typename View::value_type, View::count>& numbers,
                       std::index_sequence<I...> /*places*/) {
    static_cast<void>(all_at_once{(view.at[I] = numbers.at[I], 0)...});
}

/// A longer row goes piece by piece, since even code that never runs takes time to compile for each lane.
inline constexpr std::size_t longest_piece = 512;

template <class Result, class... Rows>
constexpr void map(Result& result, const auto& formula, const Rows&... rows) {
    constexpr std::size_t count = Result::count;
    using T = typename Result::value_type;
    if constexpr (count >= 4 * longest_piece && (math::row<Rows> && ...)) {
        const auto map_piece = [&]<std::size_t Length>(std::size_t first) {
            auto piece = math::stretch<Length>(result, first);
            evaluator::map(piece, formula, math::stretch<Length>(rows, first)...);
        };
        constexpr std::size_t last = ((count - 1) % longest_piece) + 1;
        for (std::size_t first = 0; first < count - last; first += longest_piece) {
            map_piece.template operator()<longest_piece>(first);
        }
        map_piece.template operator()<last>(count - last);
    } else if constexpr (is_view<Result>) {
        using whole = padded<T, count>;
        scatter(result, __builtin_bit_cast(whole, formula(to_lanes(rows)...)).row, std::make_index_sequence<count>{});
    } else {
        using whole = padded<T, count>;
        static_cast<math::values<T, count>&>(result) = __builtin_bit_cast(whole, formula(to_lanes(rows)...)).row;
    }
}

/// `math::ordered_sum` as fold expressions, which cost no loop and no call for each term.
template <std::size_t Count, class Head = std::make_index_sequence<math::detail::first_group_size(Count)>,
          class Group = std::make_index_sequence<math::group_size>>
struct folded;

template <std::size_t Count, std::size_t... H, std::size_t... G>
struct folded<Count, std::index_sequence<H...>, std::index_sequence<G...>> {
    /// Σ x[i]
    static constexpr auto sum(const auto& x) {
        if constexpr (Count <= math::group_size) {
            return (... + x[H]);
        } else {
            auto total = (... + x[H]);
            for (std::size_t i = sizeof...(H); i < Count; i += math::group_size) {
                total = total + (... + x[i + G]);
            }
            return total;
        }
    }

    /// Σ rows[First + i] x[i], in each lane.
    template <std::size_t First>
    static constexpr auto weighted_sum(const auto& rows, const auto& x) {
        if constexpr (Count <= math::group_size) {
            return (... + (rows[First + H] * x[H]));
        } else {
            auto total = (... + (rows[First + H] * x[H]));
            for (std::size_t i = sizeof...(H); i < Count; i += math::group_size) {
                total = total + (... + (rows[First + G + i] * x[i + G]));
            }
            return total;
        }
    }
};

template <class Row>
constexpr auto sum(const Row& x) {
    return folded<Row::count>::sum(x.at);
}

template <class Row>
constexpr auto dot(const Row& a, const auto& b) {
    math::values<typename Row::value_type, Row::count> products;
    evaluator::map(products, [](const auto& left, const auto& right) { return left * right; }, a, b);
    return folded<Row::count>::sum(products.at);
}

} // namespace ctnn::kernels::inline CTNN_TARGET::evaluator

/// For operands that are vectors already. Overload resolution picks these, which spares the evaluator a call.
namespace ctnn::kernels::inline CTNN_TARGET::evaluator::in_lanes {

template <class Result, class... Rows>
    requires(math::lanes<Result> || (math::lanes<Rows> || ...))
constexpr void map(Result& result, const auto& formula, const Rows&... rows) {
    if constexpr (!math::lanes<Result>) {
        evaluator::map(result, formula, rows...);
    } else if constexpr (((sizeof(Rows) == sizeof(Result) && !is_view<Rows>) && ...)) {
        result = formula(__builtin_bit_cast(Result, rows)...);
    } else {
        result = formula(to_lanes(rows)...);
    }
}

} // namespace ctnn::kernels::inline CTNN_TARGET::evaluator::in_lanes
