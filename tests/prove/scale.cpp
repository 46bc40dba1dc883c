// Searches that are deep, wide or hard: many cuts, many boxes, and counterexamples that only a gradient finds.
#include "trials.hpp"

#include <ctnn/layers/functions.hpp>

#include <memory>

using namespace ctnn;
using trials::holds_by_bounds;

TEST_CASE("the gradient finds the one corner in a thousand inputs where a claim fails") {
    // Σ ±x reaches 1000 only there.
    const auto net = std::make_unique<network<input<1000>, dense<1, relu>>>();
    auto layer = net->layer<0>();
    math::random_numbers random(1);
    for (float& weight : layer.weights[0]) {
        weight = random.below(2) == 0 ? 1 : -1;
    }
    layer.biases[0] = 200;
    net->set_layer<0>(layer);

    const auto claim = for_all(box_around(std::array<float, 1000>{}, 1), out<0> < 1199.5);
    const auto posed =
        std::make_unique<detail::problem<std::remove_cvref_t<decltype(*net)>, std::remove_const_t<decltype(claim)>>>(
            *net, claim);
    constexpr detail::proof_sizes sizes = std::remove_cvref_t<decltype(*posed)>::sizes;
    const auto memory = std::make_unique<detail::pool_memory<detail::falsifier<float>, sizes>>();
    detail::falsifier<float> alone;
    detail::pools pools = memory->attach();
    alone.take_from(pools, sizes);
    for (int step = 0; step < 30; ++step) {
        alone.try_next(posed->view());
    }
    REQUIRE(alone.found);
    CHECK(alone.output[0] >= 1199.5);
}

TEST_CASE("with many inputs, splits and constraints prove what is true and nothing more") {
    using wide = network<input<20>, dense<24, relu>, dense<12, relu>, dense<3>>;
    for (std::uint64_t seed = 0; seed < 3; ++seed) {
        const wide net = wide::random(seed);
        const auto below = [](double limit) {
            return for_all(box_around(std::array<float, 20>{}, 0.3), out<0> < limit || out<1> - out<2> < limit - 1);
        };
        double most = 0;
        auto answer = prove(net, below(most));
        for (; answer.verdict == verdict::violated; answer = prove(net, below(most + 0.002))) {
            most = std::min(double{answer.output[0]}, 1.0 + answer.output[1] - answer.output[2]);
        }
        CAPTURE(seed);
        CHECK(answer.verdict == verdict::holds);
        CHECK_FALSE(holds_by_bounds(net, below(most - 1e-6), 100'000'000));
    }
}

TEST_CASE("a search goes as deep as it needs") {
    // Only a box that is narrow beside its distance from zero shows that x x - x x / 2 is not far below zero.
    const basic_network<double, input<1>, named<"square", squared>, scaled<-0.5>, add<"square">> net{};
    const auto answer = prove(net, for_all(box<1, double>{{0}, {1e29}}, out<0> > -1e-80));
    CHECK(answer.verdict == verdict::holds);
    CHECK(answer.regions > 200);
}

TEST_CASE("a claim may have ten thousand boxes, of which one is false") {
    const network<input<1>, relu> net{};
    struct many {
        detail::basic_claim<float, 1, 10'000, decltype(out<0> < 1)> claim{{}, out<0> < 9'999};
    };
    const auto all = std::make_unique<many>();
    for (float x = 0; auto& one : all->claim.cases) {
        one.box = {{x - 1}, {x}};
        x += 1;
    }
    CHECK(prove(net, all->claim).counterexample[0] == 9'999);
    all->claim.cases[9'999].box.upper[0] = 9'998.5;
    CHECK(prove(net, all->claim).verdict == verdict::holds);
}
