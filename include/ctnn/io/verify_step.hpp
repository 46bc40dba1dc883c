// The body of the program that the CMake function `ctnn_verify()` builds and runs.
// Technique: a proof leaves a header behind only if the claim holds, so whatever includes it waits for the proof.
#pragma once

#include <ctnn/io/proof_team.hpp>
#include <ctnn/io/replace_file.hpp>
#include <ctnn/io/verdict_text.hpp>
#include <ctnn/prove/prove.hpp>

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <memory>
#include <string>
#include <thread>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

void print_numbers(const char* name, const char* label, const auto& numbers) {
    std::fprintf(stderr, "%s: %s", name, label);
    for (const auto number : numbers) {
        std::fprintf(stderr, " %s", meta::require(false, decimal{number}).data());
    }
    std::fputc('\n', stderr);
}

} // namespace detail::inline CTNN_TARGET

/// Proves, shows progress, and returns the program's exit status: 0 if the claim holds, 1 if it is false, 2 if it is
/// undecided, and 3 if the header cannot be written. If the claim holds, `path` then defines the name as true.
template <concepts::provable Net, concepts::claim Claim>
CTNN_PER_TARGET int verify_step(const char* path, const io::verdict_name& verdict_as, const Net& net,
                                const Claim& claim, proof_budget budget = {2 * proof_budget{}.operations}) {
    static_assert(meta::accepted<detail::claim_complaint<Net, Claim>>{});
    using problem = detail::problem<Net, Claim>;
    const char* const name = verdict_as.name.c_str();

    const auto show = [&](const detail::proof_progress& progress) {
        std::printf("%s: %.1f%% proved, %" PRIu64 " regions\n", name, 100 * progress.share_proved, progress.regions);
        std::fflush(stdout);
    };
    const auto posed = std::make_unique<problem>(net, claim); // On the heap: it holds several copies of the weights.
    const auto answer =
        detail::proof_team<problem>::run(*posed, budget, (std::max)(1U, std::thread::hardware_concurrency()), show);

    if (!answer) {
        const bool is_false = answer.verdict == verdict::violated;
        std::fprintf(stderr, "%s: error: %s%s\n", name,
                     is_false ? "" : "the claim is undecided: ", answer.reason.data());
        if (is_false && answer.counterexample.size() + answer.output.size() > 8) {
            detail::print_numbers(name, "the whole input:", answer.counterexample);
            detail::print_numbers(name, "the whole output:", answer.output);
        }
        return is_false ? 1 : 2;
    }
    if (const auto error = io::replace_file(path, verdict_as.header())) {
        std::fprintf(stderr, "%s: error: %s\n", name, io::cannot_write(path, error.message()).c_str());
        return 3;
    }
    std::printf("%s: holds, after %" PRIu64 " regions\n", name, answer.regions);
    return 0;
}

} // namespace ctnn
