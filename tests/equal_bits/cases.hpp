// Computations whose every bit must be the same in the compiler, under every flag and on every processor.
// Each takes the seed 1, which at run time is hidden from the optimiser, and returns a hash of all its results.
#pragma once

#include <ctnn/ctnn.hpp>

#include "iris.hpp"

#include <bit>
#include <cstdint>

namespace cases {

using namespace ctnn;

/// FNV-1a, a number at a time.
struct fingerprint {
    std::uint64_t hash = 0xCBF29CE484222325;

    constexpr fingerprint& operator<<(const auto& numbers) {
        for (const auto number : numbers) {
            hash = (hash ^ std::bit_cast<math::unsigned_like<std::remove_const_t<decltype(number)>>>(number)) *
                   0x100000001B3;
            hash ^= hash >> 32U;
        }
        return *this;
    }
};

template <class Net, std::size_t Count>
constexpr auto random_rows(std::uint64_t seed) {
    using T = typename Net::value_type;
    math::random_numbers random(seed);
    std::array<sample<Net::input_size, Net::output_size, T>, Count> rows;
    for (auto& row : rows) {
        for (T& x : row.input) {
            x = random.uniform(T(3));
        }
        row.target[random.below(Net::output_size)] = 1;
    }
    return rows;
}

template <class Net>
constexpr std::uint64_t trains(std::uint64_t seed, const auto& recipe) {
    const auto rows = random_rows<Net, 3>(seed);
    const auto run = train(Net::random(seed), rows, recipe);
    return run ? (fingerprint{} << run.network.parameters() << run.network(rows[0].input) << std::array{run.loss}).hash
               : 0;
}

template <class T>
constexpr std::uint64_t functions(std::uint64_t seed) {
    math::random_numbers random(seed);
    fingerprint seen;
    for (const T scale : {T(1e-3), T(1), T(20), T(85)}) {
        math::values<T, 19> x;
        for (T& number : x.at) {
            number = random.uniform(scale);
        }
        const auto powers = math::mapped(math::exp, x);
        seen << powers.at << math::mapped(math::sigmoid, x).at << math::mapped(math::tanh, x).at
             << math::mapped(math::log, powers).at << math::mapped(math::sqrt, powers).at
             << std::array{math::tanh(x[0]), math::normal_cdf(x[1] / 8)};
    }
    return seen.hash;
}

constexpr std::uint64_t xor_learned(std::uint64_t seed) {
    constexpr sample<2, 1> table[] = {{{0, 0}, {0}}, {{0, 1}, {1}}, {{1, 0}, {1}}, {{1, 1}, {0}}};
    const auto net =
        train(mlp<2, 4, 1>::random(seed), table, training{.epochs = 200, .optimizer = sgd{.rate = 2}}).network;
    const auto slopes = gradient(net, table[1]);
    return (fingerprint{} << net.parameters() << trace(net, {0, 1}).layer<0>().sums << slopes.slopes.parameters()
                          << slopes.layer<0>().deltas << step(net, table[2], sgd{.rate = 0.3}).parameters())
        .hash;
}

constexpr std::uint64_t iris_learned(std::uint64_t seed) {
    const auto parts = stratified_split<30>(iris, seed);
    const auto run =
        train(standardized(mlp<4, 6, 3>::random(seed), parts.training), parts, training{.epochs = 2, .batch = 7});
    return (fingerprint{} << run.network.parameters()
                          << std::array{run.history[1].validation_loss, accuracy(run.network, parts.validation)})
        .hash;
}

constexpr std::uint64_t wide_dense(std::uint64_t seed) {
    return trains<network<input<33>, dense<70, relu>, dense<21, tanh_>, dense<10>>>(
        seed, training{.epochs = 1, .loss = softmax_cross_entropy{}});
}

constexpr std::uint64_t batch(std::uint64_t seed) {
    using net = network<input<17>, dense<7, tanh_>, dense<5>>;
    const auto rows = random_rows<net, 35>(seed);
    std::array<net::input_type, 35> inputs;
    std::array<net::output_type, 35> outputs{};
    for (std::size_t i = 0; i < rows.size(); ++i) {
        inputs[i] = rows[i].input;
    }
    net::random(seed).predict(inputs, outputs);
    fingerprint seen;
    for (const auto& output : outputs) {
        seen << output;
    }
    return seen.hash;
}

constexpr std::uint64_t graph(std::uint64_t seed) {
    using net = network<input<5>, named<"x", dense<9, gelu>>, layer_norm<>, dropout<0.2>, dense<9, softplus>, add<"x">,
                        dense<2>>;
    return trains<net>(seed, training{.epochs = 3,
                                      .optimizer = adamw{.rate = 0.03},
                                      .loss = binary_cross_entropy{},
                                      .batch = 2,
                                      .schedule = cosine_decay{.final_factor = 0.1},
                                      .clip_norm = 0.5});
}

constexpr std::uint64_t convolution(std::uint64_t seed) {
    using net = network<input<2, 6, 5>, conv<3, sliding{.size = 3, .same = true}, silu>,
                        average_pool<sliding{.size = 2}>, flatten, dense<3>, softmax>;
    return trains<net>(seed, training{.epochs = 1, .optimizer = momentum{}, .loss = huber{.delta = 0.3}});
}

template <class T>
constexpr std::uint64_t recurrence(std::uint64_t seed) {
    using net = basic_network<T, input<3, 2>, gru<5>, lstm<3>, last_step, dense<2>>;
    return trains<net>(seed, training{.epochs = 2, .optimizer = rmsprop{}, .schedule = step_decay{.factor = 0.7}});
}

/// Some vector units flush these to zero, so there the optimiser must not be let to use them.
constexpr std::uint64_t denormals(std::uint64_t seed) {
    using tiny = network<input<2, 8>, conv<4, sliding{.size = 3, .same = true}>, average_pool<sliding{.size = 2}>,
                         scale_shift<>, named<"x", flatten>, dense<16, leaky_relu<>>, add<"x">>;
    std::array<float, 16> logits{};
    std::array<float, 16> faint{};
    for (std::size_t i = 1; i < logits.size(); ++i) {
        logits[i] = -88 - static_cast<float>(i + seed);
        faint[i] = math::times(static_cast<float>(i * seed), 1e-40F);
    }
    const auto net = tiny::random(seed);
    sample<16, 16> row;
    row.input = faint;
    return (fingerprint{} << network<input<16>, softmax>{}(logits) << net(faint)
                          << gradient(net, row).slopes.parameters())
        .hash;
}

struct pinned_case {
    const char* name;
    std::uint64_t (*run)(std::uint64_t);
    std::uint64_t hash;
};

// Users' assertions rest on these bits. A change to one goes in the changelog.
inline constexpr pinned_case all[] = {
    {"float functions", functions<float>, 0x7F9C5AA373C9AE8A},
    {"double functions", functions<double>, 0xDC66A34FD2AB42A4},
    {"XOR", xor_learned, 0xFB7D0B11297BF0F1},
    {"iris", iris_learned, 0x08A2FBA1075FA3A1},
    {"wide dense", wide_dense, 0xBC09940CFE9698EC},
    {"batch", batch, 0xE01F518B1A0E6682},
    {"denormals", denormals, 0x736253F52AA9DBE0},
    {"graph", graph, 0x401EB4E86E18ABA5},
    {"convolution", convolution, 0x36DFEFBB03A8D443},
    {"float recurrence", recurrence<float>, 0x223B26D0883FA3CA},
    {"double recurrence", recurrence<double>, 0x2BF67C473084FB80},
};

} // namespace cases
