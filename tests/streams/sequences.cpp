// A stream gives the bits that its network gives on the whole sequence.
#include "sequences.hpp"

#include <ctnn/imported.hpp>

#include <array>
#include <cstddef>
#include <string_view>

using namespace ctnn;
using namespace streaming;

namespace {

template <std::size_t Steps>
using chomped = network<input<3, Steps>, conv<4, sliding{.size = 3, .padding = 2}, relu>, slice<1, 0, Steps>,
                        transpose<1, 0>, gru<3>, transpose<1, 0>>;

template <class... Layers>
constexpr bool is_refused_as(std::string_view words) {
    return std::string_view(detail::one_step_of<network<Layers...>>::complaint.text).starts_with(words);
}

} // namespace

TEST_CASE("dilated, grouped and depthwise convolutions stream") {
    check_streams<network<input<2, length>, conv<18, causal<3, 5>, tanh_>, conv<18, causal<2, 70>, linear, 18>,
                          conv<6, causal<3>, relu, 3>, conv<9, causal<1>, linear, 3>, conv<1, causal<1>>>>();
    check_streams<basic_network<double, input<3, length>, conv<11, causal<4, 9>, silu>>>();
}

TEST_CASE("unpadded windows give their newest output, beside a skip that is cropped in the middle") {
    check_streams<network<input<2, length>, named<"h", conv<2, unpadded<3, 4>, tanh_>>, from<"input", slice<1, 4, -4>>,
                          add<"h">, pad<1, 2, 0>, conv<3, unpadded<3>>, transpose<1, 0>, lstm<3>>>(1, 0);
}

TEST_CASE("padding streams if it is cut off at the end, has another value, or serves several layers") {
    check_streams<network<input<2, length>, conv<2, causal<2>>, pad<1, 3, 0>, slice<1, 0, -3>, subtract<"input">>>();
    check_streams<network<input<2, length>, conv<3, causal<1>, tanh_>, pad<1, 6, 0>, conv<3, unpadded<3>, tanh_>,
                          conv<2, unpadded<2, 4>>, pad<1, 2, 0, -9>, max_pool<unpadded<3>>>>();
}

TEST_CASE("padding may repeat the first step") {
    check_streams<network<input<2, 5>, conv<3, unpadded<2>>, take<1, 0, 0, 0, 1, 2, 3>, conv<2, unpadded<3>>>>();
}

TEST_CASE("pictures stream along the axis that is padded to be causal") {
    constexpr sliding window{.size = {2, 3}, .padding = {2, 0}, .padding_after = 0, .dilation = {2, 1}};
    check_streams<network<input<1, 20, 6>, conv<2, window, relu>, max_pool<sliding{.size = {1, 2}}>,
                          average_pool<sliding{.size = {2, 1}, .stride = 1, .padding = {1, 0}, .padding_after = 0}>,
                          transpose<1, 0, 2>, reshape<20, 4>, layer_norm<>, dense<3, sigmoid>>>(1, 0);
}

TEST_CASE("the length that a network was written for does not matter") {
    check_streams<chomped<length>, chomped<1>>();
    check_streams<chomped<length>, network<input<3>, reshape<3, 1>, conv<4, sliding{.size = 3, .padding = 2}, relu>,
                                           pick<1, 0>, reshape<1, 4>, gru<3>, flatten>>();
    check_streams<network<input<1, length>, conv<1, causal<3>, tanh_>, conv<1, causal<2>>>,
                  network<input<1, 1>, conv<1, causal<3>, tanh_>, pad<0, 1, 0>, reshape<1, 2>, conv<1, unpadded<2>>>>();
}

TEST_CASE("a model with several outputs gives the newest step of each") {
    const auto net = suite::scrambled<network<input<3, 1>, named<"h", gru<2>>, named<"last", last_step>,
                                              from<"h", dense<1>>, flatten, join<"last">>>();
    const auto whole = net({1, -2, 3});
    const auto outputs = outputs_every_way(stream{net}, {{1}, {-2}, {3}});
    CHECK(outputs[1][0] == whole[1]);
    CHECK(outputs[2] == std::array{whole[2], whole[3], whole[4]});
}

TEST_CASE("a block may be written over its inputs, in any workspace that serves a step") {
    using net_type = network<input<2, length>, conv<5, causal<3>, tanh_>, conv<2, causal<2>>, add<"input">>;
    auto net = suite::scrambled<net_type>();
    stream live{net};
    const auto inputs = in_steps<decltype(live), net_type>(noise<net_type>(), 1);
    const auto expected = outputs_every_way(live, inputs);

    const auto check_in = [&](auto&& memory) {
        auto block = inputs;
        live.reset();
        CHECK((live.predict(block, block, memory) && block == expected));
    };
    check_in(workspace<decltype(live)>{});
    check_in(basic_workspace<64>{});

    SECTION("spans of different lengths take no step") {
        auto outputs = expected;
        live.reset();
        CHECK_FALSE(live.predict(inputs, std::span(outputs).first(9)));
        CHECK(live(inputs[0]) == expected[0]);
    }
    SECTION("a stream sees weights that are swapped under it") {
        net = net_type::random(5);
        auto outputs = expected;
        live.reset();
        CHECK((live.predict(inputs, outputs) && outputs != expected));
        CHECK(outputs.back()[1] == net(noise<net_type>()).back());
    }
}

// Each layer keeps the steps that its window reaches back over, and its place among them.
static_assert(stream<network<input<1, 4>, conv<3, causal<3, 100>>, conv<1, causal<2, 8>>>>::state_bytes ==
              ((200 + 24) * sizeof(float)) + (3 * sizeof(std::size_t)));

static_assert([] {
    const auto net = network<input<1, 3>, pad<1, 2, 0>, conv<2, unpadded<2>, tanh_>, conv<1, unpadded<2>>>::random(1);
    stream live{net};
    const std::array<std::array<float, 1>, 3> inputs{{{4}, {5}, {6}}};
    std::array<std::array<float, 1>, 3> outputs{};
    return live.predict(inputs, outputs) && std::array{outputs[0][0], outputs[1][0], outputs[2][0]} == net({4, 5, 6});
}());

static_assert(is_refused_as<input<2, 8>, relu, conv<1, sliding{.size = 2, .stride = 2}>>("layer 2 changes the rate"));
static_assert(is_refused_as<input<2, 8>, conv<2, causal<2>>, max_pool<sliding{.size = 2}>>("layer 2 changes the rate"));
static_assert(is_refused_as<input<2, 8>, conv<2, causal<2>>, pad<1, 0, 1>, slice<1, 1>, add<"input">>("layer 2 looks"));
static_assert(is_refused_as<input<2, 8>, conv<2, causal<2>>, global_average_pool>("layer 2 needs the whole"));
static_assert(is_refused_as<input<8, 2>, gru<2>, pick<0, 0>>("layer 2 needs the whole"));
static_assert(is_refused_as<input<8, 2>, gru<2>, flatten>("layer 2 needs the whole"));
static_assert(is_refused_as<input<8, 2>, named<"h", gru<2>>, last_step, add<"h">>("layer 3 needs the whole"));
static_assert(is_refused_as<input<1, 8, 8>, conv<1, causal<2>>>("axes 1 and 2 could both be time"));
static_assert(is_refused_as<input<1, 1>, reversed<0>, gru<2>>("layer 1 looks ahead"));
static_assert(
    is_refused_as<input<1, 2>, take<1, 0, 0, 0, 1>, conv<1, unpadded<2>>, conv<1, unpadded<2>>>("layer 1 needs"));
