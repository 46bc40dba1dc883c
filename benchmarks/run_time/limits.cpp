// What this processor allows a single call, measured like any other side. Each runner does one part of the work alone,
// with no product fused into a sum, so a call cannot be faster than the slowest of the three.
#include "entries.hpp"

#include <ctnn/kernels/registers.hpp>
#include <ctnn/kernels/unrolled_sum.hpp>
#include <ctnn/math/exponential.hpp>
#include <ctnn/math/order.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace bench {
namespace {

namespace math = ctnn::math;
using ctnn::kernels::parts_of;
using ctnn::kernels::repeat;

constexpr std::size_t width = math::processor_width<float, 64>;
using widest = math::processor_lanes<float, width>;
using narrow = math::processor_lanes<float, 4>;

/// The compiler must have `lanes` in a register here, and forgets what it holds.
[[gnu::always_inline]] inline void touch(widest& lanes) {
#ifdef __SSE2__
    asm volatile("" : "+v"(lanes.numbers));
#else
    asm volatile("" : "+w"(lanes.numbers));
#endif
}

/// Reads every parameter once, in whole aligned registers.
class loads : public runner {
public:
    explicit loads(std::size_t parameters) : registers_(parameters / width, widest(1)) {}

    void run(const float* /*input*/, float* /*output*/) override {
        const widest* next = registers_.data();
        for (std::size_t turns = registers_.size() / 8; turns != 0; --turns, next += 8) {
            repeat<true>(0, 8, 1, [&](std::size_t k) {
                widest loaded = next[k];
                touch(loaded);
            });
        }
    }

private:
    std::vector<widest> registers_;
};

/// A product and a sum for every parameter, in full registers that wait for nothing.
class arithmetic : public runner {
public:
    explicit arithmetic(std::size_t parameters) : turns_(parameters / width / 8) {}

    void run(const float* /*input*/, float* /*output*/) override {
        widest one = 1;
        for (std::size_t turns = turns_; turns != 0; --turns) {
            repeat<true>(0, 8, 1, [&](std::size_t /*k*/) {
                touch(one);
                widest sum = (one * one) + one;
                touch(sum);
            });
        }
    }

private:
    std::size_t turns_;
};

/// The longest chain of operations through one neuron, from the input that arrives last.
template <std::size_t Inputs, curve Activation>
[[gnu::always_inline]] inline narrow through_neuron(narrow x, narrow other) {
    constexpr std::size_t additions = std::min(Inputs, math::group_size) + parts_of(Inputs, math::group_size) - 1;
    x = narrow::of(__builtin_shufflevector(x.numbers, x.numbers, 1, 1, 1, 1)) * other;
    repeat<true>(0, additions, 1, [&](std::size_t /*k*/) { x = x + other; });
    if constexpr (Activation == curve::relu) {
        return math::extreme<true>(narrow(0), x);
    } else if constexpr (Activation == curve::sigmoid) {
        return math::sigmoid(x);
    } else if constexpr (Activation == curve::tanh) {
        return math::tanh(x);
    } else {
        return x;
    }
}

/// That chain through the whole network, with ctnn's own activations.
template <class Shape>
struct latency : runner {
    narrow other = 0.125F;

    [[gnu::flatten]] void run(const float* input, float* output) override {
        narrow x = *input;
        if constexpr (requires { Shape::depth; }) {
            [&]<std::size_t... Layer>(std::index_sequence<Layer...>) {
                ((x = through_neuron<Shape::widths[Layer], Shape::activation(Layer)>(x, other)), ...);
            }(std::make_index_sequence<Shape::depth>{});
        } else {
            x = through_neuron<Shape::inputs, curve::linear>(x, other) + other;
            if constexpr (Shape::kind == cell::gru) {
                x = (math::tanh((math::sigmoid(x) * other) + other) * other) + other;
            } else {
                x = math::tanh((math::tanh(x) * other) + other) * other;
            }
            x = through_neuron<Shape::width, curve::linear>(x, other);
        }
        *output = x.numbers[0];
    }
};

const registration limits{[] {
    const auto enter_limits = []<class Shape>(Shape /*shape*/) {
        const subject network = subject_of<Shape>();
        enter(task::limits, network, "loads", new loads(network.parameters));
        enter(task::limits, network, "arithmetic", new arithmetic(network.parameters));
        enter(task::limits, network, "latency", new latency<Shape>);
    };
    stacks::for_each(enter_limits);
    recurrences::for_each(enter_limits);
}};

} // namespace
} // namespace bench
