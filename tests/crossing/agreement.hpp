// Each feature against the plain call. Each returns false where the feature refuses the network, by name.
#pragma once

#include "../prove/trials.hpp"
#include "../quantize/measures.hpp"
#include "drawn.hpp"

#include <cstring>
#include <vector>

namespace agreement {

using namespace ctnn;

template <class Net>
std::vector<sample<Net::input_size, Net::output_size>> rows_for(std::size_t count) {
    math::random_numbers random(CROSSING_SEED);
    std::vector<sample<Net::input_size, Net::output_size>> rows(count);
    for (auto& row : rows) {
        std::ranges::generate(row.input, [&] { return random.uniform(1.0F); });
        std::ranges::generate(row.target, [&] { return random.uniform(1.0F); });
    }
    return rows;
}

inline bool refused_by_name(const meta::sentence& complaint) {
    CHECK_THAT(complaint.data(), ContainsSubstring("layer "));
    return false;
}

template <class Net>
void is_close(const auto& other, const Net& net, float tolerance) {
    for (const auto& row : rows_for<Net>(10)) {
        const auto is_near = [&](float a, float b) { return std::abs(a - b) <= tolerance * (1 + std::abs(b)); };
        CHECK(std::ranges::equal(other(row.input), net(row.input), is_near));
    }
}

/// A workspace may hold anything when a call begins.
template <class Model>
workspace<Model> used_workspace() {
    workspace<Model> memory;
    std::memset(memory.bytes, 0xFF, sizeof(memory.bytes));
    return memory;
}

template <class Net>
void batches(const Net& net) {
    std::vector<typename Net::input_type> inputs;
    std::vector<typename Net::output_type> expected;
    auto memory = used_workspace<Net>();
    for (const auto& row : rows_for<Net>(19)) {
        inputs.push_back(row.input);
        expected.push_back(net(row.input));
        CHECK((net(row.input, memory) == expected.back()));
    }
    auto outputs = decltype(expected)(inputs.size());
    CHECK((net.predict(inputs, outputs) && outputs == expected));
    outputs.assign(inputs.size(), {});
    CHECK((net.predict(inputs, outputs, memory) && outputs == expected));
}

template <class Net>
inline constexpr meta::sentence stream_complaint = detail::one_step_of<Net>::complaint;
template <class Net, int8_origin Origin>
inline constexpr meta::sentence stream_complaint<int8_network<Net, Origin>> =
    detail::int8::stream_walk<int8_network<Net, Origin>>::complaint;

template <class Net>
bool streams(const Net& net) {
    constexpr meta::sentence complaint = stream_complaint<Net>;
    if constexpr (!complaint.empty()) {
        return refused_by_name(complaint);
    } else {
        stream live{net};
        auto memory = used_workspace<decltype(live)>();
        constexpr bool by_rows = live.input_size == drawn::features; // Or else time runs along the other axis.
        constexpr std::size_t steps = Net::input_size / live.input_size;
        constexpr bool gives_each_step = Net::output_size == steps * live.output_size;
        const auto place = [](std::size_t t, std::size_t i, std::size_t size) {
            return by_rows ? (t * size) + i : (i * steps) + t;
        };
        std::size_t wrong = 0;
        for (const auto& row : rows_for<Net>(3)) {
            const auto whole = net(row.input);
            live.reset();
            for (std::size_t t = 0; t < steps; ++t) {
                typename decltype(live)::input_type x;
                for (std::size_t i = 0; i < x.size(); ++i) {
                    x[i] = row.input[place(t, i, x.size())];
                }
                const auto y = t % 2 == 0 ? live(x) : live(x, memory);
                for (std::size_t i = 0; (gives_each_step || t + 1 == steps) && i < y.size(); ++i) {
                    wrong += y[i] == whole[gives_each_step ? place(t, i, y.size()) : i] ? 0U : 1U;
                }
            }
        }
        CHECK(wrong == 0);
        return true;
    }
}

/// The falsifier is off, so a claim that some input breaks can fail only by the bounds.
template <class Net>
bool proves(const Net& net) {
    const auto rows = rows_for<Net>(4);
    const auto answer = prove(net, stays_finite(box_around(rows[0].input, 0)));
    if (answer.verdict != verdict::holds) {
        return refused_by_name(answer.reason);
    }
    math::random_numbers random(CROSSING_SEED);
    double radius = 1;
    for (const auto& row : rows) {
        const auto inputs = box_around(row.input, radius /= 16);
        const auto ranges = output_ranges(net, inputs);
        float most = -HUGE_VALF;
        bool inside = true;
        for (int probe = 0; probe < 30; ++probe) {
            const auto y = net(trials::point_in(inputs, random));
            inside = inside && ranges.contains(y);
            most = std::max(most, y[0]);
        }
        CHECK(inside);
        CHECK_FALSE(trials::holds_by_bounds(net, for_all(inputs, out<0> < most), 200'000));
        CHECK((radius > 1e-4 || trials::holds_by_bounds(net, for_all(inputs, out<0> < most + 0.25))));
    }
    return true;
}

template <class Net>
bool quantizes(const Net& net, bool and_proves = false) {
    const auto rows = rows_for<Net>(60);
    constexpr meta::sentence complaint = detail::int8::complaint_of<Net, std::remove_const_t<decltype(rows)>>;
    if constexpr (!complaint.empty()) {
        return refused_by_name(complaint);
    } else {
        const auto small = quantize(net, rows);
        if (!small) {
            CHECK_THAT(small.complaint().data(), ContainsSubstring("has lost output"));
            return false;
        }
        if constexpr (Net::gives_probabilities) { // Their own range may be tiny.
            is_close(small, net, 0.02F);
        } else {
            CHECK(int8_networks::worst_error(net, small, rows) < 0.25);
        }
        CHECK(int8_networks::escapes_from_bounds(small, rows, CROSSING_SEED) == 0);
        batches(small);
        streams(small);
        return !and_proves || proves(small);
    }
}

/// A short step against the gradient lowers the loss by about what the gradient foretells.
template <class Net>
bool trains(Net& net) {
    constexpr meta::sentence complaint = detail::gradient_complaint<typename Net::graph>;
    if constexpr (!complaint.empty()) {
        return refused_by_name(complaint);
    } else {
        const auto rows = rows_for<Net>(4);
        const auto found = gradient(net, rows);
        CHECK_THAT(found.loss, WithinRel(mean_loss(net, rows), 1e-4));
        double steepness = 0;
        for (const double slope : found.slopes.parameters()) {
            steepness += slope * slope;
        }
        const double rate = 1e-3 / std::sqrt(steepness);
        auto flat = net.parameters();
        std::ranges::transform(flat, found.slopes.parameters(), flat.begin(), [&](double weight, double slope) {
            return static_cast<float>(weight - (rate * slope));
        });
        Net stepped;
        REQUIRE(stepped.set_parameters(flat));
        CHECK_THAT(mean_loss(net, rows) - mean_loss(stepped, rows), WithinRel(rate * steepness, 0.1));

        const auto run = train(net, rows, training{.epochs = 2, .optimizer = sgd{.rate = 0.001}});
        CHECK((run && run.network != net));
        net = run.network;
        return true;
    }
}

} // namespace agreement
