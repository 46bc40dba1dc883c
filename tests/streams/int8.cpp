// An int8 stream gives the bytes that its network gives on the whole sequence.
#include "sequences.hpp"

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

using namespace ctnn;
using namespace streaming;

namespace {

template <class Net>
auto calibrated() {
    const auto net = suite::scrambled<Net>();
    std::array<sample<Net::input_size, Net::output_size>, 12> rows{};
    math::random_numbers random(4);
    for (auto& row : rows) {
        for (float& number : row.input) {
            number = random.uniform(1.0F) + 0.5F; // So that the byte for zero is not 0.
        }
    }
    const auto small = quantize(net, rows);
    REQUIRE(small);
    return small;
}

template <class Net>
void check_int8_streams(int input_axis = 1, int output_axis = 1) {
    const auto small = calibrated<Net>();
    check_steps<Net>(small, small, input_axis, output_axis);
}

} // namespace

TEST_CASE("int8 convolutions stream through padding, gates, skips and norms") {
    check_int8_streams<network<input<2, length>, named<"x", conv<4, causal<3, 5>, relu>>, sigmoid, pad<1, 4, 0>,
                               named<"both", conv<8, unpadded<3, 2>, linear, 2>>, slice<0, 0, 4>, named<"value", tanh_>,
                               from<"both", slice<0, 4, 8>>, multiply<"value">, add<"x">, multiply_constant<4, 1>,
                               scale_shift<0>, conv<4, sliding{.size = 2, .padding = 1}, tanh_, 4>, slice<1, 0, -1>,
                               join_along<0, "x">, transpose<1, 0>, dense<3>, softmax>>(1, 0);
}

TEST_CASE("int8 poolings, delays and computed padding stream") {
    constexpr sliding mean{.size = 3, .stride = 1, .padding = 2, .padding_after = 0};
    check_int8_streams<
        network<input<2, length>, pad<1, 2, 0>, slice<1, 0, -2>, pad<1, 3, 0, -1>, conv<3, unpadded<2>, silu>,
                max_pool<unpadded<3>>, conv<3, causal<1>>, average_pool<mean>>>();
    check_int8_streams<network<input<2, 3>, take<1, 0, 0, 1, 2>, conv<2, unpadded<2>>>>();
}

TEST_CASE("an int8 stream takes bytes too, and remembers a NaN until it is reset") {
    using net_type = network<input<1, 4>, conv<1, causal<2>, tanh_>, add<"input">>;
    const auto small = calibrated<net_type>();
    const net_type::input_type signal{0.5F, 1, 0.25F, 0.75F};
    stream live{small};
    stream on_bytes{small};
    const auto bytes = small.encode(signal);
    std::int8_t last_byte = 0;
    float last = 0;
    for (std::size_t t = 0; t < signal.size(); ++t) {
        last = live({signal[t]})[0];
        last_byte = on_bytes.integers({bytes[t]})[0];
    }
    CHECK(last == small(signal)[3]);
    CHECK(last_byte == small.integers(bytes)[3]);
    CHECK_THAT(live.output_encoding(0).value(last_byte), WithinAbs(last, 1e-6));

    live({NAN});
    CHECK(std::isnan(live({1})[0]));
    live.reset();
    CHECK_FALSE(std::isnan(live({1})[0]));
}

static_assert([] {
    using net_type = network<input<1, 3>, conv<2, causal<2>, relu>, conv<1, causal<2>>>;
    const sample<3, 3> rows[] = {{{1, 2, 3}, {0, 0, 0}}, {{-3, 0, 2}, {0, 0, 0}}, {{2, -2, -1}, {0, 0, 0}}};
    const auto small = quantize(net_type::random(1), rows);
    stream live{small};
    return small && std::array{live({1})[0], live({2})[0], live({3})[0]} == small({1, 2, 3});
}());
