// Linear bounds on int8 networks, and the claims that compare two calls.
#include "trials.hpp"

#include <ctnn/imported.hpp>

#include <vector>

using namespace ctnn;
using trials::holds_by_bounds;

namespace {

template <class Net>
auto in_bytes(const Net& net, math::random_numbers& random) {
    std::vector<sample<Net::input_size, Net::output_size>> rows(64);
    for (auto& row : rows) {
        for (float& x : row.input) {
            x = random.uniform(1.0F);
        }
    }
    return quantize(net, rows);
}

using perceptron = network<input<16>, dense<12, relu>, dense<12, relu>, dense<3>, softmax>;
using graph = network<input<1, 4, 4>, named<"c", conv<2, sliding{.size = 3, .padding = 1}, relu>>, scale_shift<>,
                      named<"t", tanh_>, subtract<"c">, multiply<"t">, named<"m", max_pool<sliding{.size = 2}>>,
                      from<"c", average_pool<sliding{.size = 2}>>, join<"m">, pad<1, 1, 0, 2>, reversed<0>, flatten,
                      dense<4, gelu>, dense<3>>;

} // namespace

TEMPLATE_TEST_CASE("bounds on an int8 network are true", "", perceptron, graph) {
    math::random_numbers random(1);
    const auto drawn = [&] {
        for (;;) {
            if (const auto small = in_bytes(TestType::random(random.next()), random)) {
                return small;
            }
        }
    };
    trials::check_ranges_of(drawn, random, 60, 99);
    trials::check_verdicts_of(drawn, random, 0.5, 30);
}

TEST_CASE("an int8 copy keeps a class nearly as far as its original, and no further than it really does") {
    math::random_numbers random(2);
    int by_original = 0;
    int by_copy = 0;
    int false_proofs = 0;
    for (int trial = 0; trial < 30; ++trial) {
        const perceptron net = perceptron::random(random.next());
        const auto small = in_bytes(net, random);
        sample<16, 3> centre;
        for (float& x : centre.input) {
            x = random.uniform(0.7F);
        }
        centre.target[class_of(net(centre.input))] = 1;
        by_original += holds_by_bounds(net, keeps_class(centre, 0.07), 20'000'000);
        by_copy += holds_by_bounds(small, keeps_class(centre, 0.04), 20'000'000);
        double distance = 0.02;
        while (distance < 1 && prove(small, keeps_class(centre, distance), {3'000'000}).verdict != verdict::violated) {
            distance *= 1.2;
        }
        false_proofs += distance < 1 && holds_by_bounds(small, keeps_class(centre, distance), 20'000'000);
    }
    CHECK(by_original >= 10);
    CHECK(by_copy >= by_original);
    CHECK(false_proofs == 0);
}

TEST_CASE("a copy stays within the largest difference that there is, and not within less") {
    using small_net = network<input<2>, dense<6, relu>, dense<2>>;
    math::random_numbers random(3);
    const side_by_side pair{small_net::random(1), in_bytes(small_net::random(1), random)};
    const box<2> square{{-0.8F, -0.8F}, {0.8F, 0.8F}};
    double most = 0;
    for (int probe = 0; probe < 20'000; ++probe) {
        const auto x = trials::point_in(square, random);
        const auto y = pair.original(x);
        const auto z = pair.copy(x);
        most = std::max({most, std::abs(double{y[0]} - z[0]), std::abs(double{y[1]} - z[1])});
    }
    CHECK(prove(pair, stays_close(pair, square, 3 * most)).verdict == verdict::holds);
    CHECK_FALSE(holds_by_bounds(pair, stays_close(pair, square, 0.999 * most), 300'000'000));
    CHECK(prove(pair, stays_close(pair, square, 0.7 * most)).verdict == verdict::violated);
    CHECK(prove(pair, same_class(pair, square, 6 * most)).verdict == verdict::holds);

    const auto differs = prove(pair, same_class(pair, square));
    REQUIRE(differs.verdict == verdict::violated);
    CHECK(class_of(pair.original(differs.counterexample)) != class_of(pair.copy(differs.counterexample)));
}

TEST_CASE("an output that dips falls over a short step, and not over a long one") {
    // x + y, less 2 (x - 0.4) between x = 0.4 and 0.5. It is back at its height of 0.4 by x = 0.6.
    const auto pair = varying<0>(network<input<2>, dense<3, relu>, dense<1>>{
        {.weights = {{1, 1}, {1, 0}, {1, 0}}, .biases = {0, -0.4F, -0.5F}}, {.weights = {{1, -2, 2}}, .biases = {0}}});
    const box<2> square{{0, 0}, {1, 1}};
    CHECK(prove(pair, never_falls(pair, square, 0.21)).verdict == verdict::holds);
    CHECK_FALSE(holds_by_bounds(pair, never_falls(pair, square, 0.19), 50'000'000));

    const auto answer = prove(pair, never_falls(pair, square, 0.19));
    REQUIRE(answer.verdict == verdict::violated);
    const auto [x, y, raised] = answer.counterexample;
    CHECK(double{raised} - x >= 0.19);
    CHECK(pair.net({raised, y})[0] < pair.net({x, y})[0]);
}
