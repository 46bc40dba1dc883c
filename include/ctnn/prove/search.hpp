// Branch and bound: bound a region, and if that does not decide it, cut it in two. The search for a counterexample
// takes turns with it. Sizes are values here, so this is compiled once for each scalar type, whatever the networks.
// Technique: recursion becomes a stack of regions and a phase, so the search can pause anywhere.
#pragma once

#include <ctnn/math/range.hpp>
#include <ctnn/prove/answer.hpp>
#include <ctnn/prove/blend.hpp>
#include <ctnn/prove/branching.hpp>
#include <ctnn/prove/falsifier.hpp>
#include <ctnn/prove/problem_view.hpp>
#include <ctnn/prove/refinement.hpp>
#include <ctnn/prove/region.hpp>
#include <ctnn/prove/region_bounds.hpp>
#include <ctnn/prove/region_stack.hpp>
#include <ctnn/prove/tuning.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET {

struct search_options {
    std::uint64_t operations = proof_budget{}.operations;
    std::size_t member = 0, members = 1; ///< Of a team, which shares out the claim's cases.
    bool falsifies = true;               ///< The soundness trials turn this off.
};

template <math::scalar T>
class proof_search {
public:
    region_stack waiting;
    falsifier<T> attacker;
    proof_obstacle obstacle = proof_obstacle::none;
    std::uint64_t regions = 0;
    double share_proved = 0;
    std::size_t deepest = 0; ///< The cuts in a row after which it gave up.

    constexpr proof_search() = default;
    constexpr proof_search(const search_options& options, std::size_t cases)
        : attacker(options.member, !options.falsifies), options_(options), cases_(cases), next_case_(options.member) {}

    constexpr void take_from(pools& memory, const proof_sizes& sizes) {
        work_.take_from(memory, sizes);
        checker_.take_from(memory, sizes);
        blend_.take_from(memory, sizes);
        tuner_.take_from(memory, sizes);
        refiner_.take_from(memory, sizes);
        scores_.take_from(memory, sizes);
        attacker.take_from(memory, sizes);
        here_.take_from(memory, sizes);
        memory.take_each(sizes.inputs, whole_.lower, whole_.upper);
    }

    /// Points the search at its problem and its memory, or with empty ones at nothing.
    constexpr void attach(const problem_view<T>& problem, pools memory) {
        const circuit<T>& net = problem.net;
        take_from(memory, {net.inputs, net.outputs, net.neurons, net.blocks, net.widest, problem.largest_tree});
        problem_ = problem;
        work_.net = net;
        checker_.tree = memory.attached ? problem.open_case(*net.owner, here_.which, nullptr) : condition_view{};
    }

    [[nodiscard]] constexpr bool is_proved() const { return is_idle() && obstacle == proof_obstacle::none; }
    [[nodiscard]] constexpr bool done() const {
        return attacker.found || spent() >= options_.operations || is_proved();
    }
    [[nodiscard]] constexpr std::uint64_t spent() const { return work_.effort + attacker.effort(); }

    /// Whether a team may take a region. While rules stand alone, the case may yet be begun again.
    [[nodiscard]] constexpr bool can_give() const { return waiting.count != 0 && !work_.rules_alone; }

    constexpr void refuse() {
        obstacle = proof_obstacle::bad_claim;
        options_.operations = 0;
    }

    constexpr void advance(std::uint64_t budget) {
        const std::uint64_t start = spent();
        while (!done() && spent() - start < budget) {
            if (options_.falsifies && (is_idle() || attacker.effort() + problem_.call_effort < falsifier_allowance())) {
                attacker.try_next(problem_);
                continue;
            }
            if (phase_ == phase::enclosing && spent() != start &&
                work_.upcoming_excess() > budget - (spent() - start)) {
                return; // The rule gets the next stage to itself.
            }
            switch (phase_) {
            case phase::idle: begin_next(); break;
            case phase::enclosing: enclose(); break;
            case phase::judging: examine_next(); break;
            case phase::tuning: tune(); break;
            case phase::refining: refine(); break;
            }
        }
    }

private:
    enum class phase : std::uint8_t { idle, enclosing, judging, tuning, refining };

    /// Turns are at most about this long, so that the falsifier gets its own and a stage ends in time.
    static constexpr std::uint64_t slice = 60'000;
    /// If so many cuts have not ruled out an overflow, more will not.
    static constexpr std::size_t most_cuts_for_overflow = 256;
    static constexpr std::size_t most_cuts_at_once = 3;
    static constexpr std::uint64_t longest_on_rules = 25'000'000;

