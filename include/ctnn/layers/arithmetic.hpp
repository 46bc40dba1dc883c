// Combines the layer before with a named one, number by number: skip connections and gates. Shapes broadcast as in
// NumPy.
// Technique: the operation is a policy, and broadcasting is a view with a stride of 0, so one layer serves all.
#pragma once

#include <ctnn/definitions/views.hpp>
#include <ctnn/layers/bounds.hpp>
#include <ctnn/layers/forms.hpp>
#include <ctnn/layers/layer.hpp>
#include <ctnn/math/map.hpp>
#include <ctnn/meta/boxed.hpp>
#include <ctnn/meta/describes.hpp>

#include <array>
#include <cstddef>
#include <type_traits>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

/// Of size 0 if the two do not broadcast.
constexpr tensor_shape broadcast_shape(const tensor_shape& a, const tensor_shape& b) {
    tensor_shape wider = a.rank < b.rank ? b : a;
    for (int axis = -1; a.has_axis(axis) && b.has_axis(axis); --axis) {
        const bool fit = a.along(axis) == b.along(axis) || a.along(axis) == 1 || b.along(axis) == 1;
        wider = wider.with(axis, !fit ? 0 : (a.along(axis) == 1 ? b : a).along(axis));
    }
    return wider;
}

struct addition {
    using built_in = addition;
    static constexpr auto forward = math::plus;
    static constexpr auto to_left = [](const auto& dy, const auto& /*a*/, const auto& /*b*/) { return dy; };
    static constexpr auto to_right = to_left;
    static constexpr auto bounds = forward;
    static constexpr double right_weight = 1;
};

struct subtraction {
    using built_in = subtraction;
    static constexpr auto forward = math::minus;
    static constexpr auto to_left = addition::to_left;
    static constexpr auto to_right = [](const auto& dy, const auto& /*a*/, const auto& /*b*/) { return -dy; };
    static constexpr auto bounds = forward;
    static constexpr double right_weight = -1;
};

struct multiplication {
    using built_in = multiplication;
    static constexpr auto forward = math::product;
    static constexpr auto to_left = [](const auto& dy, const auto& /*a*/, const auto& b) { return dy * b; };
    static constexpr auto to_right = [](const auto& dy, const auto& a, const auto& /*b*/) { return dy * a; };
    static constexpr auto bounds = forward;
    static constexpr circuit_size operations = circuit_size::sums(1, 2);
    static constexpr neuron_id listed(auto& circuit, neuron_id a, neuron_id b) { return circuit.product(a, b); }
};

struct division {
    using built_in = division;
    static constexpr auto forward = [](const auto& a, const auto& b) { return a / b; };
    static constexpr auto to_left = [](const auto& dy, const auto& /*a*/, const auto& b) { return dy / b; };
    static constexpr auto to_right = [](const auto& dy, const auto& a, const auto& b) { return -(dy / b) * (a / b); };
    static constexpr auto bounds = forward;
    static constexpr circuit_size operations = circuit_size::sums(2, 2);
    static constexpr neuron_id listed(auto& circuit, neuron_id a, neuron_id b) { return circuit.quotient(a, b); }
};

/// The operation is a + w b.
template <class Operation>
concept weighted_sum =
    requires { Operation::right_weight; } && meta::describes_formula<Operation, meta::members::right_weight>;

template <class Operation, class Interval>
concept bounded_operation = requires(Interval a) {
    Operation::bounds(a, a);
} && meta::describes_formula<Operation, meta::members::bounds, Interval(const Interval&, const Interval&)>;

} // namespace detail::inline CTNN_TARGET

/// `Operation` has `forward(a, b)`, and `to_left` and `to_right` of `(dy, a, b)`, all over lanes.
/// For the prover it has `bounds(a, b)` over intervals, and if it is a + w b, also `right_weight`.
template <class Operation, layer_name Right>
struct combine {
    using also_reads = layer_names<Right>;

    template <math::scalar T, tensor_shape A, tensor_shape B>
    struct on : layer_defaults {
        using built_in = on;
        static constexpr tensor_shape output = detail::broadcast_shape(A, B);
        static constexpr meta::sentence complaint =
            meta::require(output.size() > 0, "cannot combine ", A, " with ", Right, ", which is ", B);
        static constexpr bool differentiable = meta::describes_formula<Operation, meta::members::to_left> &&
                                               meta::describes_formula<Operation, meta::members::to_right>;
        static constexpr timing along_time(int axis) { return {axis}; }

