// The layers that only imported networks are likely to use.
#include "../layers/suite.hpp"

#include <ctnn/layers/choices.hpp>
#include <ctnn/layers/clipped_lstm.hpp>
#include <ctnn/layers/constant.hpp>
#include <ctnn/layers/embedding.hpp>
#include <ctnn/layers/hyperbolic.hpp>
#include <ctnn/layers/matmul.hpp>
#include <ctnn/layers/power.hpp>
#include <ctnn/layers/reduce.hpp>
#include <ctnn/layers/take.hpp>
#include <ctnn/layers/trigonometric.hpp>

#include <ctnn/prove/output_ranges.hpp>

#include <limits>

using namespace ctnn;
using suite::harness;

namespace {

template <class T, std::size_t N>
using functions =
    harness<T, input<N>, erf_, sin_, scaled<3.0, 0.5>, hard_swish, cos_, exp_, sqrt_, reciprocal, log_, abs_, atan_,
            hard_sigmoid<0.3, 0.4>, squared, named<"y", raise_to<"x">>, from<"x", floor_>, add<"y">>;

template <class T, std::size_t N>
using hyperbolic = harness<T, input<N>, asinh_, cosh_, scaled<2.0>, acosh_, scaled<0.1>, atanh_, sinh_>;

template <class T, std::size_t N>
using constants_and_choices =
    harness<T, input<2, N>, add_constant<N>, multiply_constant<2, 1>, named<"y", subtract_constant<1>>,
            named<"c", constant<N>>, named<"high", max_with<"y">>, named<"truth", is_above<"x">>, is_at_least<"c">,
            min_with<"high">, only_where<"truth">, scaled<0.01>, divide_constant<1>>;

template <class T, std::size_t N>
using reductions = harness<T, input<2, 2, N>, take<1, 1, 0, 1>, transpose<0, 2, 1>, named<"right", tanh_>,
                           named<"y", from<"x", matmul<"right">>>, named<"sum", sum_along<0>>,
                           from<"y", product_along<2>>, named<"both", add<"sum">>, named<"most", max_along<2>>,
                           from<"both", min_along<2>>, join<"most">, mean_along<1>>;

template <class T, std::size_t N>
using lookups = harness<T, input<4>, scaled<2.0>, embedding<3, N>, clipped_lstm<2, 0.25>>;

/// The largest error, over sizes from 1e-6 to `widest`, in ULP of the result or of `least_size` if that is larger.
template <class Activation, class T>
double largest_error(long double (*exact)(long double), double widest, double least_size = 0) {
    double largest = 0;
    for (double size = 1e-6; size < widest; size *= 1.003) {
        for (const T x : {static_cast<T>(size), static_cast<T>(-size)}) {
            const long double expected = exact(x);
            const T found = math::on_scalars(Activation::forward, x);
            if (found == static_cast<T>(expected) || (std::isnan(found) && std::isnan(expected))) {
                continue;
            }
            const auto error = static_cast<double>(std::abs(found - expected));
            const double allowed =
                std::max(least_size, std::abs(static_cast<double>(expected))) * std::numeric_limits<T>::epsilon();
            largest = std::isnan(error) ? INFINITY : std::max(largest, error / allowed);
        }
    }
    return largest;
}

template <class Layer>
float of_pair(float a, float b) {
    return network<input<2>, named<"b", slice<0, 1>>, from<"input", slice<0, 0, 1>>, Layer>{}({a, b})[0];
}

/// Around seeded points, the prover's ranges hold every output that is tried, and those of small boxes are narrow.
template <class Net>
void check_bounds() {
    const Net net = suite::scrambled<Net>();
    math::random_numbers random(9);
    int narrow = 0;
    for (int round = 0; round < 200; ++round) {
        const float radius = round % 2 == 0 ? 1e-4F : 0.5F;
        typename Net::input_type centre{};
        for (float& x : centre) {
            x = random.uniform(4.0F);
        }
        const auto region = box_around(centre, radius);
        const auto ranges = output_ranges(net, region);
        bool holds = true;
        for (int trial = 0; trial < 20; ++trial) {
            typename Net::input_type input{};
            for (std::size_t i = 0; i < Net::input_size; ++i) {
                input[i] = std::clamp(centre[i] + random.uniform(2 * radius), region.lower[i], region.upper[i]);
            }
            for (std::size_t i = 0; const float y : net(input)) {
                holds &= y >= ranges.lower[i] && y <= ranges.upper[i];
                ++i;
            }
        }
        REQUIRE(holds);
        narrow += ranges.upper[0] - ranges.lower[0] < 0.01F * (1 + std::abs(ranges.lower[0])) ? 1 : 0;
    }
    CHECK(narrow > 80);
}

template <class Activation>
bool holds_its_outputs() {
    math::random_numbers random(10);
    bool holds = true;
    for (int round = 0; round < 500; ++round) {
        const float lower = random.uniform(5.0F);
        const float width = std::ldexp(1.0F, 2 - (round % 16));
        const auto range = math::through<Activation>(math::interval<float>(lower, lower + width));
        for (int step = 0; step <= 32 && range.is_bounded(); ++step) {
            holds &=
                range.contains(math::on_scalars(Activation::forward, lower + (width / 32 * static_cast<float>(step))));
        }
    }
    const double start = std::is_same_v<Activation, atanh_> ? 0.5 : 1;
    return holds && math::through<Activation>(math::interval<float>(start, start + 0.25)).is_bounded();
}

} // namespace

