#include "doubled.hpp"
#include "layers/suite.hpp"

#include <ctnn/simplify/simplified.hpp>

#include <cmath>
#include <cstddef>
#include <type_traits>

namespace simplified_tests {

using namespace ctnn;

template <class... Layers>
struct scrambled {
    static constexpr auto net = suite::scrambled<basic_network<double, Layers...>>();
};

/// The result has these layers, and the outputs of the original. In double, a wrong fold cannot hide in the rounding.
template <const auto& Net, class... Layers>
void check_becomes() {
    STATIC_REQUIRE(std::is_same_v<decltype(simplified<Net>), const basic_network<double, Layers...>>);
    for (const auto& row : suite::samples<basic_network<double, Layers...>>()) {
        const auto given = simplified<Net>(row.input);
        const auto wanted = Net(row.input);
        for (std::size_t i = 0; i < wanted.size(); ++i) {
            CHECK(std::abs(given[i] - wanted[i]) < 1e-12 * (1 + std::abs(wanted[i])));
        }
    }
}

TEST_CASE("scalings, activations and dropout merge into dense layers") {
    using original =
        scrambled<input<3>, input_scaling<>, dropout<>, subtract_constant<3>, divide_constant<3>, dense<4>,
                  frozen<scale_shift<>>, add_constant<4>, tanh_, multiply_constant<4>, frozen<dense<2>>, dropout<>>;
    check_becomes<original::net, input<3>, dense<4, tanh_>, frozen<dense<2>>>();
}

TEST_CASE("a scaling merges into a convolution, unless padding would be shifted") {
    using original = scrambled<input<2, 6>, scale_shift<0>, conv<3, sliding{.size = 2}>, scale_shift<0>, tanh_,
                               scale_shift<0>, conv<2, sliding{.size = 3, .padding = 1}>>;
    check_becomes<original::net, input<2, 6>, conv<3, sliding{.size = 2}, tanh_>, scale_shift<0>,
                  conv<2, sliding{.size = 3, .padding = 1}>>();
}

TEST_CASE("a scaling along the steps of a sequence stays") {
    using original = scrambled<input<2, 2>, scale_shift<0>, dense<2>, scale_shift<0>, scale_shift<1>, dense<2>>;
    check_becomes<original::net, input<2, 2>, scale_shift<0>, dense<2>, scale_shift<0>, dense<2>>();
}

TEST_CASE("names move to the layer that stays, and a tensor with two readers is left as it is") {
    using original = scrambled<input<2>, input_scaling<>, dense<2>, named<"x", scale_shift<>>, sigmoid, dropout<>,
                               add<"x">, named<"y", dropout<>>, dense<2>, add<"y">, add<"input">>;
    check_becomes<original::net, input<2>, input_scaling<>, named<"x", dense<2>>, sigmoid, named<"y", add<"x">>,
                  dense<2>, add<"y">, add<"input">>();
}

TEST_CASE("tied layers and heirs of a dense layer are left as they are") {
    using original =
        scrambled<input<2>, named<"a", dense<2>>, scale_shift<>, tied<"a", dense<2>>, doubled, scale_shift<>>;
    check_becomes<original::net, input<2>, named<"a", dense<2>>, scale_shift<>, tied<"a", dense<2>>, doubled,
                  scale_shift<>>();
}

/// y = 2 w x - w, for each feature.
struct stretching {
    template <class T, tensor_shape In>
    struct on : layer_defaults {
        static constexpr tensor_shape output = In;
        using parameters = weights_alone<T, In.size()>;
        static constexpr forms::scaling form{In.size(), 1};

        static constexpr auto factors_and_shifts(const auto& table) {
            return math::table<T, 2, In.size()>{
                {math::mapped(math::plus, table[0], table[0]), math::mapped(math::scaled_by<T>{-1}, table[0])}};
        }

