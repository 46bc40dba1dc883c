// Random networks and boxes that are hard on rounding, and the check that bounds hold the real results.
#pragma once

#include "catch.hpp"

#include <ctnn/ctnn.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

namespace trials {

using ctnn::math::random_numbers;

/// While it lives, the processor reads and writes denormals as zero, where it can.
class flushing {
#ifdef __SSE2__
public:
    flushing() { _mm_setcsr(saved_ | 0x8040U); }
    ~flushing() { _mm_setcsr(saved_); }

private:
    unsigned saved_ = _mm_getcsr();
#endif
};

/// Ordinary, large, huge, tiny, or pairs of large weights that nearly cancel.
template <class Net>
Net network(random_numbers& random) {
    using T = typename Net::value_type;
    constexpr double scales[] = {1, 1, 1, 4, 300, 1e12, 1e-20, 1e-39};
    const double scale = scales[random.below(std::size(scales))];
    const bool cancels = random.below(4) == 0;
    Net net;
    auto flat = net.parameters();
    for (std::size_t i = 0; i < flat.size(); ++i) {
        flat[i] = static_cast<T>(random.uniform(random.below(8) == 0 ? 1 : scale));
        if (cancels && i % 2 == 1) {
            flat[i - 1] *= 1000;
            flat[i] -= flat[i - 1];
        }
    }
    static_cast<void>(net.set_parameters(flat));
    return net;
}

/// A point, a few numbers wide, narrow or wide, around a centre that may be huge or denormal.
template <class Net>
auto box(random_numbers& random) {
    using T = typename Net::value_type;
    constexpr double scales[] = {1, 1, 1, 1, 30, 1e15, 1e-19, 1e-39};
    constexpr double widths[] = {0, 0, 2 * std::numeric_limits<T>::epsilon(), 1e-4, 0.05, 1};
    const double scale = scales[random.below(std::size(scales))];
    const double width = widths[random.below(std::size(widths))];
    const bool alike = random.below(4) == 0;
    typename Net::input_type centre{};
    for (T& x : centre) {
        x = alike && centre[0] != 0 ? centre[0] : static_cast<T>(random.uniform(scale));
    }
    return ctnn::box_around(centre, width * scale);
}

/// A corner, or a point inside.
template <class T, std::size_t Size>
std::array<T, Size> point_in(const ctnn::box<Size, T>& box, random_numbers& random) {
    const double reach = random.below(2) == 0 ? 0.5 : 1000;
    std::array<T, Size> x{};
    for (std::size_t i = 0; i < Size; ++i) {
        const double place = std::clamp(0.5 + random.uniform(reach), 0.0, 1.0);
        x[i] = std::clamp(static_cast<T>(box.lower[i] + (place * (double{box.upper[i]} - box.lower[i]))), box.lower[i],
                          box.upper[i]);
    }
    return x;
}

/// With the falsifier off, so that a verdict rests on the bounds alone.
template <class Net, class Claim>
bool holds_by_bounds(const Net& net, const Claim& claim, std::uint64_t operations = 1'500'000) {
    using problem = ctnn::detail::problem<Net, Claim>;
    const auto posed = std::make_unique<problem>(net, claim);
    const auto job = std::make_unique<ctnn::detail::proof_job<problem>>(
        *posed, ctnn::detail::search_options{.operations = operations, .falsifies = false});
    job->advance(~std::uint64_t{0});
    return job->result().verdict == ctnn::verdict::holds;
}

/// Every result must lie in the ranges, with and without flush-to-zero, and most ranges must be finite.
void check_ranges_of(const auto& draw, random_numbers& random, int networks, int least_percent) {
    using net_type = decltype(draw());
    int bounded = 0;
    int escapes = 0;
    for (int trial = 0; trial < networks; ++trial) {
        const net_type net = draw();
        const auto inputs = box<net_type>(random);
        const auto ranges = ctnn::output_ranges(net, inputs);
        if (std::isinf(ranges.lower[0])) { // Bounds that contradict each other would end here too, and prove anything.
            escapes += holds_by_bounds(net, for_all(inputs, 0 * ctnn::in<0> > 1), 300'000);
            continue;
        }
        ++bounded;
        for (int probe = 0; probe < 24; ++probe) {
            const auto x = point_in(inputs, random);
            auto y = net(x);
            if (probe % 2 == 1) {
                [[maybe_unused]] const flushing flush;
                auto* volatile hidden = &x; // Or the compiler would reuse the result above.
                auto* volatile result = &y;
                *result = net(*hidden);
                for (auto& number : *result) {
                    number = number == 0 ? 0 : number; // A denormal that was only copied now reads as zero.
                }
            }
            if (!ranges.contains(y)) {
                UNSCOPED_INFO("trial " << trial << ", probe " << probe);
                ++escapes;
                break;
            }
        }
    }
    CHECK(escapes == 0);
    CHECK(bounded * 100 > networks * least_percent);
}

template <class Net>
void check_ranges(std::uint64_t seed, int networks = 300, int least_percent = 50) {
    random_numbers random(seed);
    check_ranges_of([&] { return network<Net>(random); }, random, networks, least_percent);
}

/// It fails only where both of the first two outputs, less a third, reach their limits.
auto one_stays_below(const auto& inputs, double first, double second) {
    using ctnn::in, ctnn::out;
    return for_all(inputs, out<0> - out<2> < first || (out<1> < second && 0.5 * out<1> + in<0> < 1e30));
}

/// The best of many inputs is a witness against the claim, and near to the only one. With a margin, most claims must
/// hold.
void check_verdicts_of(const auto& draw, random_numbers& random, double least_share, int count) {
    using net_type = decltype(draw());
    int false_proofs = 0;
    int proofs = 0;
    for (int trial = 0; trial < count; ++trial) {
        const net_type net = draw();
        const auto inputs = box<net_type>(random);
        const auto score = [](const auto& y) { return double{y[0]} - y[2] + y[1]; };
        auto x = point_in(inputs, random);
        for (int step = 0; step < 400; ++step) {
            auto moved = x;
            const std::size_t i = random.below(net_type::input_size);
            moved[i] = point_in(inputs, random)[i];
            x = score(net(moved)) > score(net(x)) ? moved : x;
        }
        const auto y = net(x);
        const double lead = std::nextafter(double{y[0]} - y[2], -HUGE_VAL);
        false_proofs += holds_by_bounds(net, one_stays_below(inputs, lead, y[1]), 8'000'000);
        const double room = 0.3 * (1 + std::abs(y[0]) + std::abs(y[1]) + std::abs(y[2]));
        proofs += holds_by_bounds(net, one_stays_below(inputs, lead + room, y[1] + room), 8'000'000);
    }
    CHECK(false_proofs == 0);
    CHECK(proofs > least_share * count);
}

template <class Net>
void check_verdicts(std::uint64_t seed, double least_share, int count = 150) {
    random_numbers random(seed);
    check_verdicts_of([&] { return random.below(3) == 0 ? network<Net>(random) : Net::random(random.next()); }, random,
                      least_share, count);
}

} // namespace trials