TEST_CASE("further functions pass the suite") { suite::check<functions>(); }
TEST_CASE("hyperbolic functions pass the suite") { suite::check<hyperbolic>(); }
TEST_CASE("constants and choices pass the suite") { suite::check<constants_and_choices>(); }
TEST_CASE("reductions, take and matmul pass the suite") { suite::check<reductions>(); }
TEST_CASE("an embedding and a clipped LSTM pass the suite") { suite::check_network<lookups<double, 3>>(); }

TEST_CASE("an embedding streams") {
    const auto net = suite::scrambled<network<input<3>, embedding<4, 2>, clipped_lstm<2, 0.25>>>();
    const auto whole = net({2, 0, 3});
    stream live{net};
    for (std::size_t i = 0; const float index : {2.0F, 0.0F, 3.0F}) {
        CHECK(live({index}) == std::array{whole[i], whole[i + 1]});
        i += 2;
    }
}

TEST_CASE("an index counts from either end, and one that names no row gives zeros") {
    static constexpr network<input<1>, embedding<3, 2>> table{{.weights = {{1, 3, 5}, {2, 4, 6}}}};
    using row = std::array<float, 2>;
    static_assert(table({1}) == row{3, 4} && table({-3}) == row{1, 2} && table({2.9F}) == row{5, 6});
    for (const float index : {3.0F, -4.0F, 1e30F, -INFINITY, NAN}) {
        CHECK(table({index}) == row{});
    }
}

TEMPLATE_TEST_CASE("further functions agree with the C library", "", float, double) {
    CHECK(largest_error<erf_, TestType>(erfl, 1e30) < 4);
    CHECK(largest_error<atan_, TestType>(atanl, 1e30) < 4);
    CHECK(largest_error<sin_, TestType>(sinl, 1e38, 1) < 4);
    CHECK(largest_error<cos_, TestType>(cosl, 1e38, 1) < 4);
    CHECK(largest_error<floor_, TestType>(floorl, 1e30, 1) == 0);
    CHECK(largest_error<round_, TestType>(nearbyintl, 1e30, 1) == 0);
    CHECK(largest_error<sinh_, TestType>(sinhl, 1e3) < 4);
    CHECK(largest_error<cosh_, TestType>(coshl, 1e3) < 4);
    CHECK(largest_error<asinh_, TestType>(asinhl, 1e38) < 4);
    CHECK(largest_error<acosh_, TestType>(acoshl, 1e38) < 4);
    CHECK(largest_error<atanh_, TestType>(atanhl, 10) < 4);
    CHECK(std::isnan(math::on_scalars(sin_::forward, TestType(INFINITY))));
}

TEST_CASE("powers and choices follow the C library at the edges") {
    for (const float a : {-2.0F, -1.0F, 0.0F, 0.5F, 3.0F, INFINITY}) {
        for (const float b : {-3.0F, 0.0F, 0.5F, 4.0F, 5.0F}) {
            const float power = of_pair<raise_to<"b">>(a, b);
            INFO(a << " to the " << b << " gave " << power);
            CHECK((std::isnan(std::pow(a, b)) ? std::isnan(power) : WithinRel(std::pow(a, b), 1e-6F).match(power)));
        }
    }
    CHECK((std::isnan(of_pair<max_with<"b">>(NAN, 1)) && std::isnan(of_pair<max_with<"b">>(1, NAN))));
    CHECK((of_pair<is_at_least<"b">>(1, 1) == 1 && of_pair<is_above<"b">>(1, 1) == 0));
    CHECK(of_pair<only_where<"b">>(NAN, 0) == 0);
}

TEST_CASE("the bounds of these layers hold their outputs") {
    check_bounds<functions<float, 17>>();
    check_bounds<constants_and_choices<float, 17>>();
    check_bounds<reductions<float, 17>>();
    check_bounds<lookups<float, 17>>();
}

TEMPLATE_TEST_CASE("the bounds of a function hold its outputs", "", (scaled<-0.3, 7.0>), abs_, squared, reciprocal,
                   sqrt_, exp_, log_, erf_, round_, floor_, hard_sigmoid<>, hard_swish, sin_, cos_, atan_, sinh_, cosh_,
                   asinh_, acosh_, atanh_) {
    CHECK(holds_its_outputs<TestType>());
}
