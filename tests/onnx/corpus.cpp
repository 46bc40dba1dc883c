// Imported headers as a program uses them. Including them has already checked each model in the compiler.
#include "format_1.hpp"
#include "rows.hpp"

#include <ctnn_generated/every_model.hpp>
#include <lstm_stream.hpp>

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

using namespace ctnn;
using rows::is_made_of;

static_assert(is_made_of<decltype(keras_mlp), input<6>, dense<9, relu>, dense<5, leaky_relu<0.2>>, dense<3>, softmax>);
static_assert(is_made_of<decltype(ts_mlp_gelu_decomposed), input<5>, dense<11, gelu>, dense<6, gelu_tanh>, dense<3>>);
static_assert(is_made_of<decltype(ts_mlp_layernorm_decomposed), input<5>, dense<9>, layer_norm<1e-5>, silu, dense<4>>);
static_assert(is_made_of<decltype(ts_gru_stacked_last), input<6, 3>, gru<7>, gru<7>, last_step, dense<2>>);
static_assert(is_made_of<decltype(dyn_mlp_softplus_clip_logsoftmax), input<4>, dense<9, softplus>,
                         dense<7, clip<-0.5, 2.0>>, dense<5>, log_softmax>);
static_assert(is_made_of<decltype(keras_conv2d), input<8, 7, 2>, transpose<2, 0, 1>,
                         conv<3, sliding{.size = 3, .padding = 1}, relu>, max_pool<sliding{.size = 2}>,
                         transpose<1, 2, 0>, flatten, dense<4>, softmax>);

static_assert(is_made_of<decltype(wanted_tf_gru_loop), input<5, 2>, gru<3>, last_step, dense<2>>);
static_assert(is_made_of<decltype(wanted_embedding), input<5>, embedding<10, 4>, mean_along<0>, dense<2>>);
static_assert(is_made_of<decltype(made_constants), input<2, 3>, conv<1, sliding{.size = 3}>>);
static_assert(made_channels_last.depth == 8); // One is a transpose, where the model has five.
static_assert(std::is_same_v<decltype(made_qdq)::output_bytes, std::array<std::int8_t, 2>>);
static_assert(std::is_same_v<decltype(made_qoperator)::output_bytes, std::array<std::int8_t, 2>>);

// Dense 4-6, 6-6 for both of its uses, two layer norms, and dense 6-3.
static_assert(ts_mlp_shared_layer.parameter_count == 30 + 42 + (2 * 12) + 21);
// One 3x3 matrix, and the bias that only one of its two uses has, beside the zeros in its own table.
static_assert(made_functions.parameter_count == 9 + 3 + 3);

static_assert(skl_classifier_zipmap_text_labels[2] == std::string_view("virginica"));
static_assert(skl_binary_nozipmap_labels == std::array<std::int64_t, 2>{0, 1});

static_assert(wanted_skl_logistic_labels == std::array<std::int64_t, 3>{0, 1, 2});

static_assert(stored_long_ago == skl_regressor_two_targets);

// The check that a header carries can fail.
constexpr network<input<1>, scaled<2.0>> twice;
static_assert(reproduces(twice, {1.0F}, {2.0002F}, 1e-4) && !reproduces(twice, {1.0F}, {2.0004F}, 1e-4));

TEST_CASE("every model gives its framework's outputs at run time") {
    for_each_model([]<class Net>(const Net& net, const std::string& folder) {
        if constexpr (requires { net.integers; }) { // ONNX Runtime rounds once where ctnn rounds twice.
            rows::check(net, folder, 1e-6, net.output_encoding().scale);
        } else {
            rows::check(net, folder, sizeof(typename Net::value_type) == 4 ? 1e-4 : 1e-12);
        }
    });
}

TEST_CASE("an imputer fills a missing cell with its mean") {
    constexpr float mean = -0.012355673F; // the first of the model's imputed_value_floats
    CHECK(wanted_skl_imputer({NAN, 1, 2, 3}) == wanted_skl_imputer({mean, 1, 2, 3}));
}

TEST_CASE("an imported network that scales its inputs can be quantised") {
    math::random_numbers random(1);
    std::vector<sample<4, 3>> calibration(200);
    for (auto& row : calibration) {
        std::ranges::generate(row.input, [&] { return random.uniform(4.0F); });
    }
    const auto small = quantize(wanted_int8_scaler, calibration);
    REQUIRE(small);
    rows::check(small, CORPUS_FOLDER "/models/wanted_int8_scaler", 1e-6, 0.03);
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
