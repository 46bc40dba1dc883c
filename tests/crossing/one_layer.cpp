// One layer, written outside the library, through every feature. features.cpp also reads it back from a header.
#include "agreement.hpp"

#include <ctnn/io/pictures.hpp>
#include <ctnn/io/summary.hpp>

using namespace ctnn;

namespace {

// XOR is |a - b|.
constexpr sample<2, 1> table[] = {{{0, 0}, {0}}, {{0, 1}, {1}}, {{1, 0}, {1}}, {{1, 1}, {0}}};
constexpr auto start = network<input<2>, own::neighbours, dropout<0.0>, own::absolute, pick<0, 0>>::random(1);
constexpr training recipe{.epochs = 60};
constexpr auto learned = trained<start, table, recipe>;
constexpr auto cheaper = simplified<learned>;
constexpr auto in_int8 = quantize(cheaper, table);
constexpr auto claim = for_all(box<2>{.lower = {0, 0.9F}, .upper = {0.1F, 1}}, out<0> > 0.7F);

static_assert(accuracy(learned, table, 0.5) == 1 && accuracy(in_int8, table, 0.5) == 1);
static_assert(cheaper.depth == learned.depth - 1 && cheaper({0, 1}) == learned({0, 1}));
static_assert(proved<learned, claim> && proved<in_int8, claim>);

} // namespace

TEST_CASE("a user's layer streams between built-in ones") {
    CHECK(agreement::streams(suite::scrambled<network<drawn::sequence, gru<3>, own::neighbours, rnn<2>>>()));
}

TEST_CASE("a user's layer is drawn and summed up under its own name") {
    CHECK_THAT(summary(learned), ContainsSubstring("neighbours"));
    CHECK_THAT(network_picture(learned).svg, ContainsSubstring("neighbours"));
}

TEST_CASE("a network is a layer of another, and keeps its own names") {
    using plant = network<input<2>, named<"h", dense<2, tanh_>>, dense<2>, add<"h">, add<"input">>;
    using controller = network<input<2>, named<"h", dense<1, relu>>>;
    using loop = network<input<2>, scale_shift<>, named<"x", controller>, from<"input", plant>, join<"x">>;
    const auto moves = suite::scrambled<plant>();
    const auto steers = controller{{.weights = {{1, -1}}, .biases = {0.5F}}};
    const loop both{{.weights = {2, 3}, .biases = {0, -1}}, steers, moves};
    const auto next = moves({1, 0.25F});
    CHECK(both({1, 0.25F}) == std::array{next[0], next[1], 2.75F});
    CHECK(agreement::proves(both));
}
