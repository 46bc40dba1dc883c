// Layers that move numbers and compute nothing. Axes count from 0, and -1 is the last.
// Technique: a constexpr function works out the strides, and its result is the template argument of a shared base.
#pragma once

#include <ctnn/definitions/views.hpp>
#include <ctnn/layers/bounds.hpp>
#include <ctnn/layers/forms.hpp>
#include <ctnn/layers/layer.hpp>

#include <cstddef>
#include <initializer_list>
#include <limits>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

template <tensor_shape In, tensor_shape Out>
struct reshaping : layer_defaults {
    static constexpr tensor_shape output = Out;
    static constexpr bool only_moves = true;
    static constexpr forms::reshape form{};

    /// Time goes to the axis that has the same numbers before and after it. A lone step loses its axis.
    static constexpr timing along_time(int axis) {
        for (int to = -static_cast<int>(Out.rank); to < 0 && In.along(axis) > 1; ++to) {
            if (Out.along(to) == In.along(axis) && Out.after(to) == In.after(axis)) {
                return {.axis = to, .copies = true};
            }
        }
        return {.axis = In.along(axis) == 1 ? axis : 0, .ends_sequence = true, .copies = true};
    }

    static constexpr void forward(const auto& /*table*/, auto& y, const auto& x) { y = x; }

    template <class Y>
    static constexpr void backward(const auto& /*table*/, auto& /*gradient*/, const Y& /*y*/, const Y& dy,
                                   const Y& /*x*/, std::type_identity_t<Y>& dx) {
        dx = dy;
    }
};

template <view View>
struct viewing : layer_defaults {
    static constexpr tensor_shape output = View.shape;
    static constexpr bool only_moves = true;
    static constexpr forms::strided form{
        View.first, {View.stride[0], View.stride[1], View.stride[2], View.stride[3], View.stride[4], View.stride[5]}};

    static constexpr void forward(const auto& /*table*/, auto& y, const auto& x) { read_through<View>(y, x); }

    static constexpr void backward(const auto& /*table*/, auto& /*gradient*/, const auto& /*y*/, const auto& dy,
                                   const auto& /*x*/, auto& dx) {
        sum_through<View>(dx, dy);
    }
};

/// A negative place counts from the end.
constexpr std::ptrdiff_t place_along(const tensor_shape& shape, int axis, std::ptrdiff_t place) {
    const auto length = static_cast<std::ptrdiff_t>(shape.along(axis));
    if (place == (std::numeric_limits<std::ptrdiff_t>::max)()) {
        return length;
    }
    return place < 0 ? place + length : place;
}

constexpr view slice_view(const tensor_shape& shape, int axis, std::ptrdiff_t start, std::ptrdiff_t end,
                          std::ptrdiff_t step) {
    const std::ptrdiff_t first = place_along(shape, axis, start);
    const std::ptrdiff_t last = place_along(shape, axis, end) - 1;
    const bool fits = first >= 0 && first <= last && last < static_cast<std::ptrdiff_t>(shape.along(axis));
    return range_view(shape, axis, fits ? static_cast<std::size_t>(first) : 0,
                      fits ? static_cast<std::size_t>(((last - first) / step) + 1) : 0, step);
}

/// An empty view unless `axes` name each axis once.
template <class... Axis>
constexpr view transposed_view(const tensor_shape& shape, Axis... axes) {
    if (sizeof...(axes) != shape.rank || !(shape.has_axis(axes) && ...) ||
        (0U | ... | (1U << shape.position(axes))) + 1 != 1U << shape.rank) {
        return {shape_of<0>};
    }
    return {{shape.rank, {shape.along(axes)...}}, 0, {static_cast<std::ptrdiff_t>(shape.after(axes))...}};
}

} // namespace detail::inline CTNN_TARGET

template <std::size_t... Extent>
struct reshape {
    template <math::scalar T, tensor_shape In>
    struct on : detail::reshaping<In, shape_of<Extent...>> {
        using built_in = on;
        static constexpr meta::sentence complaint =
            meta::require(In.size() == (Extent * ...), "cannot reshape ", In, " to ", shape_of<Extent...>);
    };
};

struct flatten {
    template <math::scalar T, tensor_shape In>
    struct on : detail::reshaping<In, shape_of<In.size()>> {
        using built_in = on;
    };
};

/// The output's axes, each named by the input axis that it was: `transpose<1, 0>`.
template <int... Axis>
    requires(sizeof...(Axis) <= tensor_shape::max_rank)
struct transpose {
    template <math::scalar T, tensor_shape In>
    struct on : detail::viewing<detail::transposed_view(In, Axis...)> {
        static constexpr meta::sentence complaint =
            meta::require(detail::transposed_view(In, Axis...).shape.size() > 0, "a transpose of ", In,
                          " must name each of its ", In.rank, " axes once");
        using built_in = on;