    [[nodiscard]] constexpr bool is_idle() const {
        return phase_ == phase::idle && waiting.count == 0 && next_case_ >= cases_;
    }

    /// Most counterexamples turn up early, so the falsifier begins with a larger share. It keeps that while the proof
    /// is getting nowhere.
    [[nodiscard]] constexpr std::uint64_t falsifier_allowance() const {
        const std::uint64_t early = 600 * problem_.call_effort;
        return (work_.effort / 20) + ((work_.effort < early ? work_.effort : early) / 4) + (stalled_effort_ / 4);
    }

    constexpr void open_case(std::size_t which) {
        checker_.tree = problem_.open_case(*work_.net.owner, which, &whole_);
        problem_.open_case(*work_.net.owner, which, &here_.box);
        work_.forget(whole_);
        checker_.forget(work_);
        here_.which = which;
        is_open_ = true;
        needs_all_ = work_.rules_alone = false;
    }

    constexpr void begin_next() {
        if (waiting.count == 0) {
            open_case(next_case_);
            next_case_ += options_.members;
            here_.restart(1 / static_cast<double>(cases_));
            work_.rules_alone = work_.net.guarded != 0;
            rules_end_ = work_.effort + (rules_failed_ ? 0 : rules_allowance());
            share_before_ = share_proved;
        } else if (work_.rules_alone && work_.effort > rules_end_) {
            restart_with_lines();
            return;
        } else {
            double* const record = waiting.pop();
            if (const auto which = static_cast<std::size_t>(record[0]); !is_open_ || which != here_.which) {
                open_case(which);
            }
            here_.template transfer<false>(record, work_, checker_);
        }
        begin_region();
    }

    /// Intervals and cuts go first, for about as long as one pass of linear bounds would take. Many claims need no
    /// more.
    [[nodiscard]] constexpr std::uint64_t rules_allowance() const {
        const std::uint64_t pass = std::uint64_t{20} * work_.net.guarded * work_.net.neurons;
        return pass < longest_on_rules ? pass : longest_on_rules;
    }

    constexpr void restart_with_lines() {
        waiting.clear();
        share_proved = share_before_;
        open_case(here_.which);
        here_.restart(1 / static_cast<double>(cases_));
        rules_failed_ = true;
        begin_region();
    }

    /// Splitting a neuron hardly moves the ranges of the others, so those are left to the refinement.
    constexpr void begin_region() {
        ++regions;
        is_refined_ = false;
        begin(here_.is_tuned ? tightening::intervals : tightening::walks);
    }

    constexpr void begin(tightening how) {
        work_.effort += 2000;
        work_.begin(here_.box, how);
        phase_ = phase::enclosing;
    }

    constexpr void finish_region() {
        work_.rules_alone = work_.rules_alone && waiting.count != 0;
        share_proved += here_.share;
        phase_ = phase::idle;
    }

    constexpr void enclose() {
        work_.advance(work_.effort + slice);
        if (work_.state == bounds_state::empty) {
            finish_region();
        } else if (work_.state == bounds_state::bounded) {
            phase_ = phase::judging;
            node_ = 0;
            has_tuned_ = false;
        } else if (work_.state == bounds_state::unbounded) {
            probe([&](std::size_t i) { return here_.box.along(i).middle(); });
            if (work_.net.unbounded != 0) {
                give_up(proof_obstacle::no_bounds);
            } else if (!needs_all_) { // What the claim does not depend on may only have been bounded too loosely.
                work_.need_all(needs_all_ = true);
                begin(tightening::walks);
            } else if (here_.depth >= most_cuts_for_overflow || work_.net.overflows) {
                give_up(proof_obstacle::overflow);
            } else {
                scores_.clear(work_);
                for (std::size_t i = 0; i < work_.net.inputs; ++i) {
                    work_.influence[i] = 0;
                }
                cut_inputs(1, proof_obstacle::overflow);
            }
        }
    }

    constexpr void examine_next() {
        checker_.examine(work_, node_++);
        if (node_ == checker_.size()) {
            conclude();
        }
    }

