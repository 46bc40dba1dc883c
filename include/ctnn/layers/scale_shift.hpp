// y = x * weight + bias, with one pair for each channel: what a batch norm is once trained, and what scales features.
// Technique: one generic lambda is the formula for lanes and for intervals, so the bounds round as the layer does.
#pragma once

#include <ctnn/layers/bounds.hpp>
#include <ctnn/layers/forms.hpp>
#include <ctnn/layers/linewise.hpp>
#include <ctnn/math/map.hpp>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

struct scale_shift_line {
    static constexpr auto multiply_add = [](const auto& a, const auto& b, const auto& c) { return a * b + c; };
    static constexpr auto each_number = multiply_add;

    static constexpr void initialize(auto& table) {
        for (auto& weight : table.at[0].at) {
            weight = 1;
        }
    }

    static constexpr auto backward(const auto& table, auto& gradient, const auto& /*y*/, const auto& dy,
                                   const auto& x) {
        math::map(gradient.at[0], multiply_add, dy, x, gradient.at[0]);
        math::map(gradient.at[1], math::plus, gradient.at[1], dy);
        return math::mapped(math::product, dy, table.at[0]);
    }

    template <class T, std::size_t Length>
    static constexpr auto bounds(const auto& table, math::intervals<T, Length> x) {
        for (std::size_t i = 0; i < Length; ++i) {
            x.at[i] = multiply_add(x.at[i], table.at[0].at[i], table.at[1].at[i]);
        }
        return x;
    }
};

} // namespace detail::inline CTNN_TARGET

/// The channels lie along `Axis`: 0 for a convolution's output, -1 for a sequence's features.
template <int Axis = 0>
struct scale_shift {
    template <math::scalar T, tensor_shape In>
    struct on : detail::per_channel<detail::scale_shift_line, T, In, Axis> {
        using built_in = on;
        using parameters = factors_and_biases<T, In.along(Axis)>;
        static constexpr std::size_t multiply_adds = In.size();

        static constexpr forms::scaling form{In.along(Axis), In.after(Axis)};
        static constexpr const auto& factors_and_shifts(const auto& table) { return table; }

        static constexpr void initialize(auto& table, math::random_numbers& /*random*/) {
            detail::scale_shift_line::initialize(table);
        }

        static constexpr std::size_t terms = 1;
        static constexpr std::size_t roundings = 2;

        static constexpr void list_terms(const auto& table, auto& sums) {
            on::for_each_place([&](std::size_t i, std::size_t channel) {
                sums.add(i, 0, i, table.at[0].at[channel]);
                sums.set_bias(i, table.at[1].at[channel]);
            });
        }
    };
};

/// The fixed scaling that `standardized` puts first. Layers that name the input read this in its place.
template <int Axis = -1>
struct input_scaling : scale_shift<Axis> {
    static constexpr bool is_frozen = true;
    static constexpr bool stands_for_input = true;
};

/// The fixed scaling that `standardized_targets` puts last. Training measures the loss as it was before this layer.
struct output_scaling {
    static constexpr bool is_frozen = true;

    template <math::scalar T, tensor_shape In>
    struct on : scale_shift<-1>::on<T, In> {
        using built_in = on;
        static constexpr bool scales_targets = true;
    };
};

} // namespace ctnn
