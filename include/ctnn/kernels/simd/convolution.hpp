// A convolution on a processor with vectors.
// Technique: once the windows lie flat, positions are the samples of a batch, and no patches are gathered.
#pragma once

#include <ctnn/definitions/patches.hpp>
#include <ctnn/kernels/im2col.hpp>
#include <ctnn/kernels/simd/flat_windows.hpp>
#include <ctnn/math/batch.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace ctnn::kernels::inline CTNN_TARGET::simd {

/// For registers of `Bytes` bytes.
template <class Conv, std::size_t Bytes = math::most_register_bytes, class T = typename Conv::value_type>
using flat_convolution = flat_windows<T, Conv::input, Conv::options, false, Conv::filters, 2 * Bytes / sizeof(T)>;

/// Where each weight of a filter reads, for the first position.
template <class Conv>
struct tap_offsets {
    static constexpr auto offsets = [] {
        using flat = flat_convolution<Conv>;
        std::array<std::uint32_t, Conv::inputs> all{};
        for (std::size_t i = 0; i < all.size(); ++i) {
            all[i] = static_cast<std::uint32_t>(i < Conv::taps ? flat::offset_of(i)
                                                               : all[i - Conv::taps] + flat::channel_size);
        }
        return all;
    }();

    std::size_t operator()(std::size_t i) const { return offsets[i]; }
};

/// One batch of positions. Inlined into their loop, GCC would spread every weight over a register first, and spill it.
template <class Conv, class T>
[[gnu::noinline]] void convolve_batch(T* y, const auto& table, std::size_t group, const T* x, const auto& finish) {
    math::affine_of_batch<Conv::filters_each, tap_offsets<Conv>>(y, flat_convolution<Conv>::positions, table,
                                                                 group * Conv::filters_each, x, finish);
}

/// Where positions would leave lanes idle, filters fill them: each patch is the input of a dense layer.
template <class Conv>
struct [[gnu::may_alias]] one_position {
    typename definitions::position_run<Conv, 1>::operands given;
    math::values<typename Conv::value_type, Conv::filters> outputs;
};

template <class Conv>
void convolve(auto& scratch, auto& y, const auto& table, const auto& x, const auto& finish) {
    using T = typename Conv::value_type;
    using flat = flat_convolution<Conv>;
    if constexpr (flat::pays) {
        flat& windows = scratch.template as<flat>();
        windows.fill(x.at, 0);
        for (std::size_t group = 0; group < Conv::groups; ++group) {
            for (std::size_t p = 0; p < flat::positions; p += math::batch_size<T>) {
                convolve_batch<Conv>(windows.results + p, table, group,
                                     windows.source + (group * Conv::channels * flat::channel_size) + p, finish);
            }
        }
        windows.collect(y.at);
    } else if constexpr (Conv::groups == 1 && Conv::filters >= (Conv::positions < 16 ? Conv::positions : 16)) {
        auto& [given, outputs] = scratch.template as<one_position<Conv>>();
        for (std::size_t position = 0; position < Conv::positions; ++position) {
            definitions::position_run<Conv, 1>{position, 0}.gather(given, x);
            const math::values_view<const T, Conv::inputs> patch{reinterpret_cast<const T*>(&given.patches)};
            math::affine<0, Conv::inputs>(outputs, table, patch, finish);
            math::place(y, outputs, position, Conv::positions);
        }
    } else {
        scalar_core::convolve<Conv>(scratch, y, table, x, finish);
    }
}

/// The most that this kernel needs beyond im2col's. Flat windows pay soonest in narrow registers, and are largest in
/// wide ones.
template <class Conv>
inline constexpr std::size_t convolution_bytes =
    (flat_convolution<Conv, 16>::pays ? sizeof(flat_convolution<Conv, 64>) : 0) + sizeof(one_position<Conv>);

} // namespace ctnn::kernels::inline CTNN_TARGET::simd
