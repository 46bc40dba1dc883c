// Imported headers as a program uses them. Including them has already checked each model in the compiler.
#include "catch.hpp"
#include "format_1.hpp"

#include <ctnn_generated/every_model.hpp>
#include <lstm_stream.hpp>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <span>
#include <string>
#include <string_view>
#include <vector>

using namespace ctnn;

namespace {

template <class Net, class... Layers>
constexpr bool is_made_of = std::is_same_v<Net, const network<Layers...>>;

std::vector<double> numbers_in(const std::string& path) {
    std::vector<double> numbers;
    std::ifstream file(path);
    for (double number = 0; file >> number; file.ignore()) {
        numbers.push_back(number);
    }
    return numbers;
}

void check_outputs(const std::string& folder, const std::vector<double>& outputs, double tolerance) {
    INFO(folder);
    const std::vector<double> expected = numbers_in(folder + "/outputs.csv");
    REQUIRE((!expected.empty() && outputs.size() == expected.size()));
    for (std::size_t i = 0; i < expected.size(); ++i) {
        REQUIRE_THAT(outputs[i], WithinAbs(expected[i], tolerance * (1 + std::abs(expected[i]))));
    }
}

} // namespace

static_assert(is_made_of<decltype(keras_mlp), input<6>, dense<9, relu>, dense<5, leaky_relu<0.2>>, dense<3>, softmax>);
static_assert(is_made_of<decltype(ts_mlp_gelu_decomposed), input<5>, dense<11, gelu>, dense<6, gelu_tanh>, dense<3>>);
static_assert(is_made_of<decltype(ts_mlp_layernorm_decomposed), input<5>, dense<9>, layer_norm<1e-5>, silu, dense<4>>);
static_assert(is_made_of<decltype(ts_gru_stacked_last), input<6, 3>, gru<7>, gru<7>, last_step, dense<2>>);
static_assert(is_made_of<decltype(dyn_mlp_softplus_clip_logsoftmax), input<4>, dense<9, softplus>,
                         dense<7, clip<-0.5, 2.0>>, dense<5>, log_softmax>);
static_assert(is_made_of<decltype(keras_conv2d), input<8, 7, 2>, transpose<2, 0, 1>,
                         conv<3, sliding{.size = 3, .padding = 1}, relu>, max_pool<sliding{.size = 2}>,
                         transpose<1, 2, 0>, flatten, dense<4>, softmax>);

// Dense 4-6, 6-6 for both of its uses, two layer norms, and dense 6-3.
static_assert(ts_mlp_shared_layer.parameter_count == 30 + 42 + (2 * 12) + 21);
// One 3x3 matrix, and the bias that only one of its two uses has, beside the zeros in its own table.
static_assert(made_functions.parameter_count == 9 + 3 + 3);

static_assert(skl_classifier_zipmap_text_labels[2] == std::string_view("virginica"));
static_assert(skl_binary_nozipmap_labels == std::array<std::int64_t, 2>{0, 1});

static_assert(stored_long_ago == skl_regressor_two_targets);

// The check that a header carries can fail.
constexpr network<input<1>, scaled<2.0>> twice;
static_assert(reproduces(twice, {1.0F}, {2.0002F}, 1e-4) && !reproduces(twice, {1.0F}, {2.0004F}, 1e-4));

TEST_CASE("every model gives its framework's outputs at run time") {
    for_each_model([]<class Net>(const Net& net, const std::string& folder) {
        const std::vector<double> inputs = numbers_in(folder + "/inputs.csv");
        std::vector<double> outputs;
        for (std::size_t first = 0; first + Net::input_size <= inputs.size(); first += Net::input_size) {
            typename Net::input_type input{};
            std::copy_n(&inputs[first], Net::input_size, input.data());
            for (const double output : net(input)) {
                outputs.push_back(output);
            }
        }
        check_outputs(folder, outputs, sizeof(typename Net::value_type) == 4 ? 1e-4 : 1e-12);
    });
}

TEST_CASE("a stream feeds the state outputs back as the state inputs") {
    stream live{lstm_stream};
    static_assert(live.input_size == 1 && live.output_size == 1);
    std::array<float, 23> by_hand{}; // x or y, then h and c
    for (const float x : {0.5F, -1.0F, 2.0F}) {
        by_hand[0] = x;
        by_hand = ts_lstm_state_io(by_hand);
        CHECK(live({x})[0] == by_hand[0]);
    }
    live.reset();
    CHECK(live({2.0F})[0] == ts_lstm_state_io(std::array<float, 23>{2.0F})[0]);
    static_assert(stream{lstm_stream}({2.0F})[0] == ts_lstm_state_io(std::array<float, 23>{2.0F})[0]);
}

TEST_CASE("an imported network is fine-tuned like any other, and its scaler stays") {
    const auto& before = skl_regressor_two_targets;
    const sample<3, 2> row{{3, 2, 4}, {0, 0}};
    const auto after = step(before, row, sgd{.rate = 1e-4});
    const auto learned = after.parameters();
    const auto imported = before.parameters();
    CHECK(gradient(after, row).loss < gradient(before, row).loss);
    CHECK(std::ranges::equal(std::span(learned).first<6>(), std::span(imported).first<6>()));
}
