// The places that a window reads, as three nested loops.
// Technique: axes that can be read as one are merged, and the rest are constants, so the loops that a window does not
// need fold away, as do the tests for padding that it does not have.
#pragma once

#include <ctnn/layers/window.hpp>

#include <array>
#include <cstddef>

namespace ctnn::definitions::inline CTNN_TARGET {

/// The same window on as few axes as will do. They come last, after axes of length 1.
constexpr auto merged_axes(const detail::geometry& window) {
    using axis = detail::geometry::axis;
    const auto is_pointwise = [](const axis& a) {
        return a.size == 1 && a.before == 0 && a.output == a.input && (a.stride == 1 || a.input == 1);
    };
    const auto is_whole = [](const axis& a) {
        return a.size == a.input && a.before == 0 && a.output == 1 && (a.dilation == 1 || a.size == 1);
    };
    std::array<axis, per_axis::max_axes> merged{};
    std::size_t first = merged.size();
    for (std::size_t i = window.rank; i-- > 0;) {
        const axis& a = window.axes[i];
        if (is_pointwise(a) && is_whole(a)) {
            continue;
        }
        if (first < merged.size() && is_pointwise(a) && is_pointwise(merged[first])) {
            merged[first].output = merged[first].input *= a.input;
        } else if (first < merged.size() && is_whole(a) && is_whole(merged[first])) {
            merged[first].size = merged[first].input *= a.input;
        } else {
            merged[--first] = a;
        }
    }
    return merged;
}

/// `Sizes` is a `convolution` or a `pooling`.
template <class Sizes>
struct window_walk {
    static constexpr auto sheets = merged_axes(Sizes::window)[0];
    static constexpr auto rows = merged_axes(Sizes::window)[1];
    static constexpr auto columns = merged_axes(Sizes::window)[2];
    static constexpr bool pads = Sizes::window.reads_padding();

    /// Calls `visit(is_inside, place in a channel)` for each tap in turn. A place before the input wraps around.
    [[gnu::always_inline]] static constexpr void for_each_tap(std::size_t position, const auto& visit) {
        const std::size_t line = position / columns.output;
        const std::size_t front = (sheets.output == 1 ? 0 : line / rows.output * sheets.stride) - sheets.before;
        const std::size_t top = ((sheets.output == 1 ? line : line % rows.output) * rows.stride) - rows.before;
        const std::size_t left = (position % columns.output * columns.stride) - columns.before;
        for (std::size_t s = front; s != front + (sheets.size * sheets.dilation); s += sheets.dilation) {
            for (std::size_t r = top; r != top + (rows.size * rows.dilation); r += rows.dilation) {
                const std::size_t first = (((s * rows.input) + r) * columns.input) + left;
#pragma GCC unroll 4
                for (std::size_t c = 0; c != columns.size * columns.dilation; c += columns.dilation) {
                    visit(!pads || (s < sheets.input && r < rows.input && left + c < columns.input), first + c);
                }
            }
        }
    }
};

} // namespace ctnn::definitions::inline CTNN_TARGET
