// The yardstick's work, done by ctnn under default limits.
#include <ctnn/ctnn.hpp>

#include "steps.hpp"

constexpr auto samples = [] {
    std::array<ctnn::sample<IN, OUT>, ROWS> all;
    for (std::size_t i = 0; i < all.size(); ++i) {
        all[i] = {workload.x[i], workload.t[i]};
    }
    return all;
}();

constexpr auto start =
    ctnn::network<ctnn::input<IN>, ctnn::dense<HIDDEN, ctnn::ACTIVATION>, ctnn::dense<OUT, ctnn::ACTIVATION>>::random(
        1);
constexpr ctnn::training recipe{.epochs = EPOCHS, .optimizer = ctnn::sgd{.rate = 0.1}};
static_assert(ctnn::trained<start, samples, recipe> != start);
