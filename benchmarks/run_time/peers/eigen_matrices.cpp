// Eigen where the work is a product of two matrices: a batch, and a convolution.
#include "eigen.hpp"

#include <algorithm>
#include <vector>

namespace bench {
namespace {

/// A sample is a column. With `Matrix` row-major, vectors run across the samples, which suits narrow layers.
template <class Matrix>
class batch_call : public runner {
public:
    template <class Shape>
    explicit batch_call(Shape shape) {
        const std::vector<float> parameters = shape.parameters();
        const float* next = parameters.data();
        for (std::size_t i = 0; i < Shape::depth; ++i) {
            const std::size_t width = Shape::widths[i + 1];
            layers_.push_back({take(next, width, Shape::widths[i]), take(next, width, 1), Matrix(width, batch_size),
                               Shape::activation(i)});
        }
    }

    void run(const float* input, float* output) override {
        layer& first = layers_.front();
        first.y.noalias() = first.weights * Eigen::Map<const Eigen::MatrixXf>(input, first.weights.cols(), batch_size);
        first.finish();
        for (std::size_t i = 1; i < layers_.size(); ++i) {
            layers_[i].y.noalias() = layers_[i].weights * layers_[i - 1].y;
            layers_[i].finish();
        }
        Eigen::Map<Eigen::MatrixXf>(output, layers_.back().y.rows(), batch_size) = layers_.back().y;
    }

private:
    struct layer {
        Eigen::MatrixXf weights;
        Eigen::VectorXf biases;
        Matrix y;
        curve activation;

        void finish() {
            if constexpr (Matrix::IsRowMajor) {
                for (Eigen::Index neuron = 0; neuron < y.rows(); ++neuron) {
                    y.row(neuron).array() += biases[neuron];
                }
            } else {
                y.colwise() += biases;
            }
            switch (activation) {
            case curve::relu: y = activated<curve::relu>(y); break;
            case curve::sigmoid: y = activated<curve::sigmoid>(y); break;
            case curve::tanh: y = activated<curve::tanh>(y); break;
            case curve::linear: break;
            }
        }
    };

    std::vector<layer> layers_;
};

/// Copies the patches into a matrix, and multiplies that by the filters.
template <class Shape>
class conv_call : public runner {
public:
    explicit conv_call(const float* next)
        : filters_(take(next, Shape::filters, Shape::patch).transpose()), biases_(take(next, 1, Shape::filters)),
          head_(take(next, Shape::outputs, Shape::features)), head_biases_(take(next, Shape::outputs, 1)) {}

    void run(const float* input, float* output) override {
        float* to = patches_.data();
        for (std::size_t channel = 0; channel < Shape::channels; ++channel) {
            for (std::size_t down = 0; down < Shape::window_height; ++down) {
                for (std::size_t across = 0; across < Shape::window_width; ++across) {
                    const float* corner = input + (((channel * Shape::height) + down) * Shape::width) + across;
                    for (std::size_t row = 0; row < Shape::result_height; ++row, to += Shape::result_width) {
                        Eigen::Map<line>{to} = Eigen::Map<const line>(corner + (row * Shape::width));
                    }
                }
            }
        }
        maps_.noalias() = patches_ * filters_;
        for (Eigen::Index filter = 0; filter < maps_.cols(); ++filter) {
            maps_.col(filter) = (maps_.col(filter).array() + biases_[filter]).max(0.0F);
        }
        Eigen::Map<Eigen::VectorXf> y(output, Shape::outputs);
        y = head_biases_;
        y.noalias() += head_ * Eigen::Map<const Eigen::VectorXf>(maps_.data(), Shape::features);
    }

private:
    using line = vector<Shape::result_width>;
    static constexpr std::size_t positions = Shape::result_height * Shape::result_width;

    Eigen::MatrixXf filters_;
    Eigen::RowVectorXf biases_;
    row_major head_;
    Eigen::VectorXf head_biases_;
    Eigen::MatrixXf patches_{positions, Shape::patch};
    Eigen::MatrixXf maps_{positions, Shape::filters};
};

const registration matrices{[] {
    stacks::for_each([]<class Shape>(Shape shape) {
        enter(task::batch, subject_of<Shape>(), "Eigen", new batch_call<Eigen::MatrixXf>(shape));
        enter(task::batch, subject_of<Shape>(), "Eigen", new batch_call<row_major>(shape));
    });
#ifndef DRAWN_SHAPES
    convolutions::for_each([]<class Shape>(Shape shape) {
        enter(task::conv, subject_of<Shape>(), "Eigen", new conv_call<Shape>(shape.parameters().data()));
    });
#endif
}};

} // namespace
} // namespace bench
