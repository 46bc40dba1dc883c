// The weighted sums of a layer, and their two gradients. The weights are the rows of a table from `First` on, and the
// biases its row `Bias`.
// Technique: `times` rounds each product before it is added, as the compiler's evaluator does. A fused multiply-add
// would round once, and give other bits.
#pragma once

#include <ctnn/definitions/rows.hpp>
#include <ctnn/math/lanes.hpp>
#include <ctnn/math/order.hpp>

#include <cstddef>

namespace ctnn::definitions::inline CTNN_TARGET {

/// y[n] = finish(Σ weight[i][n] x[i] + bias[n])
template <std::size_t First, std::size_t Bias, class Table, class X>
constexpr void affine(auto& y, const Table& table, const X& x, const auto& finish) {
    for (std::size_t n = 0; n < Table::columns; ++n) {
        const auto product = [&](std::size_t i) { return math::times(table.at[First + i].at[n], x.at[i]); };
        y.at[n] = math::on_scalars(finish, math::added(math::ordered_sum(X::count, product), table.at[Bias].at[n]));
    }
}

/// dx[i] = Σ weight[i][n] delta[n]
template <std::size_t First, class Dx>
constexpr void affine_input_gradient(Dx& dx, const auto& table, const auto& delta) {
    for (std::size_t i = 0; i < Dx::count; ++i) {
        dx.at[i] = definitions::dot(table.at[First + i], delta);
    }
}

/// weight[i][n] += x[i] delta[n], and bias[n] += delta[n]
template <std::size_t First, std::size_t Bias, class Table, class X>
constexpr void add_affine_gradient(Table& gradient, const X& x, const auto& delta) {
    for (std::size_t n = 0; n < Table::columns; ++n) {
        for (std::size_t i = 0; i < X::count; ++i) {
            gradient.at[First + i].at[n] += math::times(delta.at[n], x.at[i]);
        }
        gradient.at[Bias].at[n] = math::added(gradient.at[Bias].at[n], delta.at[n]);
    }
}

} // namespace ctnn::definitions::inline CTNN_TARGET
