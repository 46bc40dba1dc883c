// Whole proofs. A false claim must never hold, even with the search for counterexamples blinded, and one that is true
// by a margin must.
#include "trials.hpp"

#include <limits>
#include <vector>

using namespace ctnn;
using trials::holds_by_bounds;
using trials::one_stays_below;

namespace {

using few = network<input<2>, dense<6, relu>, dense<6, leaky_relu<0.2>>, dense<3>>;
using many = network<input<18>, dense<6, relu>, dense<4, tanh_>, dense<3>>;

} // namespace

TEST_CASE("splitting inputs proves nothing false") { trials::check_verdicts<few>(1, 0.8); }

TEST_CASE("splitting neurons proves nothing false") { trials::check_verdicts<many>(2, 0.6); }

TEST_CASE("on boxes of few floats, verdicts agree with trying them all") {
    math::random_numbers random(3);
    for (int trial = 0; trial < 200; ++trial) {
        const few net = few::random(random.next());
        auto inputs = box_around(std::array{random.uniform(2.0F), random.uniform(2.0F)}, 0);
        for (std::size_t step = 0; step < 12; ++step) {
            inputs.upper[step % 2] = math::next_above(inputs.upper[step % 2]);
        }
        float most = -HUGE_VALF;
        for (auto x = std::array{inputs.lower[0], inputs.lower[1]}; x[1] <= inputs.upper[1];) {
            most = std::max(most, net(x)[1]);
            x = x[0] < inputs.upper[0] ? std::array{math::next_above(x[0]), x[1]}
                                       : std::array{inputs.lower[0], math::next_above(x[1])};
        }
        CAPTURE(trial);
        CHECK_FALSE(holds_by_bounds(net, one_stays_below(inputs, -1e9, most), 20'000'000));
        CHECK(holds_by_bounds(net, one_stays_below(inputs, -1e9, math::next_above(most)), 20'000'000));
    }
}

TEST_CASE("a class is kept up to the distance where the logits cross, through a softmax") {
    // The first logit leads by 1 - Σx / 16, which is zero at distance 1.
    network<input<16>, dense<2>, softmax> net;
    std::array<float, 34> flat{};
    std::fill_n(flat.begin(), 16, 3.0F);
    std::fill_n(flat.begin() + 16, 16, 3.0625F);
    flat[32] = 1;
    REQUIRE(net.set_parameters(flat));
    sample<16, 2> centre;
    centre.target = {1, 0};

    CHECK(prove(net, keeps_class(centre, 0.3)).verdict == verdict::holds);
    const auto answer = prove(net, keeps_class(centre, 1.01));
    REQUIRE(answer.verdict == verdict::violated);
    CHECK(box_around(centre.input, 1.01).contains(answer.counterexample));
    CHECK(net(answer.counterexample)[1] > net(answer.counterexample)[0]);
    CHECK(answer.output == net(answer.counterexample));
}

TEST_CASE("rounding, underflow and overflow decide what real numbers would not") {
    using chain = network<input<1>, dense<2>, dense<1>>;
    const auto decide = [](const chain& net, float lower, float upper, double limit) {
        return prove(net, for_all(box<1>{{lower}, {upper}}, !(out<0> <= limit)));
    };
    const chain absorbs{{.weights = {{1}, {0}}, .biases = {1e8, 1e8}}, {.weights = {{1, -1}}, .biases = {0}}};
    CHECK(decide(absorbs, 1, 2, 0.5).verdict == verdict::violated); // x + 1e8 - 1e8 is 0.

    const chain underflows{{.weights = {{1e-20F}, {0}}, .biases = {0, 0}}, {.weights = {{1e30F, 0}}, .biases = {0}}};
    const auto flushable = decide(underflows, 1e-20F, 1e-20F, 0);
    CHECK(flushable.verdict == verdict::unknown);
    CHECK_THAT(flushable.reason.data(), ContainsSubstring("rounding"));

    const chain overflows{{.weights = {{1e30F}, {1e30F}}, .biases = {0, 0}}, {.weights = {{1, -1}}, .biases = {0}}};
    CHECK(decide(overflows, 0, 1e10F, -1e38).verdict == verdict::violated); // Infinity less infinity.
    CHECK(prove(overflows, stays_finite(box<1>{{0}, {1e7F}})).verdict == verdict::holds);
    CHECK(prove(overflows, stays_finite(box<1>{{0}, {1e10F}})).verdict == verdict::violated);

    const chain broken{{.weights = {{std::numeric_limits<float>::quiet_NaN()}, {0}}, .biases = {0, 0}},
                       {.weights = {{0, 0}}, .biases = {1}}};
    CHECK(decide(broken, 0, 1, 0).verdict == verdict::violated);

    CHECK_THAT(decide(absorbs, 2, 1, 0).reason.data(), ContainsSubstring("the box is empty"));
    CHECK_THAT(decide(absorbs, 0, HUGE_VALF, 0).reason.data(), ContainsSubstring("must be finite"));
    CHECK_THAT(decide(absorbs, 0, 1, std::nan("")).reason.data(), ContainsSubstring("must be finite"));
    CHECK_THAT(prove(absorbs, stays_finite(box<1>{{0}, {1}}), {.operations = 1}).reason.data(),
               ContainsSubstring("the budget ran out"));
}
