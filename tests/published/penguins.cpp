// The Palmer penguins, with their words and their gaps, go to a classifier that the compiler trains.
#include "penguins.hpp"
#include "catch.hpp"

#include <ctnn/ctnn.hpp>

#include <cmath>

using namespace ctnn;

namespace {

constexpr auto parts = stratified_split<66>(penguins);
constexpr auto start = standardized(network<input<9>, dense<3>>::random(1), parts.training);
constexpr training recipe{.epochs = 4, .loss = softmax_cross_entropy{}};
constexpr auto classifier = trained<start, parts, recipe>;

static_assert(penguins.size() == 333); // Of 344 birds, 11 lack a measurement or a sex.
static_assert(accuracy(classifier, parts.validation) >= 0.95);

constexpr auto bird_from(const char* island) {
    return penguins.input({{"sex", "male"},
                           {"island", island},
                           {"body_mass_g", 3750},
                           {"bill_length_mm", 39.1},
                           {"bill_depth_mm", 18.7},
                           {"flipper_length_mm", 181}});
}

} // namespace

TEST_CASE("a program builds a penguin's row by name") {
    STATIC_REQUIRE(bird_from("Torgersen") == penguins[0].input);
    CHECK(penguins.targets[class_of(classifier(bird_from("Torgersen")))] == std::string_view("Adelie"));
    CHECK(std::isnan(bird_from("Atlantis")[0]));
    CHECK(std::isnan(penguins.input({{"island", "Dream"}})[0]));
}
