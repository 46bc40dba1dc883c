// Weights on their way down: sums the gradients of a batch, clips them, and has the optimiser apply them.
// Technique: gradients and moments have the type of the weights, so one walk over the tables visits them side by side.
#pragma once

#include <ctnn/kernels/scratch.hpp>
#include <ctnn/math/logarithm.hpp>
#include <ctnn/math/map.hpp>
#include <ctnn/math/matrix.hpp>
#include <ctnn/meta/boxed.hpp>
#include <ctnn/network/tables.hpp>
#include <ctnn/train/optimizers.hpp>
#include <ctnn/train/tape.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace ctnn::detail::inline CTNN_TARGET {

/// Calls `visit` with each row of a table in either form, as plain values.
template <class Table>
constexpr void for_each_row(const Table& table, const auto& visit) {
    math::values<typename Table::value_type, Table::columns> plain;
    for (const auto& row : table.at) {
        math::map(plain, math::unchanged, row);
        visit(plain);
    }
}

/// Whether every number is finite, and safely so.
template <math::scalar T, std::size_t Count>
constexpr bool is_tame(const math::values<T, Count>& row) {
    const auto too_large = []<class V>(const V& x) { // By bits, so that a NaN is caught under -ffast-math too.
        constexpr auto limit = __builtin_bit_cast(math::unsigned_like<T>, divergence_limit<T>);
        return math::where(math::bits_of<V>(math::magnitude(x)) < limit, V{}, math::all<V, 1>());
    };
    meta::boxed<math::values<T, Count>> found;
    math::map(found.value, too_large, row);
    return math::sum(found.value) == 0;
}

/// A user's optimiser may treat a row as a whole.
template <class Optimizer>
inline constexpr bool is_elementwise =
    std::is_same_v<Optimizer, sgd> || std::is_same_v<Optimizer, momentum> || std::is_same_v<Optimizer, rmsprop> ||
    std::is_same_v<Optimizer, adam> || std::is_same_v<Optimizer, adamw>;

template <class Graph, bool InLanes, class Optimizer>
struct descent {
    using T = typename Graph::value_type;
    using tables = tables_of<Graph, InLanes>;

    // On cache lines, since a register that straddles two costs two stores.
    alignas(64) alignas(tables) tables weights;
    alignas(64) alignas(tables) tables gradient;
    struct moment { // Each on cache lines of its own, where there are vectors.
        alignas(kernels::scratch_alignment) alignas(tables) tables value;
    };
    std::array<moment, Optimizer::moments> moments;
    std::uint64_t updates = 0;

    // Not an aggregate, because GCC 12 then leaves the zeros of `moments` unevaluated.
    template <bool OtherInLanes>
    constexpr explicit descent(const tables_of<Graph, OtherInLanes>& start) {
        weights.assign(start);
    }

    /// Whether a batch of one can skip `gradient`, and be added to the weights times -rate as it is computed.
    static constexpr bool may_descend_in_place =
        requires { requires Optimizer::plain_descent; } && tape<Graph, InLanes>::descends_in_place;

    /// Applies the gradient summed so far, and clears it.
    constexpr void update(const Optimizer& optimizer, double rate, double clip_norm) {
        if (clip_norm > 0) {
            clip(clip_norm);
        }
        const auto rule = optimizer.template rule<T>(rate, ++updates);
        const auto apply = [&]<class Node>(Node /*node*/, auto& table, auto& slopes, auto&... own) {
            if constexpr (Node::learns && !InLanes && is_elementwise<Optimizer>) {
                if (!__builtin_is_constant_evaluated()) {
                    return in_long_rows(rule, table, slopes, own...);
                }
            }
            for (std::size_t r = 0; Node::learns && r < Node::table::rows; ++r) {
                rule(table.at[r], slopes.at[r], own.at[r]...);
                slopes.at[r] = typename std::remove_reference_t<decltype(slopes)>::row{};
            }
        };
        [&]<std::size_t... M>(std::index_sequence<M...>) {
            tables::for_each_table(apply, weights, gradient, moments[M].value...);
        }(std::make_index_sequence<Optimizer::moments>{});
    }

    [[nodiscard]] constexpr bool weights_are_tame() const {
        bool tame = true;
        const auto check = [&](auto /*node*/, const auto& table) {
            for_each_row(table, [&](const auto& row) { tame = tame && is_tame(row); });
        };
        tables::for_each_table(check, weights);
        return tame;
    }

private:
    /// A rule that treats each number alone takes a table as a few long rows, which fill registers and stay in cache.
    template <class Table>
    static void in_long_rows(const auto& rule, Table& table, Table& slopes, auto&... own) {
        constexpr std::size_t count = Table::rows * Table::columns;
        constexpr std::size_t length = 256;
        const auto from = [&]<std::size_t Length>(std::size_t first) {
            const auto row_of = [first](Table& whole) -> auto& {
                return *reinterpret_cast<math::values<T, Length>*>(reinterpret_cast<T*>(&whole) + first);
            };
            rule(row_of(table), row_of(slopes), row_of(own)...);
            math::detail::clear(row_of(slopes));
        };
        if constexpr (count >= length) {
            for (std::size_t first = 0; first + length <= count; first += length) {
                from.template operator()<length>(first);
            }
        }
        if constexpr (count % length != 0) {
            from.template operator()<count % length>(count / length * length);
        }
    }

    constexpr void clip(double limit) {
        double squares = 0; // Wider than float, whose squares overflow just when clipping matters most.
        const auto add_squares = [&](const auto& row) {
            for (const double slope : row.at) {
                squares += math::times(slope, slope);
            }
        };
        tables::for_each_table([&](auto /*node*/, const auto& table) { for_each_row(table, add_squares); }, gradient);
        if (squares > limit * limit) {
            const math::scaled_by<T> shorten{static_cast<T>(limit / math::sqrt(squares))};
            tables::for_each_table([&](auto /*node*/, auto& table) { math::map_rows(table, shorten, table); },
                                   gradient);
        }
    }
};

} // namespace ctnn::detail::inline CTNN_TARGET
