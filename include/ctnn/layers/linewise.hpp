// The base of layers that treat each line along one axis alike, such as a softmax over classes or a scale for each
// channel. Such a layer is written for one line, and this repeats it.
// Technique: seen from one axis, any tensor has three: before, along and after. So one loop serves every rank.
#pragma once

#include <ctnn/layers/bounds.hpp>
#include <ctnn/layers/layer.hpp>
#include <ctnn/math/map.hpp>
#include <ctnn/math/values.hpp>

#include <cstddef>
#include <utility>

namespace ctnn::detail {

/// `Line` has `forward(table, x)`, which returns y, and `backward(table, gradient, y, dy, x)`, which returns dx.
/// For the prover it has `bounds(table, x)`, which returns y as intervals. If it treats each number on its own, it has
/// that formula as `each_number(x, its parameters...)`.
template <class Line, tensor_shape In, int Axis>
struct linewise : layer_defaults {
    static constexpr meta::sentence complaint = In.require_axis(Axis);
    static constexpr tensor_shape output = In;
    static constexpr bool stepwise = In.position(Axis) > 0;

    static constexpr std::size_t length = In.along(Axis);
    static constexpr std::size_t stride = In.after(Axis);
    static constexpr std::size_t lines = In.before(Axis) * stride;
    static constexpr std::size_t scratch = 6 * length;

    static constexpr std::size_t first_of(std::size_t line) {
        return (line / stride * stride * length) + (line % stride);
    }

    static constexpr auto line_of(const auto& tensor, std::size_t line) {
        return math::part<length>(tensor, first_of(line), stride);
    }

    template <class Table>
    static constexpr void forward(const Table& table, auto& y, const auto& x) {
        if constexpr (stride >= 4 && requires { Line::each_number; }) {
            if (!__builtin_is_constant_evaluated()) {
                return forward_by_channel(table, y.at, x.at, std::make_index_sequence<Table::rows>{});
            }
        }
        for (std::size_t line = 0; line < lines; ++line) {
            math::place(y, Line::forward(table, line_of(x, line)), first_of(line), stride);
        }
    }

    static constexpr void backward(const auto& table, auto& gradient, const auto& y, const auto& dy, const auto& x,
                                   auto& dx) {
        for (std::size_t line = 0; line < lines; ++line) {
            math::place(dx, Line::backward(table, gradient, line_of(y, line), line_of(dy, line), line_of(x, line)),
                        first_of(line), stride);
        }
    }

    using bounded = linewise;

    static constexpr void bounds(const auto& table, auto& y, const auto& x)
        requires requires { Line::bounds(table, line_of(x, 0)); }
    {
        for (std::size_t line = 0; line < lines; ++line) {
            math::place(y, Line::bounds(table, line_of(x, line)), first_of(line), stride);
        }
    }

    /// Calls `visit(index in the tensor, place in its line)` for every number.
    static constexpr void for_each_place(const auto& visit) {
        for (std::size_t i = 0; i < In.size(); ++i) {
            visit(i, i / stride % length);
        }
    }

private:
    /// A line would have to be gathered, where the numbers of one channel lie side by side.
    template <class T, std::size_t... Row>
    static void forward_by_channel(const auto& table, T* y, const T* x, std::index_sequence<Row...> /*rows*/) {
        using channel = math::values<T, stride>;
        for (std::size_t i = 0; i < In.size() / stride; ++i) {
            const T own[] = {table.at[Row].at[i % length]...};
            const auto formula = [&]<class V>(const V& z) { return Line::each_number(z, V(own[Row])...); };
            math::detail::map_blocks(*reinterpret_cast<channel*>(y + (i * stride)), formula,
                                     *reinterpret_cast<const channel*>(x + (i * stride)));
        }
    }
};

} // namespace ctnn::detail
