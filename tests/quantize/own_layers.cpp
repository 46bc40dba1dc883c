// Layers from outside the library, and other layers that the quantiser knows only by what they state.
#include "measures.hpp"
#include "near_and_bounded.hpp"
#include "networks.hpp"

#include <ctnn/imported.hpp>

#include "catch.hpp"

#include <cstddef>
#include <string_view>

using namespace int8_networks;

namespace {

/// The guide's layer, with an activation.
template <class Activation = linear>
struct differences {
    template <class T, tensor_shape In>
    struct on : activated_layer<Activation> {
        static constexpr std::size_t count = In.size() - 1;
        static constexpr tensor_shape output = shape_of<count>;
        using parameters = factors_and_biases<T, count>;

        static constexpr void initialize(auto& table, math::random_numbers& random) {
            draw_weights(table, 1, random, 1, 2);
        }

        static constexpr void weighted_sums(const auto& table, auto& z, const auto& x) {
            for (std::size_t i = 0; i < count; ++i) {
                z[i] = math::times(x[i + 1], table[0][i]) - math::times(x[i], table[0][i]) + table[1][i];
            }
        }

        static constexpr void forward(const auto& table, auto& y, const auto& x) {
            weighted_sums(table, y, x);
            math::map(y, Activation::forward, y);
        }

        static constexpr std::size_t terms = 2;
        static constexpr std::size_t roundings = 3;

        static constexpr void list_terms(const auto& table, auto& sums) {
            for (std::size_t i = 0; i < count; ++i) {
                sums.add(i, 0, i + 1, table[0][i]);
                sums.add(i, 0, i, -table[0][i]);
                sums.set_bias(i, table[1][i]);
            }
        }
    };
};

/// Twice the layer before, less the network's input.
struct extrapolation {
    using also_reads = layer_names<"input">;

    template <class T, tensor_shape In, tensor_shape Other>
    struct on : layer_defaults {
        static constexpr tensor_shape output = In;

        static constexpr void forward(const auto& /*table*/, auto& y, const auto& a, const auto& b) {
            for (std::size_t i = 0; i < In.size(); ++i) {
                y[i] = a[i] + a[i] - b[i];
            }
        }

        static constexpr std::size_t terms = 2;
        static constexpr std::size_t roundings = 2;

        static constexpr void list_terms(const auto& /*table*/, auto& sums) {
            for (std::size_t i = 0; i < In.size(); ++i) {
                sums.add(i, 0, i, 2);
                sums.add(i, 1, i, -1);
            }
        }
    };
};

struct three_neurons {
    template <class T, tensor_shape In>
    struct on : layer_defaults {
        static constexpr tensor_shape output = shape_of<3>;
        using parameters = weights_and_biases<T, 3, In.size()>;
        static constexpr std::size_t matrix_inputs = In.size();

        static constexpr void initialize(auto& table, math::random_numbers& random) {
            draw_weights(table, In.size(), random, 1, In.size());
        }

        static constexpr void forward(const auto& table, auto& y, const auto& x) {
            math::affine<0, In.size()>(y, table, x, math::unchanged);
        }
    };
};

/// Its input backwards, and then the numbers from 1 to `Constants`.
template <std::size_t Constants>
struct backwards {
    template <class T, tensor_shape In>
    struct on : layer_defaults {
        static constexpr tensor_shape output = shape_of<In.size() + Constants>;
        static constexpr bool only_moves = true;

        static constexpr void forward(const auto& /*table*/, auto& y, const auto& x) {
            for (std::size_t i = 0; i < output.size(); ++i) {
                y[i] = i < In.size() ? x[In.size() - 1 - i] : static_cast<T>(i + 1 - In.size());
            }
        }
    };
};

struct negated {
    template <class T, tensor_shape In>
    struct on : layer_defaults {
        static constexpr tensor_shape output = In;
        static constexpr forms::scaling form{1, 1};

        static constexpr math::table<T, 2, 1> factors_and_shifts(const auto& /*table*/) { return {{{{-1}}, {{0}}}}; }

