// A convolution that takes one step of time a call. A stream puts it in the place of `conv`.
// Technique: past steps wait in a ring buffer. Only those under the window's taps are gathered, so a step costs the
// same however far a dilated window reaches.
#pragma once

#include <ctnn/definitions/convolution.hpp>
#include <ctnn/kernels/windows.hpp>
#include <ctnn/layers/layer.hpp>
#include <ctnn/layers/window.hpp>
#include <ctnn/meta/boxed.hpp>

#include <cstddef>

namespace ctnn::detail::inline CTNN_TARGET {

/// The same window over the gathered taps, which lie side by side along axis `time` and need no padding there.
constexpr sliding over_taps(const geometry& whole, std::size_t time, bool ceil) {
    sliding window{.ceil = ceil};
    for (per_axis* numbers : {&window.size, &window.stride, &window.padding, &window.padding_after, &window.dilation}) {
        numbers->given = whole.rank;
    }
    for (std::size_t i = 0; i < per_axis::max_axes; ++i) {
        const geometry::axis& axis = whole.axes[i];
        window.size.at[i] = axis.size;
        window.stride.at[i] = axis.stride;
        window.padding.at[i] = i + 1 == time ? 0 : axis.before;
        window.padding_after.at[i] = i + 1 == time ? 0 : axis.after;
        window.dilation.at[i] = i + 1 == time ? 1 : axis.dilation;
    }
    return window;
}

/// `Whole` is the convolution on the whole sequence, and `Time` the position of that axis in its input.
template <class Whole, class Activation, std::size_t Time>
struct conv_stream {
    template <math::scalar T, tensor_shape In>
    struct on : layer_defaults {
        using built_in = on;

        static constexpr geometry::axis slid = Whole::window.axes[Time - 1];
        static constexpr std::size_t remembered = (slid.size - 1) * slid.dilation;
        static constexpr tensor_shape taps = In.with(Time, slid.size);
        using sizes = definitions::convolution<T, taps, over_taps(Whole::window, Time, Whole::options.ceil),
                                               Whole::filters, Whole::groups>;

        static constexpr tensor_shape output = sizes::window.output.with(0, Whole::filters);
        using parameters = weights_and_biases<T, Whole::filters, Whole::inputs>;
        static constexpr std::size_t multiply_adds = output.size() * Whole::inputs;
        static constexpr meta::sentence complaint =
            meta::require(remembered < 1U << 24U, "a stream remembers at most 16777215 steps, not ", remembered);

        /// The ring, and then the place of its oldest step.
        static constexpr std::size_t state_size = remembered == 0 ? 0 : (remembered * In.size()) + 1;

        struct scratch_space {
            kernels::convolution_scratch<sizes> kernel;
            math::values<T, taps.size()> gathered;
        };
        static constexpr std::size_t scratch = sizeof(scratch_space) / sizeof(T);

        /// For a window of one step, which needs no state.
        static constexpr void forward(const auto& table, auto& y, const auto& x) {
            meta::boxed<scratch_space> room;
            forward_in(room.value, table, y, x);
        }

        static constexpr void forward_in(scratch_space& room, const auto& table, auto& y, const auto& x) {
            kernels::convolve(room.kernel, y, table, x, Activation::forward);
        }

        static constexpr void resume(const auto& table, auto& state, auto& y, const auto& x) {
            meta::boxed<scratch_space> room;
            resume_in(room.value, table, state, y, x);
        }

        static constexpr void resume_in(scratch_space& room, const auto& table, auto& state, auto& y, const auto& x) {
            constexpr std::size_t size = In.size();
            const auto oldest = static_cast<std::size_t>(static_cast<int>(state.at[state_size - 1]));
            for (std::size_t tap = 0; tap + 1 < slid.size; ++tap) {
                gather(room.gathered, tap, state.at + ((oldest + (tap * slid.dilation)) % remembered * size));
            }
            gather(room.gathered, slid.size - 1, x.at);
            math::map(math::stretch<size>(state, oldest * size), math::unchanged, x);
            state.at[state_size - 1] = static_cast<T>(static_cast<int>((oldest + 1) % remembered));
            forward_in(room, table, y, room.gathered);
        }

    private:
        static constexpr void gather(auto& window, std::size_t tap, const T* step) {
            constexpr std::size_t size = In.size();
            constexpr std::size_t after = In.after(Time);
            for (std::size_t i = 0; i < size; ++i) {
                window.at[(((i / after * slid.size) + tap) * after) + (i % after)] = step[i];
            }
        }
    };
};

} // namespace ctnn::detail::inline CTNN_TARGET
