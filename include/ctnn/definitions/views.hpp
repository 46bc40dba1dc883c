// A tensor read in another order: the one mechanism behind transposing, slicing, padding, joining and broadcasting.
// Technique: a view is a template argument, so its loops nest at compile time and their strides are constants.
#pragma once

#include <ctnn/layers/shape.hpp>
#include <ctnn/math/values.hpp>

#include <cstddef>

namespace ctnn::detail::inline CTNN_TARGET {

/// The element (i, j, ...) of `shape` lies at `first + i stride[0] + j stride[1] + ...` in the viewed tensor.
struct view {
    tensor_shape shape;
    std::ptrdiff_t first = 0;
    std::ptrdiff_t stride[tensor_shape::max_rank]{};
};

constexpr view whole_view(const tensor_shape& shape) {
    view whole{shape};
    for (std::size_t axis = 0; axis < shape.rank; ++axis) {
        whole.stride[axis] = static_cast<std::ptrdiff_t>(shape.after(static_cast<int>(axis)));
    }
    return whole;
}

/// `count` places along one axis, from `first` on, `step` apart.
constexpr view range_view(const tensor_shape& shape, int axis, std::size_t first, std::size_t count,
                          std::ptrdiff_t step = 1) {
    view range = whole_view(shape);
    range.shape = shape.with(axis, count);
    range.first = static_cast<std::ptrdiff_t>(first * shape.after(axis));
    range.stride[shape.position(axis)] *= step;
    return range;
}

/// `shape` repeated to fill `wider`, by NumPy's rule: axes align from the last, and one of length 1 stretches.
constexpr view broadcast_view(const tensor_shape& shape, const tensor_shape& wider) {
    view stretched{wider};
    // Every stride is set, in order: GCC 12 confuses template arguments whose arrays have gaps.
    for (int axis = -static_cast<int>(wider.rank); axis < 0; ++axis) {
        const bool repeats = !shape.has_axis(axis) || shape.along(axis) == 1;
        stretched.stride[wider.position(axis)] = repeats ? 0 : static_cast<std::ptrdiff_t>(shape.after(axis));
    }
    return stretched;
}

/// Where one element of a view lies in the viewed tensor.
constexpr std::size_t place_in(const view& seen, std::size_t index) {
    std::ptrdiff_t at = seen.first;
    for (std::size_t axis = seen.shape.rank; axis-- > 0; index /= seen.shape.extent[axis]) {
        at += static_cast<std::ptrdiff_t>(index % seen.shape.extent[axis]) * seen.stride[axis];
    }
    return static_cast<std::size_t>(at);
}

/// Calls `visit(index in the view, index in the viewed tensor)` for every element.
template <view View, std::size_t Axis = 0>
constexpr void for_each_element(const auto& visit, std::size_t outer = 0, std::ptrdiff_t at = View.first) {
    constexpr std::size_t length = View.shape.extent[Axis];
    constexpr std::ptrdiff_t stride = View.stride[Axis];
    for (std::size_t i = 0; i < length; ++i, at += stride) {
        if constexpr (Axis + 1 < View.shape.rank) {
            for_each_element<View, Axis + 1>(visit, (outer * length) + i, at);
        } else {
            visit((outer * length) + i, static_cast<std::size_t>(at));
        }
    }
}

template <view View>
constexpr void read_through(auto& piece, const auto& whole) {
    for_each_element<View>([&](std::size_t i, std::size_t at) { piece.at[i] = whole.at[at]; });
}

template <view View>
constexpr void write_through(auto& whole, const auto& piece) {
    for_each_element<View>([&](std::size_t i, std::size_t at) { whole.at[at] = piece.at[i]; });
}

/// The gradient of `read_through`: an element that was read several times gets the sum, and one never read gets zero.
template <view View, class T, std::size_t Size>
constexpr void sum_through(math::values<T, Size>& whole, const auto& piece) {
    math::detail::clear(whole);
    for_each_element<View>(
        [&](std::size_t i, std::size_t at) { whole.at[at] = math::added(whole.at[at], piece.at[i]); });
}

} // namespace ctnn::detail::inline CTNN_TARGET
