// Backpropagation through a chain of dense layers, in the compiler. It is the recursion of train/tape.hpp, and tested
// against that, with the layer's `forward` and `backward` written into it.
// Technique: the call stack is the tape. A layer's sums and outputs stay vectors in its frame until the call for the
// next layer returns their gradient, so nothing is stored, converted or computed twice.
//
// GCC rebuilds a vector lane by lane where its type differs from the expected one by so much as `const`, so some
// variables here lack that on purpose.
#pragma once

#include <ctnn/kernels/evaluator/affine.hpp>
#include <ctnn/kernels/evaluator/rows.hpp>
#include <ctnn/math/lanes.hpp>
#include <ctnn/math/values.hpp>

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::evaluator {

template <class Layer>
inline constexpr auto way_back = [] {
    if constexpr (Layer::needs_sums) {
        return Layer::activation::backward;
    } else {
        return Layer::activation::backward_from_output;
    }
}();

/// One `Layer`, whose `lane_table` lies in the base `Slot` of the weights. `Next` is the step after it, or the loss.
template <class Layer, class Slot, bool WantsDx, class Next, class Table = decltype(Slot::value),
          class = std::make_index_sequence<Table::rows - 1>, class = std::make_index_sequence<Table::columns>,
          class = std::make_index_sequence<math::detail::first_group_size(Table::rows - 1)>>
struct dense_step;

template <class Layer, class Slot, bool WantsDx, class Next, class Table, std::size_t... I, std::size_t... N,
          std::size_t... Head>
struct dense_step<Layer, Slot, WantsDx, Next, Table, std::index_sequence<I...>, std::index_sequence<N...>,
                  std::index_sequence<Head...>> {
    using T = typename Table::value_type;
    using row = typename Table::row;
    static constexpr std::size_t inputs = sizeof...(I);
    using gradient = std::conditional_t<WantsDx, math::evaluator_lanes<T, inputs>, bool>;

    /// Each input as a row is multiplied by it, going forward and again coming back. GCC would spread it twice.
#ifdef __clang__
    using factors = math::values<T, inputs>;
#else
    struct factors {
        row at[inputs];
    };
#endif

    /// Adds this layer's gradient to `sums`, which may be the weights, and returns that of x.
    static constexpr gradient run(const auto& weights, auto& sums, auto& lesson, const factors x) {
        nearby<Table> table = static_cast<const Slot&>(weights).value;
        const row z = (inputs <= math::group_size ? (... + (table.at[Head] * x.at[Head]))
                                                  : folded<inputs>::template weighted_sum<0>(table.at, x.at)) +
                      table.at[inputs];
        auto y = Layer::activation::forward(z);

        row dy;
        if constexpr (!requires { typename Next::factors; }) {
            dy = Next::run(lesson, y);
        } else {
#ifdef __clang__
            dy = Next::run(weights, sums, lesson, __builtin_bit_cast(padded<T, Table::columns>, y).row);
#else
            dy = Next::run(weights, sums, lesson, {{(y[N] - typename Next::row{})...}});
#endif
        }
        if (lesson.diverged) {
            return gradient{};
        }

        const row delta = way_back<Layer>(dy, Layer::needs_sums ? z : y);
        const gradient dx = WantsDx ? input_gradient(table, delta) : gradient{};
#ifdef __clang__
        add_multiples<0, inputs>(static_cast<Slot&>(sums).value.at, x.at, delta, std::index_sequence<I...>{});
#else
        Table local = static_cast<Slot&>(sums).value;
        add_multiples<0, inputs>(local.at, x.at, delta, std::index_sequence<I...>{});
        static_cast<Slot&>(sums).value = local;
#endif
        return dx;
    }

    /// The same for the first of a chain.
    static constexpr gradient begin(const auto& weights, auto& sums, auto& lesson, const math::values<T, inputs> x) {
#ifdef __clang__
        return run(weights, sums, lesson, x);
#else
        return run(weights, sums, lesson, {{(x.at[I] - row{})...}});
#endif
    }

    /// Only the way forward: the outputs of the whole chain.
    static constexpr auto outputs(const auto& weights, const math::values<T, inputs> x) {
        nearby<Table> table = static_cast<const Slot&>(weights).value;
        const auto y = __builtin_bit_cast(
            padded<T, Table::columns>,
            Layer::activation::forward(folded<inputs>::template weighted_sum<0>(table.at, x.at) + table.at[inputs]));
        if constexpr (requires { typename Next::factors; }) {
            return Next::outputs(weights, y.row);
        } else {
            return __builtin_bit_cast(std::array<T, Table::columns>, y.row);
        }
    }

private:
    static constexpr gradient input_gradient(nearby<Table> table, auto delta) {
        if constexpr (!WantsDx) {
            return false;
        } else {
#ifdef __clang__
            return gradient{folded<Table::columns>::sum(
                __builtin_bit_cast(padded<T, Table::columns>, table.at[I] * delta).row.at)...};
#else
            gradient dots = gradient{across(table.at[I] * delta)...};
            return math::evaluator_width<inputs> == inputs ? dots : __builtin_shuffle(dots, last_repeated);
#endif
        }
    }

#ifndef __clang__
    static constexpr T across(row products) {
        if constexpr (Table::columns <= math::group_size) {
            return (... + products[N]);
        } else {
            return folded<Table::columns>::sum(products);
        }
    }

    static constexpr auto last_repeated = []<std::size_t... Lane>(std::index_sequence<Lane...>) {
        return math::vector<math::unsigned_like<T>, sizeof...(Lane)>{math::detail::or_last<Lane, inputs>...};
    }(std::make_index_sequence<math::evaluator_width<inputs>>{});
#endif
};

/// The end of a chain, for any loss.
template <class T, std::size_t Count>
struct loss_step {
    static constexpr auto run(auto& lesson, const math::evaluator_lanes<T, Count>& y) {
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
    using row = math::evaluator_lanes<T, Count>;

    static constexpr row run(auto& lesson, const row y) {
        row error;
        if constexpr (sizeof(row) == Count * sizeof(T)) {
            error = y - __builtin_bit_cast(row, lesson.sample->target);
        } else {
            const auto target = __builtin_bit_cast(math::values<T, Count>, lesson.sample->target);
            error = y - row{target.at[math::detail::or_last<Lane, Count>]...};
        }
#ifdef __clang__
        const auto each = __builtin_bit_cast(padded<T, Count>, error);
        lesson.value = (... + (double{each.row.at[N]} * each.row.at[N])) / 2;
#else
        lesson.value = (... + (double{error[N]} * error[N])) / 2;
#endif
        lesson.diverged = !(lesson.value < lesson.limit);
        return error * lesson.weight;
    }
};

} // namespace ctnn::kernels::inline CTNN_TARGET::evaluator
