// A layer of more inputs than one expression spells out learns in the compiler as `step` does, under default limits.
#include <ctnn/ctnn.hpp>

namespace wide_training {

using namespace ctnn;

constexpr auto start = network<input<1100>, dense<2>>::random(1);
constexpr sample<1100, 2> rows[] = {[] {
    math::random_numbers random(2);
    sample<1100, 2> row;
    for (float& x : row.input) {
        x = random.uniform(1.0F);
    }
    return row;
}()};
constexpr sgd descent{.rate = 0.001};

static_assert(train(start, rows, training{.epochs = 1, .optimizer = descent}).network == step(start, rows[0], descent));

#ifdef __clang__ // Its limit counts statements, and one for each input would be too many.
constexpr auto run = train(start, rows, training{.epochs = 500, .optimizer = descent});
static_assert(run.status == training_status::finished);
#endif

} // namespace wide_training
