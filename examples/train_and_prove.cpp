// ctnn in one page: a network by hand, the same learned by the compiler, and a proof about it.
#include <ctnn/ctnn.hpp>

using namespace ctnn;

// Weights are written one row for each neuron: OR and NAND, then AND.
using xor_net = network<input<2>, dense<2, sigmoid>, dense<1, sigmoid>>;
constexpr xor_net by_hand{{.weights = {{20, 20}, {-20, -20}}, .biases = {-10, 30}},
                          {.weights = {{20, 20}}, .biases = {-30}}};

constexpr sample<2, 1> table[] = {{{0, 0}, {0}}, {{0, 1}, {1}}, {{1, 0}, {1}}, {{1, 1}, {0}}};
static_assert(accuracy(by_hand, table) == 1);

// The compiler learns it.
constexpr auto start = mlp<2, 4, 1>::random(1);
constexpr training recipe{.epochs = 2000, .optimizer = sgd{.rate = 2}};
constexpr auto learned = trained<start, table, recipe>;
static_assert(accuracy(learned, table) == 1);

// The compiler proves it, for every float in the box.
constexpr auto claim = for_all(box<2>{.lower = {-0.1F, 0.9F}, .upper = {0.1F, 1.1F}}, out<0> > 0.9F);
static_assert(proved<by_hand, claim>);

// The same calls work at run time, and reach the same bits.
int main() {
    const auto run = train(start, table, recipe);
    return run && run.network == learned && prove(by_hand, claim).verdict == verdict::holds ? 0 : 1;
}
