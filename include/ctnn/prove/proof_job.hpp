// A proof by branch and bound, as a job that can pause anywhere (meta/stages.hpp): bound a region, and if that does not
// decide it, cut it in two. The search for a counterexample takes turns with it.
// Technique: recursion becomes a fixed stack of regions and a phase, so the whole search is a value that can be copied.
#pragma once

#include <ctnn/math/range.hpp>
#include <ctnn/meta/sentence.hpp>
#include <ctnn/prove/answer.hpp>
#include <ctnn/prove/branching.hpp>
#include <ctnn/prove/condition_checker.hpp>
#include <ctnn/prove/crown.hpp>
#include <ctnn/prove/falsifier.hpp>
#include <ctnn/prove/problem.hpp>
#include <ctnn/prove/tuning.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET {

template <class Problem>
class proof_job {
    using circuit_type = typename Problem::circuit_type;
    using box_type = typename condition_checker<Problem>::box_type;
    static constexpr std::size_t inputs = circuit_type::inputs;
    static constexpr bool many_inputs = inputs > few_inputs<circuit_type>;
    static constexpr std::size_t most_splits = many_inputs ? 96 : 1;

    /// A part of one of the claim's boxes.
    struct place {
        std::size_t which;
        box_type box;
        split_list<most_splits> splits;
        double share; ///< Of the whole proof, counting each cut as a half.
    };

public:
    using answer_type = proof_answer<typename Problem::value_type, inputs, circuit_type::network_type::output_size>;

    /// A part that waits its turn, with all that was learnt about the larger one that it was cut from.
    struct region {
        place where;
        typename condition_checker<Problem>::settled_nodes settled;
        math::range sum[circuit_type::neurons];
    };

    /// A `helper`, counted from 1, begins with no work, and is handed some by `take`.
    constexpr explicit proof_job(const Problem& problem, proof_budget budget = {}, std::size_t helper = 0)
        : problem_(&problem), limit_(budget.operations), next_case_(helper == 0 ? 0 : Problem::claim_type::case_count),
          falsifier_(helper) {
        if (!problem.claim.complaint().empty()) {
            obstacle_ = proof_obstacle::bad_claim;
            limit_ = 0;
        }
    }

    [[nodiscard]] constexpr bool done() const {
        return falsifier_.found || spent() >= limit_ || (is_idle() && obstacle_ == proof_obstacle::none);
    }
    [[nodiscard]] constexpr std::uint64_t effort() const { return 0; }
    [[nodiscard]] constexpr std::uint64_t spent() const { return work_.effort + falsifier_.effort; }
    [[nodiscard]] constexpr std::uint64_t regions() const { return regions_; }
    [[nodiscard]] constexpr double share_proved() const { return finished_; }
    [[nodiscard]] constexpr meta::sentence complaint() const { return done() ? result().reason : meta::sentence{}; }

    [[nodiscard]] constexpr answer_type result() const {
        answer_type answer{.regions = regions_, .operations = spent()};
        if (falsifier_.found) {
            answer.verdict = verdict::violated;
            answer.counterexample = falsifier_.input;
            answer.output = falsifier_.output;
            answer.reason = refutation(falsifier_.input, falsifier_.output);
        } else if (is_idle() && obstacle_ == proof_obstacle::none) {
            answer.verdict = verdict::holds;
        } else {
            answer.reason =
                problem_->claim.complaint() | why_unknown(obstacle_, circuit_type::total.unbounded, most_waiting);
        }
        return answer;
    }

    constexpr void advance(std::uint64_t budget) {
        const std::uint64_t start = spent();
        while (!done() && spent() - start < budget) {
            if (is_idle() || falsifier_.effort + Problem::call_effort < falsifier_allowance()) {
                falsifier_.try_next(*problem_);
                continue;
            }
            if (phase_ == phase::enclosing && spent() != start &&
                work_.upcoming_excess() > budget - (spent() - start)) {
                return; // The layer gets the next stage to itself.
            }
            switch (phase_) {
            case phase::idle: begin_next(); break;
            case phase::enclosing: enclose(); break;
            case phase::judging: examine_next(); break;
            case phase::tuning: tune(); break;
            }
        }
    }

    [[nodiscard]] constexpr bool can_give() const { return waiting_ != 0; }

