// Sums, and the three products of a table that learning needs. definitions/ says what each computes.
// Technique: `__builtin_is_constant_evaluated()` lets one function take the way that is fastest where it runs.
#pragma once

#include <ctnn/definitions/affine.hpp>
#include <ctnn/kernels/evaluator/affine.hpp>
#include <ctnn/kernels/scalar_core/affine.hpp>
#include <ctnn/kernels/simd/affine.hpp>
#include <ctnn/kernels/simd/affine_gradients.hpp>
#include <ctnn/kernels/targets.hpp>
#include <ctnn/math/map.hpp>
#include <ctnn/math/values.hpp>

#include <cstddef>

namespace ctnn::math::inline CTNN_TARGET {

template <row Row>
constexpr auto sum(const Row& x) {
    return __builtin_is_constant_evaluated() ? kernels::in_compiler::sum(x) : kernels::on_processor::sum(x);
}

/// Σ a[i] b[i]
template <row A, row B>
    requires(A::count == B::count)
constexpr auto dot(const A& a, const B& b) {
    return __builtin_is_constant_evaluated() ? kernels::in_compiler::dot(a, b) : kernels::on_processor::dot(a, b);
}

/// The forward step of a layer: y = finish(Σ table[First + i] x[i] + table[Bias]).
template <std::size_t First, std::size_t Bias, row Y, class Table, row X>
    requires(!Table::in_lanes)
[[gnu::always_inline]] CTNN_DETAIL_FLATTEN constexpr void affine(Y&& y, const Table& table, const X& x,
                                                                 const auto& finish) {
    static_assert(First + X::count <= Bias && Bias < Table::rows && std::remove_cvref_t<Y>::count == Table::columns);
    if (__builtin_is_constant_evaluated()) {
        kernels::in_compiler::affine<First, Bias>(y, table, x, finish);
    } else {
        kernels::on_processor::affine<First, Bias>(y, table, x, finish);
    }
}

/// The gradient of `affine` with respect to x: dx[i] = table[First + i] · delta.
template <std::size_t First, row Dx, class Table>
    requires(!Table::in_lanes)
constexpr void affine_input_gradient(Dx&& dx, const Table& table, const typename Table::row& delta) {
    if (__builtin_is_constant_evaluated()) {
        kernels::in_compiler::affine_input_gradient<First>(dx, table, delta);
    } else {
        kernels::on_processor::affine_input_gradient<First>(dx, table, delta);
    }
}

/// Adds the gradient of `affine` with respect to its table: gradient[First + i] += x[i] delta, gradient[Bias] += delta.
template <std::size_t First, std::size_t Bias, class Table, row X>
    requires(!Table::in_lanes)
constexpr void add_affine_gradient(Table& gradient, const X& x, const typename Table::row& delta) {
    if (__builtin_is_constant_evaluated()) {
        kernels::in_compiler::add_affine_gradient<First, Bias>(gradient, x, delta);
    } else {
        kernels::on_processor::add_affine_gradient<First, Bias>(gradient, x, delta);
    }
}

// A `lane_table` exists only in the compiler, and goes straight to its kernels.
using kernels::evaluator::in_lanes::add_affine_gradient;
using kernels::evaluator::in_lanes::affine;
using kernels::evaluator::in_lanes::affine_input_gradient;

} // namespace ctnn::math::inline CTNN_TARGET
