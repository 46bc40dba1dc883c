// The operations on rows: a formula on each number, a sum, and a dot product.
// Technique: a *definition* is the plainest loop that gives an operation's bits. Kernels are tested against it.
#pragma once

#include <ctnn/math/lanes.hpp>
#include <ctnn/math/order.hpp>

#include <cstddef>

namespace ctnn::definitions::inline CTNN_TARGET {

template <class Result>
constexpr void map(Result& result, const auto& formula, const auto&... rows) {
    for (std::size_t i = 0; i < Result::count; ++i) {
        result.at[i] = math::on_scalars(formula, rows.at[i]...);
    }
}

template <class Row>
constexpr auto sum(const Row& x) {
    return math::ordered_sum(Row::count, [&](std::size_t i) { return x.at[i]; });
}

template <class Row>
constexpr auto dot(const Row& a, const auto& b) {
    return math::ordered_sum(Row::count, [&](std::size_t i) { return math::times(a.at[i], b.at[i]); });
}

} // namespace ctnn::definitions::inline CTNN_TARGET
