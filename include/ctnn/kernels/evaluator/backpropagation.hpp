// Backpropagation through a chain of dense layers, in the compiler. It is the recursion of train/tape.hpp, and tested
// against that, with the layer's `forward` and `backward` written into it.
// Technique: the call stack is the tape. A layer's sums and outputs stay vectors in its frame until the call for the
// next layer returns their gradient, so nothing is stored, converted or computed twice.
//
// GCC rebuilds a vector lane by lane where its type differs from the expected one by so much as an alias or `const`.
// So each vector's type is a template argument, which is never an alias, and variables lack `const` on purpose.
#pragma once

#include <ctnn/kernels/evaluator/affine.hpp>
#include <ctnn/kernels/evaluator/many_inputs.hpp>
#include <ctnn/kernels/evaluator/rows.hpp>
#include <ctnn/math/lanes.hpp>
#include <ctnn/math/values.hpp>
#include <ctnn/meta/describes.hpp>

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::evaluator {

/// The activation is z gate(z), and its way back can use the gate's value again. An heir may have changed that.
template <class Activation>
concept self_gated = meta::built_in<Activation> && requires { Activation::backward_from_gate; };

/// What a layer computes from its sums, and keeps for the way back: its outputs, or the gate that makes them.
template <class Activation>
inline constexpr auto way_forward = Activation::forward;
template <self_gated Activation>
inline constexpr auto way_forward<Activation> = Activation::gate;

/// The places of a row that is short enough to be spelt out in one fold.
template <std::size_t Count>
using few_places = std::make_index_sequence<(Count <= math::group_size ? Count : 0)>;

/// One `Layer`, whose `lane_table` lies in the base `Slot` of the weights. `Next` is the step after it, or the loss.
template <class Layer, class Slot, bool WantsDx, class Next, class Table = decltype(Slot::value),
          class Row = typename Table::row,
          class Dx =
              std::conditional_t<WantsDx, math::evaluator_lanes<typename Table::value_type, Table::rows - 1>, bool>,
          class = few_places<Table::rows - 1>, class = few_places<Table::columns>>
struct dense_step;

template <class Layer, class Slot, bool WantsDx, class Next, class Table, class Row, class Dx, std::size_t... I,
          std::size_t... N>
struct dense_step<Layer, Slot, WantsDx, Next, Table, Row, Dx, std::index_sequence<I...>, std::index_sequence<N...>> {
    using T = typename Table::value_type;
    using activation = typename Layer::activation;
    static constexpr std::size_t inputs = Table::rows - 1;
    using plain = padded<T, Table::columns>;
    using every_input = std::make_index_sequence<inputs>;
    static constexpr bool is_last = !requires { typename Next::activation; };
    static constexpr bool has_few_inputs = sizeof...(I) != 0;

    /// An input minus this multiplies a row. GCC would spread a scalar over the lanes going forward, and again coming
    /// back.
#ifdef __clang__
    static constexpr T zero{};
#else
    static constexpr Row zero{};
#endif

    /// Adds this layer's gradient to the lesson's sums, which may be its weights, and returns that of the inputs.
    static constexpr Dx begin(auto& lesson, const auto& array) {
        auto x = __builtin_bit_cast(math::values<T, inputs>, array);
        if constexpr (has_few_inputs) {
            return run(lesson, (x.at[I] - zero)...);
        } else {
            return begin_with_many(lesson, x, zero, every_input{});
        }
    }

    /// A few inputs come as an argument each, which costs less than an array. Many come as one.
    static constexpr Dx run(auto& lesson, auto... x) {
        nearby<Table> table = lesson.weights.Slot::value;
        Row z;
        if constexpr (has_few_inputs) {
            z = (... + (table.at[I] * x)) + table.at[inputs];
        } else {
            z = (..., x->weighted_sum(table.at, every_input{})) + table.at[inputs];
        }
        Row kept = way_forward<activation>(z);

        Row delta;
        if constexpr (is_last) {
            delta = Next::run(lesson, self_gated<activation> ? z * kept : kept);
        } else if constexpr (!Next::has_few_inputs) {
            delta = Next::begin(lesson, __builtin_bit_cast(plain, self_gated<activation> ? z * kept : kept).row);
        } else {
#ifdef __clang__ // It cannot evaluate `v[i]`.
            const auto y = __builtin_bit_cast(plain, self_gated<activation> ? z * kept : kept);
            delta = Next::run(lesson, y.row.at[N]...);
#else
            Row y = self_gated<activation> ? z * kept : kept;
            delta = Next::run(lesson, (y[N] - Next::zero)...);
#endif
        }
        if (lesson.diverged) {
            return Dx{};
        }

        if constexpr (self_gated<activation>) {
            delta = activation::backward_from_gate(delta, z, kept);
        } else if constexpr (Layer::needs_sums) {
            delta = activation::backward(delta, z);
        } else {
            delta = activation::backward_from_output(delta, kept);
        }

        Dx dx;
        if constexpr (!WantsDx) {
            dx = false;
        } else if constexpr (!has_few_inputs) {
            dx = to_lanes(row_dots<0, Table::columns, T>(table.at, delta, every_input{}));
        } else {
            dx = Dx{across(table.at[I] * delta)...};
#ifndef __clang__
            if constexpr (math::evaluator_width<inputs> != inputs) {
                dx = __builtin_shuffle(dx, last_repeated);
            }
#endif
        }

#ifdef __clang__
        Table& sums = lesson.sums.Slot::value;
#else
        Table sums = lesson.sums.Slot::value;
#endif
        if constexpr (has_few_inputs) {
            ((sums.at[I] += delta * x), ..., (sums.at[inputs] += delta));
        } else {
            (x->add_to(sums.at, delta, lesson.looks_for_zeros, every_input{}), ...);
        }
#ifndef __clang__
        lesson.sums.Slot::value = sums;
#endif
        return dx;
    }

    /// Only the way forward: the outputs of the whole chain.
    static constexpr auto outputs(const auto& weights, const math::values<T, inputs> x) {
        nearby<Table> table = weights.Slot::value;
        const auto y = __builtin_bit_cast(
            plain, activation::forward(folded<inputs>::template weighted_sum<0>(table.at, x.at) + table.at[inputs]));
        if constexpr (is_last) {
            return __builtin_bit_cast(std::array<T, Table::columns>, y.row);
        } else {
            return Next::outputs(weights, y.row);
        }
    }

private:
    template <class Factor, std::size_t... Each>
    static constexpr Dx begin_with_many(auto& lesson, const math::values<T, inputs>& x, [[maybe_unused]] Factor nothing,
                                        std::index_sequence<Each...> /*places*/) {
#ifdef __clang__
        const auto& factors = x.at;
#else
        Factor factors[]{(x.at[Each] - nothing)...};
#endif
        const many_inputs<T, Factor, inputs> many{x.at, factors,
                                                  skipping_pays<inputs, Row> && lesson.looks_for_zeros != 0 &&
                                                      has_zeros_to_skip(to_lanes(x), lesson.looks_for_zeros)};
        return run(lesson, &many);
    }

    /// The sum of a row's lanes.
    static constexpr T across(Row products) {
#ifdef __clang__
        const auto lanes = __builtin_bit_cast(plain, products);
        if constexpr (Table::columns <= math::group_size) {
            return (... + lanes.row.at[N]);
        } else {
            return folded<Table::columns>::sum(lanes.row.at);
        }
#else
        if constexpr (Table::columns <= math::group_size) {
            return (... + products[N]);
        } else {
            return folded<Table::columns>::sum(products);
        }
#endif
    }

#ifndef __clang__
    static constexpr auto last_repeated = []<std::size_t... Lane>(std::index_sequence<Lane...>) {
        return math::vector<math::unsigned_like<T>, sizeof...(Lane)>{math::detail::or_last<Lane, inputs>...};
    }(std::make_index_sequence<math::evaluator_width<sizeof...(I)>>{});
#endif
};

/// The end of a chain, for any loss.
template <class T, std::size_t Count>
struct loss_step {
    static constexpr auto run(auto& lesson, const auto& y) {
        math::values<T, Count> dy;
        lesson.judge(__builtin_bit_cast(padded<T, Count>, y).row, dy);
        return to_lanes(dy);
    }
};

/// The end for half the squared error, in float, whose square is exact in double.
template <class T, std::size_t Count, class = std::make_index_sequence<Count>,
          class = std::make_index_sequence<math::evaluator_width<Count>>>
struct squared_error_step;

template <class T, std::size_t Count, std::size_t... N, std::size_t... Lane>
struct squared_error_step<T, Count, std::index_sequence<N...>, std::index_sequence<Lane...>> {
    template <class Row>
    static constexpr Row run(auto& lesson, Row y) {
        if constexpr (sizeof(Row) == Count * sizeof(T)) {
            y -= __builtin_bit_cast(Row, lesson.sample->target);
        } else {
            const auto target = __builtin_bit_cast(math::values<T, Count>, lesson.sample->target);
            y -= Row{target.at[math::detail::or_last<Lane, Count>]...};
        }
#ifdef __clang__
        const auto error = __builtin_bit_cast(padded<T, Count>, y);
        lesson.value = (... + (double{error.row.at[N]} * error.row.at[N])) * 0.5;
#else
        lesson.value = (... + (double{y[N]} * y[N])) * 0.5;
#endif
        lesson.diverged = !(lesson.value < lesson.limit);
        return y * lesson.weight;
    }
};

} // namespace ctnn::kernels::inline CTNN_TARGET::evaluator
