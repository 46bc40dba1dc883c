// Decides instances on one core, and counts those that get their published verdict.
// A line holds the network, the property, the verdict, the operations, the regions and the CPU seconds.
#pragma once

#include <ctnn/prove/prove.hpp>

#include <cinttypes>
#include <cstdio>
#include <ctime>

class tally {
public:
    explicit tally(ctnn::proof_budget budget = {}) : budget_(budget) {}

    void operator()(const char* name, const auto& net, const auto& claim, ctnn::verdict published) {
        constexpr const char* verdicts[] = {"holds", "violated", "unknown"};
        const std::clock_t start = std::clock();
        const auto answer = ctnn::prove(net, claim, budget_);
        const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
        const bool is_wrong = answer.verdict != published && answer.verdict != ctnn::verdict::unknown;
        std::printf("%s %s %" PRIu64 " %" PRIu64 " %.3f%s\n", name, verdicts[static_cast<int>(answer.verdict)],
                    answer.operations, answer.regions, seconds, is_wrong ? " WRONG" : "");
        std::fflush(stdout);
        ++count_;
        right_ += answer.verdict == published ? 1 : 0;
        wrong_ += is_wrong ? 1 : 0;
        seconds_ += seconds;
    }

    /// The exit status, which is 0 if no verdict is wrong and at most `undecided` are missing.
    [[nodiscard]] int report(int undecided = 0) const {
        std::printf("%d of %d published verdicts in %.2f s, and %d wrong\n", right_, count_, seconds_, wrong_);
        return wrong_ == 0 && right_ + undecided >= count_ ? 0 : 1;
    }

private:
    ctnn::proof_budget budget_;
    int count_ = 0, right_ = 0, wrong_ = 0;
    double seconds_ = 0;
};