    /// Every comparison has a bound: the region is proved, or its weakest comparison gets a closer look.
    constexpr void conclude() {
        if (checker_.holds(work_, here_.box)) {
            finish_region();
            return;
        }
        const margin weakest = checker_.weakest();
        if (!checker_.tree.nodes[weakest.node].compares()) { // It is false outright.
            probe([&](std::size_t i) { return here_.box.lower[i]; });
            give_up(proof_obstacle::rounding);
        } else if (has_tuned_ && checker_.settled[blend_.comparison] == 0) {
            branch(-weakest.size);
        } else {
            const bool resumes = here_.is_tuned && !has_tuned_;
            blend_.begin(work_, checker_, weakest.node, resumes);
            work_.curves_lean = !work_.has_forms;
            if (resumes) {
                work_.set_leans(here_.leans);
            }
            plan_ = work_.has_forms ? brief_ascent : resumes ? resumed_ascent : first_ascent;
            has_tuned_ = true;
            phase_ = phase::tuning;
        }
    }

    constexpr void tune() {
        const bool goes_on = plan_.goes_on(blend_.walk(work_, checker_, here_.splits), here_.depth == 0);
        if (checker_.settled[blend_.comparison] != 0 || !goes_on) {
            conclude();
        } else {
            tuner_.climb(work_, here_.splits, plan_);
            blend_.shift(work_, checker_, plan_);
            plan_.advance();
        }
    }

    constexpr void refine() {
        refiner_.step(work_, tuner_);
        if (work_.state == bounds_state::empty) {
            finish_region();
        } else if (refiner_.done()) {
            begin(here_.depth == 0 ? tightening::walks : tightening::intervals);
        }
    }

    constexpr double probe(const auto& coordinate) {
        for (std::size_t i = 0; i < work_.net.inputs; ++i) {
            attacker.trial[i] = here_.box.nearest(i, coordinate(i));
        }
        return attacker.probe(problem_, here_.which);
    }

    /// The bound falls short by `deficit`. If rounding could explain that, the region is bounded again, exactly.
    constexpr void branch(double deficit) {
        if (work_.rules_alone && (!work_.has_forms || work_.effort > rules_end_)) {
            restart_with_lines();
            return;
        }
        const double real_margin = probe([&](std::size_t i) {
            return !work_.has_forms         ? tuner_.usual_input[i]
                   : work_.influence[i] > 0 ? here_.box.lower[i]
                                            : here_.box.upper[i];
        });
        if (blend_.favour_true_part(checker_, attacker.trial, attacker.result)) {
            blend_.walk(work_, checker_, here_.splits);
            if (checker_.settled[blend_.comparison] != 0) {
                conclude();
                return;
            }
        }
        scores_.measure(work_);
        blend_.constrain(work_, checker_);
        if (!work_.exact && deficit < 2 * scores_.on_rounding && scores_.on_neurons <= 4 * scores_.on_rounding) {
            work_.need_all(needs_all_ = true);
            begin(tightening::exact);
        } else if (4 * scores_.on_neurons <= scores_.on_intervals) {
            // Where the bound is far from the truth, one cut will not do, and bounding its halves would be wasted.
            const bool is_far = work_.has_forms && !work_.exact && deficit > 2 * real_margin;
            cut_inputs(!is_far ? 1 : deficit > 8 * real_margin ? most_cuts_at_once : 2, proof_obstacle::rounding);
        } else {
            stalled_effort_ += share_proved < 0.01 ? work_.effort - effort_at_branch_ : 0;
            here_.keep_leans(work_);
            if (here_.depth == 0 ? !begin_refining() && !split_condition() : !split_condition() && !begin_refining()) {
                split_neuron(scores_.worst_neuron(work_));
            }
        }
        effort_at_branch_ = work_.effort;
    }

    /// The whole box is worth refining everywhere. In a part of it, only the neurons that lose most are.
    constexpr bool begin_refining() {
        const double least = here_.depth == 0 ? -1 : scores_.on_neurons / 256;
        if (is_refined_ || !refiner_.begin(work_, here_.splits, here_.depth == 0,
                                           [&](neuron_id i) { return scores_.on_neuron[i] > least; })) {
            return false;
        }
        is_refined_ = true;
        phase_ = phase::refining;
        return true;
    }

    /// Leaves a copy of this region waiting. False if there is no room.
    constexpr bool postpone() {
        const std::size_t length = here_.length(work_, checker_);
        if (!waiting.reserve(length)) {
            give_up(proof_obstacle::depth);
            return false;
        }
        here_.template transfer<true>(waiting.push(length), work_, checker_);
        return true;
    }

