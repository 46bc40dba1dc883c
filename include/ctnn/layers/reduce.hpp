// One number from each line along an axis. The axis stays, with length 1, so the result broadcasts against the input.
// Technique: a small policy says what one line comes to, and the layer supplies the loops around it.
#pragma once

#include <ctnn/layers/bounds.hpp>
#include <ctnn/layers/choices.hpp>
#include <ctnn/layers/forms.hpp>
#include <ctnn/layers/layer.hpp>
#include <ctnn/layers/linewise.hpp>
#include <ctnn/math/matrix.hpp>

#include <cstddef>
#include <type_traits>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

/// `Line` has `forward(x)`, which returns one number, `backward(dy, x)`, which returns dx, and for the prover
/// `bounds(x)` and `listed(circuit, length, x)`.
template <class Line, int Axis, class Form = forms::other>
struct reduction {
    template <math::scalar T, tensor_shape In>
    struct on : layer_defaults {
        using lines = lines_along<T, In, Axis>;

        static constexpr meta::sentence complaint = In.require_axis(Axis);
        static constexpr tensor_shape output = In.with(Axis, 1);
        static constexpr std::size_t multiply_adds = In.size();
        static constexpr std::size_t scratch = lines::scratch;
        using scratch_space = typename lines::room;

        static constexpr Form form = [] {
            if constexpr (std::is_empty_v<Form>) {
                return Form{};
            } else {
                return Form{In.along(Axis), In.after(Axis)};
            }
        }();

        static constexpr timing along_time(int axis) { return unless_along(In, Axis, axis); }

        static constexpr void forward(const auto& table, auto& y, const auto& x) {
            meta::boxed<scratch_space> room;
            forward_in(room.value, table, y, x);
        }

        static constexpr void forward_in(scratch_space& room, const auto& /*table*/, auto& y, const auto& x) {
            for (std::size_t line = 0; line < lines::count; ++line) {
                y.at[line] = Line::forward(lines::read(room, x, line));
            }
        }

        static constexpr void backward(const auto& /*table*/, auto& /*gradient*/, const auto& /*y*/, const auto& dy,
                                       const auto& x, math::values<T, In.size()>& dx) {
            for (std::size_t line = 0; line < lines::count; ++line) {
                math::place(dx, Line::backward(dy.at[line], lines::copy_of(x, line)), lines::first_of(line),
                            lines::stride);
            }
        }

        using built_in = on;

        static constexpr void bounds(const auto& /*table*/, auto& y, const auto& x) {
            for (std::size_t line = 0; line < lines::count; ++line) {
                y.at[line] = Line::bounds(lines::copy_of(x, line));
            }
        }

        static constexpr circuit_size operations = lines::count * Line::operations(lines::length);

        static constexpr void list_operations(const auto& /*table*/, auto& circuit, neuron_id* y, const neuron_id* x) {
            for (std::size_t line = 0; line < lines::count; ++line) {
                y[line] = Line::listed(circuit, lines::length, lines::in_line(x, line));
            }
        }
    };
};

template <bool Mean>
struct sum_line {
    template <class Line>
    static constexpr auto forward(const Line& x) {
        return math::quotient(math::sum(x), Mean ? Line::count : 1);
    }

    template <class T, std::size_t Length>
    static constexpr auto backward(T dy, math::values<T, Length> line) {
        for (T& slope : line.at) {
            slope = math::quotient(dy, Mean ? Length : 1);
        }
        return line;
    }

    template <class T, std::size_t Length>
    static constexpr math::interval<T> bounds(const math::intervals<T, Length>& x) {
        return math::sum(x) / T(Mean ? Length : 1);
    }

    static constexpr circuit_size operations(std::size_t length) { return circuit_size::sums(1, length); }

    static constexpr neuron_id listed(auto& circuit, std::size_t length, const auto& x) {
        return listed_total(circuit, length, Mean ? length : 1, x);
    }
};

/// A NaN always wins.
template <bool Largest>
struct extreme_line {
    template <class Line>
    static constexpr std::size_t winner(const Line& x) {
        std::size_t best = 0;
        for (std::size_t i = 1; i < Line::count; ++i) {
            best = (Largest ? x.at[i] > x.at[best] : x.at[i] < x.at[best]) || math::is_nan(x.at[i]) ? i : best;
        }
        return best;
    }

    static constexpr auto forward(const auto& x) { return x.at[winner(x)]; }

    template <class Line>
    static constexpr Line backward(auto dy, const Line& x) {
        Line dx{};
        dx.at[winner(x)] = dy;
        return dx;
    }

    template <class T, std::size_t Length>
    static constexpr math::interval<T> bounds(const math::intervals<T, Length>& x) {
        math::interval<T> best = x.at[0];
        for (const auto& number : x.at) {
            best = extreme<Largest>::bounds(best, number);
        }
        return best;
    }

    static constexpr circuit_size operations(std::size_t length) { return length * extreme<Largest>::operations; }

    static constexpr neuron_id listed(auto& circuit, std::size_t length, const auto& x) {
        return circuit.extreme_of(Largest, 0, length, x);
    }
};

struct product_line {
    template <class Line>
    static constexpr auto forward(const Line& x) {
        typename Line::value_type product = 1;
        for (std::size_t i = 0; i < Line::count; ++i) {
            product = math::times(product, x.at[i]);
        }
        return product;
    }

    /// The factors before each, then those after it: dividing the whole product would fail at zero.
    template <class T, std::size_t Length>
    static constexpr auto backward(T dy, const math::values<T, Length>& x) {
        math::values<T, Length> dx{{dy}};
        for (std::size_t i = 1; i < Length; ++i) {
            dx.at[i] = math::times(dx.at[i - 1], x.at[i - 1]);
        }
        T after = 1;
        for (std::size_t i = Length; i-- > 0; after = math::times(after, x.at[i])) {
            dx.at[i] = math::times(dx.at[i], after);
        }
        return dx;
    }

    template <class T, std::size_t Length>
    static constexpr math::interval<T> bounds(const math::intervals<T, Length>& x) {
        math::interval<T> product = T(1);
        for (const auto& factor : x.at) {
            product = product * factor;
        }
        return product;
    }

    static constexpr circuit_size operations(std::size_t length) { return circuit_size::sums(length, 2); }

    static constexpr neuron_id listed(auto& circuit, std::size_t length, const auto& x) {
        neuron_id product = x(0);
        for (std::size_t i = 1; i < length; ++i) {
            product = circuit.product(product, x(i));
        }
        return product;
    }
};

} // namespace detail::inline CTNN_TARGET

template <int Axis>
struct sum_along : detail::reduction<detail::sum_line<false>, Axis> {};

template <int Axis>
struct mean_along : detail::reduction<detail::sum_line<true>, Axis, forms::mean> {};

template <int Axis>
struct max_along : detail::reduction<detail::extreme_line<true>, Axis, forms::maximum> {};

template <int Axis>
struct min_along : detail::reduction<detail::extreme_line<false>, Axis> {};

template <int Axis>
struct product_along : detail::reduction<detail::product_line, Axis> {};

} // namespace ctnn
