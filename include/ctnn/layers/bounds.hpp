// How a layer tells the prover what it can compute. A network with a layer that says nothing is never proved.
// Technique: optional members as a protocol. The prover detects which a layer has, and takes the tightest.
//
// Any layer can give intervals. This is `forward` again, operation for operation, on `math::intervals`:
//
//     static constexpr void bounds(const auto& table, auto& y, const auto&... x);
//
// A layer of weighted sums, with or without an `activation`, gets far tighter bounds by saying so, in one of three
// ways:
//
//     static constexpr bool only_moves = true;        // each output is a copy of an input, or a constant
//
//     static constexpr std::size_t matrix_inputs;     // each stretch of so many inputs goes through `math::affine`
//
//     static constexpr std::size_t terms;             // the most that one output has
//     static constexpr std::size_t roundings;         // the most that one term passes through
//     static constexpr void list_terms(const auto& table, auto& sums);
//
// `list_terms` calls `sums.add(output, source, index, weight)` for each term, where `source` counts the tensors that
// the layer reads. It may call `sums.set_bias(output, bias)`, and `sums.set_hinge(output, slope)` for a leaky ReLU.
// A layer whose running total can exceed the sum of its terms' sizes states the factor as `headroom`.
// One that has `bounds` as well gets the benefit of both.
//
// A last layer that keeps the order of its inputs has `order_margin(winner, loser)`: given the ranges of two outputs,
// by how much the first one's input must lead for it to come out strictly larger.
//
// An activation has `bounds` too: a `math::hinge`, a `math::curve`, or a function from interval to interval.
//
// None of this passes to an heir that replaces `forward`: see layers/contract.hpp.
#pragma once

#include <ctnn/math/curve.hpp>
#include <ctnn/math/interval.hpp>
#include <ctnn/math/matrix.hpp>

#include <cstddef>

namespace ctnn::math::inline CTNN_TARGET {

/// The roundings on the way of one term through `affine`: its product, its group, the other groups, and the bias.
constexpr std::size_t affine_roundings(std::size_t inputs) {
    return (inputs < group_size ? inputs : group_size) + ((inputs - 1) / group_size) + 1;
}

} // namespace ctnn::math::inline CTNN_TARGET
