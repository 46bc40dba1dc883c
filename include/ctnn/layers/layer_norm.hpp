// Brings each line along the last axis to mean 0 and variance 1, then scales and shifts it.
// Technique: the bounds repeat the forward step on intervals, then add what intervals cannot see: no normalised number
// exceeds the root of the line's length.
#pragma once

#include <ctnn/layers/bounds.hpp>
#include <ctnn/layers/elementary.hpp>
#include <ctnn/layers/linewise.hpp>
#include <ctnn/layers/scale_shift.hpp>
#include <ctnn/math/logarithm.hpp>
#include <ctnn/math/matrix.hpp>

#include <cstddef>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

template <class T, std::size_t Length, double Epsilon>
struct layer_norm_line {
    using line = math::values<T, Length>;

    static constexpr T mean(const auto& x) { return math::quotient(math::sum(x), Length); }

    /// Returns the inverse of the deviation.
    static constexpr T normalize(auto& n, const auto& x) {
        math::map(n, [middle = mean(x)](const auto& v) { return v - middle; }, x);
        const T variance = math::quotient(math::dot(n, n), Length);
        const T inverse = math::quotient(T(1), math::sqrt(math::added(variance, static_cast<T>(Epsilon))));
        math::map(n, math::scaled_by<T>{inverse}, n);
        return inverse;
    }

    static constexpr void forward(const auto& table, auto& y, const auto& x) {
        normalize(y, x);
        math::map(y, scale_shift_line::each_number, y, table.at[0], table.at[1]);
    }

    static constexpr line backward(const auto& table, auto& gradient, const line& y, const line& dy, const line& x) {
        line n;
        const T inverse = normalize(n, x);
        const line dn = scale_shift_line::backward(table, gradient, y, dy, n);
        // What would only shift or stretch the line has no effect, so those two parts come out.
        const auto rest = [shift = mean(dn), stretch = math::dot(dn, n) / T(Length), inverse](const auto& slope,
                                                                                              const auto& number) {
            return (slope - shift - number * stretch) * inverse;
        };
        return math::mapped(rest, dn, n);
    }

    static constexpr auto bounds(const auto& table, math::intervals<T, Length> x) {
        const math::interval<T> middle = math::sum(x) / T(Length);
        math::intervals<T, Length> squares;
        for (std::size_t i = 0; i < Length; ++i) {
            x.at[i] = x.at[i] - middle;
            squares.at[i] = math::square(x.at[i]);
        }
        const auto inverse = T(1) / math::sqrt_of((math::sum(squares) / T(Length)) + static_cast<T>(Epsilon));
        // No number exceeds the root of the sum of squares, so with an epsilon that is not lost, none exceeds this.
        const double most = Epsilon > 0x1p-100 && Length < 10'000 ? math::sqrt(double{Length}) * 1.01 : 0x1p500;
        for (auto& number : x.at) {
            number = number * inverse;
            if (number.is_bounded()) {
                number.narrow({-most, most});
            }
        }
        return scale_shift_line::bounds(table, x);
    }

    static constexpr circuit_size operations(std::size_t length) { return circuit_size::sums((4 * length) + 4, 2); }

    static constexpr void list(const auto& table, auto& circuit, std::size_t length, const auto& y, const auto& x) {
        const neuron_id middle = listed_total(circuit, length, length, x);
        for (std::size_t i = 0; i < length; ++i) {
            y(i) = circuit.sum({{x(i), 1}, {middle, -1}}, 0, {.roundings = 1});
        }
        const neuron_id first_square = circuit.product(y(0), y(0));
        for (std::size_t i = 1; i < length; ++i) {
            circuit.product(y(i), y(i));
        }
        const neuron_id variance = listed_total(
            circuit, length, length, [&](std::size_t i) { return first_square + static_cast<neuron_id>(i); });
        const neuron_id inverse = circuit.template apply<detail::reciprocal_function>(
            circuit.template sum<detail::sqrt_function>({{variance, 1}}, static_cast<T>(Epsilon), {.roundings = 1}));
        for (std::size_t i = 0; i < length; ++i) {
            y(i) =
                circuit.sum({{circuit.product(y(i), inverse), table.at[0].at[i]}}, table.at[1].at[i], {.roundings = 2});
        }
    }
};

} // namespace detail::inline CTNN_TARGET

template <double Epsilon = 1e-5>
struct layer_norm {
    template <math::scalar T, tensor_shape In>
    struct on : detail::linewise<detail::layer_norm_line<T, In.along(-1), Epsilon>, T, In, -1> {
        using built_in = on;
        using parameters = factors_and_biases<T, In.along(-1)>;
        static constexpr std::size_t multiply_adds = 3 * In.size();

        static constexpr void initialize(auto& table, math::random_numbers& /*random*/) {
            detail::scale_shift_line::initialize(table);
        }
    };
};

} // namespace ctnn
