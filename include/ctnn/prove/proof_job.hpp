// A proof as a job that can pause anywhere (meta/stages.hpp): the search, with arrays of the sizes that it needs.
// Technique: the search holds pointers only while it runs. Between two turns the job is a value that can be copied.
#pragma once

#include <ctnn/meta/boxed.hpp>
#include <ctnn/meta/sentence.hpp>
#include <ctnn/prove/answer.hpp>
#include <ctnn/prove/pools.hpp>
#include <ctnn/prove/problem.hpp>
#include <ctnn/prove/search.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace ctnn::detail::inline CTNN_TARGET {

/// Only a job that `IsStaged` can be copied. Its stack of regions is a fixed array, as any is where there is no heap.
template <class Problem, bool IsStaged = false>
class proof_job {
    using T = typename Problem::value_type;
    static constexpr proof_sizes sizes = Problem::sizes;

public:
    using answer_type = proof_answer<T, sizes.inputs, sizes.outputs>;

    constexpr explicit proof_job(const Problem& problem, const search_options& options = {})
        : problem_(&problem), search_(options, problem.view().cases) {
        if (!problem.claim.complaint().empty()) {
            search_.refuse();
        }
    }

    static constexpr bool advances_in_place = true;

    constexpr proof_job(const proof_job& before, std::uint64_t budget) : proof_job(before) { advance(budget); }

    [[nodiscard]] constexpr bool done() const { return search_.done(); }
    [[nodiscard]] constexpr std::uint64_t effort() const { return 0; }
    [[nodiscard]] constexpr meta::sentence complaint() const { return done() ? result().reason : meta::sentence{}; }
    [[nodiscard]] constexpr const proof_search<T>& search() const { return search_; }

    [[nodiscard]] constexpr answer_type result() const {
        answer_type answer = refutation_;
        answer.regions = search_.regions;
        answer.operations = search_.spent();
        if (search_.attacker.found) {
            answer.verdict = verdict::violated;
            answer.reason = refutation(answer.counterexample, answer.output);
        } else if (search_.is_proved()) {
            answer.verdict = verdict::holds;
        } else {
            answer.reason = problem_->claim.complaint() |
                            why_unknown(search_.obstacle, problem_->view().net.unbounded, search_.deepest);
        }
        return answer;
    }

    constexpr void advance(std::uint64_t budget) {
        search_.attach(problem_->view(), memory_.attach());
        attach_stack();
        search_.advance(budget);
        for (std::size_t i = 0; search_.attacker.found && i < sizes.inputs; ++i) {
            refutation_.counterexample[i] = search_.attacker.input[i];
        }
        for (std::size_t i = 0; search_.attacker.found && i < sizes.outputs; ++i) {
            refutation_.output[i] = search_.attacker.output[i];
        }
        search_.attach({}, {});
        search_.waiting.attach(nullptr, 0);
    }

    /// For a team, whose members hand regions to each other.
    constexpr region_stack& waiting() {
        attach_stack();
        return search_.waiting;
    }

private:
    static constexpr bool grows = meta::has_heap && !IsStaged;

    /// As many regions as fit in 2 MB, within reason.
    static constexpr std::size_t fixed_length = [] {
        const std::size_t one = region<T>::length(sizes.inputs, sizes.neurons, sizes.nodes, sizes.splits() / 8) + 2;
        const std::size_t fitting = (std::size_t{1} << 18U) / one;
        return one * (fitting < 24 ? 24 : fitting > 256 ? 256 : fitting);
    }();

    constexpr void attach_stack() {
        if constexpr (grows) {
            search_.waiting.attach(stack_);
        } else {
            search_.waiting.attach(stack_.at, fixed_length);
        }
    }

    const Problem* problem_;
    proof_search<T> search_;
    answer_type refutation_{};
    pool_memory<proof_search<T>, sizes> memory_{};
    std::conditional_t<grows, stack_heap, pool_array<double, fixed_length>> stack_{};
};

} // namespace ctnn::detail::inline CTNN_TARGET
