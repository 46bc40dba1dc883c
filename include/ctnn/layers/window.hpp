// A window that slides over the axes after the first, which holds the channels. Convolution and pooling share it.
// Technique: a struct as a template argument gives named options with defaults, by designated initialisers.
#pragma once

#include <ctnn/layers/shape.hpp>
#include <ctnn/meta/sentence.hpp>

#include <cstddef>
#include <initializer_list>

namespace ctnn {

/// One number for every axis, or `{rows, columns}`.
struct per_axis {
    static constexpr std::size_t max_axes = 3;

    std::size_t given = 0; ///< How many numbers were written; 0 leaves the default.
    std::size_t at[max_axes]{};

    constexpr per_axis() = default;
    constexpr per_axis(std::size_t all) : given(1), at{all, all, all} {}
    constexpr per_axis(std::size_t first, std::size_t second) : given(2), at{first, second} {}
    constexpr per_axis(std::size_t first, std::size_t second, std::size_t third) : given(3), at{first, second, third} {}

    [[nodiscard]] constexpr std::size_t or_else(std::size_t axis, std::size_t otherwise) const {
        return given == 0 ? otherwise : at[axis];
    }
};

/// `sliding{.size = {3, 2}, .stride = 2, .padding = 1}`
struct sliding {
    per_axis size{};          ///< By default the whole input.
    per_axis stride{};        ///< By default 1 for a convolution, and the size for pooling.
    per_axis padding{};       ///< Before the input.
    per_axis padding_after{}; ///< By default the same.
    per_axis dilation{};
    bool same = false; ///< Pads so that the output is the input over the stride, with any odd one after, as Keras does.
    bool ceil = false; ///< Keeps a last window that hangs over the end.
};

namespace detail::inline CTNN_TARGET {

/// A window on a known input. A *position* is a place in one output channel, and a *tap* a place in the window.
struct geometry {
    static constexpr std::size_t outside = ~std::size_t{0};

    struct axis {
        std::size_t input = 1, size = 1, stride = 1, dilation = 1, before = 0, after = 0, output = 1;

        /// Counted from the start of the padding.
        [[nodiscard]] constexpr std::size_t padded_place(std::size_t position, std::size_t tap) const {
            return (position * stride) + (tap * dilation);
        }
    };

    axis axes[per_axis::max_axes]{};
    std::size_t rank = 0;
    std::size_t plane = 1; ///< The size of one input channel.
    std::size_t positions = 1;
    std::size_t taps = 1;
    tensor_shape output;
    meta::sentence complaint;

    constexpr geometry(const tensor_shape& in, const sliding& window, bool pooling)
        : rank(in.rank - 1), output(in),
          complaint(meta::require(rank >= 1 && rank <= per_axis::max_axes, "its input is ", in,
                                  " but must be channels and 1 to 3 more axes")) {
        for (const per_axis& numbers :
             {window.size, window.stride, window.padding, window.padding_after, window.dilation}) {
            complaint =
                complaint | meta::require(numbers.given <= 1 || numbers.given == rank, "its window has ", numbers.given,
                                          " axes but its input ", in, " has ", rank, " after the channels");
        }
        for (std::size_t i = 0; i < rank && complaint.empty(); ++i) {
            fit(axes[i], i, in.extent[i + 1], window, pooling);
            output.extent[i + 1] = axes[i].output;
            plane *= axes[i].input;
            positions *= axes[i].output;
            taps *= axes[i].size;
        }
    }

    /// The index within an input channel that a tap reads, or `outside` in the padding.
    [[nodiscard]] [[gnu::always_inline]] constexpr std::size_t source(std::size_t position, std::size_t tap) const {
        std::size_t index = 0;
        std::size_t step = 1;
#pragma GCC unroll 3
        for (std::size_t i = rank; i > 0; --i) {
            const axis& a = axes[i - 1];
            const std::size_t place =
                a.padded_place(position % a.output, tap % a.size) - a.before; // Wraps if before the input.
            if (place >= a.input) {
                return outside;
            }
            index += place * step;
            step *= a.input;
            position /= a.output;
            tap /= a.size;
        }
        return index;
    }

    /// Whether any window reaches beyond the input.
    [[nodiscard]] constexpr bool reads_padding() const {
        bool reaches = false;
        for (const axis& a : axes) {
            reaches = reaches || a.before > 0 || a.padded_place(a.output - 1, a.size - 1) >= a.input;
        }
        return reaches;
    }

    /// How many taps of a position lie in the input, or with `padding_too` in the input and its padding.
    [[nodiscard]] constexpr std::size_t taps_inside(std::size_t position, bool padding_too) const {
        std::size_t count = 1;
        for (std::size_t i = rank; i > 0; position /= axes[--i].output) {
            count *= taps_inside(axes[i - 1], position % axes[i - 1].output, padding_too);
        }
        return count;
    }

private:
    static constexpr std::size_t taps_inside(const axis& a, std::size_t position, bool padding_too) {
        std::size_t count = 0;
        for (std::size_t tap = 0; tap < a.size; ++tap) {
            const std::size_t place = a.padded_place(position, tap);
            count += (padding_too ? place < a.before + a.input + a.after : place - a.before < a.input) ? 1 : 0;
        }
        return count;
    }

    constexpr void fit(axis& a, std::size_t i, std::size_t input, const sliding& window, bool pooling) {
        a.input = input;
        a.size = window.size.or_else(i, input);
        a.stride = window.stride.or_else(i, pooling ? a.size : 1);
        a.dilation = window.dilation.or_else(i, 1);
        a.before = window.padding.or_else(i, 0);
        a.after = window.padding_after.or_else(i, a.before);
        complaint = meta::require(a.size > 0 && a.stride > 0 && a.dilation > 0, "its size ", a.size, ", stride ",
                                  a.stride, " and dilation ", a.dilation, " must each be at least 1") |
                    meta::require(!window.same || a.before + a.after == 0,
                                  "its window has both `same` and a padding of its own");
        if (!complaint.empty()) {
            return;
        }
        const std::size_t span = a.padded_place(0, a.size - 1) + 1;
        if (window.same) {
            const std::size_t needed = ((input - 1) / a.stride * a.stride) + span;
            a.before = needed > input ? (needed - input) / 2 : 0;
            a.after = needed > input ? needed - input - a.before : 0;
        }
        const std::size_t padded = a.before + input + a.after;
        const std::size_t reach = padded + (window.ceil ? a.stride - 1 : 0);
        complaint = meta::require(span <= reach, "its window spans ", span, " but the padded input has only ", padded);
        a.output = complaint.empty() ? ((reach - span) / a.stride) + 1 : 1;
        if (window.ceil && a.output > 1 && (a.output - 1) * a.stride >= a.before + input) {
            --a.output; // It would begin past the input.
        }
        for (std::size_t position = 0; pooling && position < a.output && complaint.empty(); ++position) {
            if (position * a.stride < a.before || position * a.stride >= a.before + input) {
                complaint = meta::require(taps_inside(a, position, false) > 0, "its window ", position + 1,
                                          " holds only padding");
            }
        }
    }
};

} // namespace detail::inline CTNN_TARGET
} // namespace ctnn
