#include "reading.hpp"

#include <cmath>
#include <limits>
#include <vector>

using namespace ctnn;
using namespace reading;

namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();

// It gives class 1 where x + 2y > 1.
constexpr mlp<2, 1> slope{{.weights = {{4, 8}}, .biases = {-4}}};
constexpr box<2> unit_square{.lower = {0, 0}, .upper = {1, 1}};
constexpr double side = 360;

/// Any function, called like a network.
template <std::size_t Outputs>
struct formula {
    using value_type = double;
    using input_type = std::array<double, 2>;
    static constexpr std::size_t input_size = 2, output_size = Outputs, multiply_adds = 0;
    static constexpr bool gives_probabilities = false;

    std::array<double, Outputs> (*function)(double, double);
    auto operator()(const input_type& at) const { return function(at[0], at[1]); }
};

constexpr box<2, double> centred{.lower = {-1, -1}, .upper = {1, 1}};

std::vector<epoch_report> history_of(const std::vector<double>& losses) {
    std::vector<epoch_report> history;
    history.reserve(losses.size());
    for (const double loss : losses) {
        history.push_back({.epoch = history.size() + 1, .loss = loss});
    }
    return history;
}

} // namespace

TEST_CASE("a boundary lies where the class changes") {
    const picture drawn = kept("slope", boundary_picture(slope, {}, {.view = unit_square}));
    std::size_t on_the_line = 0;
    for (const auto [across, down] : corners(drawn, "hue1 line tint")) {
        const double sum = (across / side) + (2 * (1 - (down / side)));
        CHECK(sum > 1 - 0.002);
        if (across > 0 && across < side && down > 0 && down < side) {
            CHECK(sum < 1 + 0.002);
            ++on_the_line;
        }
    }
    CHECK(on_the_line > 70);
}

TEST_CASE("a region may have a hole") {
    const formula<1> ring{[](double x, double y) { return std::array{0.2 - std::abs(std::hypot(x, y) - 0.6)}; }};
    const picture drawn = kept("ring", boundary_picture(ring, {}, {.view = centred, .threshold = 0}));
    std::size_t inner = 0;
    std::size_t outer = 0;
    const auto outline = corners(drawn, "hue1 line tint");
    for (const auto [across, down] : outline) {
        const double radius = std::hypot(across - 180, down - 180) / 180;
        inner += std::abs(radius - 0.4) < 0.002 ? 1U : 0U;
        outer += std::abs(radius - 0.8) < 0.002 ? 1U : 0U;
    }
    CHECK(inner > 80);
    CHECK(outer > 160);
    CHECK(inner + outer == outline.size());
}

TEST_CASE("noise, many classes and NaNs give a small file") {
    const formula<40> noise{[](double x, double y) {
        std::array<double, 40> scores{};
        scores[static_cast<std::size_t>(std::abs(std::sin((x * 12345) + (y * y * 54321))) * 1e6) % 40] = 1;
        scores[0] = x > 0.8 ? not_a_number : scores[0];
        return scores;
    }};
    const picture drawn = kept("noise", boundary_picture(noise, {}, {.view = centred}));
    CHECK(says(drawn, "and 10 more"));
    CHECK(says(drawn, "NaN"));
    for (const auto corner : corners(drawn, "muted solid")) {
        CHECK(corner.x > (0.9 * side) - 0.5);
    }
}

TEST_CASE("each box is drawn as the prover found it") {
    constexpr box<2> above{.lower = {0.5, 0.5}, .upper = {0.75, 1}};
    constexpr box<2> astride{.lower = {0, 0.25}, .upper = {0.25, 0.75}};
    const auto claim = for_all(std::array{astride, above}, out<0> > 0.5);
    using outline = std::vector<io::svg::point>;

    const picture drawn = kept("claims", boundary_picture(slope, {}, claim, {.view = unit_square}));
    CHECK(corners(drawn, "\"proved\"") == outline{{180, 0}, {270, 0}, {270, 180}, {180, 180}});
    CHECK(corners(drawn, "\"false\"") == outline{{0, 90}, {90, 90}, {90, 270}, {0, 270}});
    CHECK(says(drawn, "counterexample"));

    const picture hurried = kept("hurried", boundary_picture(slope, {}, claim, {.budget = {0}}));
    CHECK(says(hurried, "undecided"));
    CHECK(!says(hurried, "proved"));

    const box<2> elsewhere{.lower = {5, 5}, .upper = {6, 6}};
    CHECK(!says(boundary_picture(slope, {}, claim, {.view = elsewhere}), "proved"));

    const box<2> reversed{.lower = {1, 0}, .upper = {0, 1}};
    CHECK_THAT(boundary_picture(slope, {}, for_all(std::array{above, reversed}, out<0> > 0.5)).error,
               ContainsSubstring("the box is empty"));
}

TEST_CASE("an int8 network has a boundary too") {
    const sample<2, 1> rows[] = {{{0, 0}, {0}}, {{1, 1}, {1}}};
    CHECK(corners(kept("int8", boundary_picture(quantize(slope, rows), rows)), "hue1 line tint").size() > 20);
}

