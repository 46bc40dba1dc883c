// Between them, these networks hold every kind of integer layer.
#pragma once

#include <ctnn/ctnn.hpp>
#include <ctnn/layers/reduce.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace int8_networks {

using namespace ctnn;

using layered = network<input<37>, dense<26, relu>, dense<7, tanh_>, dense<3>, softmax>;

using windowed = network<input<2, 6, 5>, input_scaling<0>, conv<4, sliding{.size = 3, .same = true}, relu, 2>,
                         max_pool<sliding{.size = 2, .stride = 1}>, conv<3, sliding{.size = 2}, silu>,
                         average_pool<sliding{.size = 2, .padding = 1}, false>, flatten, dense<2>>;

using branched = basic_network<double, input<3, 4>, named<"x", dense<5>>, dense<5>, gelu, subtract<"x">, join<"input">,
                               transpose<1, 0>, pad<1, 1, 0, 2>, global_average_pool, dropout<>, dense<2>>;

/// A squeeze-and-excitation gate after a depthwise convolution, with a batch norm spelt as arithmetic.
using gated = network<input<4, 5, 3>, transpose<2, 0, 1>, conv<3, sliding{.size = 3, .same = true}, linear, 3>,
                      multiply_constant<3, 1, 1>, named<"x", add_constant<3, 1, 1>>, mean_along<1>, max_along<2>,
                      sigmoid, multiply<"x">, slice<1, 1, 4, 2>, reversed<2>, pick<1, 1>, flatten, dense<2>>;

/// `Net::random` leaves biases at 0 and factors at 1, which would hide mistakes in them.
template <class Net>
constexpr Net drawn(std::uint64_t seed) {
    Net net = Net::random(seed);
    math::random_numbers random(seed + 1);
    auto parameters = net.parameters();
    for (auto& parameter : parameters) {
        parameter = parameter == 0 || parameter == 1 ? random.uniform(typename Net::value_type{1}) : parameter;
    }
    return net.set_parameters(parameters) ? net : Net{};
}

template <class Net, std::size_t Count>
constexpr auto random_inputs(std::uint64_t seed) {
    using T = typename Net::value_type;
    math::random_numbers random(seed);
    std::array<sample<Net::input_size, 1, T>, Count> rows;
    for (auto& row : rows) {
        for (T& x : row.input) {
            x = random.uniform(T(2)) + T(0.5);
        }
    }
    return rows;
}

} // namespace int8_networks
