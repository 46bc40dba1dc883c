// A convolution over time alone, on one step or a block of them. A stream puts it in the place of `conv`.
// Technique: a step is one number for each channel, so the layer is a dense one that reads each tap where it lies.
#pragma once

#include <ctnn/kernels/steps.hpp>
#include <ctnn/layers/layer.hpp>
#include <ctnn/math/past_steps.hpp>
#include <ctnn/meta/boxed.hpp>

#include <cstddef>
#include <type_traits>

namespace ctnn::detail::inline CTNN_TARGET {

template <std::size_t Filters, class Activation, std::size_t Groups, std::size_t Taps, std::size_t Dilation>
struct conv_stream {
    template <math::scalar T, tensor_shape In>
    struct on : layer_defaults {
        using built_in = on;
        using window = definitions::step_window<In.size(), Taps, Groups>;

        static constexpr tensor_shape output = In.with(0, Filters);
        using parameters = weights_and_biases<T, Filters, window::inputs>;
        static constexpr std::size_t multiply_adds = Filters * window::inputs;

        using state_type = math::detail::past_steps<T, In.size(), Taps, Dilation>;
        static constexpr std::size_t state_size = (Taps - 1) * Dilation * In.size();

        struct scratch_space {
            const T* taps[Taps];
            math::values<T, window::inputs> gathered;
        };
        static constexpr std::size_t scratch = sizeof(scratch_space) / sizeof(T);

        /// For a window of one step, which needs no state.
        CTNN_DETAIL_FLATTEN static constexpr void forward(const auto& table, auto& y, const auto& x) {
            meta::boxed<scratch_space> room;
            forward_in(room.value, table, y, x);
        }

        CTNN_DETAIL_FLATTEN static constexpr void forward_in(scratch_space& room, const auto& table, auto& y,
                                                             const auto& x) {
            room.taps[Taps - 1] = x.at;
            kernels::affine_of_step<window>(room.gathered, y, table, room.taps);
            if constexpr (!is_linear) {
                math::map(y, Activation::forward, y);
            }
        }

        CTNN_DETAIL_FLATTEN static constexpr void resume(const auto& table, auto& past, auto& y, const auto& x) {
            meta::boxed<scratch_space> room;
            resume_in(room.value, table, past, y, x);
        }

        CTNN_DETAIL_FLATTEN static constexpr void resume_in(scratch_space& room, const auto& table, auto& past, auto& y,
                                                            const auto& x) {
            for (std::size_t tap = 0; tap + 1 < Taps; ++tap) {
                room.taps[tap] = past.under(tap, x.at);
            }
            forward_in(room, table, y, x);
            past.push(x.at);
        }

        static constexpr bool takes_blocks = true;

        template <std::size_t Steps>
        struct [[gnu::may_alias]] block_space {
            T laid_out[math::detail::room_for_taps(In.size(), Taps, Dilation, Steps)];
            const T* taps[Taps];
        };

        static void forward_block(auto& room, const auto& table, T* y, const T* x, std::size_t steps, auto&... past) {
            room.taps[Taps - 1] = x;
            (past.find_taps(room.taps, x, steps, room.laid_out), ...);
            kernels::affine_of_steps<window>(y, table, room.taps, steps);
            (past.push(x, steps), ...);
            if constexpr (!is_linear) {
                kernels::map_steps<Filters>(y, steps, Activation::forward, y);
            }
        }

    private:
        static constexpr bool is_linear = std::is_same_v<decltype(Activation::forward), decltype(math::unchanged)>;
    };
};

} // namespace ctnn::detail::inline CTNN_TARGET
