// The bases of layers that treat each line along one axis alike, such as a softmax over classes or a scale for each
// channel. Such a layer is written for one line, and these repeat it.
// Technique: seen from one axis, any tensor has three: before, along and after. So one loop serves every rank.
#pragma once

#include <ctnn/layers/bounds.hpp>
#include <ctnn/layers/layer.hpp>
#include <ctnn/math/map.hpp>
#include <ctnn/math/values.hpp>
#include <ctnn/meta/boxed.hpp>

#include <cstddef>
#include <utility>

namespace ctnn::detail::inline CTNN_TARGET {

/// Where the lines along one axis lie.
template <class T, tensor_shape In, int Axis>
struct lines_along {
    static constexpr std::size_t length = In.along(Axis);
    static constexpr std::size_t stride = In.after(Axis);
    static constexpr std::size_t count = In.before(Axis) * stride;

    /// A line whose numbers lie apart is gathered here.
    static constexpr std::size_t scratch = stride == 1 ? 1 : length;
    using room = math::values<T, scratch>;

    static constexpr std::size_t first_of(std::size_t line) {
        return (line / stride * stride * length) + (line % stride);
    }

    static constexpr auto copy_of(const auto& tensor, std::size_t line) {
        return math::part<length>(tensor, first_of(line), stride);
    }

    /// A function that gives the places of one line, in a list of a whole tensor's neurons.
    static constexpr auto in_line(auto* neurons, std::size_t line) {
        return [first = neurons + first_of(line)](std::size_t i) -> auto& { return first[i * stride]; };
    }

    /// A line as a row: where it lies if its numbers are neighbours, and otherwise in `gathered`.
    static constexpr decltype(auto) read(room& gathered, const auto& tensor, std::size_t line) {
        if constexpr (stride == 1) {
            return math::stretch<length>(tensor, line * length);
        } else {
            for (std::size_t i = 0, first = first_of(line); i < length; ++i) {
                gathered.at[i] = tensor.at[first + (i * stride)];
            }
            return std::as_const(gathered);
        }
    }
};

/// For the prover: `math::sum` of `x(0)` to `x(length - 1)`, over `divisor`.
constexpr neuron_id listed_total(auto& circuit, std::size_t length, std::size_t divisor, const auto& x) {
    for (std::size_t i = 0; i < length; ++i) {
        circuit.add(x(i), 1 / static_cast<double>(divisor));
    }
    return circuit.sum({}, 0, {.roundings = math::affine_roundings(length), .headroom = static_cast<double>(divisor)});
}

/// `Line` has `backward(table, gradient, y, dy, x)`, which returns dx. For the prover it has `bounds(table, x)`, which
/// returns y as intervals.
template <class Line, class T, tensor_shape In, int Axis>
struct repeated_line : layer_defaults {
    using lines = lines_along<T, In, Axis>;

    static constexpr meta::sentence complaint = In.require_axis(Axis);
    static constexpr tensor_shape output = In;

    static constexpr timing along_time(int axis) { return unless_along(In, Axis, axis); }

    static constexpr void backward(const auto& table, auto& gradient, const auto& y, const auto& dy, const auto& x,
                                   auto& dx) {
        for (std::size_t line = 0; line < lines::count; ++line) {
            const auto slopes = Line::backward(table, gradient, lines::copy_of(y, line), lines::copy_of(dy, line),
                                               lines::copy_of(x, line));
            math::place(dx, slopes, lines::first_of(line), lines::stride);
        }
    }

    static constexpr void bounds(const auto& table, auto& y, const auto& x)
        requires requires { Line::bounds(table, lines::copy_of(x, 0)); }
    {
        for (std::size_t line = 0; line < lines::count; ++line) {
            math::place(y, Line::bounds(table, lines::copy_of(x, line)), lines::first_of(line), lines::stride);
        }
    }
};

/// `Line` also has `forward(table, y, x)` on rows, and `list(table, circuit, length, y, x)` for one line's operations.
template <class Line, class T, tensor_shape In, int Axis>
struct linewise : repeated_line<Line, T, In, Axis> {
    using lines = lines_along<T, In, Axis>;

    static constexpr std::size_t scratch = 2 * lines::scratch;
    struct scratch_space {
        typename lines::room x, y;
    };

    static constexpr void forward(const auto& table, auto& y, const auto& x) {
        meta::boxed<scratch_space> room;
        forward_in(room.value, table, y, x);
    }

    static constexpr void forward_in(scratch_space& room, const auto& table, auto& y, const auto& x) {
        for (std::size_t line = 0; line < lines::count; ++line) {
            if constexpr (lines::stride == 1) {
                auto&& result = math::stretch<lines::length>(y, line * lines::length);
                Line::forward(table, result, lines::read(room.x, x, line));
            } else {
                Line::forward(table, room.y, lines::read(room.x, x, line));
                math::place(y, room.y, lines::first_of(line), lines::stride);
            }
        }
    }

    static constexpr circuit_size operations = lines::count * Line::operations(lines::length);
    static constexpr bool guarded = true;

    static constexpr void list_operations(const auto& table, auto& circuit, neuron_id* y, const neuron_id* x) {
        for (std::size_t line = 0; line < lines::count; ++line) {
            Line::list(table, circuit, lines::length, lines::in_line(y, line), lines::in_line(x, line));
        }
    }
};

/// `Line` treats each number on its own, by the formula `each_number(x, its channel's parameters...)`.
template <class Line, class T, tensor_shape In, int Axis>
struct per_channel : repeated_line<Line, T, In, Axis> {
    using lines = lines_along<T, In, Axis>;

    template <class Table>
    static constexpr void forward(const Table& table, auto& y, const auto& x) {
        forward_with(table, y, x, std::make_index_sequence<Table::rows>{});
    }

    /// Calls `visit(index in the tensor, channel)` for every number.
    static constexpr void for_each_place(const auto& visit) {
        for (std::size_t i = 0; i < In.size(); ++i) {
            visit(i, i / lines::stride % lines::length);
        }
    }

private:
    /// Neighbouring numbers are one line, or else they share a channel.
    template <std::size_t... Row>
    static constexpr void forward_with(const auto& table, auto& y, const auto& x,
                                       std::index_sequence<Row...> /*rows*/) {
        constexpr std::size_t run = lines::stride == 1 ? lines::length : lines::stride;
        constexpr std::size_t runs = In.size() / run;
        for (std::size_t i = 0; i < runs; ++i) {
            if constexpr (lines::stride == 1) {
                math::map(math::stretch<run>(y, i * run), Line::each_number, math::stretch<run>(x, i * run),
                          table.at[Row]...);
            } else {
                const T own[] = {table.at[Row].at[i % lines::length]...};
                const auto formula = [&](const auto& z) { return Line::each_number(z, own[Row]...); };
                math::map(math::stretch<run>(y, i * run), formula, math::stretch<run>(x, i * run));
            }
        }
    }
};

} // namespace ctnn::detail::inline CTNN_TARGET
