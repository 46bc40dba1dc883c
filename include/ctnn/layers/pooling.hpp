// The largest or the mean of each window, channel by channel.
// Technique: an heir's member hides its base's, so a global pooling is an ordinary one with another output shape.
#pragma once

#include <ctnn/kernels/windows.hpp>
#include <ctnn/layers/bounds.hpp>
#include <ctnn/layers/forms.hpp>
#include <ctnn/layers/layer.hpp>
#include <ctnn/layers/window.hpp>
#include <ctnn/layers/window_stream.hpp>
#include <ctnn/meta/boxed.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

template <class T, tensor_shape In, sliding Window>
struct pooling_layer : layer_defaults {
    using pool = definitions::pooling<T, In, Window>;
    using scratch_space = kernels::pooling_scratch<pool>;

    static constexpr meta::sentence complaint = pool::window.complaint;
    static constexpr tensor_shape output = pool::window.output;
    static constexpr std::size_t scratch = pool::window.taps + 4;
    static constexpr std::uint64_t effort = pool::window.positions * pool::window.taps * (25 + (6 * In.along(0)));

    /// Calls `visit(index in y, position, places within a channel, start of that channel in x)` for each output.
    static constexpr void for_each_window(const auto& visit) {
        meta::boxed<typename pool::places> read;
        pool::for_each_window(read.value, [&](std::size_t i, std::size_t position, std::size_t start) {
            visit(i, position, read.value, start);
        });
    }
};

} // namespace detail::inline CTNN_TARGET

/// Padding never wins, and a NaN always does.
template <sliding Window>
struct max_pool {
    template <sliding Other>
    using with_window = max_pool<Other>;

    template <math::scalar T, tensor_shape In>
    struct on : detail::pooling_layer<T, In, Window> {
        using built_in = on;
        static constexpr forms::max_pooling form{In, Window};

        static constexpr timing along_time(int axis) {
            return detail::window_timing(In, on::pool::window, axis, false);
        }

        template <int Axis>
        using one_step = typename detail::window_stream<typename on::pool, with_window, Axis>::type;

        static constexpr void forward(const auto& table, auto& y, const auto& x) {
            meta::boxed<typename on::scratch_space> room;
            forward_in(room.value, table, y, x);
        }

        static constexpr void forward_in(auto& room, const auto& /*table*/, auto& y, const auto& x) {
            kernels::max_pool(room, y, x);
        }

        static constexpr void backward(const auto& /*table*/, auto& /*gradient*/, const auto& /*y*/, const auto& dy,
                                       const auto& x, auto& dx) {
            math::detail::clear(dx);
            on::for_each_window([&](std::size_t i, std::size_t /*position*/, const auto& read, std::size_t start) {
                T& slope = dx.at[on::pool::winner(x, read, start)];
                slope = math::added(slope, dy.at[i]);
            });
        }

        static constexpr void bounds(const auto& /*table*/, auto& y, const auto& x) {
            on::for_each_window([&](std::size_t i, std::size_t /*position*/, const auto& read, std::size_t start) {
                y.at[i] = x.at[start + read.at[0]];
                for (std::size_t k = 1; k < read.count; ++k) {
                    y.at[i] = math::largest_of(y.at[i], x.at[start + read.at[k]]);
                }
            });
        }

        static constexpr circuit_size operations = circuit_size::sums(2 * on::output.size() * on::pool::window.taps, 3);

        static constexpr void list_operations(const auto& /*table*/, auto& circuit, neuron_id* y, const neuron_id* x) {
            on::for_each_window([&](std::size_t i, std::size_t /*position*/, const auto& read, std::size_t start) {
                y[i] = circuit.extreme_of(true, 0, read.count, [&](std::size_t k) { return x[start + read.at[k]]; });
            });
        }
    };
};

/// With `CountPadding`, PyTorch's default, padding counts as zeros. Without it, it is left out of the mean.
template <sliding Window, bool CountPadding = true>
struct average_pool {
    template <sliding Other>
    using with_window = average_pool<Other, CountPadding>;

    template <math::scalar T, tensor_shape In>
    struct on : detail::pooling_layer<T, In, Window> {
        using built_in = on;
        static constexpr forms::average_pooling form{In, Window, CountPadding};

        static constexpr timing along_time(int axis) {
            return detail::window_timing(In, on::pool::window, axis, CountPadding);
        }

        template <int Axis>
        using one_step = typename detail::window_stream<typename on::pool, with_window, Axis>::type;

        static constexpr T divisor(std::size_t position, std::size_t inside) {
            return static_cast<T>(on::pool::divisor(position, inside, CountPadding));
        }

        static constexpr void forward(const auto& table, auto& y, const auto& x) {
            meta::boxed<typename on::scratch_space> room;
            forward_in(room.value, table, y, x);
        }

        static constexpr void forward_in(auto& room, const auto& /*table*/, auto& y, const auto& x) {
            kernels::average_pool<typename on::pool, CountPadding>(room, y, x);
        }

        static constexpr void backward(const auto& /*table*/, auto& /*gradient*/, const auto& /*y*/, const auto& dy,
                                       const auto& /*x*/, auto& dx) {
            math::detail::clear(dx);
            on::for_each_window([&](std::size_t i, std::size_t position, const auto& read, std::size_t start) {
                const T share = math::quotient(dy.at[i], divisor(position, read.count));
                for (std::size_t k = 0; k < read.count; ++k) {
                    dx.at[start + read.at[k]] += share;
                }
            });
        }

        static constexpr std::size_t terms = on::pool::window.taps;
        static constexpr std::size_t roundings = terms + 1;
        static constexpr double headroom = terms; // The total is larger than the mean, and overflows first.

        static constexpr void list_terms(const auto& /*table*/, auto& sums) {
            on::for_each_window([&](std::size_t i, std::size_t position, const auto& read, std::size_t start) {
                for (std::size_t k = 0; k < read.count; ++k) {
                    sums.add(i, 0, start + read.at[k], 1 / double{divisor(position, read.count)});
                }
            });
        }
    };
};

/// One number for each channel.
struct global_max_pool {
    template <math::scalar T, tensor_shape In>
    struct on : max_pool<sliding{}>::on<T, shape_of<In.along(0), In.after(0)>> {
        static constexpr tensor_shape output = shape_of<In.along(0)>;
        using built_in = on;

        static constexpr timing along_time(int /*axis*/) { return {}; }
    };
};

struct global_average_pool {
    template <math::scalar T, tensor_shape In>
    struct on : average_pool<sliding{}>::on<T, shape_of<In.along(0), In.after(0)>> {
        static constexpr tensor_shape output = shape_of<In.along(0)>;
        using built_in = on;

        static constexpr timing along_time(int /*axis*/) { return {}; }
    };
};

} // namespace ctnn