TEST_CASE("samples are drawn in their places, and counted if some are left out") {
    std::vector<sample<2, 1>> rows{{{0.25, 0.5}, {1}}, {{2, 0}, {1}}, {{not_a_number, 0}, {0}}, {{0, infinity}, {0}}};
    const picture drawn = kept("samples", boundary_picture(slope, rows, {.view = unit_square}));
    CHECK(corners(drawn, "hue1 solid") == std::vector<io::svg::point>{{90, 180}});
    CHECK(says(drawn, "1 of 4 samples shown"));

    rows.clear();
    for (int i = 0; i < 200'000; ++i) {
        rows.push_back({{std::sin(i), std::cos(i * 1.1)}, {i % 2}});
    }
    const picture crowded = kept("crowded", boundary_picture(slope, rows));
    CHECK(says(crowded, "2,000 of 200,000 samples shown"));
    for (const char* look : {"hue0 solid", "hue1 solid"}) { // Though the classes alternate.
        std::ptrdiff_t marks = 0;
        for (const std::string& path : lines_with(crowded, {look})) {
            marks += std::ranges::count(path, 'M');
        }
        CHECK(marks > 800);
    }
}

TEST_CASE("the view copes with any samples") {
    constexpr double most = std::numeric_limits<float>::max();
    const formula<2> halves{[](double x, double y) { return std::array{x, y}; }};
    const auto between = [&](double a, double b) {
        const sample<2, 2, double> rows[] = {{{a, a}, {1, 0}}, {{b, b}, {0, 1}}};
        return boundary_picture(halves, rows);
    };
    kept("one_place", between(3, 3));
    kept("all_zero", between(0, 0));
    kept("denormal", between(0, 5e-324));
    kept("vast", between(-9.9e299, 9.9e299));
    CHECK(says(kept("narrow", between(-1e6 - 0.01, -1e6)), "-1000000.004"));

    const sample<2, 1> extremes[] = {{{-most, -most}, {0}}, {{most, most}, {1}}};
    kept("extremes", boundary_picture(slope, extremes));
}

TEST_CASE("a boundary that cannot be drawn says why") {
    CHECK(boundary_picture(slope, {}).error == "no sample can be drawn, so the picture needs a .view");
    for (const double upper : {0.0, -1.0, infinity, not_a_number}) {
        CHECK_THAT(boundary_picture(slope, {}, {.view = box<2>{.lower = {0, 0}, .upper = {1, upper}}}).error,
                   ContainsSubstring("the .view must be finite"));
    }
    CHECK_THAT(boundary_picture(formula<1>{}, {}, {.view = centred}).error, ContainsSubstring("needs a .threshold"));
    CHECK_THAT(boundary_picture(formula<2>{}, {}, {.view = centred, .threshold = 0}).error,
               ContainsSubstring("only for a network with 1 output"));
}

TEST_CASE("a loss curve passes through the losses") {
    // The axes run over 4 epochs in 360 pixels, and from 1 down to 0.001 in 220.
    const picture drawn = kept("falling", loss_picture(history_of({1, 0.1, 0.01, 0.001})));
    CHECK(corners(drawn, "hue0 line") == std::vector<io::svg::point>{{90, 0}, {180, 73.3}, {270, 146.7}, {360, 220}});
    CHECK(texts(drawn, "muted end") == strings{"0.001", "0.01", "0.1", "1"});
    CHECK(!says(drawn, "validation"));

    auto validated = history_of({4, 2, 0});
    validated[1].validation_loss = 3;
    const picture both = kept("validated", loss_picture(validated));
    CHECK(says(both, "validation"));
    CHECK(texts(both, "muted end") == strings{"0", "1", "2", "3", "4"});
}

TEST_CASE("a spike shows in a long run") {
    std::vector<double> losses(300'000, 0.01);
    losses[123'456] = 10;
    const picture drawn = kept("spike", loss_picture(history_of(losses)));
    CHECK(drawn.svg.size() < 20'000);
    CHECK(std::ranges::count(corners(drawn, "hue0 line"), io::svg::point{148, 0}) == 1);
}

TEST_CASE("any losses give a picture or a reason") {
    CHECK(corners(kept("flat", loss_picture(history_of({2, 2, 2}))), "hue0 line").size() == 3);
    CHECK(corners(kept("one_epoch", loss_picture(history_of({2}))), "hue0 solid").size() == 1);
    kept("no_loss", loss_picture(history_of({0, 0})));
    kept("negative", loss_picture(history_of({-1, -2})));
    kept("vast_loss", loss_picture(history_of({9e299, 2e-300})));

    const picture gaps = kept("gaps", loss_picture(history_of({3, 2, not_a_number, 2, 1, infinity})));
    CHECK(says(gaps, "not finite"));
    CHECK(std::ranges::count(lines_with(gaps, {"hue0 line"}).front(), 'M') == 2);

    CHECK(loss_picture(loss_history{}).error == "the history has no epochs");
    CHECK(loss_picture(history_of({not_a_number})).error == "no loss in the history is finite");
}
