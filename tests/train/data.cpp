#include "catch.hpp"

#include <ctnn/ctnn.hpp>

#include "../../examples/digits_recipes.hpp"
#include "iris.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

using namespace ctnn;

namespace {

std::array<std::size_t, 3> class_sizes(const auto& rows) {
    std::array<std::size_t, 3> sizes{};
    for (const auto& row : rows) {
        ++sizes[class_of(row.target)];
    }
    return sizes;
}

} // namespace

TEST_CASE("a stratified split holds out each class in proportion, and loses no row") {
    const auto parts = stratified_split<30>(iris, 1);
    CHECK(class_sizes(parts.validation) == std::array<std::size_t, 3>{10, 10, 10});
    std::vector rows(parts.training.begin(), parts.training.end());
    rows.insert(rows.end(), parts.validation.begin(), parts.validation.end());
    CHECK(std::ranges::is_permutation(rows, iris));
    CHECK((parts.validation != stratified_split<30>(iris, 2).validation));

    std::vector uneven(iris.begin(), iris.begin() + 110);
    const auto spans = split_in_place(uneven, 22);
    CHECK(class_sizes(spans.validation) == std::array<std::size_t, 3>{10, 10, 2});
    CHECK(std::ranges::is_permutation(uneven, std::span(iris).first(110)));
}

TEST_CASE("split_every holds out the rows whose index % 5 == 4") {
    const auto parts = split_every<5>(iris);
    CHECK((parts.validation[1] == iris[9] && parts.training[4] == iris[5]));
}

TEST_CASE("scaling becomes a layer that takes raw measurements") {
    // The sepal length has a mean of 5.8433 and a deviation of 0.8253, and runs from 4.3 to 7.9.
    const auto start = mlp<4, 6, 3>::random(1);
    CHECK_THAT(trace(standardized(start, iris), {7, 3, 4, 1}).layer<0>().activations[0],
               WithinAbs((7 - 5.8433) / 0.8253, 1e-3));
    CHECK_THAT(trace(min_max_scaled(start, iris), {7, 3, 4, 1}).layer<0>().activations[0],
               WithinAbs((7 - 4.3) / 3.6, 1e-6));
    CHECK((standardized(start, iris).layer<2>().weights == start.layer<1>().weights));
}

TEST_CASE("standardized gives mean 0 and deviation 1 on ordered, distant and huge values") {
    const auto check = [](std::size_t count, const auto& value) {
        std::vector<sample<1, 1>> rows(count);
        for (std::size_t i = 0; i < count; ++i) {
            rows[i].input[0] = static_cast<float>(value(static_cast<double>(i)));
        }
        const auto net = standardized(network<input<1>, linear>{}, rows);
        double sum = 0;
        double squares = 0;
        for (const auto& row : rows) {
            const double z = net(row.input)[0];
            sum += z;
            squares += z * z;
        }
        CHECK_THAT(sum / static_cast<double>(count), WithinAbs(0, 0.02));
        CHECK_THAT(squares / static_cast<double>(count), WithinAbs(1, 0.02));
    };
    check(1000, [](double i) { return 1.7e9 + (i * 600); }); // Unix times
    check(10'001, [](double i) { return 1.7e9 + (i * 60); });
    check(5000, [](double i) { return 48.1 + (i * 3.6e-6); });   // Latitudes along a walk
    check(50'000, [](double i) { return 101'000 + (i / 100); }); // Pressures
    check(100, [](double i) { return 1e20 * std::sin(i); });
    check(101, [](double i) { return 3e38 * std::sin(i); });
}

TEST_CASE("a constant feature is only shifted") {
    const sample<1, 1> rows[] = {{{0.1F}, {0}}, {{0.1F}, {0}}, {{0.1F}, {0}}};
    CHECK_THAT(standardized(network<input<1>, linear>{}, rows)({2.1F})[0], WithinAbs(2, 1e-6));
    CHECK_THAT(min_max_scaled(network<input<1>, linear>{}, rows)({2.1F})[0], WithinAbs(2, 1e-6));
}

TEST_CASE("scaling pools the steps of a sequence, and a skip from the input reads scaled numbers") {
    const sample<2, 2> rows[] = {{{1, 3}, {0, 0}}, {{5, 7}, {0, 0}}};
    const auto net = standardized(network<input<2, 1>, linear, add<"input">>{}, rows);
    CHECK_THAT(net({4, 9})[0], WithinAbs(0, 1e-6));
    CHECK_THAT(net({4, 9})[1], WithinRel(2 * 5 / std::sqrt(5.0), 1e-6));
}

TEST_CASE("a confusion matrix counts actual classes by row") {
    const sample<2, 2> rows[] = {{{2, 1}, {1, 0}}, {{1, 2}, {1, 0}}, {{0, 3}, {1, 0}}, {{1, 2}, {0, 1}}};
    const auto seen = confusion_matrix(network<input<2>, linear>{}, rows);
    CHECK(seen[0] == std::array<std::size_t, 2>{1, 2});
    CHECK(seen[1] == std::array<std::size_t, 2>{0, 1});
    CHECK(seen.accuracy() == 0.5);

    const sample<1, 1> logits[] = {{{0.2F}, {1}}, {{-0.2F}, {0}}};
    CHECK(accuracy(network<input<1>, linear>{}, logits, 0) == 1);
    CHECK(accuracy(network<input<1>, linear>{}, logits, 0.5) == 0.5);
}

TEST_CASE("the compiler's recipe for the digits reaches 95% from most seeds") {
    int reached = 0;
    for (std::uint64_t seed = 1; seed <= 5; ++seed) {
        auto recipe = recipes::quick;
        recipe.seed = seed;
        const auto run = train(recipes::start<recipes::wide>(seed), recipes::parts.training, recipe);
        reached += accuracy(run.network, recipes::parts.validation) >= 0.95 ? 1 : 0;
    }
    CHECK(reached >= 3);
}
