// A convolution: each filter's weighted sum over each window, where padding counts as zeros.
// Technique: a struct of constants holds the sizes, so the definition and its kernels take one template argument.
#pragma once

#include <ctnn/layers/window.hpp>
#include <ctnn/math/lanes.hpp>
#include <ctnn/math/order.hpp>

#include <cstddef>

namespace ctnn::definitions::inline CTNN_TARGET {

/// A filter's weights run over its group's channels, and then over the window.
template <class T, tensor_shape In, sliding Window, std::size_t Filters, std::size_t Groups>
struct convolution {
    using value_type = T;
    static constexpr tensor_shape input = In;
    static constexpr sliding options = Window;
    static constexpr detail::geometry window{In, Window, false};
    static constexpr std::size_t filters = Filters;
    static constexpr std::size_t groups = Groups;
    static constexpr std::size_t filters_each = Filters / Groups;
    static constexpr std::size_t channels = In.along(0) / Groups; ///< That one filter reads.
    static constexpr std::size_t taps = window.taps;
    static constexpr std::size_t positions = window.positions;
    static constexpr std::size_t inputs = channels * taps;

    /// The index in x of a place in one of a group's channels.
    static constexpr std::size_t index_of(std::size_t group, std::size_t channel, std::size_t place) {
        return (((group * channels) + channel) * window.plane) + place;
    }
};

/// Only kernels use the scratch.
template <class Conv>
constexpr void convolve(auto& /*scratch*/, auto& y, const auto& table, const auto& x, const auto& finish) {
    for (std::size_t filter = 0; filter < Conv::filters; ++filter) {
        for (std::size_t position = 0; position < Conv::positions; ++position) {
            const auto product = [&](std::size_t i) {
                const std::size_t place = Conv::window.source(position, i % Conv::taps);
                const std::size_t at = Conv::index_of(filter / Conv::filters_each, i / Conv::taps, place);
                return math::times(table.at[i].at[filter], place == Conv::window.outside ? 0 : x.at[at]);
            };
            const auto sum = math::added(math::ordered_sum(Conv::inputs, product), table.at[Conv::inputs].at[filter]);
            y.at[(filter * Conv::positions) + position] = math::on_scalars(finish, sum);
        }
    }
}

} // namespace ctnn::definitions::inline CTNN_TARGET
