// Eigen on one sample at a time, with every size fixed.
#include "eigen.hpp"

#include <algorithm>
#include <vector>

namespace bench {
namespace {

/// The layers of a stack from `Layer` on.
template <style Style, class Shape, std::size_t Layer = 0>
struct layers {
    static constexpr std::size_t inputs = Shape::widths[Layer];
    static constexpr std::size_t width = Shape::widths[Layer + 1];
    static constexpr curve activation = Shape::activation(Layer);
    using layer = eigen_layer<Style, inputs, width>;
    using result = typename layer::result;

    layer first;
    layers<Style, Shape, Layer + 1> rest;

    void read(const float* next) {
        first.read(next);
        rest.read(next);
    }

    EIGEN_ALWAYS_INLINE void forward(const float* x, float* output) const {
        const result y = activated<activation>(first.sums(x));
        rest.forward(y.data(), output);
    }

    /// One step of descent. `slopes` receives the loss's gradient with respect to x.
    EIGEN_ALWAYS_INLINE void learn(const float* x, const float* target, float* slopes) {
        const result y = activated<activation>(first.sums(x));
        result deltas = result::Zero();
        rest.learn(y.data(), target, deltas.data());
        if constexpr (activation == curve::relu) {
            deltas = (y.array() > 0).select(deltas, 0.0F);
        } else if constexpr (activation == curve::sigmoid) {
            deltas.array() *= y.array() * (1 - y.array());
        } else if constexpr (activation == curve::tanh) {
            deltas.array() *= 1 - y.array().square();
        }
        if constexpr (Layer > 0 && Style == style::product) {
            Eigen::Map<vector<inputs>>(slopes).noalias() = first.weights.transpose() * deltas;
        } else if constexpr (Layer > 0) {
            Eigen::Map<vector<inputs>>(slopes).noalias() = first.weights.transpose().lazyProduct(deltas);
        }
        deltas *= training_rate;
        for (Eigen::Index i = 0; i < first.weights.cols(); ++i) {
            first.weights.col(i) -= deltas * x[i];
        }
        first.biases -= deltas;
    }
};

template <style Style, class Shape, std::size_t Layer>
    requires(Layer == Shape::depth)
struct layers<Style, Shape, Layer> {
    using view = Eigen::Map<const vector<Shape::outputs>>;

    void read(const float* /*next*/) {}
    void forward(const float* y, float* output) const { std::copy_n(y, Shape::outputs, output); }
    void learn(const float* y, const float* target, float* slopes) {
        Eigen::Map<vector<Shape::outputs>>{slopes} = view(y) - view(target);
    }
};

template <style Style, class Shape>
struct single_call : runner {
    layers<Style, Shape> net;

    explicit single_call(const float* parameters) { net.read(parameters); }
    [[gnu::flatten]] void run(const float* input, float* output) override { net.forward(input, output); }
};

template <style Style, class Shape>
struct training_call : runner {
    layers<Style, Shape> start, net;
    std::vector<float> inputs, targets;

    explicit training_call(const float* parameters)
        : inputs(sample_inputs(Shape::inputs)), targets(sample_targets(Shape::outputs)) {
        start.read(parameters);
    }

    [[gnu::flatten]] void run(const float* input, float* output) override {
        net = start;
        for (std::size_t step = 0; step < training_epochs * batch_size; ++step) {
            const std::size_t row = step % batch_size;
            net.learn(&inputs[row * Shape::inputs], &targets[row * Shape::outputs], nullptr);
        }
        net.forward(input, output);
    }
};

template <style Style, class Shape>
struct stream_step : runner {
    static constexpr int width = Shape::width;
    using state = vector<Shape::width>;

    eigen_layer<Style, Shape::inputs, Shape::gates * Shape::width> from_input;
    eigen_layer<Style, Shape::width, Shape::gates * Shape::width> from_state;
    state head, h = state::Zero(), c = state::Zero();
    float head_bias;

    explicit stream_step(const float* next) {
        from_input.read_weights(next);
        from_state.read_weights(next);
        from_input.read_biases(next);
        from_state.read_biases(next);
        head = Eigen::Map<const state>(next);
        head_bias = next[width];
    }

    void reset() override { h = c = state::Zero(); }

    [[gnu::flatten]] void run(const float* input, float* output) override {
        const auto a = from_input.sums(input);
        const auto b = from_state.sums(h.data());
        const auto gate = [](const auto& sums, int k) { return sums.template segment<width>(k * width).array(); };
        const auto opened = [&](int k) { return (gate(a, k) + gate(b, k)).logistic(); };
        if constexpr (Shape::kind == cell::lstm) {
            c.array() = (opened(1) * c.array()) + (opened(0) * (gate(a, 2) + gate(b, 2)).tanh());
            h.array() = opened(3) * c.array().tanh();
        } else {
            const state n = (gate(a, 2) + (opened(0) * gate(b, 2))).tanh();
            h.array() = n.array() + (opened(1) * (h - n).array());
        }
        *output = head.dot(h) + head_bias;
    }
};

const registration fixed{[] {
    stacks::for_each([]<class Shape>(Shape shape) {
        in_every_style<single_call, Shape>(shape.parameters(),
                                           [](runner* way) { enter_call(subject_of<Shape>(), "Eigen", way); });
    });
    learners::for_each([]<class Shape>(Shape shape) {
        in_every_style<training_call, Shape>(
            shape.parameters(), [](runner* way) { enter(task::train, subject_of<Shape>(), "Eigen", way); });
    });
#ifndef DRAWN_SHAPES
    pruned_stacks::for_each([]<class Shape>(Shape /*shape*/) {
        const subject network = subject_of<Shape>();
        in_every_style<single_call, Shape>(pruned_parameters(network),
                                           [&](runner* way) { enter(task::pruned, network, "Eigen", way); });
    });
    recurrences::for_each([]<class Shape>(Shape shape) {
        in_every_style<stream_step, Shape>(shape.parameters(),
                                           [](runner* way) { enter(task::stream, subject_of<Shape>(), "Eigen", way); });
    });
#endif
}};

} // namespace
} // namespace bench
