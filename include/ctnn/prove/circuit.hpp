// A network as the prover sees it: numbered neurons, each a weighted sum or a product of earlier ones, with an
// activation. No proof changes it.
// Technique: the circuit is data, with sizes as values, so one prover serves every topology. It is reached through a
// view that is made anew for each turn of a job, since a constant that is copied must not point into itself.
//
// A neuron has a *sum*, which its activation turns into its *value*. Both are what the network computes in floats, not
// what it would in reals. Neurons come in *blocks*: one on its own, or the outputs of one use of a matrix. A
// convolution is one matrix, used at each position. A layer that only moves numbers has no neurons at all.
#pragma once

#include <ctnn/kernels/picked_rows.hpp>
#include <ctnn/layers/bounds.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/prove/relaxation.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET {

using definitions::row_pick;
using definitions::row_sum;

inline constexpr neuron_id no_neuron = ~neuron_id{0};

/// A sum of rows may write so many numbers past its last column.
inline constexpr std::size_t most_lanes = 64;
/// The evaluator pays for each lane, so a matrix of so few columns gets vectors of this width.
inline constexpr std::size_t few_lanes = 8;

/// The base of what holds a circuit and its network. Functions that know the network's type cast it back.
struct circuit_owner {};

/// A layer's own intervals: from the `values` of its `sources` it writes one range for each of its outputs.
using interval_call = bool (*)(const circuit_owner&, const math::range* values, const neuron_id* sources,
                               math::range* outputs);

enum class block_kind : std::uint8_t {
    inputs,
    matrix,
    sum,
    extreme,  ///< A sum that is known to be the larger or the smaller of its first and its last source.
    product,  ///< Of its two sources.
    opaque,   ///< Only an interval rule says anything of it.
    intervals ///< A rule, with no neurons of its own. It narrows the sums of its *targets*, which come later.
};

/// Where a matrix lies: by input, by input without its signs (for the evaluator only), and by neuron.
struct matrix_place {
    std::size_t by_input, sizes, by_neuron;
};

struct block {
    block_kind kind;
    bool curved;       ///< Its activation is not a hinge.
    bool plain;        ///< Its activation is a hinge of the library's own.
    bool contiguous;   ///< Its sources are neighbours, in order.
    bool reads_inputs; ///< And nothing else, so intervals are as tight as any bound.
    bool is_operand;   ///< A product or a rule reads it, so its ranges are worth tightening.
    bool capped;       ///< Its range may be narrower than its linear bounds show.
    bool guards;       ///< A rule that stands in for the blocks up to `guarded_end` wherever those cannot be bounded.

    neuron_id first, end;
    std::uint32_t first_source, source_count;
    std::uint32_t first_read, end_read; ///< The blocks of those sources, each once.
    std::uint32_t target_count;         ///< A rule's targets follow its sources.
    std::uint32_t guarded_end;
    std::uint32_t last_reader; ///< The last block that reads this one.

    matrix_place matrix;
    double relative, headroom, noise; ///< A sum's rounding, as a share of its size; and as in `sum_error`.

    relaxation (*relax)(const math::range&, double hinge);
    math::line (*touching)(double sum);
    std::uint32_t first_entry, entry_count; ///< In their place, a table among the factors, of sums from 0 up.
    interval_call intervals;
    std::uint64_t effort; ///< Of a rule, which cannot pause.

    /// Outputs of the same `ordering`, if it is not 0, keep the order of their logits, given a margin.
    std::uint32_t ordering, ordered_count;
    neuron_id logit;
    math::range (*order_margin)(const math::range& winner, const math::range& loser);
    double lead_of_top; ///< If not 0, a margin that is enough where no output beats the winner.
};