    /// Hands over the largest region that waits.
    constexpr region give() {
        const region largest = pending_[0];
        for (std::size_t i = 1; i < waiting_; ++i) {
            pending_[i - 1] = pending_[i];
        }
        --waiting_;
        return largest;
    }

    constexpr void take(const region& given) { pending_[waiting_++] = given; }

private:
    enum class phase : std::uint8_t { idle, enclosing, judging, tuning };

    /// The regions that can wait at once: as many as fit in 2 MB, within reason.
    static constexpr std::size_t fitting = (std::size_t{1} << 21U) / sizeof(region);
    static constexpr std::size_t most_waiting = fitting < 24 ? 24 : fitting > 256 ? 256 : fitting;

    /// Turns of a job are at most about this long, so that the falsifier gets its own and a stage ends in time.
    static constexpr std::uint64_t slice = 60'000;

    [[nodiscard]] constexpr bool is_idle() const {
        return phase_ == phase::idle && waiting_ == 0 && next_case_ == Problem::claim_type::case_count;
    }

    /// Most counterexamples turn up early, so the search begins with a larger share.
    [[nodiscard]] constexpr std::uint64_t falsifier_allowance() const {
        constexpr std::uint64_t early = 2000 * Problem::call_effort;
        return (work_.effort / 10) + ((work_.effort < early ? work_.effort : early) / 4);
    }

    constexpr void begin_next() {
        if (waiting_ != 0) {
            const region& next = pending_[--waiting_];
            here_ = next.where;
            checker_.settled = next.settled;
            for (std::size_t i = 0; i < circuit_type::neurons; ++i) {
                work_.sum[i] = next.sum[i];
            }
        } else {
            here_ = {next_case_, problem_->claim.cases[next_case_].box, {}, 1.0 / Problem::claim_type::case_count};
            ++next_case_;
            checker_.settled = {};
            work_.forget();
        }
        begin(false);
    }

    constexpr void begin(bool exactly) {
        ++regions_;
        work_.effort += 2000 + (8 * circuit_type::neurons);
        work_.begin(problem_->circuit, here_.box, exactly);
        phase_ = phase::enclosing;
    }

    [[nodiscard]] constexpr std::size_t root() const { return problem_->claim.cases[here_.which].root; }

    constexpr void finish_region() {
        finished_ += here_.share;
        phase_ = phase::idle;
    }

    constexpr void enclose() {
        work_.advance(problem_->circuit, work_.effort + slice);
        if (work_.state == crown_state::empty) {
            finish_region();
        } else if (work_.state == crown_state::bounded) {
            phase_ = phase::judging;
            node_ = root();
            tuned_ = false;
        } else if (work_.state == crown_state::unbounded) {
            probe([&](std::size_t i) { return here_.box.along(i).middle(); });
            if (circuit_type::total.unbounded != 0) {
                give_up(proof_obstacle::no_bounds);
            } else {
                split_input({}, proof_obstacle::overflow);
            }
        }
    }

    constexpr void examine_next() {
        const std::size_t end = root() + problem_->claim.trees.nodes[root()].size;
        checker_.examine(*problem_, work_, node_++);
        if (node_ == end) {
            conclude();
        }
    }

    /// Every comparison has a bound: the region is proved, or its weakest comparison gets a closer look.
    constexpr void conclude() {
        // Twice, since a later comparison's clip can let an earlier one finish the job.
        if (checker_.holds(*problem_, work_, root(), here_.box) ||
            checker_.holds(*problem_, work_, root(), here_.box)) {
            finish_region();
            return;
        }
        const margin weakest = checker_.weakest(*problem_, root());
        if (!problem_->claim.trees.nodes[weakest.node].compares()) { // It is false outright.
            probe([&](std::size_t i) { return here_.box.lower[i]; });
            give_up(proof_obstacle::rounding);
        } else if (!tuned_ || checker_.settled.at[checker_.blend.node]) {
            checker_.begin_blend(*problem_, root(), weakest.node);
            round_ = 0;
            tuned_ = true;
            phase_ = phase::tuning;
        } else {
            branch(-math::larger(weakest.size, checker_.blend_margin()));
        }
    }

    [[nodiscard]] constexpr bool splits_neurons() const { return many_inputs && work_.axis_count == 0; }

