// A convolution of stride 1 on a processor with vectors, with no patches gathered.
// Technique: count positions along the rows of the padded input. What a tap reads for neighbouring positions then lies
// side by side, so positions are the samples of a batch. The few past the end of each row are computed and dropped.
#pragma once

#include <ctnn/layers/view.hpp>
#include <ctnn/layers/window.hpp>
#include <ctnn/math/batch.hpp>
#include <ctnn/math/values.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace ctnn::detail {

template <class T, tensor_shape In, sliding Window, std::size_t Filters, std::size_t Groups>
struct conv_in_place {
    static constexpr geometry window{In, Window, false};

    static constexpr tensor_shape padded = [] {
        tensor_shape shape = In;
        for (std::size_t i = 0; i < window.rank; ++i) {
            shape.extent[i + 1] += window.axes[i].before + window.axes[i].after;
        }
        return shape;
    }();

    /// The index in a padded channel of the place `along(axis)`.
    static constexpr std::size_t index_of(const auto& along) {
        std::size_t index = 0;
        for (std::size_t i = 0; i < window.rank; ++i) {
            index += along(window.axes[i]) * padded.after(static_cast<int>(i) + 1);
        }
        return index;
    }

    static constexpr std::size_t plane = padded.after(0);
    static constexpr std::size_t batch = math::batch_size<T>;
    static constexpr std::size_t positions =
        (index_of([](const auto& axis) { return axis.output - 1; }) / batch + 1) * batch;

    /// Most positions must be real ones, and the copies must fit on a stack.
    static constexpr bool pays =
        math::register_bytes > 0 && !Window.ceil && index_of([](const auto& axis) { return axis.stride - 1; }) == 0 &&
        positions <= 3 * window.positions && (padded.size() + (Filters * positions)) * sizeof(T) <= 512 * 1024UL;

    static void forward(const auto& table, auto& y, const auto& x, const auto& finish) {
        math::values<T, padded.size() + batch> source{};
        copy_lines<true, view_of(In, plane, index_of([](const auto& axis) { return axis.before; }))>(source.at, x.at);
        alignas(64) T results[Filters * positions];
        for (std::size_t group = 0; group < Groups; ++group) {
            for (std::size_t p = 0; p < positions; p += batch) {
                convolve(results + p, table, group, source.at + (group * channels * plane) + p, finish);
            }
        }
        copy_lines<false, view_of(window.output.with(0, Filters), positions, 0)>(y.at, results);
    }

private:
    static constexpr std::size_t channels = In.along(0) / Groups;

    /// Where each weight of a filter reads, for the first position.
    struct tap_offsets {
        static constexpr auto offsets = [] {
            std::array<std::uint32_t, channels * window.taps> all{};
            for (std::size_t i = 0; i < all.size(); ++i) {
                std::size_t later_taps = window.taps;
                const auto place = [&](const auto& axis) {
                    return i / (later_taps /= axis.size) % axis.size * axis.dilation;
                };
                all[i] = static_cast<std::uint32_t>((i / window.taps * plane) + index_of(place));
            }
            return all;
        }();

        std::size_t operator()(std::size_t i) const { return offsets[i]; }
    };

    /// One batch of positions. Inlined into their loop, GCC would spread every weight over a register first, and spill
    /// it.
    [[gnu::noinline]] static void convolve(T* y, const auto& table, std::size_t group, const T* x, const auto& finish) {
        math::affine_of_batch<Filters / Groups, tap_offsets>(y, positions, table, group * (Filters / Groups), x,
                                                             finish);
    }

    /// `shape` laid into channels `channel_stride` apart, with the rows of the padded input.
    static constexpr view view_of(const tensor_shape& shape, std::size_t channel_stride, std::size_t first) {
        view laid = whole_view(padded);
        laid.shape = shape;
        laid.first = static_cast<std::ptrdiff_t>(first);
        laid.stride[0] = static_cast<std::ptrdiff_t>(channel_stride);
        return laid;
    }

    /// Copies into or out of a view, a whole line of its last axis at a time.
    template <bool Into, view View>
    static void copy_lines(T* to, const T* from) {
        constexpr std::size_t length = View.shape.along(-1);
        constexpr view starts = [] {
            view lines = View;
            lines.shape = View.shape.with(-1, 1);
            return lines;
        }();
        for_each_element<starts>([&](std::size_t line, std::size_t at) {
            math::detail::copy_in_registers<length>(to + (Into ? at : line * length),
                                                    from + (Into ? line * length : at));
        });
    }
};

} // namespace ctnn::detail