struct circuit_facts {
    std::size_t inputs = 0, outputs = 0, neurons = 0, blocks = 0, terms = 0;
    std::size_t widest = 0;    ///< The most numbers that one block reads or writes, with padding.
    std::size_t lanes = 0;     ///< The width of the evaluator's vectors, or 0 if the weights are plain numbers.
    std::size_t unbounded = 0; ///< The first layer that states no bounds, if there is one.
    bool is_wide = false;      ///< The weights are so few that they are faster to read as doubles.
    bool overflows = false;    ///< Some parameter is not finite.
    bool curved = false;
    bool opaque = false;
    std::size_t guarded = 0; ///< The neurons that rules can stand in for.
};

template <math::scalar T>
struct circuit : circuit_facts {
    const circuit_owner* owner{};
    const block* block_at{};
    const std::uint32_t* block_of{}; ///< For each neuron,
    const double* bias{};
    const double* hinge{}; ///< and its slope below zero.
    const neuron_id* sources{};
    const double* factors{}; ///< The weight of each source of a lone sum.
    const std::uint32_t* reads{};
    const neuron_id* output_at{};
    const T* weights{};
    const double* wide_weights{}; ///< In their place.
    void (*add_in_lanes)(const circuit_owner&, double*, bool is_narrow, bool adds, std::size_t, const row_pick*,
                         std::size_t){};

    /// The value and the lines of a block's activation on a range, as `relaxed` gives them.
    [[nodiscard]] constexpr relaxation relax(const block& one, const math::range& sums, double slope) const {
        return one.plain              ? relaxed_hinge<T>(sums, slope)
               : one.entry_count != 0 ? relaxed_table(factors + one.first_entry, one.entry_count, sums, slope)
                                      : one.relax(sums, slope);
    }

    [[nodiscard]] constexpr math::line touching(const block& one, double sum) const {
        return one.entry_count != 0 ? touching_table(factors + one.first_entry, one.entry_count, sum)
                                    : one.touching(sum);
    }

    /// For each neuron of a matrix, Σ factor × weight over the picked sources.
    template <row_sum Way = row_sum::stored>
    constexpr void forwards(double* sums, const block& one, const row_pick* picks, std::size_t count) const {
        add_rows<Way>(sums, Way == row_sum::of_sizes && lanes != 0 ? one.matrix.sizes : one.matrix.by_input,
                      one.source_count, one.end - one.first, picks, count);
    }

    /// For each source of a matrix, Σ factor × weight over the picked neurons, which count from its first.
    template <row_sum Way>
    constexpr void backwards(double* sums, const block& one, const row_pick* picks, std::size_t count) const {
        add_rows<Way>(sums, one.matrix.by_neuron, one.end - one.first, one.source_count, picks, count);
    }

    /// What either costs, in the units of meta/stages.hpp.
    static constexpr std::uint64_t rows_effort(std::size_t count, std::size_t columns) {
        return (count + 3) * ((2 * columns) + 12);
    }

private:
    template <row_sum Way>
    static constexpr void add_plain_rows(double* sums, const auto* rows, std::size_t columns, const row_pick* picks,
                                         std::size_t count) {
        if (__builtin_is_constant_evaluated()) {
            definitions::add_picked_rows<Way>(sums, rows, (columns + 7) / 8 * 8, picks, count);
        } else {
            kernels::on_processor::add_picked_rows<Way>(sums, rows, (columns + 7) / 8 * 8, picks, count);
        }
    }

    template <row_sum Way>
    constexpr void add_rows(double* sums, std::size_t first, std::size_t rows, std::size_t columns,
                            const row_pick* picks, std::size_t count) const {
        if (!__builtin_is_constant_evaluated() || lanes == 0) {
            is_wide ? add_plain_rows<Way>(sums, wide_weights + first, columns, picks, count)
                    : add_plain_rows<Way>(sums, weights + first, columns, picks, count);
        } else {
            for (std::size_t column = 0; column < columns;
                 column += columns <= few_lanes ? few_lanes : lanes, first += rows) {
                add_in_lanes(*owner, sums + column, columns <= few_lanes, Way == row_sum::added, first, picks, count);
            }
        }
    }
};

} // namespace ctnn::detail::inline CTNN_TARGET
