// Layers that compare or choose, number by number. A truth is 1 or 0, and has no gradient.
// Technique: a comparison gives a mask and `where` selects by it, so no lane ever branches.
#pragma once

#include <ctnn/layers/arithmetic.hpp>
#include <ctnn/math/lanes.hpp>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

/// The larger, or with `Largest` false the smaller. A NaN on either side wins, and among equals the left.
template <bool Largest>
struct extreme {
    using built_in = extreme;
    template <class V>
    static constexpr V choose(const V& a, const V& b, const V& left, const V& right) {
        const V unless_a_is_nan = math::where(math::magnitude(a) >= 0, right, left);
        return math::where(Largest ? a >= b : a <= b, left, unless_a_is_nan);
    }

    static constexpr auto forward = [](const auto& a, const auto& b) { return choose(a, b, a, b); };
    static constexpr auto to_left = []<class V>(const V& dy, const V& a, const V& b) { return choose(a, b, dy, V{}); };
    static constexpr auto to_right = []<class V>(const V& dy, const V& a, const V& b) { return choose(a, b, V{}, dy); };
    static constexpr auto bounds = [](const auto& a, const auto& b) {
        return Largest ? math::largest_of(a, b) : -math::largest_of(-a, -b);
    };
    static constexpr circuit_size operations = circuit_size::sums(2, 3);
    static constexpr neuron_id listed(auto& circuit, neuron_id a, neuron_id b) {
        return circuit.extreme(Largest, a, b);
    }
};

template <bool OrEqual>
struct exceeding {
    using built_in = exceeding;
    static constexpr auto forward = []<class V>(const V& a, const V& b) {
        return math::where(OrEqual ? a >= b : a > b, math::all<V, 1>(), V{});
    };
    static constexpr auto to_left = []<class V>(const V& /*dy*/, const V& /*a*/, const V& /*b*/) { return V{}; };
    static constexpr auto to_right = to_left;
    static constexpr auto bounds = []<class Interval>(const Interval& a, const Interval& b) {
        const bool is_known = a.is_bounded() && b.is_bounded();
        return Interval(is_known && a.lower > b.upper ? 1 : 0, is_known && a.upper < b.lower ? 0 : 1);
    };
};

/// Unlike a product, it gives 0 for a NaN or an infinity that is not wanted.
struct masking {
    using built_in = masking;
    static constexpr auto forward = []<class V>(const V& a, const V& truth) { return math::where(truth > 0, a, V{}); };
    static constexpr auto to_left = [](const auto& dy, const auto& /*a*/, const auto& truth) {
        return forward(dy, truth);
    };
    static constexpr auto to_right = exceeding<false>::to_right;
    static constexpr auto bounds = []<class Interval>(const Interval& a, const Interval& truth) {
        if (truth.is_bounded() && (truth.lower > 0 || truth.upper <= 0)) {
            return truth.lower > 0 ? a : Interval{};
        }
        return Interval(math::smaller(a.lower, 0), math::larger(a.upper, 0));
    };
};

} // namespace detail::inline CTNN_TARGET

template <layer_name Right>
struct max_with : combine<detail::extreme<true>, Right> {};

template <layer_name Right>
struct min_with : combine<detail::extreme<false>, Right> {};

template <layer_name Right>
struct is_above : combine<detail::exceeding<false>, Right> {};

template <layer_name Right>
struct is_at_least : combine<detail::exceeding<true>, Right> {};

/// The layer before where `Truth` holds, and elsewhere 0.
template <layer_name Truth>
struct only_where : combine<detail::masking, Truth> {};

} // namespace ctnn