    /// Each comparison that must hold gets a search of its own, since each has other neurons to split.
    constexpr bool split_condition() {
        const std::size_t own = blend_.comparison;
        bool has_partner = false;
        checker_.for_each_partner(own, [&](std::size_t /*n*/) { has_partner = true; });
        if (has_partner) {
            here_.halve();
            checker_.settled[own] = true;
            here_.is_tuned = false;
            if (postpone()) {
                checker_.for_each_partner(own, [&](std::size_t n) { checker_.settled[n] = true; });
                checker_.settled[own] = false;
                here_.is_tuned = true;
                begin_region();
            }
        }
        return has_partner;
    }

    constexpr void split_neuron(neuron_id i) {
        const math::range whole = work_.sum[i];
        const double cut =
            !work_.net.block_at[work_.net.block_of[i]].curved && work_.is_unstable(i) ? 0 : whole.middle();
        const double scale = __builtin_fabs(work_.influence[i]);
        here_.halve();
        work_.sum[i] = {whole.lower, cut};
        const bool is_new = here_.add({i, -1, scale, 0});
        if (postpone()) {
            if (is_new) {
                here_.remove(i, -1);
            }
            work_.sum[i] = {cut, whole.upper};
            here_.add({i, 1, scale, 0});
            begin_region();
        }
    }

    constexpr void cut_inputs(std::size_t cuts, proof_obstacle otherwise) {
        neuron_id axes[most_cuts_at_once]{};
        for (std::size_t k = 0; k < cuts; ++k) {
            axes[k] = scores_.take_worst_input(work_, here_.box, whole_);
        }
        here_.is_tuned = false;
        if (axes[0] == no_neuron) {
            give_up(otherwise);
        } else if (postpone_parts(axes, axes + cuts)) {
            // A region that rounding leaves open may border on counterexamples, so the others get their turns.
            if (work_.exact && ++exact_cuts_ % 16 == 0) {
                waiting.raise_first();
            }
            phase_ = phase::idle;
        }
    }

    /// The half where the bound is lowest goes on top, since a counterexample is likelier there.
    constexpr bool postpone_parts(const neuron_id* axis, const neuron_id* end) {
        if (axis == end || !here_.box.can_cut(*axis)) {
            return postpone();
        }
        T& lower = here_.box.lower[*axis];
        T& upper = here_.box.upper[*axis];
        const T ends[] = {lower, upper};
        const auto [end_of_lower, start_of_upper] = here_.box.cut(*axis);
        here_.halve();
        for (const bool is_upper : {work_.influence[*axis] >= 0, work_.influence[*axis] < 0}) {
            lower = is_upper ? start_of_upper : ends[0];
            upper = is_upper ? ends[1] : end_of_lower;
            if (!postpone_parts(axis + 1, end)) {
                return false;
            }
        }
        lower = ends[0];
        upper = ends[1];
        here_.share *= 2;
        --here_.depth;
        return true;
    }

    /// The claim can no longer be proved. It may still be refuted, for which a little more time is worth spending.
    constexpr void give_up(proof_obstacle cause) {
        if (work_.rules_alone) {
            restart_with_lines();
            return;
        }
        if (obstacle == proof_obstacle::none) {
            obstacle = cause;
            deepest = here_.depth;
            const std::uint64_t enough = options_.falsifies ? (8 * spent()) + (2000 * problem_.call_effort) : 0;
            options_.operations = enough < options_.operations ? enough : options_.operations;
        }
        phase_ = phase::idle;
    }

    problem_view<T> problem_;
    search_options options_;
    std::size_t cases_ = 0;
    std::size_t next_case_ = 0;
    bool is_open_ = false;   ///< Some case is.
    bool needs_all_ = false; ///< In this case, every block gets its walks.
    box_view<T> whole_;
    std::uint64_t rules_end_ = 0;
    double share_before_ = 0; ///< What was proved before this case.
    bool rules_failed_ = false;
    std::size_t exact_cuts_ = 0;
    std::uint64_t stalled_effort_ = 0, effort_at_branch_ = 0;

    region<T> here_;
    phase phase_ = phase::idle;
    std::size_t node_ = 0; ///< The comparison that is to be examined next.
    ascent plan_{};
    bool has_tuned_ = false, is_refined_ = false;

    region_bounds<T> work_;
    condition_checker<T> checker_;
    comparison_blend<T> blend_;
    tuning<T> tuner_;
    refinement<T> refiner_;
    branching_scores<T> scores_;
};

} // namespace ctnn::detail::inline CTNN_TARGET
