// The build step's threads reach the verdict of one, and its header is written only for a proof.
#include "catch.hpp"

#include <ctnn/ctnn.hpp>
#include <ctnn/io/verify_step.hpp>

#include <filesystem>

using namespace ctnn;

TEST_CASE("threads share a proof") {
    const auto net = network<input<6>, dense<24, relu>, dense<24, relu>, dense<1>>::random(1);
    const auto below = [](double limit) { return for_all(box_around(std::array<float, 6>{}, 1), out<0> < limit); };
    using problem = detail::problem<std::remove_const_t<decltype(net)>, decltype(below(0))>;
    const auto on_threads = [&](double limit, proof_budget budget) {
        return detail::proof_team<problem>::run(problem(net, below(limit)), budget, 4, [](const auto& /*progress*/) {});
    };

    double most = 0;
    auto alone = prove(net, below(most));
    for (; alone.verdict == verdict::violated; alone = prove(net, below(most))) {
        most = alone.output[0] + 0.01;
    }
    REQUIRE(alone.verdict == verdict::holds);
    REQUIRE(alone.operations > 100'000'000); // Long enough to be shared.

    const auto together = on_threads(most, {});
    CHECK(together.verdict == verdict::holds);
    CHECK(on_threads(most, {.seconds = 1e-9}).verdict == verdict::unknown);
    CHECK(on_threads(most, {alone.operations / 2}).verdict == verdict::unknown);
    const auto refuted = on_threads(most - 0.02, {});
    CHECK(refuted.verdict == verdict::violated);
    CHECK(net(refuted.counterexample)[0] >= most - 0.02);

    const char* header = SCRATCH_FOLDER "/verified.hpp";
    std::filesystem::remove(header);
    CHECK(verify_step(header, "expected_to_fail", net, below(most - 1)) == 1);
    CHECK(verify_step(header, "expected_to_run_out", net, below(most), {alone.operations / 2}) == 2);
    CHECK_FALSE(std::filesystem::exists(header));
    CHECK(verify_step(header, "roomy", net, below(most + 1)) == 0);
    CHECK(std::filesystem::exists(header));
}

TEST_CASE("a verdict can name a pair with an int8 copy") {
    using original = network<input<1>, dense<1>>;
    CHECK_THAT((io::spelling<side_by_side<original, int8_network<original>>>::text()),
               ContainsSubstring("ctnn::int8_origin{0, 0, false, false}>>"));
}
