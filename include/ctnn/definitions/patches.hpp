// A convolution's input as a table of patches (im2col), and its gradient, whose order of sums is defined by them.
// Technique: the patches under a run of positions are the table of a dense layer, and a filter is that layer's input.
#pragma once

#include <ctnn/definitions/convolution.hpp>
#include <ctnn/layers/layer.hpp>
#include <ctnn/math/matrix.hpp>
#include <ctnn/meta/boxed.hpp>

#include <cstddef>

namespace ctnn::definitions::inline CTNN_TARGET {

/// The length sets the order of the gradient's sums, so it is the same everywhere.
inline constexpr std::size_t run_length = 16;

/// `Length` neighbouring positions, for the filters of one group.
template <class Conv, std::size_t Length>
struct position_run {
    using T = typename Conv::value_type;
    static constexpr std::size_t length = Length;

    struct [[gnu::may_alias]] operands {
        math::table<T, Conv::inputs + 1, Length> patches; ///< A row for each weight of a filter, and one for its bias.
        math::values<T, Conv::inputs> weights;

        constexpr void take_filter(const auto& table, std::size_t filter) {
            for (std::size_t i = 0; i < Conv::inputs; ++i) {
                weights.at[i] = table.at[i].at[filter];
            }
            for (T& bias : patches.at[Conv::inputs].at) {
                bias = table.at[Conv::inputs].at[filter];
            }
        }
    };

    std::size_t first;
    std::size_t group;

    /// Calls `visit(row of the patches, position in the run, index in x)` for all that is not padding.
    constexpr void for_each_source(const auto& visit) const {
        for (std::size_t tap = 0; tap < Conv::taps; ++tap) {
            for (std::size_t p = 0; p < Length; ++p) {
                const std::size_t place = Conv::window.source(first + p, tap);
                for (std::size_t c = 0; place != Conv::window.outside && c < Conv::channels; ++c) {
                    visit((c * Conv::taps) + tap, p, Conv::index_of(group, c, place));
                }
            }
        }
    }

    constexpr void gather(operands& into, const auto& x) const {
        if constexpr (Conv::window.reads_padding()) {
            into.patches = {};
        }
        for_each_source([&](std::size_t i, std::size_t p, std::size_t at) { into.patches.at[i].at[p] = x.at[at]; });
    }
};

template <class Conv>
constexpr void for_each_run(const auto& visit) {
    constexpr std::size_t rest = Conv::positions % run_length;
    for (std::size_t group = 0; group < Conv::groups; ++group) {
        if constexpr (Conv::positions >= run_length) {
            for (std::size_t first = 0; first < Conv::positions - rest; first += run_length) {
                visit(position_run<Conv, run_length>{first, group});
            }
        }
        if constexpr (rest != 0) {
            visit(position_run<Conv, rest>{Conv::positions - rest, group});
        }
    }
}

/// From each output's delta: adds to `gradient`, and overwrites dx.
template <class Conv, class Gradient, class Dx>
constexpr void convolution_gradient(const auto& table, Gradient& gradient, const auto& all_deltas, const auto& x,
                                    Dx& dx) {
    constexpr std::size_t inputs = Conv::inputs;
    math::detail::clear(dx);
    for_each_run<Conv>([&]<class Run>(const Run& here) {
        meta::boxed<typename Run::operands> given;
        meta::boxed<meta::zeroed<typename Run::operands>> slopes;
        here.gather(given.value, x);
        for (std::size_t k = 0; k < Conv::filters_each; ++k) {
            const std::size_t filter = (here.group * Conv::filters_each) + k;
            const auto deltas = math::part<Run::length>(all_deltas, (filter * Conv::positions) + here.first);
            given.value.take_filter(table, filter);
            if constexpr (is_wanted<Gradient>) {
                math::affine_input_gradient<0>(slopes.value.weights, given.value.patches, deltas);
                for (std::size_t i = 0; i < inputs; ++i) {
                    gradient.at[i].at[filter] = math::added(gradient.at[i].at[filter], slopes.value.weights.at[i]);
                }
                gradient.at[inputs].at[filter] = math::added(gradient.at[inputs].at[filter], math::sum(deltas));
            }
            if constexpr (is_wanted<Dx>) {
                math::add_affine_gradient<0, inputs>(slopes.value.patches, given.value.weights, deltas);
            }
        }
        if constexpr (is_wanted<Dx>) {
            here.for_each_source([&](std::size_t i, std::size_t p, std::size_t at) {
                dx.at[at] = math::added(dx.at[at], slopes.value.patches.at[i].at[p]);
            });
        }
    });
}

} // namespace ctnn::definitions::inline CTNN_TARGET
