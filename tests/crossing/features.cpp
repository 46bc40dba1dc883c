// Drawn topologies through each feature, and through one feature after another.
#include "agreement.hpp"
#include "written.hpp"

using namespace ctnn;

TEST_CASE("each feature agrees with the plain call, or refuses a layer by name") {
    int trained = 0, streamed = 0, quantised = 0, proven = 0;
    drawn::for_each([&]<std::size_t N>() {
        INFO("topology " << N);
        auto net = drawn::net<N>;
        trained += agreement::trains(net); // The others then get the trained network.
        agreement::batches(net);
        streamed += agreement::streams(net);
        quantised += agreement::quantizes(net);
        proven += agreement::proves(net);
    });
    // Only the heirs cannot be trained, and only the undescribed cannot be proved.
    CHECK(trained == 11);
    CHECK(proven == 10);
    CHECK(streamed >= 7);
    CHECK(quantised >= 3);
}

TEST_CASE("a simplified network is close to its original, and has the same features") {
    drawn::for_each([]<std::size_t N>() {
        INFO("topology " << N);
        const auto& cheaper = simplified<drawn::net<N>>;
        agreement::is_close(cheaper, drawn::net<N>, 1e-4F);
        if constexpr (N < 4) {
            CHECK(agreement::streams(cheaper));
            CHECK(agreement::proves(cheaper));
            agreement::quantizes(cheaper, true);
        }
    });
}

TEST_CASE("the prover takes a pair of networks as it takes one") {
    CHECK(agreement::proves(side_by_side{simplified<drawn::net<0>>, drawn::net<0>}));
    CHECK(agreement::proves(side_by_side{drawn::net<1>, drawn::in_int8<1>()}));
    CHECK(agreement::proves(varying<1>(drawn::net<2>)));
}

TEST_CASE("a network with scaled targets has every feature") {
    using plain = network<input<3>, dense<4, relu>, dense<2>>;
    static constexpr sample<3, 2> rows[] = {{{0, 0, 0}, {1, -3}}, {{1, 1, 1}, {5, -2}}};
    static constexpr auto net = standardized_targets(plain::random(1), rows);
    agreement::batches(net);
    CHECK(agreement::streams(net));
    CHECK(agreement::proves(net));
    CHECK(agreement::quantizes(net, true));
    STATIC_REQUIRE(std::is_same_v<decltype(simplified<net>), const plain>);
    agreement::is_close(simplified<net>, net, 1e-5F);
}

TEST_CASE("an embedding has every feature, or is refused by name") {
    auto net = network<input<6>, embedding<3, 4>, dense<2>>::random(1);
    CHECK(agreement::trains(net));
    agreement::batches(net);
    agreement::streams(net);
    agreement::quantizes(net);
    CHECK(agreement::proves(net));
}

TEST_CASE("a written header gives the same type and the same bits") {
    drawn::for_each([]<std::size_t N>() { CHECK((std::get<N>(written) == drawn::net<N>)); });
    CHECK((written_0_int8 == drawn::in_int8<0>() && written_1_int8 == drawn::in_int8<1>()));
}
