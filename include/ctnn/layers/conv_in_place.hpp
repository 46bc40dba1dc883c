// A convolution on a processor with vectors, with no patches gathered.
// Technique: once the windows lie flat, positions are the samples of a batch, and the kernel of a dense layer serves.
#pragma once

#include <ctnn/layers/flat_windows.hpp>
#include <ctnn/layers/window.hpp>
#include <ctnn/math/batch.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace ctnn::detail {

template <class T, tensor_shape In, sliding Window, std::size_t Filters, std::size_t Groups>
struct conv_in_place {
    using flat = flat_windows<T, In, Window, false, Filters, math::batch_size<T>>;
    static constexpr bool pays = flat::pays;

    static void forward(const auto& table, auto& y, const auto& x, const auto& finish) {
        flat windows(x.at, 0);
        for (std::size_t group = 0; group < Groups; ++group) {
            for (std::size_t p = 0; p < flat::positions; p += math::batch_size<T>) {
                convolve(windows.results + p, table, group,
                         windows.source + (group * channels * flat::channel_size) + p, finish);
            }
        }
        windows.collect(y.at);
    }

private:
    static constexpr std::size_t channels = In.along(0) / Groups;
    static constexpr std::size_t taps = geometry{In, Window, false}.taps;

    /// Where each weight of a filter reads, for the first position.
    struct tap_offsets {
        static constexpr auto offsets = [] {
            std::array<std::uint32_t, channels * taps> all{};
            for (std::size_t i = 0; i < all.size(); ++i) {
                all[i] = static_cast<std::uint32_t>(i < taps ? flat::offset_of(i) : all[i - taps] + flat::channel_size);
            }
            return all;
        }();

        std::size_t operator()(std::size_t i) const { return offsets[i]; }
    };

    /// One batch of positions. Inlined into their loop, GCC would spread every weight over a register first, and spill
    /// it.
    [[gnu::noinline]] static void convolve(T* y, const auto& table, std::size_t group, const T* x, const auto& finish) {
        math::affine_of_batch<Filters / Groups, tap_offsets>(y, flat::positions, table, group * (Filters / Groups), x,
                                                             finish);
    }
};

} // namespace ctnn::detail
