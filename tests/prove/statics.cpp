// Proofs in the compiler, and that a run makes the same ones.
#include "../../examples/own_layer.hpp"
#include "catch.hpp"

#include <ctnn/ctnn.hpp>

#include <string_view>

using namespace ctnn;

namespace {

constexpr mlp<2, 2, 1> by_hand{{.weights = {{20, 20}, {-20, -20}}, .biases = {-10, 30}},
                               {.weights = {{20, 20}}, .biases = {-30}}};
constexpr auto near_corner = for_all(box<2>{.lower = {-0.1F, 0.9F}, .upper = {0.1F, 1.1F}}, out<0> > 0.9F);
static_assert(proved<by_hand, near_corner>);

// |x|, whose claims hold with no margin at all.
constexpr network<input<1>, dense<2, relu>, dense<1>> size{{.weights = {{1}, {-1}}, .biases = {0, 0}},
                                                           {.weights = {{1, 1}}, .biases = {0}}};
constexpr box<1> unit{{-1}, {1}};
constexpr verdict on_unit(const auto& condition) { return prove(size, for_all(unit, condition)).verdict; }

static_assert(on_unit(out<0> >= 0 && out<0> <= 1) == verdict::holds);
static_assert(on_unit(out<0> < 1) == verdict::violated);
static_assert(on_unit(!(out<0> > 0.5) || in<0> > 0.49 || in<0> < -0.49) == verdict::holds);
static_assert(on_unit((out<0> - in<0>) / 2 > -0.001) == verdict::holds);
static_assert(prove(size, for_all(unit, out<0> - in<0> < 2)).counterexample[0] == -1);
static_assert(prove(size, stays_within(unit, box<1>{{0}, {1}})));
static_assert(output_ranges(size, box<1>{{0.25}, {0.5}}).upper[0] == 0.5F);

// |x| is out<0>, so each `abs` below has a known value.
static_assert(on_unit(abs(out<0> - abs(in<0>)) < 0.001) == verdict::holds);
static_assert(on_unit(1 - 2 * abs(in<0> - 0.5) >= -2) == verdict::holds);
static_assert(prove(size, for_all(unit, abs(in<0> - 0.5) / -2 > -0.75)).counterexample[0] == -1);
static_assert(on_unit(abs(in<0>) != 0) == verdict::violated);

// A network with no parameters at all. The softmax of (1, -1) begins with 1 / (1 + e^-2) = 0.880797.
constexpr float likeliest = output_ranges(network<input<2>, softmax>{}, box<2>{{-1, -1}, {1, 1}}).upper[0];
static_assert(likeliest > 0.88079F && likeliest < 0.8809F);

// 0.1F is more than 0.1, and every box of several counts.
static_assert(prove(size, for_all(box<1>{{0.05F}, {0.1F}}, out<0> <= 0.1F)));
static_assert(prove(size, for_all(box<1>{{0.05F}, {0.1F}}, out<0> <= 0.1)).counterexample[0] == 0.1F);
static_assert(prove(size, for_all(unit, out<0> < 2) && for_all(box<1>{{3}, {3}}, out<0> < 3)).counterexample[0] == 3);

// Infinity less infinity breaks every claim, in the compiler too.
constexpr network<input<1>, dense<2>, dense<1>> overflows{{.weights = {{1e30F}, {1e30F}}, .biases = {0, 0}},
                                                          {.weights = {{1, -1}}, .biases = {0}}};
constexpr auto on_overflow = prove(overflows, for_all(box<1>{{0}, {1e10F}}, !(out<0> > 1e38)));
static_assert(on_overflow.verdict == verdict::violated);

// What has no bounds is never proved, nor is an heir that inherits those of another formula.
struct doubled_relu : relu {
    static constexpr auto forward = [](const auto& z) { return relu::forward(z) * 2; };
};

struct doubled_flatten {
    template <class T, tensor_shape In>
    struct on : flatten::on<T, In> {
        static constexpr void forward(const auto& /*table*/, auto& y, const auto& x) { math::map(y, math::plus, x, x); }
    };
};

template <class Layer>
constexpr bool is_unbounded = !math::is_finite(output_ranges(network<input<1>, Layer>{}, unit).upper[0]);
static_assert(is_unbounded<doubled_relu> && is_unbounded<doubled_flatten> && is_unbounded<example::polynomial>);
static_assert(!is_unbounded<relu> && !is_unbounded<flatten>);

/// A network of another kind, which offers only intervals.
struct parabola {
    using value_type = float;
    static constexpr std::size_t input_size = 1;
    static constexpr std::size_t output_size = 1;

    constexpr std::array<float, 1> operator()(const std::array<float, 1>& x) const { return {x[0] * (1 - x[0])}; }
    static constexpr void bounds(auto& y, const auto& x) { y.at[0] = x.at[0] * (1.0F - x.at[0]); }
};
static_assert(prove(parabola{}, for_all(unit, out<0> < 0.3)));

constexpr bool reads(auto number, std::string_view text) {
    return meta::require(false, detail::decimal{number}).data() == text;
}
static_assert(reads(0.1F, "0.1") && reads(-1250.0F, "-1250") && reads(0.00123F, "0.00123") && reads(1.5e-7F, "1.5e-7"));
static_assert(reads(3.4e38F, "3.4e38") && reads(1.0000001F, "1.0000001") && reads(0.3, "0.3"));

constexpr auto deep = network<input<3>, dense<12, relu>, dense<12, tanh_>, dense<2>>::random(1);
constexpr box<3> cube{{-1, -1, -1}, {1, 1, 1}};
constexpr auto roomy = for_all(cube, out<0> < 0.8);
constexpr auto tight = for_all(cube, out<0> < 0.2);

} // namespace

CTNN_PROVED(deep, for_all(box<3>{{-1, -1, -1}, {1, 1, 1}}, out<0> < 1.2));

TEST_CASE("a proof takes the same course in the compiler and at run time") {
    constexpr auto refuted = prove(deep, tight);
    static_assert(refuted.verdict == verdict::violated);
    auto copy = deep;
    CHECK(prove(copy, tight).counterexample == refuted.counterexample);

    constexpr auto staged = meta::staged_result<meta::named_plan<detail::proving_kind, detail::posed<deep, roomy>>,
                                                meta::template_stages>::value;
    const auto answer = prove(copy, roomy);
    CHECK(answer.regions > 1);
    CHECK(answer.regions == staged.regions);
    CHECK(answer.operations == staged.operations);
}

namespace {

constexpr auto wide = network<input<10>, dense<10, relu>, dense<1>>::random(1);
constexpr auto near_its_top = for_all(box_around(std::array<float, 10>{}, 1), out<0> < 4.3);

} // namespace

TEST_CASE("so does one that splits neurons") {
    constexpr auto staged =
        meta::staged_result<meta::named_plan<detail::proving_kind, detail::posed<wide, near_its_top>>,
                            meta::template_stages>::value;
    auto copy = wide;
    const auto answer = prove(copy, near_its_top);
    CHECK(answer.regions > 2);
    CHECK(answer.operations == staged.operations);
}