        static constexpr auto form = [] {
            if constexpr (detail::weighted_sum<Operation>) {
                return forms::sum{Operation::right_weight};
            } else if constexpr (std::is_same_v<Operation, detail::multiplication>) {
                return forms::product{};
            } else {
                return forms::other{};
            }
        }();

        /// A side that must be stretched is stretched into y, so nothing is copied elsewhere.
        static constexpr void forward(const auto& /*table*/, auto& y, const auto& a, const auto& b) {
            if constexpr (A.size() == output.size()) {
                math::map(y, Operation::forward, a, stretched<B>(y, b));
            } else if constexpr (B.size() == output.size()) {
                math::map(y, Operation::forward, stretched<A>(y, a), b);
            } else {
                stretched<A>(y, a);
                for_each_source<B>([&](std::size_t i, std::size_t at) {
                    y.at[i] = math::on_scalars(Operation::forward, y.at[i], b.at[at]);
                });
            }
        }

        static constexpr void backward(const auto& /*table*/, auto& /*gradient*/, const auto& /*y*/, const auto& dy,
                                       const auto& a, const auto& b, math::values<T, A.size()>& da,
                                       math::values<T, B.size()>& db) {
            if constexpr (A.size() == output.size() && B.size() == output.size()) {
                math::map(da, Operation::to_left, dy, a, b);
                math::map(db, Operation::to_right, dy, a, b);
            } else {
                meta::boxed<std::array<math::values<T, output.size()>, 3>> room;
                const auto& left = stretched<A>(room.value[0], a);
                const auto& right = stretched<B>(room.value[1], b);
                math::map(room.value[2], Operation::to_left, dy, left, right);
                gather<A>(da, room.value[2]);
                math::map(room.value[2], Operation::to_right, dy, left, right);
                gather<B>(db, room.value[2]);
            }
        }

        static constexpr std::size_t terms = 2;
        static constexpr std::size_t roundings = 1;

        static constexpr void list_terms(const auto& /*table*/, auto& sums)
            requires detail::weighted_sum<Operation>
        {
            for_each_source<A>([&](std::size_t i, std::size_t at) { sums.add(i, 0, at, 1); });
            for_each_source<B>([&](std::size_t i, std::size_t at) { sums.add(i, 1, at, Operation::right_weight); });
        }

        static constexpr void bounds(const auto& /*table*/, auto& y, const auto& a, const auto& b)
            requires detail::bounded_operation<Operation, math::interval<T>>
        {
            for_each_source<A>([&](std::size_t i, std::size_t at) { y.at[i] = a.at[at]; });
            for_each_source<B>([&](std::size_t i, std::size_t at) { y.at[i] = Operation::bounds(y.at[i], b.at[at]); });
        }

        static constexpr circuit_size operations = [] {
            if constexpr (requires { requires meta::built_in<Operation> && Operation::operations.neurons > 0; }) {
                return output.size() * Operation::operations;
            } else {
                return circuit_size{};
            }
        }();

        static constexpr void list_operations(const auto& /*table*/, auto& circuit, neuron_id* y, const neuron_id* a,
                                              const neuron_id* b) {
            for_each_source<A>([&](std::size_t i, std::size_t at) { y[i] = a[at]; });
            for_each_source<B>([&](std::size_t i, std::size_t at) { y[i] = Operation::listed(circuit, y[i], b[at]); });
        }

    private:
        template <tensor_shape In>
        static constexpr void for_each_source(const auto& visit) {
            detail::for_each_element<detail::broadcast_view(In, output)>(visit);
        }

        template <tensor_shape In>
        static constexpr const auto& stretched(auto& room, const auto& x) {
            if constexpr (In.size() == output.size()) {
                return x;
            } else {
                detail::read_through<detail::broadcast_view(In, output)>(room, x);
                return room;
            }
        }

        template <tensor_shape In>
        static constexpr void gather(math::values<T, In.size()>& dx, const auto& wide) {
            if constexpr (In.size() == output.size()) {
                dx = wide;
            } else {
                detail::sum_through<detail::broadcast_view(In, output)>(dx, wide);
            }
        }
    };
};

template <layer_name Right>
struct add : combine<detail::addition, Right> {};

template <layer_name Right>
struct subtract : combine<detail::subtraction, Right> {};

template <layer_name Right>
struct multiply : combine<detail::multiplication, Right> {};

template <layer_name Right>
struct divide : combine<detail::division, Right> {};

} // namespace ctnn
