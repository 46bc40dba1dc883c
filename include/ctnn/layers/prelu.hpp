// A leaky ReLU that learns its slope below zero.
// Technique: a member of an heir hides that of its base, so `shared_prelu` is `prelu` with another output shape.
#pragma once

#include <ctnn/layers/linewise.hpp>
#include <ctnn/math/map.hpp>

#include <cstddef>

namespace ctnn {

namespace detail::inline CTNN_TARGET {

struct prelu_line {
    static constexpr auto each_number = [](const auto& z, const auto& slope) {
        return math::where(z < 0, z * slope, z);
    };

    static constexpr auto backward(const auto& table, auto& gradient, const auto& /*y*/, const auto& dy,
                                   const auto& x) {
        const auto to_slope = [](const auto& sum, const auto& d, const auto& z) {
            return math::where(z < 0, sum + d * z, sum);
        };
        const auto to_input = [](const auto& d, const auto& z, const auto& slope) {
            return math::where(z > 0, d, d * slope);
        };
        math::map(gradient.at[0], to_slope, gradient.at[0], dy, x);
        return math::mapped(to_input, dy, x, table.at[0]);
    }
};

} // namespace detail::inline CTNN_TARGET

/// One slope for each channel along `Axis`.
template <int Axis = 0>
struct prelu {
    template <math::scalar T, tensor_shape In>
    struct on : detail::per_channel<detail::prelu_line, T, In, Axis> {
        using built_in = on;
        using parameters = weights_alone<T, In.along(Axis)>;
        static constexpr std::size_t multiply_adds = In.size();

        static constexpr void initialize(auto& table, math::random_numbers& /*random*/) {
            for (T& slope : table.at[0].at) {
                slope = T(0.25);
            }
        }

        static constexpr std::size_t terms = 1;
        static constexpr std::size_t roundings = 0;

        static constexpr void list_terms(const auto& table, auto& sums) {
            on::for_each_place([&](std::size_t i, std::size_t channel) {
                sums.add(i, 0, i, 1);
                sums.set_hinge(i, table.at[0].at[channel]);
            });
        }
    };
};

/// One slope for all: the whole tensor is taken as one channel.
struct shared_prelu {
    template <math::scalar T, tensor_shape In>
    struct on : prelu<>::on<T, shape_of<1, In.size()>> {
        static constexpr tensor_shape output = In;
        using built_in = on;

        static constexpr timing along_time(int axis) { return {axis}; }
    };
};

} // namespace ctnn