        static constexpr void forward(const auto& table, auto& y, const auto& x) {
            math::map(y, [](const auto& v, const auto& w) { return 2 * w * v - w; }, x, table[0]);
        }
    };
};

struct renamed_dense : frozen<dense<3>> {};

/// It inherits `form`, which is no longer true of it.
struct rectifying : dropout<> {
    template <class T, tensor_shape In>
    struct on : dropout<>::on<T, In> {
        static constexpr void forward(const auto& /*table*/, auto& y, const auto& x) { math::map(y, relu::forward, x); }
    };
};

TEST_CASE("a user's layer is simplified by what it states") {
    using original = scrambled<input<2>, stretching, renamed_dense, stretching, tanh_, rectifying, stretching>;
    check_becomes<original::net, input<2>, frozen<dense<3, tanh_>>, rectifying, stretching>();
}

TEST_CASE("a nested network stays as it is, and the layers around it merge") {
    using inner = basic_network<double, input<2>, input_scaling<>, named<"x", dense<2>>, dropout<>, add<"input">>;
    using original =
        scrambled<input<2>, scale_shift<>, dense<2>, dropout<>, inner, named<"x", dropout<>>, scale_shift<>,
                  named<"y", inner>, tied<"y", inner>, scale_shift<>, dense<2>, tanh_, add<"x">>;
    check_becomes<original::net, input<2>, dense<2>, named<"x", inner>, scale_shift<>, named<"y", inner>,
                  tied<"y", inner>, dense<2, tanh_>, add<"x">>();
}

using scaled_first = network<input<2>, scale_shift<>, dense<1>>;
using scaled_last = network<input<1>, dense<1>, scale_shift<>>;

template <const auto& Net>
constexpr bool stays_whole = simplified<Net> == Net;

// A column that holds one date, and then the same with a mean like an iris's.
constexpr scaled_first dated{{.weights = {1, 1}, .biases = {0, -20240132.F}},
                             {.weights = {{1, 0.3F}}, .biases = {0.5}}};
constexpr scaled_first usual{{.weights = {1, 1}, .biases = {0, -8}}, {.weights = {{1, 0.25}}, .biases = {0.5}}};
static_assert(stays_whole<dated>);
static_assert(simplified<usual> == network<input<2>, dense<1>>{{.weights = {{1, 0.25}}, .biases = {-1.5}}});

// The products of these would overflow, be denormal, or not be numbers.
constexpr scaled_first huge{{.weights = {1e30F, 1}, .biases = {0, 0}}, {.weights = {{1e10F, 1}}, .biases = {0}}};
constexpr scaled_first faint{{.weights = {1e-30F, 1}, .biases = {0, 0}}, {.weights = {{1e-10F, 1}}, .biases = {0}}};
constexpr scaled_last faint_after{{.weights = {{1e-30F}}, .biases = {0}}, {.weights = {1e-10F}, .biases = {0}}};
constexpr network<input<1>, divide_constant<1>, dense<1>> by_zero{{.weights = {0}}, {.weights = {{1}}, .biases = {0}}};
static_assert(stays_whole<huge> && stays_whole<faint> && stays_whole<faint_after> && stays_whole<by_zero>);

// The bias cancels a date, so the factor cannot go into that layer. It goes into the next.
constexpr network<input<1>, dense<1>, scale_shift<>, dense<1>> cancelling{
    {.weights = {{1}}, .biases = {-20240132.F}}, {.weights = {0.1F}, .biases = {0}}, {.weights = {{2}}, .biases = {0}}};
static_assert(simplified<cancelling> ==
              network<input<1>, dense<1>, dense<1>>{cancelling.layer<0>(), {.weights = {{0.2F}}, .biases = {0}}});

// Only the nearer scaling goes.
constexpr network<input<1>, subtract_constant<1>, divide_constant<1>, dense<1>> in_two_steps{
    {.weights = {20240132.F}}, {.weights = {4}}, {.weights = {{1}}, .biases = {0}}};
static_assert(simplified<in_two_steps> == network<input<1>, subtract_constant<1>, dense<1>>{
                                              in_two_steps.layer<0>(), {.weights = {{0.25}}, .biases = {0}}});

TEST_CASE("a network keeps one layer and one neuron") {
    check_becomes<scrambled<input<2>, dropout<0.1>, dropout<0.2>>::net, input<2>, dropout<0.2>>();
    static constexpr basic_mlp<double, 2, 3, 1> zeros;
    check_becomes<zeros, input<2>, dense<1, sigmoid>, dense<1, sigmoid>>();
}

// In the first layer neuron 1 is a constant, and neuron 2 is read only by a neuron that nothing reads.
constexpr basic_network<double, input<2>, dense<3, relu>, dense<2, relu>, dense<1>> with_dead{
    {.weights = {{1, 2}, {0, 0}, {3, 4}}, .biases = {5, 6, 7}},
    {.weights = {{8, 9, 0}, {1, 1, 1}}, .biases = {10, 11}},
    {.weights = {{12, 0}}, .biases = {13}}};
static_assert(simplified<with_dead> == basic_network<double, input<2>, dense<1, relu>, dense<1, relu>, dense<1>>{
                                           {.weights = {{1, 2}}, .biases = {5}},
                                           {.weights = {{8}}, .biases = {10 + (9 * 6)}},
                                           {.weights = {{12}}, .biases = {13}}});

/// Three bands of 8, 8 and 3 neurons read the inputs {0, 3}, {1} and {2, 9}. Nothing reads the second band, nor
/// neuron 2.
constexpr auto in_blocks = [] {
    auto net = scrambled<input<10>, dense<19, tanh_>, dense<2>>::net;
    auto first = net.layer<0>();
    auto second = net.layer<1>();
    for (std::size_t neuron = 0; neuron < 19; ++neuron) {
        for (std::size_t i = 0; i < 10; ++i) {
            const bool kept = neuron < 8 ? i == 0 || i == 3 : neuron < 16 ? i == 1 : i == 2 || i == 9;
            first.weights[neuron][i] = kept ? first.weights[neuron][i] : 0;
        }
        if (neuron == 2 || neuron / 8 == 1) {
            second.weights[0][neuron] = second.weights[1][neuron] = 0;
        }
    }
    net.set_layer<0>(first);
    net.set_layer<1>(second);
    return net;
}();

TEST_CASE("pruned blocks and dead bands leave the table") {
    check_becomes<in_blocks, input<10>, sparse<11, kept_blocks<8, 0b1000000100'0000001001>, tanh_>, dense<2>>();
}

TEST_CASE("in int8, a sparse layer is the dense one that it came from") {
    using dense_form = network<input<3>, dense<5, tanh_>, dense<1>>;
    using sparse_form = network<input<3>, sparse<5, kept_blocks<2, 0b010'000'101>, tanh_>, dense<1>>;
    static constexpr dense_form whole{
        {.weights = {{1, 0, 2}, {-4, 0, 5}, {0, 0, 0}, {0, 0, 0}, {0, 3, 0}}, .biases = {1, 2, 3, -4, 5}},
        {.weights = {{1, -2, 3, 4, 5}}, .biases = {1}}};
    static constexpr sparse_form packed{{.weights = {{1, 2, 3}, {-4, 5, 99}}, .biases = {{1, 3, 5}, {2, -4, 99}}},
                                        whole.layer<1>()};
    static constexpr sample<3, 1> rows[] = {{{0, -2, 0.1F}, {0}}, {{1, -1, -0.3F}, {0}}, {{-1, -1.7F, 0}, {0}}};
    constexpr auto small = quantize(packed, rows);
    STATIC_REQUIRE(small.multiply_adds == 15 + 5);
    for (const auto& row : rows) {
        CHECK(small(row.input) == quantize(whole, rows)(row.input));
    }
}

TEST_CASE("a simplified network is proved on like any other") {
    constexpr const auto& net = simplified<in_blocks>;
    const box<10, double> near_zero{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0}, {0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1}};
    const double corner = in_blocks(near_zero.upper)[0];
    CHECK(prove(net, for_all(near_zero, out<0> < corner + 1)).verdict == verdict::holds);
    CHECK(prove(net, for_all(near_zero, out<0> < corner - 1e-6)).verdict == verdict::violated);
}

} // namespace simplified_tests
