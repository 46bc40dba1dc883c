// Scores for predicted numbers, and targets that the network scales itself.
#include "catch.hpp"

#include <ctnn/ctnn.hpp>

#include <algorithm>
#include <cmath>

using namespace ctnn;

namespace {

// The network passes its input on, so these are the predictions and the truths of scikit-learn's documented examples.
constexpr network<input<2>, scale_shift<>> identity = network<input<2>, scale_shift<>>::random(0);
constexpr sample<2, 2> predicted[] = {{{0, 2}, {0.5, 1}}, {{-1, 2}, {-1, 1}}, {{8, -5}, {7, -6}}};
CTNN_REGRESSION_SCORED(declared, identity, predicted);

/// A house's price, in the hundreds of thousands, and its rate of tax, in thousandths.
constexpr auto houses = [] {
    std::array<sample<2, 2>, 24> rows{};
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const auto area = static_cast<float>(50 + (7 * i));
        const auto age = static_cast<float>(i * 11 % 24);
        rows[i] = {{area, age}, {(3000 * area) - (2000 * age) + 100'000, 0.001F + (0.0002F * age)}};
    }
    return rows;
}();
constexpr auto plain = standardized(network<input<2>, dense<3, tanh_>, dense<2>>::random(1), houses);
constexpr auto start = standardized_targets(plain, houses);
constexpr training recipe{.epochs = 30, .optimizer = sgd{.rate = 0.05}};

} // namespace

TEST_CASE("RMSE and R squared are scikit-learn's") {
    constexpr auto fit = regression_scores(identity, predicted);
    CHECK_THAT(fit.rmse(), WithinRel(std::sqrt(0.708333333), 1e-6));
    CHECK_THAT(fit.rmse(0), WithinRel(std::sqrt(0.41666667), 1e-6));
    CHECK_THAT(fit.r_squared(0), WithinAbs(0.9654, 1e-4));
    CHECK_THAT(fit.r_squared(1), WithinAbs(0.9082, 1e-4));
    CHECK_THAT(fit.r_squared(), WithinAbs(0.9368, 1e-4));
    STATIC_REQUIRE(regression_scored<identity, predicted> == fit);
    STATIC_REQUIRE(declared == fit);

    CHECK(std::isnan(regression_scores(identity, std::span(predicted).first(0)).rmse()));
    const sample<2, 2> wild[] = {{{HUGE_VALF, 0}, {0, 0}}};
    CHECK(std::isnan(regression_scores(identity, wild).r_squared()));
}

TEST_CASE("scaled targets of any units are learned at one rate, with the same bits in the compiler") {
    CHECK_FALSE(regression_scores(train(plain, houses, recipe).network, houses).r_squared(0) > 0.5);

    constexpr auto learned = trained<start, houses, recipe>;
    const auto fit = regression_scores(learned, houses);
    CHECK(fit.r_squared(0) > 0.97);
    CHECK(fit.r_squared(1) > 0.97);
    CHECK((train(start, houses, recipe).network == learned));
    CHECK((learned.layer<3>().weights == start.layer<3>().weights));
}

TEST_CASE("a step with scaled targets is the step on their standard scores") {
    const auto scaling = start.layer<3>();
    CHECK_THAT(scaling.biases[0], WithinRel((3000 * 130.5F) - (2000 * 11.5F) + 100'000, 1e-6F));
    CHECK_THAT(scaling.weights[1], WithinRel(0.0002 * std::sqrt(((24 * 24) - 1) / 12.0), 1e-5));

    auto scores = houses;
    for (auto& row : scores) {
        for (std::size_t i = 0; i < 2; ++i) {
            row.target[i] = (row.target[i] - scaling.biases[i]) / scaling.weights[i];
        }
    }
    CHECK_THAT(gradient(start, houses, huber{}).loss, WithinRel(gradient(plain, scores, huber{}).loss, 1e-5F));
    const auto is_near = [](float a, float b) { return std::abs(a - b) < 1e-5F; };
    const auto same_step = [&](const auto& rows, const auto& scored_rows) {
        return std::ranges::equal(step(start, rows, sgd{}).template layer<2>().biases,
                                  step(plain, scored_rows, sgd{}).template layer<2>().biases, is_near);
    };
    CHECK(same_step(houses, scores));
    CHECK(same_step(houses[3], scores[3]));
}

TEST_CASE("a constant target is only shifted") {
    const sample<1, 1> rows[] = {{{0}, {7}}, {{1}, {7}}};
    const auto run = train(standardized_targets(network<input<1>, dense<1>>::random(1), rows), rows, training{});
    CHECK_THAT(run.network({1})[0], WithinAbs(7, 1e-2));
}
