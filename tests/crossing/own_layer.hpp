// A layer and an activation written outside the library, which say all that the contract lets them say.
#pragma once

#include <ctnn/ctnn.hpp>

namespace own {

using namespace ctnn;

/// Along the last axis, y[i] = weight[i] (x[i + 1] - x[i]) + bias[i], where the first number follows the last.
struct neighbours {
    template <class T, tensor_shape In>
    struct on : layer_defaults {
        static constexpr tensor_shape output = In;
        static constexpr std::size_t length = In.along(-1);
        using parameters = factors_and_biases<T, length>;
        static constexpr std::size_t multiply_adds = In.size();

        static constexpr std::size_t next(std::size_t i) { return i - (i % length) + ((i + 1) % length); }

        static constexpr void initialize(auto& table, math::random_numbers& random) {
            draw_weights(table, 1, random, 1, 2);
        }

        static constexpr void forward(const auto& table, auto& y, const auto& x) {
            for (std::size_t i = 0; i < In.size(); ++i) {
                const T weight = table[0][i % length];
                y[i] = math::times(x[next(i)], weight) - math::times(x[i], weight) + table[1][i % length];
            }
        }

        static constexpr void backward(const auto& table, auto& gradient, const auto& /*y*/, const auto& dy,
                                       const auto& x, auto& dx) {
            dx = {};
            for (std::size_t i = 0; i < In.size(); ++i) {
                gradient[0][i % length] += math::times(x[next(i)] - x[i], dy[i]);
                gradient[1][i % length] += dy[i];
                dx[next(i)] += math::times(dy[i], table[0][i % length]);
                dx[i] -= math::times(dy[i], table[0][i % length]);
            }
        }

        static constexpr timing along_time(int axis) { return unless_along(In, -1, axis); }

        static constexpr std::size_t terms = 2;
        static constexpr std::size_t roundings = 3;
        static constexpr void list_terms(const auto& table, auto& sums) {
            for (std::size_t i = 0; i < In.size(); ++i) {
                sums.add(i, 0, next(i), table[0][i % length]);
                sums.add(i, 0, i, -table[0][i % length]);
                sums.set_bias(i, table[1][i % length]);
            }
        }
    };
};

struct absolute {
    static constexpr auto forward = [](const auto& z) { return math::magnitude(z); };
    static constexpr auto backward = [](const auto& dy, const auto& z) { return math::where(z < 0, -dy, dy); };
    static constexpr math::hinge bounds{-1};
};

/// An heir that replaces `forward`, and so has lost all that its parent said.
template <class Parent>
struct doubled {
    template <class T, tensor_shape In>
    struct on : Parent::template on<T, In> {
        static constexpr void forward(const auto& table, auto& y, const auto& x) {
            Parent::template on<T, In>::forward(table, y, x);
            math::map(y, math::plus, y, y);
        }
    };
};

} // namespace own
