// Where an int8 network keeps its working memory.
#include "networks.hpp"

#include "catch.hpp"
#include "small_stack.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <vector>

using namespace int8_networks;

namespace {

/// Its patches and its pool's places are large enough to be planned on any processor.
using wide_windows = network<input<8, 24, 24>, conv<2, sliding{.size = 24, .padding = 1}>, pad<1, 11, 11>,
                             pad<2, 11, 11>, max_pool<sliding{.size = 24, .stride = 1}>, flatten, dense<2>>;
using scaled = network<input<40>, input_scaling<>, dense<50, relu>, dense<2>>;

} // namespace

TEMPLATE_TEST_CASE("a workspace changes no bit, whatever it held", "", windowed, branched, wide_windows, scaled) {
    const auto rows = random_inputs<TestType, 3>(1);
    const auto net = quantize(drawn<TestType>(1), rows);
    REQUIRE(net);
    workspace<decltype(net)> memory;
    workspace<decltype(net.integers)> least;
    std::ranges::fill(memory.bytes, 0xA5);

    const std::array inputs{rows[0].input, rows[1].input};
    std::array<typename TestType::output_type, 2> outputs{};
    REQUIRE(net.predict(inputs, outputs, memory));
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const auto bytes = net.encode(inputs[i]);
        const auto expected = net.decode(net.integers(bytes));
        CHECK(net(inputs[i]) == expected);
        CHECK(net(inputs[i], memory) == expected);
        CHECK(outputs[i] == expected);
        CHECK(net.decode(net.integers(bytes, memory)) == expected);
        CHECK(net.decode(net.integers(bytes, least)) == expected);
    }
}

TEST_CASE("a workspace serves in a constant expression too") {
    static constexpr auto net = quantize(drawn<mlp<2, 3, 1>>(1), random_inputs<mlp<2, 3, 1>, 4>(1));
    STATIC_REQUIRE([] {
        workspace<decltype(net)> memory;
        return net({0, 1}, memory) == net({0, 1}) && net.integers({3, 4}, memory) == net.integers({3, 4});
    }());
}

TEST_CASE("tensors that are each larger than a thread's stack do not overflow it") {
    using net_type = network<input<1, 400, 400>, conv<1, sliding{.size = 1}, relu>, flatten>;
    const auto net = std::make_unique<net_type>();
    REQUIRE(net->set_parameters(std::vector<float>(net_type::parameter_count, 1)));
    std::vector<sample<net_type::input_size, 1>> rows(8);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        rows[i].input.fill(static_cast<float>(i));
    }
    std::vector<net_type::output_type> outputs(1);
    const auto box = std::make_unique<math::intervals<float, net_type::input_size>>();
    const auto bounds = std::make_unique<math::intervals<float, net_type::output_size>>();

    REQUIRE(on_stack_of(512, [&] {
        const std::unique_ptr<int8_network<net_type>> in_int8(new auto(quantize(*net, rows)));
        in_int8->predict(std::span(&rows[3].input, 1), outputs);
        in_int8->bounds(*bounds, *box);
    }));
    CHECK(outputs[0].back() == Approx(4).margin(0.05));
    CHECK(bounds->at[0].lower == Approx(1).margin(0.05));
}

TEST_CASE("a network of 300,000 parameters is quantised on a stack of 512 KB") {
    using large = network<input<600>, dense<500, relu>, dense<2>>;
    const auto net = std::make_unique<large>();
    math::random_numbers random(2);
    std::vector<float> flat(large::parameter_count);
    std::ranges::generate(flat, [&] { return random.uniform(1.0F); });
    REQUIRE(net->set_parameters(flat));
    const auto rows = random_inputs<large, 8>(1);

    bool converted = false;
    REQUIRE(on_stack_of(512, [&] { converted = static_cast<bool>(quantize(*net, rows)); })); // The result takes 300 KB.
    CHECK(converted);
}
