// Runs a model over a data set, as a job that can stop after any sample (meta/stages.hpp).
// Technique: what is counted is a policy, so one loop gives a loss or a confusion matrix.
#pragma once

#include <ctnn/meta/limits.hpp>
#include <ctnn/meta/sentence.hpp>
#include <ctnn/network/effort.hpp>
#include <ctnn/network/forward.hpp>
#include <ctnn/network/network.hpp>
#include <ctnn/train/checks.hpp>
#include <ctnn/train/dense_chain.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace ctnn::detail::inline CTNN_TARGET {

/// A model as a long job in the compiler holds it.
template <class Net>
struct evaluated : Net {
    static constexpr std::uint64_t effort =
        own_effort<Net> != 0 ? own_effort<Net> : (12 * Net::multiply_adds) + (40 * Net::input_size) + 1000;
    constexpr explicit evaluated(const Net& net) : Net(net) {}
};

template <concepts::network Net>
struct evaluated<Net> {
    static constexpr std::uint64_t effort = forward_effort<typename Net::graph>;
    tables_of<typename Net::graph, true> weights;

    constexpr explicit evaluated(const Net& net) { weights.assign(net); }
    constexpr auto operator()(const typename Net::input_type& input) const {
        using graph = typename Net::graph;
        if constexpr (chain_start<graph> == 1) {
            return dense_chain<graph, void, 1>::outputs(
                weights, __builtin_bit_cast(typename graph::first::result::values, input));
        } else {
            return forward_pass<graph>::evaluate(weights, input);
        }
    }
};

/// Runs a model on each sample, and hands output and target to `Tally`.
template <class Net, class Tally>
class scoring_job {
public:
    constexpr scoring_job(const Net& net, std::span<const sample_for<Net>> rows, Tally tally,
                          meta::sentence complaint = {})
        : net_(net), rows_(rows), tally_(tally), complaint_(complaint) {}

    [[nodiscard]] constexpr bool done() const { return rows_.empty(); }
    [[nodiscard]] constexpr std::uint64_t effort() const { return rows_.size() * sample_effort; }
    [[nodiscard]] constexpr meta::sentence complaint() const { return complaint_; }
    [[nodiscard]] constexpr auto result() const { return tally_.result; }

    constexpr void advance(std::uint64_t budget) {
        const auto count = static_cast<std::size_t>(budget / sample_effort < rows_.size() ? (budget / sample_effort) + 1
                                                                                          : rows_.size());
        for (const auto *row = rows_.data(), *const end = row + count; row != end; ++row) { // Iterators cost calls.
            tally_(net_(row->input), row->target);
        }
        rows_ = rows_.subspan(count);
    }

private:
    static constexpr std::uint64_t sample_effort = evaluated<Net>::effort + (20 * Net::output_size);

    evaluated<Net> net_;
    std::span<const sample_for<Net>> rows_;
    Tally tally_;
    meta::sentence complaint_;
};

/// The evaluator takes a matrix a row at a time, however long the row is.
template <class Net>
inline constexpr std::size_t weight_rows_of = Net::multiply_adds / 16;
template <concepts::network Net>
inline constexpr std::size_t weight_rows_of<Net> =
    hana::unpack(typename Net::graph::nodes{}, []<class... Node>(Node... /*nodes*/) {
        return (std::size_t{0} + ... + (concepts::matrix<Node> ? Node::table::rows : 0));
    });

/// A function of its own, so that the job's copy of the network is in no frame at run time.
template <class Net, class Tally>
constexpr auto score_in_compiler(const Net& net, std::span<const sample_for<Net>> rows, const Tally& tally) {
    constexpr meta::sentence next_form = meta::require(
        false, "the compiler cannot score so many rows in one call: use scored<>, or call it at run time");
    meta::require_short<next_form>(rows.size(), {.statements = 90, .operations = 650 + (55 * weight_rows_of<Net>)});
    scoring_job<Net, Tally> job(net, rows, tally);
    job.advance(~std::uint64_t{0});
    return job.result();
}

template <class Net, class Tally>
constexpr auto score(const Net& net, std::span<const sample_for<Net>> rows, Tally tally) {
    if (__builtin_is_constant_evaluated()) {
        return score_in_compiler(net, rows, tally);
    }
    for (const auto& row : rows) {
        tally(net(row.input), row.target);
    }
    return tally.result;
}

} // namespace ctnn::detail::inline CTNN_TARGET
