// A tensor of parameters: alone, or combined with the layer before as in arithmetic.hpp.
// Technique: reuse by delegation. The row of the table stands in for the second input of `combine`.
#pragma once

#include <ctnn/layers/arithmetic.hpp>
#include <ctnn/layers/bounds.hpp>
#include <ctnn/layers/layer.hpp>
#include <ctnn/math/map.hpp>

#include <array>
#include <cstddef>
#include <limits>
#include <type_traits>

namespace ctnn {

namespace detail::inline CTNN_TARGET {

template <class T, tensor_shape Shape, int Start>
struct holding_constant : layer_defaults {
    using parameters = weights_alone<T, Shape.size()>; // In row-major order.

    static constexpr void initialize(auto& table, math::random_numbers& /*random*/) {
        for (T& number : table.at[0].at) {
            number = Start;
        }
    }

    static constexpr math::intervals<T, Shape.size()> as_intervals(const auto& table) {
        math::intervals<T, Shape.size()> numbers;
        for (std::size_t i = 0; i < Shape.size(); ++i) {
            numbers.at[i] = table.at[0].at[i];
        }
        return numbers;
    }
};

/// How many neighbours in `wider` share one number of `shape`. It is 0 unless those numbers then come in turn.
constexpr std::size_t channel_stride(const tensor_shape& shape, const tensor_shape& wider) {
    std::size_t stride = 1;
    std::size_t length = 1;
    for (int axis = -1; length < shape.size(); --axis) {
        if (shape.along(axis) == wider.along(axis)) {
            length *= shape.along(axis);
        } else {
            stride *= length == 1 ? wider.along(axis) : 0;
        }
    }
    return stride;
}

/// `Neutral` leaves the input as it is, and so is where training starts.
template <class Operation, int Neutral, tensor_shape Shape>
struct with_constant {
    template <math::scalar T, tensor_shape In>
    struct on : holding_constant<T, Shape, Neutral> {
        using combined = typename combine<Operation, "constant">::template on<T, In, Shape>;

        static constexpr meta::sentence complaint = combined::complaint;
        static constexpr tensor_shape output = combined::output;
        static constexpr std::size_t multiply_adds = output.size();

        static constexpr timing along_time(int axis) {
            return {.axis = !Shape.has_axis(axis) || Shape.along(axis) == 1 ? axis : 0};
        }

        /// With a constant for each feature or channel, which is how imported models normalise.
        static constexpr auto form = [] {
            if constexpr (In.size() == output.size() && channel_stride(Shape, output) != 0) {
                return forms::scaling{Shape.size(), channel_stride(Shape, output)};
            } else {
                return forms::other{};
            }
        }();

        static constexpr auto factors_and_shifts(const auto& table) {
            math::table<T, 2, Shape.size()> both{};
            for (std::size_t i = 0; i < Shape.size(); ++i) {
                // x + c and x - c have their shift at x = 0; x c and x / c have their factor at x = 1.
                constexpr bool shifts = weighted_sum<Operation>;
                both.at[0].at[i] = shifts ? 1 : Operation::forward(T(1), table.at[0].at[i]);
                both.at[1].at[i] = shifts ? Operation::forward(T(0), table.at[0].at[i]) : 0;
            }
            return both;
        }

        static constexpr void forward(const auto& table, auto& y, const auto& x) {
            combined::forward(table, y, x, table.at[0]);
        }

        static constexpr void backward(const auto& table, auto& gradient, const auto& y, const auto& dy, const auto& x,
                                       math::values<T, In.size()>& dx) {
            meta::boxed<math::values<T, Shape.size()>> slopes;
            combined::backward(table, gradient, y, dy, x, table.at[0], dx, slopes.value);
            math::map(gradient.at[0], math::plus, gradient.at[0], slopes.value);
        }

        using built_in = on;
        static constexpr std::size_t terms = 1;
        static constexpr std::size_t roundings = 2;

        static constexpr void list_terms(const auto& table, auto& sums) {
            meta::boxed<std::array<std::size_t, output.size()>> room;
            auto& source = room.value;
            for_each_element<broadcast_view(In, output)>([&](std::size_t i, std::size_t at) { source[i] = at; });
            for_each_element<broadcast_view(Shape, output)>([&](std::size_t i, std::size_t at) {
                const T number = table.at[0].at[at];
                if constexpr (weighted_sum<Operation>) {
                    sums.add(i, 0, source[i], 1);
                    sums.set_bias(i, Operation::right_weight > 0 ? number : -number);
                } else if constexpr (std::is_same_v<Operation, multiplication>) {
                    sums.add(i, 0, source[i], number);
                } else { // Where a divisor or its inverse may be flushed to zero, nothing is known.
                    const bool is_ordinary =
                        !math::is_within(number, T(0x1p-100)) && math::is_within(number, T(0x1p100));
                    sums.add(i, 0, source[i], is_ordinary ? 1 / number : math::infinity<T>);
                }
            });
        }

        static constexpr void bounds(const auto& table, auto& y, const auto& x) {
            combined::bounds(table, y, x, on::as_intervals(table));
        }
    };
};

} // namespace detail::inline CTNN_TARGET

/// Gives its parameters, whatever the layer before gave.
template <std::size_t... Extent>
struct constant {
    template <math::scalar T, tensor_shape In>
    struct on : detail::holding_constant<T, shape_of<Extent...>, 0> {
        static constexpr tensor_shape output = shape_of<Extent...>;
        static constexpr forms::constant form{};

        static constexpr void forward(const auto& table, auto& y, const auto& /*x*/) { y = table.at[0]; }

        static constexpr void backward(const auto& /*table*/, auto& gradient, const auto& /*y*/, const auto& dy,
                                       const auto& /*x*/, math::values<T, In.size()>& dx) {
            math::map(gradient.at[0], math::plus, gradient.at[0], dy);
            math::detail::clear(dx);
        }

        using built_in = on;
        static constexpr void bounds(const auto& table, auto& y, const auto& /*x*/) { y = on::as_intervals(table); }
    };
};

template <std::size_t... Extent>
struct add_constant : detail::with_constant<detail::addition, 0, shape_of<Extent...>> {};

template <std::size_t... Extent>
struct subtract_constant : detail::with_constant<detail::subtraction, 0, shape_of<Extent...>> {};

template <std::size_t... Extent>
struct multiply_constant : detail::with_constant<detail::multiplication, 1, shape_of<Extent...>> {};

template <std::size_t... Extent>
struct divide_constant : detail::with_constant<detail::division, 1, shape_of<Extent...>> {};

} // namespace ctnn