    /// A cut neuron counts only through its tuned multiplier, so those cuts need more.
    [[nodiscard]] constexpr std::size_t tuning_rounds() const { return splits_neurons() ? 16 : 5; }

    constexpr void tune() {
        checker_.walk_blend(*problem_, work_, here_.splits);
        if (checker_.settled.at[checker_.blend.node] || round_ == tuning_rounds()) {
            conclude();
        } else {
            tuning_.climb(problem_->circuit, work_, here_.splits, round_);
            checker_.measure_blend(*problem_, work_);
            checker_.blend.shift(round_++);
        }
    }

    constexpr void probe(const auto& coordinate) {
        typename Problem::input_type x{};
        for (std::size_t i = 0; i < inputs; ++i) {
            x[i] = here_.box.nearest(i, coordinate(i));
        }
        falsifier_.probe(*problem_, here_.which, x);
    }

    /// The bound falls short by `deficit`. If rounding could explain that, the region is bounded again, exactly.
    constexpr void branch(double deficit) {
        probe([&](std::size_t i) { return work_.influence[i] > 0 ? here_.box.lower[i] : here_.box.upper[i]; });
        const branching_scores<circuit_type> losses(problem_->circuit, work_);
        if (!work_.exact && deficit < 2 * losses.on_rounding) {
            begin(true);
        } else if (splits_neurons() && losses.on_neuron * 16 > losses.on_intervals) {
            split_neuron(losses);
        } else {
            split_input(losses, proof_obstacle::rounding);
        }
    }

    /// Leaves a copy of this region waiting, for the caller to cut down to the other half.
    constexpr region& postpone() {
        region& other = pending_[waiting_++];
        here_.share /= 2;
        other.where = here_;
        other.settled = checker_.settled;
        for (std::size_t i = 0; i < circuit_type::neurons; ++i) {
            other.sum[i] = work_.sum[i];
        }
        return other;
    }

    constexpr void split_neuron(const branching_scores<circuit_type>& losses) {
        if (waiting_ == most_waiting) {
            give_up(proof_obstacle::depth);
            return;
        }
        const std::size_t i = losses.neuron;
        const double scale = __builtin_fabs(work_.influence[i]);
        region& other = postpone();
        other.sum[i].upper = work_.sum[i].lower = losses.curved ? work_.sum[i].middle() : 0;
        other.where.splits.add({i, -1, scale, 0});
        here_.splits.add({i, 1, scale, 0});
        begin(false);
    }

    constexpr void split_input(const branching_scores<circuit_type>& losses, proof_obstacle otherwise) {
        const std::size_t axis = losses.worst_axis(work_, here_.box, problem_->claim.cases[here_.which].box);
        if (axis == inputs || waiting_ == most_waiting) {
            give_up(axis == inputs || otherwise == proof_obstacle::overflow ? otherwise : proof_obstacle::depth);
            return;
        }
        // The half where the bound is lowest comes first, since a counterexample is likelier there.
        box_type& later = postpone().where.box;
        const bool lower_first = work_.influence[axis] >= 0;
        box_type::cut(lower_first ? here_.box : later, lower_first ? later : here_.box, axis);
        begin(false);
    }

    /// The claim can no longer be proved. It may still be refuted, for which a little more time is worth spending.
    constexpr void give_up(proof_obstacle cause) {
        if (obstacle_ == proof_obstacle::none) {
            obstacle_ = cause;
            const std::uint64_t enough = (8 * spent()) + (2000 * Problem::call_effort);
            limit_ = enough < limit_ ? enough : limit_;
        }
        phase_ = phase::idle;
    }

    const Problem* problem_;
    std::uint64_t limit_;
    std::uint64_t regions_ = 0;
    double finished_ = 0;
    proof_obstacle obstacle_ = proof_obstacle::none;

    phase phase_ = phase::idle;
    std::size_t node_ = 0; ///< The comparison that is to be examined next.
    std::size_t round_ = 0;
    bool tuned_ = false;

    std::size_t next_case_;
    std::size_t waiting_ = 0;
    place here_{};
    crown<circuit_type> work_{};
    condition_checker<Problem> checker_{};
    tuning<circuit_type, most_splits> tuning_{};
    falsifier<Problem> falsifier_;
    region pending_[most_waiting]{};
};

} // namespace ctnn::detail::inline CTNN_TARGET
