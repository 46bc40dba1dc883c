// The suite that every layer must pass.
#pragma once

#include "catch.hpp"
#include "scrambled.hpp"

#include <ctnn/ctnn.hpp>

#include <cmath>
#include <cstddef>

namespace suite {

template <class Net>
constexpr auto samples() {
    using T = typename Net::value_type;
    ctnn::math::random_numbers random(8);
    std::array<ctnn::sample<Net::input_size, Net::output_size, T>, 2> rows;
    for (auto& row : rows) {
        for (T& x : row.input) {
            x = random.uniform(T(2));
        }
        for (T& y : row.target) {
            y = random.uniform(T(1));
        }
    }
    return rows;
}

/// A layer with parameters goes first, so that the gradient of the tested layer's input is checked through it.
template <class T, class Input, class... Layers>
using harness = ctnn::basic_network<T, Input, ctnn::named<"x", ctnn::scale_shift<-1>>, Layers...>;

inline constexpr ctnn::training one_epoch{.epochs = 1, .optimizer = ctnn::sgd{.rate = 0.01}};

template <class Net>
void check_compile_time_equals_run_time() {
    static constexpr Net net = scrambled<Net>();
    static constexpr auto rows = samples<Net>();
    constexpr auto output = net(rows[0].input);
    constexpr Net learned = ctnn::train(net, rows, one_epoch).network;

    Net opaque = net;
    asm volatile("" : "+m"(opaque));
    CHECK((opaque(rows[0].input) == output));
    const auto run = ctnn::train(opaque, rows, one_epoch);
    CHECK((run && run.network == learned && learned != net));
}

/// Against central differences, with the same dropout mask on both sides.
template <class Net>
double largest_gradient_error() {
    const Net net = scrambled<Net>();
    const std::array<ctnn::sample<Net::input_size, Net::output_size, double>, 2> rows = samples<Net>();
    const auto loss_at = [&](std::size_t i, double nudge) {
        auto flat = net.parameters();
        flat[i] += nudge;
        Net nudged;
        return nudged.set_parameters(flat) ? ctnn::gradient(nudged, rows, {}, ctnn::dropout_seed(3)).loss : NAN;
    };
    const auto slopes = ctnn::gradient(net, rows, {}, ctnn::dropout_seed(3)).slopes.parameters();
    double largest = 0;
    for (std::size_t i = 0; i < slopes.size(); ++i) {
        const double expected = (loss_at(i, 1e-6) - loss_at(i, -1e-6)) / 2e-6;
        const double error = std::abs(slopes[i] - expected) / (1 + std::abs(expected));
        largest = error <= largest ? largest : std::isnan(error) ? 1 : error;
    }
    return largest;
}

template <class Net>
void check_network() {
    CHECK(largest_gradient_error<Net>() < 1e-6);
    check_compile_time_equals_run_time<Net>();
}

/// `Case<T, Width>` is a network. The widths are one lane, part of a register, and more than the widest holds.
template <template <class, std::size_t> class Case>
void check() {
    check_network<Case<double, 1>>();
    check_network<Case<double, 3>>();
    check_network<Case<double, 17>>();
    check_compile_time_equals_run_time<Case<float, 17>>();
}

} // namespace suite
