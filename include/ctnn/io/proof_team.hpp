// One proof on several threads. Each runs the usual job, and hands its largest waiting region to any that is idle.
// Technique: a job that can pause for the compiler's sake can also pause to share its work, so threads need no prover
// of their own.
#pragma once

#include <ctnn/prove/answer.hpp>
#include <ctnn/prove/deadline.hpp>
#include <ctnn/prove/proof_job.hpp>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace ctnn::detail::inline CTNN_TARGET {

struct proof_progress {
    double share_proved = 0;
    std::uint64_t regions = 0;
    std::uint64_t operations = 0;
};

template <class Problem>
class proof_team {
    using job_type = proof_job<Problem>;

public:
    /// The threads share the operations evenly, and the claim's boxes. `show(progress)` is called about once a second.
    static typename job_type::answer_type run(const Problem& problem, proof_budget budget, std::size_t threads,
                                              const auto& show) {
        const deadline end(budget);
        proof_team team(threads);
        std::vector<std::thread> members;
        members.reserve(threads);
        for (std::size_t i = 0; i < threads; ++i) {
            members.emplace_back([&, i] {
                team.work(*std::make_unique<job_type>(problem, search_options{end.operations / threads, i, threads}),
                          end);
            });
        }
        {
            std::unique_lock lock(team.mutex_);
            while (!team.changed_.wait_for(lock, std::chrono::seconds(1), [&] { return team.over_; })) {
                show(team.progress_);
            }
        }
        for (std::thread& member : members) {
            member.join();
        }
        team.answer_.regions = team.progress_.regions;
        team.answer_.operations = team.progress_.operations;
        return team.answer_;
    }

private:
    explicit proof_team(std::size_t threads) : threads_(threads) { answer_.verdict = verdict::holds; }

    void work(job_type& job, const deadline& end) {
        for (proof_progress counted;;) {
            job.advance(deadline::turn);
            const proof_progress now{job.search().share_proved, job.search().regions, job.search().spent()};

            std::unique_lock lock(mutex_);
            progress_.share_proved += now.share_proved - counted.share_proved;
            progress_.regions += now.regions - counted.regions;
            progress_.operations += now.operations - counted.operations;
            counted = now;
            if (job.done() || end.has_passed()) {
                report(job.result());
                await_region(job, lock);
            } else if (idle_ > offered_.size() && job.search().can_give()) {
                job.waiting().give(
                    [this](const double* first, const double* last) { offered_.emplace_back(first, last); });
                changed_.notify_all();
            }
            if (over_) {
                return;
            }
        }
    }

    /// Anything but "holds" ends the proof, and a counterexample outranks "unknown".
    void report(const typename job_type::answer_type& part) {
        if (part.verdict != verdict::holds && answer_.verdict != verdict::violated) {
            answer_ = part;
            over_ = true;
        }
    }

    void await_region(job_type& job, std::unique_lock<std::mutex>& lock) {
        over_ = (++idle_ == threads_ && offered_.empty()) || over_;
        changed_.notify_all();
        changed_.wait(lock, [&] { return over_ || !offered_.empty(); });
        if (!over_) {
            --idle_;
            job.waiting().reserve(offered_.back().size()); // It is empty, and the record fitted in another.
            std::ranges::copy(offered_.back(), job.waiting().push(offered_.back().size()));
            offered_.pop_back();
        }
    }

    std::size_t threads_;
    std::mutex mutex_; // Guards all that follows.
    std::condition_variable changed_;
    std::vector<std::vector<double>> offered_;
    std::size_t idle_ = 0;
    bool over_ = false;
    proof_progress progress_;
    typename job_type::answer_type answer_;
};

} // namespace ctnn::detail::inline CTNN_TARGET