        static constexpr timing along_time(int axis) {
            timing moved{.copies = true}; // Unless the axes within a step change their order.
            int to = -static_cast<int>(In.rank);
            std::size_t latest = 0;
            for (const int was : {Axis...}) {
                if (In.position(was) == In.position(axis)) {
                    moved.axis = to;
                } else if (In.along(was) > 1) {
                    moved.copies = moved.copies && In.position(was) >= latest;
                    latest = In.position(was);
                }
                ++to;
            }
            return moved;
        }
    };
};

inline constexpr std::ptrdiff_t to_end = (std::numeric_limits<std::ptrdiff_t>::max)();

/// The places `Start` up to but not including `End` along one axis.
template <int Axis, std::ptrdiff_t Start, std::ptrdiff_t End = to_end, std::ptrdiff_t Step = 1>
    requires(Step > 0)
struct slice {
    template <math::scalar T, tensor_shape In>
    struct on : detail::viewing<detail::slice_view(In, Axis, Start, End, Step)> {
        static constexpr meta::sentence complaint =
            In.require_axis(Axis) | meta::require(detail::slice_view(In, Axis, Start, End, Step).shape.size() > 0,
                                                  "cannot take ", Start, " to ", detail::place_along(In, Axis, End),
                                                  " from an axis of length ", In.along(Axis));
        using built_in = on;

        static constexpr timing along_time(int axis) {
            if (In.position(axis) != In.position(Axis)) {
                return {axis};
            }
            const auto first = static_cast<std::size_t>(detail::place_along(In, Axis, Start));
            const std::size_t kept = on::output.along(Axis);
            const bool ends = kept == 1 && In.along(Axis) > 1;
            return {.axis = Step == 1 ? axis : 0,
                    .dropped_first = ends ? 0 : first,
                    .dropped_last = In.along(Axis) - first - kept,
                    .ends_sequence = ends,
                    .copies = true,
                    .changes_rate = Step > 1};
        }
    };
};

/// One place along an axis, which the output then lacks.
template <int Axis, std::ptrdiff_t Place>
struct pick {
    template <math::scalar T, tensor_shape In>
    struct on : slice<Axis, Place, Place == -1 ? to_end : Place + 1>::template on<T, In> {
        static constexpr tensor_shape output = In.without(Axis);
        static constexpr forms::strided form = [] {
            forms::strided kept = slice < Axis, Place, Place == -1 ? to_end : Place + 1 > ::template on<T, In>::form;
            for (std::size_t i = In.position(Axis); i + 1 < In.rank; ++i) {
                kept.stride[i] = kept.stride[i + 1];
            }
            return kept;
        }();
        using built_in = on;

        static constexpr timing along_time(int axis) {
            if (In.position(axis) != In.position(Axis)) {
                return {In.position(axis) < In.position(Axis) ? axis + 1 : axis};
            }
            const auto place = static_cast<std::size_t>(detail::place_along(In, Axis, Place));
            return {.axis = axis, .dropped_last = In.along(Axis) - 1 - place, .ends_sequence = true, .copies = true};
        }
    };
};

/// The last step of a sequence.
using last_step = pick<0, -1>;

template <int Axis>
struct reversed {
    template <math::scalar T, tensor_shape In>
    struct on : detail::viewing<detail::range_view(In, Axis, In.along(Axis) - 1, In.along(Axis), -1)> {
        static constexpr meta::sentence complaint = In.require_axis(Axis);
        using built_in = on;

        static constexpr timing along_time(int axis) { return unless_along(In, Axis, axis); }
    };
};

/// Lengthens one axis at both ends with a constant.
template <int Axis, std::size_t Before, std::size_t After, auto Value = 0>
struct pad {
    template <math::scalar T, tensor_shape In>
    struct on : layer_defaults {
        static constexpr meta::sentence complaint = In.require_axis(Axis);
        static constexpr tensor_shape output = In.with(Axis, Before + In.along(Axis) + After);
        static constexpr bool only_moves = true;
        static constexpr forms::padding form{Axis, Before, static_cast<T>(Value)};
        using built_in = on;
        static constexpr detail::view inside = detail::range_view(output, Axis, Before, In.along(Axis));

        static constexpr timing along_time(int axis) {
            if (In.position(axis) != In.position(Axis)) {
                return {axis};
            }
            return {.axis = axis,
                    .zeros_before = Before,
                    .added_after = After,
                    .copies = true,
                    .padding = static_cast<double>(Value)};
        }

        static constexpr void forward(const auto& /*table*/, auto& y, const auto& x) {
            for (T& number : y.at) {
                number = static_cast<T>(Value);
            }
            detail::write_through<inside>(y, x);
        }

        static constexpr void backward(const auto& /*table*/, auto& /*gradient*/, const auto& /*y*/, const auto& dy,
                                       const auto& /*x*/, auto& dx) {
            detail::read_through<inside>(dx, dy);
        }
    };
};

} // namespace ctnn
