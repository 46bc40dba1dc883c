#include "cases.hpp"

#include <utility>

template <std::size_t Case>
constexpr bool has_pinned_bits = cases::all[Case].run(1) == cases::all[Case].hash;

static_assert([]<std::size_t... Case>(std::index_sequence<Case...>) {
    return (has_pinned_bits<Case> && ...);
}(std::make_index_sequence<std::size(cases::all)>{}));

namespace {

using namespace ctnn;

/// A long job has a kernel for the dense layers that end a network. `step` has none, and walks the tape.
template <class Net, class Loss = squared_error>
constexpr bool chain_is_as_the_tape(std::size_t batch) {
    const auto rows = cases::random_rows<Net, 2>(1);
    const Net start = Net::random(1);
    const sgd descent{.rate = 0.25};
    const auto run = train(
        start, rows, training{.epochs = 1, .optimizer = descent, .loss = Loss{}, .batch = batch, .shuffle = false});
    const Net stepped = batch == 1 ? step(step(start, rows[0], descent, Loss{}), rows[1], descent, Loss{})
                                   : step(start, rows, descent, Loss{});
    return run.network == stepped && stepped != start;
}

static_assert(chain_is_as_the_tape<network<input<11>, dense<9, gelu>, dense<1, elu<>>, dense<3, tanh_>>>(1));
static_assert(chain_is_as_the_tape<basic_network<double, input<3>, dense<5>, relu, dense<10, silu>, dense<2>>>(1));

/// It inherits SiLU's gate, which no longer describes it.
struct doubled_silu : silu {
    static constexpr auto forward = [](const auto& z) { return silu::forward(z) * 2; };
    static constexpr auto backward = [](const auto& dy, const auto& z) { return silu::backward(dy, z) * 2; };
};
static_assert(chain_is_as_the_tape<network<input<2>, dense<3, doubled_silu>, dense<2, gelu_tanh>>>(1));
static_assert(
    chain_is_as_the_tape<network<input<3>, named<"a", dense<3, tanh_>>, tied<"a", dense<3, tanh_>>>, huber>(2));

} // namespace
