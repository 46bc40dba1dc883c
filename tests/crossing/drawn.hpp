// Topologies drawn from a seed. Each block takes 6 steps of 4 features and gives the same, so any can follow any other.
// A new kind of layer gets a block here. To try other topologies, compile with -DCROSSING_SEED=2.
#pragma once

#include "../../examples/own_layer.hpp"
#include "../layers/scrambled.hpp"
#include "../quantize/networks.hpp"
#include "own_layer.hpp"

#include <ctnn/imported.hpp>

#include <tuple>
#include <utility>

#ifndef CROSSING_SEED
#define CROSSING_SEED 1
#endif

namespace drawn {

using namespace ctnn;

inline constexpr std::size_t steps = 6;
inline constexpr std::size_t features = 4;
using sequence = input<steps, features>;

template <class... Layers>
using block = std::tuple<Layers...>;

/// Windows slide over time once the channels come first.
template <class... Layers>
using over_time = block<transpose<1, 0>, Layers..., transpose<1, 0>>;

/// A block with names of its own.
template <class... Layers>
using inner = block<network<sequence, Layers...>>;

inline constexpr sliding causal{.size = 2, .padding = 2, .padding_after = 0, .dilation = 2};
inline constexpr sliding centred{.size = 3, .stride = 1, .padding = 1};

// The blocks are in three menus, since one refusal hides what the rest of a network would do.
using versatile = std::tuple<                                                                //
    block<dense<5, relu>, dense<4>>, block<scale_shift<-1>, dense<4>, tanh_>,                //
    block<dropout<0.1>, dense<4, gelu>, frozen<scale_shift<-1>>>, block<own::neighbours>,    //
    block<add<"input">, leaky_relu<0.2>>, over_time<conv<4, causal, silu, 2>>,               //
    block<sparse<4, kept_blocks<2, 0b1101'0111>, elu<>>>, block<reversed<1>, own::absolute>, //
    block<join<"input">, slice<1, 2, 6>>, inner<named<"h", dense<4, sigmoid>>, tied<"h", dense<4, sigmoid>>>,
    block<add_constant<4>, clip<-1, 1>>, block<take<1, 3, 1, 0, 2>, hard_swish>>;

using float_only = std::tuple<                                                                                  //
    block<gru<4>, reset_first_gru<3, clipped<sigmoid, 1.0>, softsign_>, peephole_lstm<2>>,                      //
    block<lstm<3>, clipped_lstm<2, 0.5>, rnn<4>>, block<layer_norm<>, prelu<-1>>, block<softplus, log_softmax>, //
    inner<named<"x", sin_>, sigmoid, multiply<"x">, max_with<"input">>,                                         //
    inner<named<"x", asinh_>, mean_along<1>, subtract<"x">, multiply_constant<4>>>;

using whole_sequence = std::tuple<                                                              //
    over_time<max_pool<centred>, average_pool<centred>>, block<reversed<0>, dense<4>, softmax>, //
    block<flatten, dense<24, atan_>, reshape<steps, features>>, block<pad<0, 0, 1>, slice<0, 1>>,
    inner<scale_shift<0>, transpose<1, 0>, matmul<"input">, named<"gram", erf_>, from<"input", matmul<"gram">>>,
    over_time<conv<4, centred, relu>>>;

/// What says too little of itself, and is refused.
using undescribed = std::tuple<block<example::polynomial, example::softsign>, block<own::doubled<gru<4>>>,
                               block<own::doubled<dense<4>>>>;

using heads = std::tuple<block<>, block<last_step, dense<3>, softmax>, block<dense<2>>>;

template <class Menu>
inline constexpr auto shuffled = [] {
    math::random_numbers random(CROSSING_SEED);
    std::array<std::size_t, std::tuple_size_v<Menu>> order{};
    for (std::size_t i = 0; i < order.size(); ++i) {
        order[i] = i;
        std::swap(order[i], order[random.below(i + 1)]);
    }
    return order;
}();

/// Blocks are dealt from a shuffled menu, so that each comes once before any comes twice.
template <class Menu, std::size_t Turn>
using dealt = std::tuple_element_t<shuffled<Menu>[Turn % std::tuple_size_v<Menu>], Menu>;

template <class... Layers>
network<sequence, Layers...> network_of(block<Layers...>);

template <class... Blocks>
using chain = decltype(network_of(std::tuple_cat(Blocks{}...)));

template <std::size_t N>
auto topology() {
    using head = dealt<heads, N>;
    if constexpr (N < 4) {
        return chain<dealt<versatile, 3 * N>, dealt<versatile, (3 * N) + 1>, dealt<versatile, (3 * N) + 2>, head>{};
    } else if constexpr (N < 7) {
        return chain<dealt<float_only, 2 * N>, dealt<versatile, N>, dealt<float_only, (2 * N) + 1>, head>{};
    } else if constexpr (N < 10) {
        return chain<dealt<whole_sequence, 2 * N>, dealt<versatile, N>, dealt<whole_sequence, (2 * N) + 1>, head>{};
    } else {
        return chain<block<dense<4>>, dealt<undescribed, N>, head>{};
    }
}

inline constexpr std::size_t count = 13;

template <std::size_t N>
inline constexpr auto net = suite::scrambled<decltype(topology<N>())>();

/// The same in int8, for the first few.
inline constexpr std::size_t stored_in_int8 = 2;

template <std::size_t N>
auto in_int8() {
    return quantize(net<N>, int8_networks::random_inputs<decltype(topology<N>()), 60>(CROSSING_SEED));
}

constexpr void for_each(const auto& visit) {
    [&]<std::size_t... N>(std::index_sequence<N...>) {
        (visit.template operator()<N>(), ...);
    }(std::make_index_sequence<count>{});
}

} // namespace drawn