        static constexpr void forward(const auto& /*table*/, auto& y, const auto& x) {
            for (std::size_t i = 0; i < In.size(); ++i) {
                y[i] = -x[i];
            }
        }
    };
};

/// An heir of `Layer` that computes something else.
template <class Layer>
struct silenced {
    template <class T, tensor_shape In>
    struct on : Layer::template on<T, In> {
        static constexpr void forward(const auto& /*table*/, auto& y, const auto& /*x*/) { y = {}; }
    };
};

/// An heir of ReLU that is not one.
struct mirrored : relu {
    static constexpr auto forward = [](const auto& z) { return math::magnitude(z); };
};

template <class... Layers>
constexpr meta::sentence complaint = decltype(int8_network<network<input<2, 4>, Layers...>>::integers)::complaint;

template <class... Layers>
constexpr bool are_undescribed =
    (std::string_view(complaint<Layers>.data()).starts_with("layer 1: it has no int8 form, since it states no form") &&
     ...);

using inner = network<input<4>, named<"x", dense<4, relu>>, dense<4>, add<"x">>;
using normalising = network<input<3>, subtract_constant<3>, divide_constant<3>, dense<2>>;

using of_terms = network<input<6>, differences<relu>, differences<>>;
using of_terms_and_tables = network<input<6>, differences<tanh_>>;
using of_two_sources = network<input<4>, dense<4>, extrapolation>;
using of_matrix = network<input<5>, three_neurons, dense<2, mirrored>>;
using of_moves = network<input<4>, backwards<0>, backwards<1>, backwards<2>, dense<2>>;
using of_form = network<input<3>, dense<3>, negated>;
using of_constants =
    network<input<2, 3>, multiply_constant<2, 1>, named<"x", add_constant<3>>, constant<2, 3>, add<"x">>;
using nesting = network<input<4>, scale_shift<>, inner, inner, dense<2>>;

} // namespace

TEMPLATE_TEST_CASE("a layer that states what it is quantises", "", of_terms, of_terms_and_tables, of_two_sources,
                   of_matrix, of_moves, of_form, of_constants, nesting) {
    check_near_and_bounded<TestType>(GENERATE(1U, 2U, 3U));
}

TEST_CASE("the compiler converts a list of terms to the same bits") {
    static constexpr auto net = drawn<of_terms>(1);
    static constexpr auto rows = random_inputs<of_terms, 20>(1);
    constexpr auto in_compiler = quantize(net, rows);
    constexpr auto expected = in_compiler(rows[0].input);
    auto copy = rows;
    const auto at_run_time = quantize(net, copy);
    CHECK(at_run_time == in_compiler);
    CHECK(at_run_time(copy[0].input) == expected);
}

TEST_CASE("features in very different units pass through a chain of scalings") {
    auto rows = random_inputs<normalising, 100>(1);
    for (auto& row : rows) {
        row.input = {row.input[0] * 1e-3F, row.input[1] + 300, row.input[2] * 1e4F};
    }
    auto net = normalising::random(1);
    auto parameters = net.parameters();
    std::ranges::copy(std::array{0.0F, 300.0F, 0.0F, 1e-3F, 1.0F, 1e4F}, parameters.begin());
    REQUIRE(net.set_parameters(parameters));
    CHECK(worst_error(net, quantize(net, rows), rows) < 0.01);
}

TEST_CASE("an heir that replaces forward is not taken for its parent") {
    constexpr sliding pairs{.size = 2};
    STATIC_REQUIRE(are_undescribed<silenced<dense<2>>, silenced<conv<2, pairs>>, silenced<max_pool<pairs>>,
                                   silenced<average_pool<pairs>>, silenced<scale_shift<>>, silenced<softmax>,
                                   silenced<flatten>, silenced<transpose<1, 0>>, silenced<elementwise<relu>>,
                                   silenced<add_constant<4>>, silenced<constant<2>>>);
    STATIC_REQUIRE(
        are_undescribed<silenced<differences<>>, silenced<three_neurons>, silenced<backwards<0>>, silenced<negated>>);
}

TEST_CASE("a refusal says what the layer lacks") {
    STATIC_REQUIRE(are_undescribed<layer_norm<>, log_softmax, gru<2>>);
    CHECK_THAT((complaint<dense<2>, prelu<>>.data()),
               ContainsSubstring("layer 2: it has no int8 form, since its terms have a hinge"));
}
