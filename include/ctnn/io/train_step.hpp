// The body of the program that the CMake function `ctnn_train()` builds and runs.
// Technique: the job that the compiler would evaluate runs natively instead, and reaches the same bits.
#pragma once

#include <ctnn/io/header.hpp>
#include <ctnn/train/train.hpp>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <memory>

namespace ctnn {

/// Trains, shows progress, writes the network to `path` as `name`, and returns the program's exit status.
template <concepts::network Net, concepts::training_data Rows, concepts::recipe Recipe>
CTNN_PER_TARGET int train_step(const char* path, const char* name, const Net& start, const Rows& rows,
                               const Recipe& recipe) {
    static_assert(meta::accepted<detail::training_complaint<Net, Rows, Recipe>>{});
    using clock = std::chrono::steady_clock;

    auto last_shown = clock::now();
    const auto show = [&](const epoch_report& report) {
        if (report.epoch == 1 || report.epoch == report.epochs || clock::now() - last_shown > std::chrono::seconds(1)) {
            last_shown = clock::now();
            std::printf("%s: epoch %zu of %zu, loss %g", name, report.epoch, report.epochs, report.loss);
            if constexpr (detail::is_split<Rows>) {
                std::printf(", validation loss %g", report.validation_loss);
            }
            std::puts("");
            std::fflush(stdout);
        }
    };

    // On the heap: the job holds several copies of the network.
    const auto job = std::make_unique<detail::training_job<Net, Recipe, false>>(start, rows, recipe);
    while (!job->done()) {
        job->advance(~std::uint64_t{0}, show);
    }
    const write_result written =
        job->result() ? write_header(path, name, job->result().network) : write_result{job->complaint().data()};
    if (!written) {
        std::fprintf(stderr, "%s: error: %s\n", name, written.error.c_str());
    }
    return written ? 0 : 1;
}

} // namespace ctnn
