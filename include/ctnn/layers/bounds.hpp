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
// Any other layer gets linear bounds by restating `forward` as operations on the prover's neurons:
//
//     static constexpr circuit_size operations;       // the room that they take
//     static constexpr void list_operations(const auto& table, auto& circuit, neuron_id* y, const neuron_id*... x);
//
// prove/circuit_builder.hpp has the operations. If it is also `guarded`, its `bounds` narrow the results, and stand in
// for the operations wherever those are unbounded or not needed.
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
#include <cstdint>

namespace ctnn {

/// One number in the circuit that a network becomes for the prover.
using neuron_id = std::uint32_t;

/// At least the room that some operations take in that circuit.
struct circuit_size {
    std::size_t neurons = 0, terms = 0;
    std::size_t weights = 0, sides = 0, widest = 0, lanes = 0; ///< Of the matrices.

    /// `count` operations that each read at most `terms` numbers.
    static constexpr circuit_size sums(std::size_t count, std::size_t terms) { return {count, count * terms}; }

    /// A matrix that is applied `uses` times. It is stored both ways, with rows padded to a multiple of 8.
    static constexpr circuit_size matrix(std::size_t inputs, std::size_t outputs, std::size_t uses) {
        const std::size_t rows = (inputs + 7) / 8 * 8;
        const std::size_t columns = (outputs + 7) / 8 * 8;
        return {.neurons = uses * outputs,
                .terms = uses * inputs,
                .weights = (inputs * columns) + (outputs * rows),
                .sides = inputs + outputs,
                .widest = rows > columns ? rows : columns,
                .lanes = outputs};
    }

    friend constexpr circuit_size operator+(const circuit_size& a, const circuit_size& b) {
        return {a.neurons + b.neurons,
                a.terms + b.terms,
                a.weights + b.weights,
                a.sides + b.sides,
                a.widest > b.widest ? a.widest : b.widest,
                a.lanes > b.lanes ? a.lanes : b.lanes};
    }

    friend constexpr circuit_size operator*(std::size_t count, const circuit_size& a) {
        return {count * a.neurons, count * a.terms, count * a.weights, count * a.sides, a.widest, a.lanes};
    }
};

/// How far a computed sum can be from the real sum of its terms.
struct sum_error {
    std::size_t roundings = 0; ///< The most that one term passes through.
    double headroom = 1;       ///< By what factor a running total can exceed the sum of the terms' sizes.
    double noise = 0;          ///< It may be off by this much more.
};

} // namespace ctnn

namespace ctnn::math::inline CTNN_TARGET {

/// The roundings on the way of one term through `affine`: its product, its group, the other groups, and the bias.
constexpr std::size_t affine_roundings(std::size_t inputs) {
    return (inputs < group_size ? inputs : group_size) + ((inputs - 1) / group_size) + 1;
}

} // namespace ctnn::math::inline CTNN_TARGET
